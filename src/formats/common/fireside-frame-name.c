/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-frame-name.h"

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
is_one_of (FiresideSpan word, const char *const *words)
{
  while (*words != NULL && !fireside_span_is (word, *words))
    words++;
  return *words != NULL;
}

gboolean
fireside_is_leading_word (FiresideSpan word)
{
  static const char *const words[] = {
    "void",   "bool",         "char",      "short",       "int",     "long",    "float", "double",
    "signed", "unsigned",     "const",     "non-virtual", "virtual", "thunk",   "to",    "global",
    "keyed",  "constructors", "anonymous", "symbol",      "from",    "section", NULL,
  };

  return is_one_of (word, words);
}

static int
count_open_brackets (FiresideSpan word)
{
  const char *operator= fireside_span_find (word, "operator");
  int depth = 0;

  for (const char *at = word.data; at < fireside_span_end (word); at++)
    {
      /* The signs of "operator<<" and "operator->" are not brackets. */
      if (operator!= NULL && at == operator+ strlen ("operator"))
        while (at + 1 < fireside_span_end (word) && strchr ("<>-=", *at) != NULL)
          at++;
      else if (*at == '<' || *at == '>')
        depth += *at == '<' ? 1 : -1;
      depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
    }
  return depth;
}

/* Returns whether @next goes on with a name whose brackets are closed after its @last word. */
static gboolean
continues_name (FiresideSpan last, FiresideSpan next, gboolean has_arguments)
{
  static const char *const qualifiers[] = { "const",  "volatile", "&", "&&",
                                            "[clone", "<cycle",   "{", NULL };

  if (is_one_of (next, qualifiers) || fireside_span_has_prefix (next, "const::")
      || (fireside_span_has_prefix (next, "(") && fireside_span_find (next, ":") != NULL))
    return TRUE;
  return !has_arguments && next.length > 0 && *next.data != '['
         && (fireside_is_leading_word (last) || fireside_span_find (last, "operator") != NULL
             || fireside_span_has_suffix (last, "*") || fireside_span_has_suffix (last, "&")
             || fireside_span_is (next, "const&") || fireside_span_is (next, "const*")
             || fireside_span_find (next, "::") != NULL
             || (g_ascii_isalpha (*next.data) && fireside_span_find (next, "<") != NULL));
}

gboolean
fireside_name_is_open (FiresideSpan name)
{
  int depth = 0;

  if (memchr (name.data, '(', name.length) == NULL && memchr (name.data, '<', name.length) == NULL
      && memchr (name.data, '[', name.length) == NULL)
    return FALSE;

  while (name.length > 0)
    depth += count_open_brackets (fireside_span_take_word (&name));
  return depth > 0;
}

FiresideSpan
fireside_take_function_name (FiresideSpan *text)
{
  const char *start = fireside_span_trim (*text).data;
  gboolean has_arguments = FALSE;

  for (int depth = 0;;)
    {
      FiresideSpan word = fireside_span_take_word (text);
      FiresideSpan rest = *text;

      depth += count_open_brackets (word);
      has_arguments |= depth <= 0 && fireside_span_has_suffix (word, ")");
      if (text->length == 0
          || (depth <= 0 && !continues_name (word, fireside_span_take_word (&rest), has_arguments)))
        return fireside_span_between (start, fireside_span_end (word));
    }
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

/* py-spy writes "name (file.py:12)". */
static gboolean
split_py_spy_frame (FiresideFunctionInfo *info, guint32 *line)
{
  FiresideSpan frame = info->name;
  const char *bracket;

  if (!fireside_span_strip_suffix (&frame, ")"))
    return FALSE;

  /* The name and the folders may both hold brackets, in pairs. */
  bracket = fireside_span_end (frame);
  for (int depth = 1; depth > 0 && bracket > frame.data;
       depth += (*bracket == ')') - (*bracket == '('))
    bracket--;
  return bracket > frame.data && bracket[-1] == ' '
         && fireside_split_file_line (
             fireside_span_between (bracket + 1, fireside_span_end (frame)), &info->file, line);
}

/* rbspy writes "block in name - file.rb:12", and "name [c function] - (unknown):0". */
static gboolean
split_ruby_frame (FiresideFunctionInfo *info, FiresideSpan text)
{
  const char *dash = fireside_span_find (text, " - ");
  FiresideSpan file;

  if (dash == NULL)
    return FALSE;

  file = fireside_span_between (dash + strlen (" - "), fireside_span_end (text));
  if (!fireside_span_is (file, "(unknown)") && !fireside_span_is (file, "unknown"))
    {
      if (!fireside_span_has_suffix (file, ".rb") && !fireside_span_has_prefix (file, "<internal:")
          && fireside_span_find (file, "/") == NULL)
        return FALSE;
      info->file = file;
    }
  info->name = fireside_span_between (text.data, dash);
  return TRUE;
}

static gboolean
is_python_name (FiresideSpan name)
{
  for (gsize i = 0; i < name.length; i++)
    if (!g_ascii_isalnum (name.data[i]) && (guchar) name.data[i] < 0x80
        && strchr ("_.<>", name.data[i]) == NULL)
      return FALSE;
  return name.length > 0;
}

/* Austin and Python's own sampler write "file.py:Class.name:12". */
static gboolean
split_python_frame (FiresideFunctionInfo *info, FiresideSpan text)
{
  const char *colon = memrchr (text.data, ':', text.length);
  FiresideSpan file, name;

  if (colon == NULL)
    return FALSE;

  file = fireside_span_between (text.data, colon);
  name = fireside_span_between (colon + 1, fireside_span_end (text));
  if (!is_python_name (name) || fireside_span_has_suffix (file, ":")
      || !(fireside_span_find (file, ".py") != NULL || fireside_span_has_prefix (file, "/")
           || (fireside_span_has_prefix (file, "<") && fireside_span_has_suffix (file, ">"))))
    return FALSE;

  /* Only their lines tell the lambdas and comprehensions of one scope apart. */
  if (!fireside_span_has_suffix (name, ">") || fireside_span_is (name, "<module>"))
    info->name = name;
  else
    info->name = fireside_span_between (name.data, fireside_span_end (info->name));
  info->file = file;
  return TRUE;
}

/* Sets @line to the line that the function was running, or to 0. */
static FiresideFunctionInfo
split_frame (FiresideSpan frame, guint32 *line)
{
  FiresideKind kind = strip_kind_suffix (&frame);
  FiresideFunctionInfo info = { .name = frame, .kind = kind };
  const char *backquote = memchr (frame.data, '`', frame.length);
  FiresideSpan text;

  /* MSVC quotes like `this', which names no module. */
  if (backquote != NULL && memchr (frame.data, '\'', frame.length) == NULL)
    info.module = fireside_span_between (frame.data, backquote);

  if (!split_py_spy_frame (&info, line)
      && !(frame.length > 0 && g_ascii_isdigit (frame.data[frame.length - 1])
           && fireside_split_file_line (frame, &text, line)
           && (split_ruby_frame (&info, text) || split_python_frame (&info, text))))
    *line = 0;
  return info;
}

FiresideFunctionInfo
fireside_describe_frame (FiresideSpan frame)
{
  guint32 line;

  return split_frame (frame, &line);
}

FiresideFrame
fireside_add_frame (FiresideBuilder *builder, FiresideSpan frame)
{
  guint32 line, location;
  FiresideFunctionInfo info = split_frame (frame, &line);

  /* BCC puts "-" between the user and the kernel half. "--" starts another thread's stack. */
  if (fireside_span_is (info.name, "-"))
    return (FiresideFrame){ FIRESIDE_NONE, 0 };
  if (fireside_span_is (info.name, "--"))
    info.kind = FIRESIDE_KIND_GROUP;

  location = line > 0 ? fireside_builder_add_location (builder, info.file, line) : 0;
  if (info.kind == FIRESIDE_KIND_JIT && fireside_span_has_suffix (frame, "_[i]"))
    location = fireside_builder_inline_location (builder, location, FIRESIDE_NONE);
  return (FiresideFrame){ fireside_builder_add_function (builder, &info), location };
}
