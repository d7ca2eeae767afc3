/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"

/* Maps addresses to symbols. One thread fills and sorts the table; after that any thread may look
 * up. */
typedef struct _FiresideSymbolTable FiresideSymbolTable;

typedef struct
{
  guint64 start;
  guint64 end; /* just past the last byte */
  const char *name;
  const char *module; /* or NULL */
  /* Of several symbols at one address, the highest wins, and then the latest. */
  int rank;
  gboolean is_open_ended; /* the symbol ends at the next one, if that comes sooner */

  /* Symbols of one name are different functions if their units differ. */
  const char *file; /* the source of that unit, or NULL */
  guint32 unit;     /* 0 for a symbol that the whole module shares */

  /* fireside_symbol_table_number_namesakes() sets the fields below. */
  guint32 variant : 31; /* counts the earlier namesakes that have the same file */
  guint32 has_namesake : 1;
} FiresideSymbol;

FiresideSymbolTable *fireside_symbol_table_new (void);
void fireside_symbol_table_free (FiresideSymbolTable *self);

/* Returns a copy of @text that lives as long as the table, or NULL if @text is empty. */
const char *fireside_symbol_table_keep (FiresideSymbolTable *self, FiresideSpan text);

/* Adds a copy of @symbol, whose texts must outlive the table. */
void fireside_symbol_table_add (FiresideSymbolTable *self, const FiresideSymbol *symbol);

/* Adds the code symbols in @text, which has the format of /proc/kallsyms. */
void fireside_symbol_table_add_kallsyms (FiresideSymbolTable *self, FiresideSpan text);

void fireside_symbol_table_sort (FiresideSymbolTable *self);

/* Sets has_namesake and variant in @symbols and in their namesakes. Each of @symbols was found in
 * the table, or is NULL. No other thread may look up meanwhile. */
void fireside_symbol_table_number_namesakes (FiresideSymbolTable *self, const GPtrArray *symbols);

/* Returns the symbol that holds @address, or NULL. */
const FiresideSymbol *fireside_symbol_table_find (const FiresideSymbolTable *self, guint64 address);

/* Returns all symbols, in order of address. */
const FiresideSymbol *fireside_symbol_table_get_all (const FiresideSymbolTable *self,
                                                     guint *n_symbols);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSymbolTable, fireside_symbol_table_free)
