/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-frame-name.h"

gboolean
fireside_split_file_line (FiresideSpan text, FiresideSpan *file, guint32 *line)
{
  const char *colon = memrchr (text.data, ':', text.length);
  gint64 number;

  if (colon == NULL || colon == text.data
      || !fireside_span_to_integer (fireside_span_between (colon + 1, fireside_span_end (text)),
                                    &number)
      || number < 0 || number > G_MAXUINT32)
    return FALSE;

  *file = fireside_span_between (text.data, colon);
  *line = (guint32) number;
  return TRUE;
}

FiresideSpan
fireside_url_to_path (FiresideSpan url, char **path)
{
  g_autofree char *text =
      fireside_span_has_prefix (url, "file://") ? fireside_span_dup (url) : NULL;

  *path = text != NULL ? g_filename_from_uri (text, NULL, NULL) : NULL;
  return *path != NULL ? fireside_span (*path) : url;
}

static gboolean
is_kernel (FiresideSpan module)
{
  static const char *const user_areas[] = {
    "[unknown]", "[vdso", "[vsyscall]", "[vectors]", "[stack",
    "[heap]",    "[anon", "[JIT]",      "[uprobes]",
  };

  if (fireside_span_find (module, "vmlinux") != NULL || fireside_span_has_suffix (module, ".ko")
      || fireside_span_find (module, ".ko.") != NULL)
    return TRUE;

  /* perf puts the kernel and its modules in brackets, and a few areas of the process too. */
  for (guint i = 0; i < G_N_ELEMENTS (user_areas); i++)
    if (fireside_span_has_prefix (module, user_areas[i]))
      return FALSE;
  return fireside_span_has_prefix (module, "[") && fireside_span_has_suffix (module, "]");
}

static gboolean
is_jit (FiresideSpan module)
{
  return (fireside_span_has_suffix (module, ".map") && fireside_span_find (module, "perf-") != NULL)
         || fireside_span_has_prefix (module, "[JIT]")
         || fireside_span_find (module, "/jitted-") != NULL;
}

FiresideKind
fireside_guess_kind (FiresideSpan name, FiresideSpan module)
{
  guint64 address;

  if (fireside_span_is (name, "[unknown]") || fireside_span_has_prefix (name, "[Missed ")
      || (fireside_span_strip_prefix (&name, "0x") && fireside_span_to_hex (name, &address)))
    return FIRESIDE_KIND_UNKNOWN;
  if (module.length == 0)
    return FIRESIDE_KIND_NATIVE;
  if (is_jit (module))
    return FIRESIDE_KIND_JIT;
  return is_kernel (module) ? FIRESIDE_KIND_KERNEL : FIRESIDE_KIND_NATIVE;
}

static FiresideKind
strip_kind_suffix (FiresideSpan *name)
{
  char letter;

  if (name->length <= 4 || !fireside_span_has_suffix (*name, "]")
      || memcmp (fireside_span_end (*name) - 4, "_[", 2) != 0)
    return fireside_guess_kind (*name, FIRESIDE_NO_SPAN);

  letter = name->data[name->length - 2];
  if (letter == '\0' || strchr ("kwji01", letter) == NULL)
    return FIRESIDE_KIND_NATIVE;

  name->length -= 4;
  if (letter == 'k')
    return FIRESIDE_KIND_KERNEL;

  /* Compiled, inlined and interpreted frames of one method are one function. */
  return letter == 'w' ? fireside_guess_kind (*name, FIRESIDE_NO_SPAN) : FIRESIDE_KIND_JIT;
}

FiresideFunctionInfo
fireside_describe_frame (FiresideSpan frame)
{
  FiresideKind kind = strip_kind_suffix (&frame);
  FiresideFunctionInfo info = { .name = frame, .kind = kind };
  const char *backquote = memchr (frame.data, '`', frame.length);
  const char *bracket = memrchr (frame.data, '(', frame.length);

  /* MSVC quotes like `this', which names no module. */
  if (backquote != NULL && memchr (frame.data, '\'', frame.length) == NULL)
    info.module = fireside_span_between (frame.data, backquote);

  if (bracket != NULL && bracket > frame.data && bracket[-1] == ' '
      && fireside_span_strip_suffix (&frame, ")"))
    fireside_split_file_line (fireside_span_between (bracket + 1, fireside_span_end (frame)),
                              &info.file, &info.line);

  return info;
}
