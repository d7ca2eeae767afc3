/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-function-table-private.h"

FiresideFunctionTable *
fireside_function_table_new (FiresideCatalog *catalog,
                             const FiresideRun *runs,
                             guint n_runs,
                             FiresideGrouping grouping)
{
  FiresideFunctionTable *self = g_atomic_rc_box_new0 (FiresideFunctionTable);

  self->catalog = fireside_catalog_ref (catalog);
  self->grouping = grouping;
  self->n_runs = n_runs;
  self->n_entries = fireside_catalog_get_n_entries (catalog);
  self->figures = g_new0 (FiresideFigures, (gsize) self->n_entries * n_runs);

  if (!fireside_catalog_is_matched (catalog) && grouping == FIRESIDE_BY_FUNCTION)
    self->columns = fireside_profile_get_columns (runs->profile, &self->n_columns);

  /* The columns of a sum, such as its calls, count all of its members. */
  if (runs->members != NULL)
    self->n_columns = 0;
  return self;
}

FiresideFunctionTable *
fireside_function_table_extend (FiresideFunctionTable *base, GArray *columns)
{
  FiresideFunctionTable *self = g_atomic_rc_box_dup (sizeof *base, base);
  FiresideColumn *all = g_new (FiresideColumn, base->n_columns + columns->len);

  for (guint i = 0; i < base->n_columns; i++)
    all[i] = base->columns[i];
  for (guint i = 0; i < columns->len; i++)
    all[self->n_columns++] = g_array_index (columns, FiresideColumn, i);

  self->base = fireside_function_table_ref (base);
  self->added_columns = g_array_ref (columns);
  self->columns = all;
  return self;
}

FiresideFunctionTable *
fireside_function_table_ref (FiresideFunctionTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FiresideFunctionTable *self = data;

  if (self->base != NULL)
    {
      fireside_function_table_unref (self->base);
      g_array_unref (self->added_columns);
      g_free ((gpointer) self->columns);
      return;
    }

  fireside_catalog_unref (self->catalog);
  g_free (self->figures);
  g_clear_pointer (&self->bounds, g_hash_table_unref);
  g_clear_pointer (&self->spreads, fireside_spreads_free);
  if (self->comparison != NULL)
    self->free_comparison (self->comparison);
}

void
fireside_function_table_unref (FiresideFunctionTable *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
fireside_function_table_add_unlisted (FiresideFunctionTable *self, guint run, FiresideCost cost)
{
  if (cost > 0)
    *fireside_function_table_at (self, fireside_catalog_get_unlisted (self->catalog), run) =
        (FiresideFigures){ .self = cost, .total = cost, .total_max = cost, .is_present = TRUE };
}

void
fireside_function_table_mark_missing (FiresideFunctionTable *self, const FiresideRun *runs)
{
  for (guint run = 0; run < self->n_runs; run++)
    {
      const FiresideMetric *metric = runs[run].metric;
      gboolean is_cut =
          metric->total_flags & FIRESIDE_TOTAL_CUT || metric->evidence == FIRESIDE_EVIDENCE_LOOSE;

      gboolean has_totals = fireside_evidence_has_callers (metric->evidence);
      guint32 end = fireside_catalog_get_unlisted (self->catalog);

      /* Without totals, a function that has no cost of its own may still have called others. */
      for (guint32 entry = 0; !has_totals && entry < end; entry++)
        has_totals = fireside_function_table_at (self, entry, run)->is_present
                     && fireside_function_table_at (self, entry, run)->total != FIRESIDE_UNKNOWN;
      for (guint32 entry = 0; (is_cut || !has_totals) && entry < end; entry++)
        if (!fireside_function_table_at (self, entry, run)->is_present)
          *fireside_function_table_at (self, entry, run) =
              (FiresideFigures){ is_cut ? FIRESIDE_UNKNOWN : 0, FIRESIDE_UNKNOWN,
                                 FIRESIDE_UNKNOWN };
    }
}

void
fireside_function_table_take_comparison (FiresideFunctionTable *self,
                                         FiresideComparison *comparison,
                                         GDestroyNotify free_comparison)
{
  self->comparison = comparison;
  self->free_comparison = free_comparison;
}

const FiresideComparison *
fireside_function_table_get_comparison (FiresideFunctionTable *self)
{
  return self->comparison;
}

void
fireside_function_table_take_spreads (FiresideFunctionTable *self,
                                      FiresideSpreads *spreads,
                                      gboolean were_asked_for)
{
  self->spreads = spreads;
  self->is_about_spreads = were_asked_for;
}

const FiresideSpreads *
fireside_function_table_get_spreads (FiresideFunctionTable *self)
{
  return self->spreads;
}

gboolean
fireside_function_table_is_about_spreads (FiresideFunctionTable *self)
{
  return self->is_about_spreads;
}

FiresideCatalog *
fireside_function_table_get_catalog (FiresideFunctionTable *self)
{
  return self->catalog;
}

FiresideGrouping
fireside_function_table_get_grouping (FiresideFunctionTable *self)
{
  return self->grouping;
}

const FiresideFigures *
fireside_function_table_get (FiresideFunctionTable *self, guint32 entry, guint run)
{
  return fireside_function_table_at (self, entry, run);
}

static const FiresideProof *
find_proof (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const FiresideFigures *figures = fireside_function_table_at (self, entry, run);

  return self->bounds != NULL && figures->total == FIRESIDE_UNKNOWN
             ? g_hash_table_lookup (self->bounds, figures)
             : NULL;
}

FiresideCost
fireside_function_table_get_bound (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const FiresideProof *proof = find_proof (self, entry, run);

  return proof != NULL ? proof->bound : FIRESIDE_UNKNOWN;
}

gboolean
fireside_function_table_is_bounded_leaf (FiresideFunctionTable *self, guint32 entry, guint run)
{
  const FiresideProof *proof = find_proof (self, entry, run);

  return proof != NULL && proof->is_leaf;
}

FiresideInlining
fireside_function_table_get_inlining (FiresideFunctionTable *self, guint32 entry)
{
  FiresideInlining inlining = 0;

  for (guint run = 0; run < self->n_runs; run++)
    inlining |= fireside_function_table_at (self, entry, run)->inlining;
  return inlining;
}

gboolean
fireside_function_table_has_inlining (FiresideFunctionTable *self)
{
  return self->has_inlining;
}

gboolean
fireside_function_table_has (FiresideFunctionTable *self, guint32 entry)
{
  for (guint run = 0; run < self->n_runs; run++)
    if (fireside_function_table_at (self, entry, run)->is_present)
      return TRUE;
  return FALSE;
}

gboolean
fireside_function_table_has_self (FiresideFunctionTable *self)
{
  return self->has_self;
}

gboolean
fireside_function_table_has_total (FiresideFunctionTable *self)
{
  return self->has_total;
}

const FiresideColumn *
fireside_function_table_get_columns (FiresideFunctionTable *self, guint *n_columns)
{
  *n_columns = self->n_columns;
  return self->columns;
}

FiresideCell
fireside_function_table_get_cell (FiresideFunctionTable *self, guint32 entry, guint column)
{
  GArray *cells = self->columns[column].cells;

  return entry < cells->len ? g_array_index (cells, FiresideCell, entry)
                            : (FiresideCell){ NAN, NULL };
}
