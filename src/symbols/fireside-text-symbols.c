/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-text-symbols.h"

#include "symbols/fireside-binary.h"

static FiresideSpan
get_span (GBytes *bytes)
{
  FiresideSpan span = FIRESIDE_NO_SPAN;

  if (bytes != NULL && g_bytes_get_size (bytes) > 0)
    span.data = g_bytes_get_data (bytes, &span.length);
  return span;
}

static GBytes *
read_from_symfs (const char *symfs, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *under = symfs != NULL ? g_build_filename (symfs, path, NULL) : NULL;
  g_autofree char *in = symfs != NULL ? g_build_filename (symfs, name, NULL) : NULL;
  GBytes *bytes = fireside_read_regular_file (under);

  return bytes != NULL ? bytes : fireside_read_regular_file (in);
}

static gboolean
is_running (const FiresideModuleInfo *info)
{
  g_autoptr (GBytes) notes = fireside_read_regular_file ("/sys/kernel/notes");
  g_autofree char *digits = fireside_format_build_id (get_span (notes));

  if (info->build_id.length == 0 || *digits == '\0')
    return info->is_from_here;
  return strstr (digits, info->build_id.data) != NULL;
}

static gboolean
find_address (FiresideSpan kallsyms, const char *name, guint64 *address)
{
  g_autofree char *ending = g_strconcat (" ", name, "\n", NULL);
  const char *found = fireside_span_find (kallsyms, ending);
  FiresideSpan before =
      fireside_span_between (kallsyms.data, found != NULL ? found : kallsyms.data);

  fireside_span_take_last_word (&before);
  return fireside_span_to_hex (fireside_span_take_last_word (&before), address) && *address != 0;
}

FiresideSymbolTable *
fireside_read_kernel_symbols (const FiresideModuleInfo *info, const char *symfs, guint64 *shift)
{
  g_autofree char *cached = fireside_get_cache_path (info->build_id, "kallsyms");
  g_autoptr (GBytes) text = fireside_read_regular_file (cached);
  FiresideSymbolTable *table;
  guint64 anchor;

  if (text == NULL && is_running (info))
    text = fireside_read_regular_file ("/proc/kallsyms");
  if (text == NULL)
    text = read_from_symfs (symfs, "/proc/kallsyms");

  /* Where either side hides its addresses, there is no telling how far the kernel has moved. */
  if (info->anchor_address == 0 || !find_address (get_span (text), info->anchor.data, &anchor))
    return NULL;

  *shift = anchor - info->anchor_address;
  table = fireside_symbol_table_new ();
  fireside_symbol_table_add_kallsyms (table, get_span (text));
  fireside_symbol_table_sort (table);
  return table;
}

static gboolean
take_hex (FiresideSpan *line, guint64 *value)
{
  FiresideSpan word = fireside_span_take_word (line);

  fireside_span_strip_prefix (&word, "0x");
  return fireside_span_to_hex (word, value);
}

FiresideSymbolTable *
fireside_read_jit_symbols (const FiresideModuleInfo *info, const char *symfs)
{
  g_autoptr (GBytes) bytes = read_from_symfs (symfs, info->path.data);
  FiresideSymbolTable *table;
  FiresideSpan text, line;
  guint64 start, size;

  if (bytes == NULL && info->is_from_here)
    bytes = fireside_read_regular_file (info->path.data);
  if (bytes == NULL)
    return NULL;

  table = fireside_symbol_table_new ();
  for (text = get_span (bytes); fireside_span_next (&text, '\n', &line);)
    if (take_hex (&line, &start) && take_hex (&line, &size))
      fireside_symbol_table_add (
          table,
          &(FiresideSymbol){ start, start + size, fireside_symbol_table_keep (table, line) });
  fireside_symbol_table_sort (table);
  return table;
}
