/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-valgrind-stack.h"

#include "formats/common/fireside-frame-name.h"

/* Takes the last bracket off @text, if that holds a module or a line of source. */
static void
take_place (FiresideSpan *text, FiresideSpan *module, FiresideSpan *file, guint32 *line)
{
  const char *open = fireside_span_find (*text, " (in /");
  FiresideSpan place;

  if (!fireside_span_has_suffix (*text, ")"))
    return;
  for (gsize i = text->length - 1; open == NULL && i-- > 0;)
    if (text->data[i] == ' ' && text->data[i + 1] == '(')
      open = text->data + i;
  if (open == NULL)
    return;

  place = fireside_span_between (open + strlen (" ("), fireside_span_end (*text) - 1);
  if (fireside_span_strip_prefix (&place, "in ") || fireside_span_strip_prefix (&place, "within "))
    *module = place;
  else if (fireside_split_file_line (place, file, line))
    fireside_split_file_line (*file, file, line); /* Rust adds a column. */
  else if (!fireside_span_has_prefix (place, "???"))
    return;

  if (fireside_span_is (*file, "???"))
    *file = FIRESIDE_NO_SPAN;
  *text = fireside_span_between (text->data, open);
}

FiresideValgrindFrame
fireside_add_valgrind_frame (FiresideBuilder *builder, FiresideSpan text)
{
  FiresideValgrindFrame result = { { FIRESIDE_NONE } };
  FiresideFunctionInfo info = { .module = FIRESIDE_NO_SPAN };
  FiresideSpan file = FIRESIDE_NO_SPAN, address;
  guint32 line = 0;

  if (fireside_span_strip_prefix (&text, "0x") && fireside_span_next (&text, ':', &address))
    fireside_span_to_hex (address, &result.address);
  text = fireside_span_trim (text);
  take_place (&text, &info.module, &file, &line);

  /* Valgrind's stand-ins for malloc() and memcpy() would take all of the self cost. */
  if (fireside_span_is (text, "[root]") || fireside_span_find (info.module, "vgpreload_") != NULL
      || fireside_span_find (file, "vg_replace_") != NULL)
    return result;

  /* Only its file tells a bare "allocate" from its namesakes. A full C++ name needs none, and older
   * versions of Valgrind give it the files of the code that was inlined into it. */
  if (fireside_span_find (text, "(") == NULL)
    info.file = file;
  info.name = fireside_span_is (text, "???") ? FIRESIDE_NO_SPAN : text;
  info.kind = fireside_guess_kind (info.name, info.module);
  result.frame.function = fireside_builder_add_function (builder, &info);
  if (file.length > 0)
    result.frame.location = fireside_builder_add_location (builder, file, line);
  return result;
}

/* An inlined frame has the address of its caller. So has a recursive call, but there the frames of
 * the address start over with the one that holds the others. */
guint32
fireside_push_valgrind_frames (FiresideBuilder *builder, GArray *frames)
{
  const FiresideValgrindFrame *holder = NULL;
  guint32 stack = FIRESIDE_ROOT;

  for (guint i = frames->len; i-- > 0;)
    {
      const FiresideValgrindFrame *at = &g_array_index (frames, FiresideValgrindFrame, i);
      guint32 location = at->frame.location;

      if (holder == NULL || at->address != holder->address || at->address == 0)
        holder = at;
      else if (at->frame.function != holder->frame.function || location != holder->frame.location)
        location = fireside_builder_inline_location (builder, location, FIRESIDE_NONE);
      stack = fireside_builder_push (builder, stack, at->frame.function, location);
    }
  return stack;
}
