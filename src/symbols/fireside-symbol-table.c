/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-symbol-table.h"

/* How many smaller symbols may lie inside another before an address in it. */
#define MAX_NESTED 8

/* The kernel gives no sizes, and what lies far past a symbol is not part of it. */
#define MAX_KERNEL_SYMBOL_SIZE (1 << 20)

struct _FiresideSymbolTable
{
  GArray *symbols;
  GStringChunk *texts;
};

FiresideSymbolTable *
fireside_symbol_table_new (void)
{
  FiresideSymbolTable *self = g_new0 (FiresideSymbolTable, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (FiresideSymbol));
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
fireside_symbol_table_free (FiresideSymbolTable *self)
{
  g_array_unref (self->symbols);
  g_string_chunk_free (self->texts);
  g_free (self);
}

const char *
fireside_symbol_table_keep (FiresideSymbolTable *self, FiresideSpan text)
{
  return text.length > 0 ? g_string_chunk_insert_len (self->texts, text.data, (gssize) text.length)
                         : NULL;
}

void
fireside_symbol_table_add (FiresideSymbolTable *self, const FiresideSymbol *symbol)
{
  if (symbol->name != NULL && *symbol->name != '\0')
    g_array_append_vals (self->symbols, symbol, 1);
}

void
fireside_symbol_table_add_kallsyms (FiresideSymbolTable *self, FiresideSpan text)
{
  FiresideSpan line;

  /* "ffffffffc0a01000 t ext4_sync_file\t[ext4]". Without privilege, every address is 0. */
  while (fireside_span_next (&text, '\n', &line))
    {
      FiresideSymbol symbol = { 0 };
      FiresideSpan address, type, name;

      if (!fireside_span_next (&line, ' ', &address) || !fireside_span_next (&line, ' ', &type)
          || type.length != 1
          || (g_ascii_tolower (*type.data) != 't' && g_ascii_tolower (*type.data) != 'w')
          || !fireside_span_next (&line, '\t', &name)
          || !fireside_span_to_hex (address, &symbol.start) || symbol.start == 0)
        continue;

      symbol.end = symbol.start + MIN (MAX_KERNEL_SYMBOL_SIZE, G_MAXUINT64 - symbol.start);
      symbol.is_open_ended = TRUE;
      symbol.name = fireside_symbol_table_keep (self, name);

      symbol.module = fireside_symbol_table_keep (self, line);
      fireside_symbol_table_add (self, &symbol);
    }
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const FiresideSymbol *left = a;
  const FiresideSymbol *right = b;

  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  return (left->rank > right->rank) - (left->rank < right->rank);
}

void
fireside_symbol_table_sort (FiresideSymbolTable *self)
{
  FiresideSymbol *symbols = (FiresideSymbol *) (gpointer) self->symbols->data;
  gboolean is_sorted = TRUE;
  guint64 next = G_MAXUINT64;

  for (guint i = 1; i < self->symbols->len; i++)
    is_sorted &= compare_symbols (&symbols[i - 1], &symbols[i]) <= 0;
  if (!is_sorted)
    g_array_sort (self->symbols, compare_symbols);

  for (guint i = self->symbols->len; i-- > 0;)
    {
      if (i + 1 < self->symbols->len && symbols[i + 1].start > symbols[i].start)
        next = symbols[i + 1].start;
      if (symbols[i].is_open_ended)
        symbols[i].end = MIN (symbols[i].end, next);
    }
}

const FiresideSymbol *
fireside_symbol_table_find (const FiresideSymbolTable *self, guint64 address)
{
  const FiresideSymbol *symbols = (const FiresideSymbol *) (gpointer) self->symbols->data;
  guint low = 0, high = self->symbols->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (symbols[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }

  for (guint i = low; i > 0 && low - i <= MAX_NESTED; i--)
    if (address < symbols[i - 1].end)
      return &symbols[i - 1];
  return NULL;
}
