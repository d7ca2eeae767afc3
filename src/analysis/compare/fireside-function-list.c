/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/compare/fireside-function-list.h"

/* An item must stay within 32 bytes. GLib sorts larger ones through pointers, and then misses the
 * cache at each step. */
typedef struct
{
  guint32 entry;
  guint8 is_unknown;
  guint8 rank;
  guint8 has_text;
  union
  {
    const char *text;
    double number;
  };
  double tie_breaker;
} Item;

FiresideSort
fireside_sort_by_default (FiresideFunctionTable *table)
{
  if (fireside_function_table_get_comparison (table) != NULL)
    return (FiresideSort){ FIRESIDE_SORT_IMPORTANCE };
  if (fireside_function_table_is_about_spreads (table))
    return (FiresideSort){ FIRESIDE_SORT_SAVING };
  return (FiresideSort){ fireside_function_table_has_self (table) ? FIRESIDE_SORT_SELF
                                                                  : FIRESIDE_SORT_TOTAL };
}

void
fireside_get_costs (FiresideFunctionTable *table,
                    guint32 entry,
                    gboolean of_total,
                    FiresideCost *costs)
{
  for (guint run = 0; run < fireside_function_table_get_comparison (table)->n_runs; run++)
    {
      const FiresideFigures *figures = fireside_function_table_get (table, entry, run);

      costs[run] = figures->self;
      if (of_total)
        costs[run] = figures->total == figures->total_max ? figures->total : FIRESIDE_UNKNOWN;
    }
}

FiresideChange
fireside_judge_total (FiresideFunctionTable *table, guint32 entry)
{
  FiresideCost totals[FIRESIDE_MAX_RUNS];

  fireside_get_costs (table, entry, TRUE, totals);
  return fireside_comparison_judge (fireside_function_table_get_comparison (table), totals);
}

static double
get_cost (FiresideFunctionTable *table, guint32 entry, FiresideSort sort)
{
  const FiresideComparison *comparison = fireside_function_table_get_comparison (table);
  const FiresideFigures *figures = fireside_function_table_get (table, entry, sort.index);
  FiresideChange change;
  FiresideCost cost = sort.key == FIRESIDE_SORT_SELF ? figures->self : figures->total;

  /* A function that only arcs mention is ranked by what they prove, since it may well be hot. */
  if (cost == FIRESIDE_UNKNOWN
      && (sort.key == FIRESIDE_SORT_TOTAL
          || fireside_function_table_is_bounded_leaf (table, entry, sort.index)))
    cost = fireside_function_table_get_bound (table, entry, sort.index);
  if (comparison == NULL || !fireside_comparison_has_repeats (comparison))
    return fireside_cost_to_double (cost, 0);

  change = sort.key == FIRESIDE_SORT_SELF ? comparison->changes[entry]
                                          : fireside_judge_total (table, entry);
  return comparison->runs[sort.index].side == FIRESIDE_SIDE_BASE ? change.base : change.new;
}

double
fireside_get_spread_figure (FiresideFunctionTable *table, guint32 entry, FiresideSortKey key)
{
  const FiresideSpread *spread = &fireside_function_table_get_spreads (table)->entries[entry];
  const double figures[] = { spread->least, spread->mean, spread->most,
                             fireside_spread_get_saving (spread) };

  if (entry == fireside_catalog_get_unlisted (fireside_function_table_get_catalog (table)))
    return NAN;
  return figures[key - FIRESIDE_SORT_LEAST];
}

/* Returns a rank that is higher for a more important entry. */
static guint8
get_rank (const FiresideComparison *comparison, guint32 entry)
{
  guint cause = fireside_comparison_find_cause (comparison, entry);

  if (cause != FIRESIDE_NONE)
    return (guint8) (G_MAXUINT8 - cause);
  return comparison->changes[entry].verdict != FIRESIDE_SAME;
}

static Item
get_item (FiresideFunctionTable *table, guint32 entry, FiresideSort sort)
{
  const FiresideFunction *function =
      fireside_catalog_get (fireside_function_table_get_catalog (table), entry);
  const FiresideFigures *figures =
      fireside_function_table_get (table, entry, sort.key <= FIRESIDE_SORT_TOTAL ? sort.index : 0);
  const FiresideComparison *comparison = fireside_function_table_get_comparison (table);
  FiresideChange change = comparison != NULL ? comparison->changes[entry] : (FiresideChange){ 0 };
  FiresideCell cell = { NAN, NULL };
  Item item;

  switch (sort.key)
    {
    case FIRESIDE_SORT_SELF:
    case FIRESIDE_SORT_TOTAL:
      cell.number = get_cost (table, entry, sort);
      break;
    case FIRESIDE_SORT_NAME:
      cell.text = function->name;
      break;
    case FIRESIDE_SORT_MODULE:
      cell.text = function->module != NULL ? fireside_path_get_name (function->module) : NULL;
      break;
    case FIRESIDE_SORT_FILE:
      cell.text = function->file != NULL ? fireside_path_get_name (function->file) : NULL;
      break;
    case FIRESIDE_SORT_IMPORTANCE:
      cell.number = fabs (change.certain);
      break;
    case FIRESIDE_SORT_RATIO:
      cell.number = change.new / change.base;
      break;
    case FIRESIDE_SORT_TOTAL_CHANGE:
      change = fireside_judge_total (table, entry);
      cell.number = fabs (change.new - change.base);
      break;
    case FIRESIDE_SORT_LEAST:
    case FIRESIDE_SORT_MEAN:
    case FIRESIDE_SORT_MOST:
    case FIRESIDE_SORT_SAVING:
      cell.number = fireside_get_spread_figure (table, entry, sort.key);
      break;
    case FIRESIDE_SORT_COLUMN:
      cell = fireside_function_table_get_cell (table, entry, sort.index);
      break;
    }

  item = (Item){
    .entry = entry,
    .is_unknown = cell.text == NULL && isnan (cell.number),
    .rank = sort.key == FIRESIDE_SORT_IMPORTANCE && comparison != NULL
                ? get_rank (comparison, entry)
                : 0,
    .has_text = cell.text != NULL,
    .number = cell.number,
    .tie_breaker = (double) (sort.key == FIRESIDE_SORT_SELF || figures->self == FIRESIDE_UNKNOWN
                                 ? figures->total_max
                                 : figures->self),
  };
  if (item.has_text)
    item.text = cell.text;
  return item;
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer data)
{
  const FiresideSort *sort = data;
  const Item *left = a;
  const Item *right = b;
  int order;

  if (left->is_unknown != right->is_unknown)
    return left->is_unknown - right->is_unknown;

  if (left->rank != right->rank)
    order = left->rank - right->rank;
  else if (left->has_text != right->has_text)
    order = left->has_text - right->has_text;
  else if (left->has_text)
    order = g_ascii_strcasecmp (left->text, right->text);
  else
    order = (left->number > right->number) - (left->number < right->number);

  if (order != 0)
    return sort->ascending ? order : -order;
  return (left->tie_breaker < right->tie_breaker) - (left->tie_breaker > right->tie_breaker);
}

/* With a @limit, the items are cut back to that many whenever they have doubled, and the last one
 * kept then turns away all that would come after it. */
static GArray *
list_functions (FiresideFunctionTable *table, FiresideSort sort, const guint8 *matches, guint limit)
{
  guint32 unlisted = fireside_catalog_get_unlisted (fireside_function_table_get_catalog (table));
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (guint32));
  gboolean is_cut = FALSE;

  for (guint32 entry = 0; entry < unlisted; entry++)
    if ((matches == NULL || matches[entry]) && fireside_function_table_has (table, entry))
      {
        Item item = get_item (table, entry, sort);

        if (is_cut && compare_items (&item, &g_array_index (items, Item, limit - 1), &sort) >= 0)
          continue;

        g_array_append_val (items, item);
        if (limit > 0 && items->len / 2 == limit)
          {
            g_array_sort_with_data (items, compare_items, &sort);
            g_array_set_size (items, limit);
            is_cut = TRUE;
          }
      }

  g_array_sort_with_data (items, compare_items, &sort);
  for (guint i = 0; i < items->len && (limit == 0 || i < limit); i++)
    g_array_append_val (entries, g_array_index (items, Item, i).entry);

  if (matches == NULL && fireside_function_table_has (table, unlisted))
    g_array_append_val (entries, unlisted);
  return entries;
}

GArray *
fireside_list_functions (FiresideFunctionTable *table, FiresideSort sort, const guint8 *matches)
{
  return list_functions (table, sort, matches, 0);
}

GArray *
fireside_list_first_functions (FiresideFunctionTable *table, FiresideSort sort, guint limit)
{
  return list_functions (table, sort, NULL, limit);
}

GArray *
fireside_filter_functions (const GArray *entries, const guint8 *matches)
{
  GArray *kept = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), entries->len);
  guint n_kept = 0;

  for (guint i = 0; i < entries->len; i++)
    if (matches == NULL || matches[g_array_index (entries, guint32, i)])
      g_array_index (kept, guint32, n_kept++) = g_array_index (entries, guint32, i);
  return g_array_set_size (kept, n_kept);
}

void
fireside_keep_real_changes (GArray *entries, FiresideFunctionTable *table)
{
  const FiresideComparison *comparison = fireside_function_table_get_comparison (table);
  guint32 *ids = (guint32 *) (gpointer) entries->data;
  guint n_kept = 0;

  for (guint i = 0; i < entries->len; i++)
    if (fireside_comparison_get_verdict (comparison, ids[i]) != FIRESIDE_SAME)
      ids[n_kept++] = ids[i];
  g_array_set_size (entries, n_kept);
}
