/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/table/fireside-function-table-private.h"

/* How a function table lies in memory, for the files that fill it in. */

struct _FiresideFunctionTable
{
  FiresideFunctionTable *base; /* the table that owns all but the added columns; or NULL */
  GArray *added_columns;

  FiresideCatalog *catalog;
  FiresideGrouping grouping;
  guint n_runs;
  guint n_entries;
  FiresideFigures *figures;
  GHashTable *bounds; /* a Proof by the address of the figures; or NULL */
  const FiresideColumn *columns;
  FiresideComparison *comparison;
  GDestroyNotify free_comparison;
  FiresideSpreads *spreads;
  gboolean is_about_spreads;
  guint n_columns;
  gboolean has_self;
  gboolean has_total;
  gboolean has_inlining;
};

/* What the arcs prove about the total of a function that has no row. */
typedef struct
{
  FiresideCost bound;
  gboolean is_leaf;
} Proof;

static inline FiresideFigures *
get_figures (FiresideFunctionTable *self, guint32 entry, guint run)
{
  return &self->figures[(gsize) entry * self->n_runs + run];
}

static inline guint32
get_group (FiresideFunctionTable *self, guint32 entry)
{
  return self->grouping == FIRESIDE_BY_FUNCTION
             ? entry
             : fireside_catalog_get_group (self->catalog, entry, self->grouping);
}
