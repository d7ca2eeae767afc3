/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-functions-view.h"

#include <glib/gi18n.h>

#include "views/fireside-parts.h"
#include "views/fireside-rows-picture.h"

static gpointer
build_sheet (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  g_autoptr (FiresideFunctionTable) table = fireside_measures_make_table (
      fireside_presentation_build (presentation, &fireside_measures_part, cancellable, NULL),
      state->grouping, (const char *const *) state->columns);

  return fireside_sheet_new_for_table (analysis, table);
}

static gboolean
has_same_table (const FiresideViewState *state, const FiresideViewState *other)
{
  if (state->columns == NULL || other->columns == NULL)
    return state->columns == other->columns && state->grouping == other->grouping;
  return state->grouping == other->grouping
         && g_strv_equal ((const char *const *) state->columns,
                          (const char *const *) other->columns);
}

const FiresidePart fireside_table_sheet_part = { build_sheet, g_object_unref,
                                                 .suits_state = has_same_table };

static gboolean
is_same_order (FiresideSort a, FiresideSort b)
{
  return a.key == b.key && a.index == b.index && a.ascending == b.ascending;
}

/* The column may have gone with the metric, the run or the grouping. */
FiresideSort
fireside_get_table_sort (FiresidePresentation *presentation)
{
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  FiresideSheet *sheet = fireside_presentation_get (presentation, &fireside_table_sheet_part);
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 0; state->has_sort && i < n_fields; i++)
    if (fields[i].sort.key == state->sort.key && fields[i].sort.index == state->sort.index)
      return state->sort;
  return fireside_sort_by_default (fireside_sheet_get_table (sheet));
}

static gpointer
build_order (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideFunctionTable *table = fireside_sheet_get_table (
      fireside_presentation_build (presentation, &fireside_table_sheet_part, cancellable, NULL));
  FiresideSort sort = fireside_get_table_sort (presentation);

  if (fireside_function_table_get_grouping (table) == FIRESIDE_BY_FUNCTION
      && is_same_order (sort, fireside_sort_by_default (table)))
    return g_array_ref (
        fireside_presentation_build (presentation, &fireside_ranking_part, cancellable, NULL));
  return fireside_list_functions (table, sort, NULL);
}

static gboolean
has_same_order (const FiresideViewState *state, const FiresideViewState *other)
{
  return has_same_table (state, other) && state->has_sort == other->has_sort
         && is_same_order (state->sort, other->sort);
}

/* All of the table's entries, so that a search need not sort them again. */
static const FiresidePart order_part = { build_order, (GDestroyNotify) g_array_unref,
                                         .suits_state = has_same_order };

static gboolean
hides_noise (FiresidePresentation *presentation)
{
  return fireside_presentation_is_on (presentation, FIRESIDE_HIDE_NOISE)
         && fireside_analysis_get_comparison (fireside_presentation_get_analysis (presentation))
                != NULL;
}

static gpointer
build_rows (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  GArray *entries = fireside_filter_functions (
      fireside_presentation_build (presentation, &order_part, cancellable, NULL),
      fireside_presentation_build (presentation, &fireside_matches_part, cancellable, NULL));

  if (hides_noise (presentation))
    fireside_keep_real_changes (entries, fireside_sheet_get_table (fireside_presentation_get (
                                             presentation, &fireside_table_sheet_part)));
  return entries;
}

static gboolean
has_same_rows (const FiresideViewState *state, const FiresideViewState *other)
{
  return has_same_order (state, other) && fireside_has_same_search (state, other);
}

const FiresidePart fireside_table_rows_part = { build_rows, (GDestroyNotify) g_array_unref,
                                                FIRESIDE_HIDE_NOISE | FIRESIDE_SEARCH_SWITCHES,
                                                has_same_rows };

/* The selection and the rows with callouts stay in sight, however far down they are. */
static void
cut_table (FiresideRows *self, GArray *entries, FiresidePresentation *presentation, guint limit)
{
  const GArray *callouts = fireside_presentation_get (presentation, &fireside_callouts_part);
  guint32 selected = fireside_presentation_get_selected (presentation);
  FiresideCatalog *catalog =
      fireside_function_table_get_catalog (fireside_sheet_get_table (self->sheet));
  guint n_functions = 0;

  for (guint i = 0; i < entries->len; i++)
    {
      FiresideOutlineRow row = { g_array_index (entries, guint32, i) };
      gboolean is_unlisted = row.node == fireside_catalog_get_unlisted (catalog);

      if (limit == 0 || i < limit || row.node == selected || is_unlisted
          || fireside_callouts_find (callouts, row.node) != NULL)
        g_array_append_val (self->rows, row);
      n_functions += !is_unlisted;
    }

  if (self->rows->len < entries->len)
    self->omission = fireside_describe_cut_rows (limit, n_functions);
}

gboolean
fireside_list_function_rows (FiresidePresentation *presentation,
                             FiresideRowLimit limit,
                             FiresideRows *rows,
                             GCancellable *cancellable,
                             GError **error)
{
  GArray *entries =
      fireside_presentation_build (presentation, &fireside_table_rows_part, cancellable, NULL);

  rows->sheet = fireside_presentation_get (presentation, &fireside_table_sheet_part);
  rows->rows = g_array_new (FALSE, FALSE, sizeof (FiresideOutlineRow));
  cut_table (rows, entries, presentation, limit.count);

  if (hides_noise (presentation))
    {
      g_autofree char *cut = rows->omission;

      rows->omission = g_strjoin (" ", _ ("Only real changes are listed."), cut, NULL);
    }
  return TRUE;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  fireside_draw_rows (presentation, fireside_list_function_rows, limit, NULL, picture);
}

const FiresideView fireside_functions_view = {
  .id = "functions",
  .title = N_ ("Functions"),
  .icon_name = "fireside-table-symbolic",
  .key = "<Control>3",
  .controls = (const char *const[]){ "hide-noise", "grouping", "sort", "spread", NULL },
  .parts =
      (const FiresidePart *const[]){ &fireside_table_sheet_part, &fireside_table_rows_part, NULL },
  .is_eager = TRUE,
  .draw = draw,
  .list_rows = fireside_list_function_rows,
};
