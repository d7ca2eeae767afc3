/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-symbol-table.h"

#include <xxhash.h>

#include "base/fireside-sort.h"
#include "symbols/fireside-demangle.h"

/* Symbols can lie inside a larger one. A look-up steps back over at most this many of them. */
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

  /* A line reads "ffffffffc0a01000 t ext4_sync_file\t[ext4]". Without privilege, every address is
   * 0. */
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

      /* The list names no files, so each static function is taken to be in a unit of its own. */
      symbol.unit = *type.data == 't' ? self->symbols->len + 1 : 0;
      fireside_symbol_table_add (self, &symbol);
    }
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer data)
{
  const FiresideSymbol *left = a;
  const FiresideSymbol *right = b;

  return (left->rank > right->rank) - (left->rank < right->rank);
}

void
fireside_symbol_table_sort (FiresideSymbolTable *self)
{
  FiresideSymbol *symbols = (FiresideSymbol *) (gpointer) self->symbols->data;
  guint64 next = G_MAXUINT64;

  fireside_sort_by_key (self->symbols, offsetof (FiresideSymbol, start));
  for (guint first = 0, end = 1; first < self->symbols->len; first = end++)
    {
      while (end < self->symbols->len && symbols[end].start == symbols[first].start)
        end++;
      if (end - first > 1)
        g_qsort_with_data (symbols + first, (int) (end - first), sizeof *symbols, compare_ranks,
                           NULL);
    }

  for (guint i = self->symbols->len; i-- > 0;)
    {
      if (i + 1 < self->symbols->len && symbols[i + 1].start > symbols[i].start)
        next = symbols[i + 1].start;
      if (symbols[i].is_open_ended)
        symbols[i].end = MIN (symbols[i].end, next);
    }
}

/* A mangled clone, as in "_ZL5parsev.cold", is shown under the name of its original. */
static gsize
measure_name (const char *name)
{
  return fireside_is_mangled (name) ? strcspn (name, ".") : strlen (name);
}

static guint
hash_name (gconstpointer symbol)
{
  const char *name = ((const FiresideSymbol *) symbol)->name;

  return (guint) XXH3_64bits (name, measure_name (name));
}

static gboolean
equal_names (gconstpointer a, gconstpointer b)
{
  const FiresideSymbol *left = a;
  const FiresideSymbol *right = b;

  return fireside_span_equal ((FiresideSpan){ left->name, measure_name (left->name) },
                              (FiresideSpan){ right->name, measure_name (right->name) })
         && g_strcmp0 (left->module, right->module) == 0;
}

static int
compare_units (gconstpointer a, gconstpointer b)
{
  const FiresideSymbol *left = *(const FiresideSymbol *const *) a;
  const FiresideSymbol *right = *(const FiresideSymbol *const *) b;
  int order = g_strcmp0 (left->file, right->file);

  return order != 0 ? order : (left->unit > right->unit) - (left->unit < right->unit);
}

static void
number_group (gpointer key, gpointer value, gpointer data)
{
  GPtrArray *group = value;
  FiresideSymbol **symbols = (FiresideSymbol **) group->pdata;

  g_ptr_array_sort (group, compare_units);
  if (symbols[0]->unit == symbols[group->len - 1]->unit)
    return;

  for (guint i = 0; i < group->len; i++)
    {
      symbols[i]->has_namesake = TRUE;
      if (i > 0 && g_strcmp0 (symbols[i]->file, symbols[i - 1]->file) == 0)
        symbols[i]->variant = symbols[i - 1]->variant + (symbols[i]->unit != symbols[i - 1]->unit);
    }
}

/* A table can be huge, and few of its names have samples, so only those are gathered. */
void
fireside_symbol_table_number_namesakes (FiresideSymbolTable *self, const GPtrArray *symbols)
{
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (hash_name, equal_names, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < symbols->len; i++)
    {
      FiresideSymbol *symbol = symbols->pdata[i];

      if (symbol != NULL && symbol->unit != 0 && !g_hash_table_contains (groups, symbol))
        g_hash_table_insert (groups, symbol, g_ptr_array_new ());
    }
  if (g_hash_table_size (groups) == 0)
    return;

  for (guint i = 0; i < self->symbols->len; i++)
    {
      FiresideSymbol *symbol = &g_array_index (self->symbols, FiresideSymbol, i);
      gboolean is_unique = symbol->unit == 0 && fireside_is_mangled (symbol->name);
      GPtrArray *group = is_unique ? NULL : g_hash_table_lookup (groups, symbol);

      if (group != NULL)
        g_ptr_array_add (group, symbol);
    }
  g_hash_table_foreach (groups, number_group, NULL);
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

const FiresideSymbol *
fireside_symbol_table_get_all (const FiresideSymbolTable *self, guint *n_symbols)
{
  *n_symbols = self->symbols->len;
  return (const FiresideSymbol *) (gpointer) self->symbols->data;
}
