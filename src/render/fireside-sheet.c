/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-sheet-private.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-verdict.h"

/* In characters, as the title of a column. */
#define MAX_RUN_NAME 17

enum
{
  SLACK_OF_SECOND_CHANGE = 1,
  SLACK_OF_INTERVAL,
  SLACK_OF_SECOND_COSTS,
  SLACK_OF_RATIO, /* beside an interval */
  SLACK_OF_EXTRAS,
};

G_DEFINE_FINAL_TYPE (FiresideSheet, fireside_sheet, G_TYPE_OBJECT)

static void
fireside_sheet_finalize (GObject *object)
{
  FiresideSheet *self = FIRESIDE_SHEET (object);

  g_clear_object (&self->analysis);
  g_clear_pointer (&self->table, fireside_function_table_unref);
  g_clear_pointer (&self->tree, fireside_call_tree_unref);
  g_clear_pointer (&self->fields, g_array_unref);

  G_OBJECT_CLASS (fireside_sheet_parent_class)->finalize (object);
}

static void
fireside_sheet_class_init (FiresideSheetClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_sheet_finalize;
}

static void
clear_field (gpointer data)
{
  FiresideField *field = data;

  g_free (field->title);
  g_free (field->run_name);
}

static void
fireside_sheet_init (FiresideSheet *self)
{
  self->fields = g_array_new (FALSE, FALSE, sizeof (FiresideField));
  g_array_set_clear_func (self->fields, clear_field);
}

static FiresideField *
add_field (FiresideSheet *self,
           FiresideFieldKind kind,
           guint index,
           const char *title,
           FiresideSortKey key)
{
  gboolean is_numeric =
      key != FIRESIDE_SORT_NAME && key != FIRESIDE_SORT_MODULE && key != FIRESIDE_SORT_FILE;
  FiresideField field = {
    .kind = kind,
    .index = index,
    .title = fireside_make_printable (title),
    .is_numeric = is_numeric,
    .slack = kind >= FIRESIDE_FIELD_CALLS
                 ? SLACK_OF_EXTRAS + (kind == FIRESIDE_FIELD_CALLS ? 0 : self->fields->len)
                 : 0,
    .is_sortable = self->table != NULL,
    .sort = { key, index, !is_numeric },
  };

  g_array_append_val (self->fields, field);
  return &g_array_index (self->fields, FiresideField, self->fields->len - 1);
}

/* Adds a column for each run, or for each side. */
static void
add_run_fields (FiresideSheet *self, FiresideFieldKind kind, const char *title, FiresideSortKey key)
{
  for (guint run = 0; run < self->n_runs; run += self->shows_means ? self->n_runs - 1 : 1)
    {
      FiresideField *field = add_field (self, kind, run, title, key);
      g_autofree char *side =
          self->shows_means ? fireside_get_side_name (self->analysis, self->runs[run].side) : NULL;

      field->is_mean = self->shows_means && self->comparison->n_on_side[self->runs[run].side] > 1;
      field->has_share =
          kind != FIRESIDE_FIELD_CALLS
          && (field->is_mean
              || (self->n_runs == 1 && self->runs->metric->unit != FIRESIDE_UNIT_PERCENT));
      if (self->n_runs > 1)
        field->run_name =
            fireside_name_abridge (side != NULL ? side : self->runs[run].name, MAX_RUN_NAME);
    }
}

static void
add_costs (FiresideSheet *self, FiresideFieldKind kind, const char *title)
{
  FiresideFieldKind change =
      kind == FIRESIDE_FIELD_SELF ? FIRESIDE_FIELD_SELF_CHANGE : FIRESIDE_FIELD_TOTAL_CHANGE;
  g_autofree char *estimated = g_strdup_printf (_ ("%s (estimated)"), title);
  guint first = self->fields->len;
  FiresideField *field;

  add_run_fields (self, kind, fireside_analysis_is_estimated (self->analysis) ? estimated : title,
                  kind == FIRESIDE_FIELD_SELF ? FIRESIDE_SORT_SELF : FIRESIDE_SORT_TOTAL);
  for (guint i = first; first > 1 && i < self->fields->len; i++)
    g_array_index (self->fields, FiresideField, i).slack = SLACK_OF_SECOND_COSTS;
  if (self->comparison == NULL)
    return;

  /* The first costs are the ones that the rows are judged by. */
  if (first > 1)
    {
      field = add_field (self, change, 0, title, FIRESIDE_SORT_TOTAL_CHANGE);
      field->run_name = g_strdup (C_ ("under the title of a column", "change"));
      field->slack = SLACK_OF_SECOND_CHANGE;
      return;
    }

  add_field (self, change, 0, _ ("Change"), FIRESIDE_SORT_IMPORTANCE)->has_change_bar = TRUE;
  add_field (self, FIRESIDE_FIELD_RATIO, 0, _ ("Ratio"), FIRESIDE_SORT_RATIO)->slack =
      self->shows_means ? SLACK_OF_RATIO : SLACK_OF_INTERVAL;
  if (!self->shows_means)
    return;

  field = add_field (self, FIRESIDE_FIELD_INTERVAL, 0, _ ("Interval"), FIRESIDE_SORT_RATIO);
  field->is_sortable = FALSE;
  field->slack = SLACK_OF_INTERVAL;
}

static void
add_group (FiresideSheet *self, FiresideGrouping grouping)
{
  if (!fireside_catalog_has_groups (fireside_analysis_get_catalog (self->analysis), grouping))
    return;

  if (grouping == FIRESIDE_BY_MODULE)
    add_field (self, FIRESIDE_FIELD_MODULE, 0, _ ("Module"), FIRESIDE_SORT_MODULE);
  else
    add_field (self, FIRESIDE_FIELD_FILE, 0, _ ("File"), FIRESIDE_SORT_FILE);
}

/* The column is the last, but the last to give way too. */
static void
add_inlining (FiresideSheet *self, FiresideFunctionTable *table)
{
  FiresideField *field;

  if (!fireside_function_table_has_inlining (table))
    return;

  field = add_field (self, FIRESIDE_FIELD_INLINING, 0, _ ("Inlining"), FIRESIDE_SORT_NAME);
  field->is_sortable = FALSE;
  field->slack = SLACK_OF_EXTRAS;
}

static void
add_spreads (FiresideSheet *self)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  FiresideField *field;

  for (guint32 entry = 0; entry < fireside_catalog_get_n_entries (catalog); entry++)
    self->largest_saving =
        fmax (self->largest_saving,
              fireside_get_spread_figure (self->table, entry, FIRESIDE_SORT_SAVING));

  add_field (self, FIRESIDE_FIELD_SPREAD, 0,
             self->spreads->of_total ? _ ("Total Above Mean") : _ ("Above Mean"),
             FIRESIDE_SORT_SAVING)
      ->has_share = TRUE;
  add_field (self, FIRESIDE_FIELD_SPREAD, 0, _ ("Least"), FIRESIDE_SORT_LEAST)->slack =
      SLACK_OF_SECOND_CHANGE;
  add_field (self, FIRESIDE_FIELD_SPREAD, 0, _ ("Mean"), FIRESIDE_SORT_MEAN);
  add_field (self, FIRESIDE_FIELD_SPREAD, 0, _ ("Greatest"), FIRESIDE_SORT_MOST);
  field = add_field (self, FIRESIDE_FIELD_MOST_IN, 0, _ ("Greatest In"), FIRESIDE_SORT_NAME);
  field->is_sortable = FALSE;
}

static FiresideSheet *
sheet_new (FiresideAnalysis *analysis, FiresideFunctionTable *table, gboolean by_run)
{
  FiresideSheet *self = g_object_new (FIRESIDE_TYPE_SHEET, NULL);

  self->analysis = g_object_ref (analysis);
  self->runs = fireside_analysis_get_runs (analysis, &self->n_runs);
  self->comparison = table != NULL ? fireside_function_table_get_comparison (table)
                                   : fireside_analysis_get_comparison (analysis);
  self->shows_means =
      !by_run && self->comparison != NULL && fireside_comparison_has_repeats (self->comparison);

  for (guint32 entry = 0;
       self->comparison != NULL
       && entry < fireside_catalog_get_unlisted (fireside_analysis_get_catalog (analysis));
       entry++)
    self->largest_change =
        MAX (self->largest_change, fabs (self->comparison->changes[entry].certain));
  return self;
}

static FiresideSheet *
make_table (FiresideAnalysis *analysis, FiresideFunctionTable *table, gboolean by_run)
{
  static const char *const titles[] = { N_ ("Function"), N_ ("Module"), N_ ("File") };
  FiresideGrouping grouping = fireside_function_table_get_grouping (table);
  FiresideSheet *self = sheet_new (analysis, table, by_run);
  gboolean by_total = self->comparison != NULL && self->comparison->by_total;
  guint n_columns;
  const FiresideColumn *columns = fireside_function_table_get_columns (table, &n_columns);

  self->table = fireside_function_table_ref (table);
  for (guint32 entry = 0;
       self->comparison == NULL
       && entry < fireside_catalog_get_n_entries (fireside_function_table_get_catalog (table));
       entry++)
    self->largest_share = fmax (
        self->largest_share, fabs (fireside_run_get_share (
                                 self->runs, fireside_function_table_get (table, entry, 0)->self)));
  add_field (self, FIRESIDE_FIELD_NAME, 0, _ (titles[grouping]), FIRESIDE_SORT_NAME);

  self->spreads = fireside_function_table_get_spreads (table);
  if (fireside_function_table_is_about_spreads (table))
    add_spreads (self);
  else if (self->spreads != NULL && self->spreads->n_sparks > 0)
    add_field (self, FIRESIDE_FIELD_SPARKS, 0,
               self->spreads->of_total ? _ ("Total by Run") : _ ("Self by Run"), FIRESIDE_SORT_NAME)
        ->is_sortable = FALSE;

  if (!by_total
      && (fireside_function_table_has_self (table) || !fireside_function_table_has_total (table)))
    add_costs (self, FIRESIDE_FIELD_SELF, _ ("Self"));
  if (fireside_function_table_has_total (table)
      && (!fireside_function_table_is_about_spreads (table)
          || (self->spreads != NULL && self->spreads->of_total)))
    add_costs (self, FIRESIDE_FIELD_TOTAL, _ ("Total"));

  for (guint i = 0; i < n_columns; i++)
    if (columns[i].type == FIRESIDE_COLUMN_MEASURE)
      add_field (self, FIRESIDE_FIELD_OWN, i, columns[i].title, FIRESIDE_SORT_COLUMN)->has_share =
          !isnan (columns[i].whole) && columns[i].unit != FIRESIDE_UNIT_PERCENT;

  if (grouping == FIRESIDE_BY_FUNCTION)
    {
      add_group (self, FIRESIDE_BY_MODULE);
      add_group (self, FIRESIDE_BY_FILE);
    }

  for (guint i = 0; i < n_columns; i++)
    if (columns[i].type != FIRESIDE_COLUMN_MEASURE)
      add_field (self, FIRESIDE_FIELD_OWN, i, columns[i].title, FIRESIDE_SORT_COLUMN)->is_numeric =
          columns[i].type != FIRESIDE_COLUMN_TEXT;
  add_inlining (self, table);
  return self;
}

static FiresideSheet *
make_tree (FiresideAnalysis *analysis, FiresideCallTree *tree, gboolean by_run)
{
  gboolean is_flat = fireside_analysis_get_evidence (analysis) == FIRESIDE_EVIDENCE_FLAT;
  FiresideSheet *self = sheet_new (analysis, NULL, by_run);

  self->tree = fireside_call_tree_ref (tree);
  add_field (self, FIRESIDE_FIELD_NAME, 0,
             is_flat && !tree->inverted
                     && fireside_catalog_has_groups (tree->catalog, FIRESIDE_BY_MODULE)
                 ? _ ("Module and Function")
                 : _ ("Function"),
             FIRESIDE_SORT_NAME);

  /* The running sum of a flat or an inverted tree is one of self costs. */
  if (is_flat || (tree->inverted && !fireside_analysis_walks_arcs (analysis)))
    add_costs (self, FIRESIDE_FIELD_TOTAL, _ ("Self"));
  else
    add_costs (self, FIRESIDE_FIELD_TOTAL, tree->inverted ? _ ("Cost") : _ ("Total"));
  if (!is_flat && !tree->inverted)
    add_costs (self, FIRESIDE_FIELD_SELF, _ ("Self"));

  if (fireside_analysis_walks_arcs (analysis))
    add_run_fields (self, FIRESIDE_FIELD_CALLS, _ ("Calls"), FIRESIDE_SORT_COLUMN);
  if (!is_flat)
    add_group (self, FIRESIDE_BY_MODULE);
  add_inlining (self, fireside_analysis_get_table (analysis));
  return self;
}

FiresideSheet *
fireside_sheet_new_for_table (FiresideAnalysis *analysis, FiresideFunctionTable *table)
{
  return make_table (analysis, table, FALSE);
}

FiresideSheet *
fireside_sheet_new_for_tree (FiresideAnalysis *analysis, FiresideCallTree *tree)
{
  return make_tree (analysis, tree, FALSE);
}

FiresideSheet *
fireside_sheet_new_by_run (FiresideSheet *other)
{
  return other->table != NULL ? make_table (other->analysis, other->table, TRUE)
                              : make_tree (other->analysis, other->tree, TRUE);
}

FiresideAnalysis *
fireside_sheet_get_analysis (FiresideSheet *self)
{
  return self->analysis;
}

FiresideFunctionTable *
fireside_sheet_get_table (FiresideSheet *self)
{
  return self->table;
}

FiresideCallTree *
fireside_sheet_get_tree (FiresideSheet *self)
{
  return self->tree;
}

const FiresideField *
fireside_sheet_get_fields (FiresideSheet *self, guint *n_fields)
{
  if (n_fields != NULL)
    *n_fields = self->fields->len;
  return (const FiresideField *) self->fields->data;
}

gboolean
fireside_sheet_has_same_fields (FiresideSheet *self, FiresideSheet *other)
{
  gboolean is_same = self->fields->len == other->fields->len;

  for (guint i = 0; is_same && i < self->fields->len; i++)
    {
      const FiresideField *a = &g_array_index (self->fields, FiresideField, i);
      const FiresideField *b = &g_array_index (other->fields, FiresideField, i);

      is_same = a->kind == b->kind && a->is_numeric == b->is_numeric
                && a->is_sortable == b->is_sortable && a->has_share == b->has_share
                && g_str_equal (a->title, b->title) && g_strcmp0 (a->run_name, b->run_name) == 0;
    }
  return is_same;
}

FiresideInlining
fireside_sheet_get_inlining (FiresideSheet *self, guint32 row)
{
  return self->tree != NULL ? fireside_analysis_get_inlining (self->analysis, self->tree, row)
                            : fireside_function_table_get_inlining (self->table, row);
}

guint32
fireside_sheet_get_entry (FiresideSheet *self, guint32 row)
{
  return self->tree != NULL ? self->tree->nodes[row].entry : row;
}

const FiresideFunction *
fireside_sheet_get_function (FiresideSheet *self, guint32 row)
{
  return fireside_catalog_get (fireside_analysis_get_catalog (self->analysis),
                               fireside_sheet_get_entry (self, row));
}

const char *
fireside_sheet_get_module (FiresideSheet *self, guint32 row)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);

  return fireside_catalog_get (
             catalog, fireside_catalog_get_group (catalog, fireside_sheet_get_entry (self, row),
                                                  FIRESIDE_BY_MODULE))
      ->module;
}

char *
fireside_sheet_get_whole_label (FiresideSheet *self, guint32 row)
{
  return fireside_get_whole_label (fireside_analysis_get_catalog (self->analysis),
                                   fireside_sheet_get_entry (self, row));
}

FiresideFigures
fireside_sheet_get_figures (FiresideSheet *self, guint32 row, guint run)
{
  FiresideCost total;

  if (self->table != NULL)
    return *fireside_function_table_get (self->table, row, run);

  total = fireside_call_tree_get_total (self->tree, row, run);
  return (FiresideFigures){ .self = fireside_call_tree_get_self (self->tree, row, run),
                            .total = total,
                            .total_max = total };
}

FiresideChange
fireside_sheet_get_change (FiresideSheet *self, guint32 row, gboolean of_total)
{
  guint32 entry = fireside_sheet_get_entry (self, row);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (self->analysis);
  gboolean is_flat = fireside_analysis_get_evidence (self->analysis) == FIRESIDE_EVIDENCE_FLAT;

  if (entry == fireside_catalog_get_unlisted (catalog)
      || (self->table != NULL && of_total == self->comparison->by_total)
      || (self->tree != NULL && is_flat && entry < fireside_catalog_get_n_functions (catalog)))
    return self->comparison->changes[entry];
  if (self->table != NULL)
    return fireside_judge_total (self->table, row);
  return fireside_comparison_judge (self->comparison,
                                    (of_total ? self->tree->totals : self->tree->self_costs)
                                        + (gsize) row * self->n_runs);
}
