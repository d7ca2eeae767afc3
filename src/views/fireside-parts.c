/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-parts.h"

#include "analysis/query/fireside-search.h"
#include "analysis/time/fireside-threads.h"
#include "model/fireside-name.h"
#include "render/text/fireside-costs.h"
#include "render/text/fireside-describe.h"

/* Each takes a table of its own, and a file may name thousands. */
#define MAX_METRICS_OF_SELECTION 32

static gpointer
build_ranking (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideFunctionTable *table =
      fireside_analysis_get_table (fireside_presentation_get_analysis (presentation));

  return fireside_list_functions (table, fireside_sort_by_default (table), NULL);
}

const FiresidePart fireside_ranking_part = { build_ranking, (GDestroyNotify) g_array_unref };

static gpointer
build_measures (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_measures_new (fireside_presentation_get_analysis (presentation));
}

const FiresidePart fireside_measures_part = { build_measures,
                                              (GDestroyNotify) fireside_measures_free };

static gboolean
has_same_samples (FiresideAnalysis *analysis, FiresideAnalysis *other)
{
  guint n_runs, n_other;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideRun *other_runs = fireside_analysis_get_runs (other, &n_other);

  return n_runs == n_other && runs[n_runs - 1].metric == other_runs[n_runs - 1].metric;
}

static gpointer
build_facets (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_list_facets (fireside_presentation_get_analysis (presentation));
}

const FiresidePart fireside_facets_part = { build_facets, (GDestroyNotify) g_array_unref,
                                            .suits_analysis = has_same_samples };

/* Dragging a time range leaves the activity as it is. */
static gboolean
differs_only_in_time (FiresideAnalysis *analysis, FiresideAnalysis *other)
{
  const FiresideQuery *other_query = fireside_analysis_get_query (other);
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_analysis_get_query (analysis));

  fireside_query_set_time_range (query, other_query->from, other_query->to);
  return has_same_samples (analysis, other) && fireside_query_equal (query, other_query);
}

static gpointer
build_activity (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_measure_activity (fireside_presentation_get_analysis (presentation), NULL);
}

const FiresidePart fireside_activity_part = { build_activity, g_atomic_rc_box_release,
                                              .suits_analysis = differs_only_in_time };

gboolean
fireside_has_same_search (const FiresideViewState *state, const FiresideViewState *other)
{
  return g_strcmp0 (state->search, other->search) == 0;
}

static gboolean
has_same_catalog (FiresideAnalysis *analysis, FiresideAnalysis *other)
{
  return fireside_analysis_get_catalog (analysis) == fireside_analysis_get_catalog (other);
}

static gpointer
build_matches (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  FiresideSearchFlags flags =
      FIRESIDE_SEARCH_SMART_CASE | (state->switches & FIRESIDE_REGEX ? FIRESIDE_SEARCH_REGEX : 0)
      | (state->switches & FIRESIDE_WHOLE_NAMES ? FIRESIDE_SEARCH_WHOLE_NAMES : 0);

  if (state->search == NULL)
    return NULL;
  return fireside_search (
      fireside_analysis_get_catalog (fireside_presentation_get_analysis (presentation)),
      state->search, flags, cancellable, error);
}

const FiresidePart fireside_matches_part = { build_matches, g_free, FIRESIDE_SEARCH_SWITCHES,
                                             fireside_has_same_search, has_same_catalog };

static gpointer
build_match_summary (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  const guint8 *matches =
      fireside_presentation_build (presentation, &fireside_matches_part, cancellable, NULL);

  if (matches == NULL)
    return NULL;
  return fireside_describe_matches (fireside_presentation_get_analysis (presentation), matches,
                                    FIRESIDE_NUMBERS_LOCAL);
}

const FiresidePart fireside_match_summary_part = { build_match_summary, g_free,
                                                   FIRESIDE_SEARCH_SWITCHES,
                                                   fireside_has_same_search };

static gpointer
build_callouts (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideCatalog *catalog =
      fireside_analysis_get_catalog (fireside_presentation_get_analysis (presentation));
  GPtrArray *pins = fireside_presentation_get_state (presentation)->pins;
  GArray *callouts = pins->len > 0 ? fireside_callouts_new () : NULL;

  for (guint i = 0; i < pins->len; i++)
    {
      const FiresidePin *pin = pins->pdata[i];
      FiresideCallout callout = { i + 1, fireside_named_stack_find_entry (pin->function, catalog) };

      if (callout.entry == FIRESIDE_NONE)
        continue;

      callout.stack = fireside_named_stack_ref (pin->stack);
      callout.name = fireside_get_frame_label (catalog, callout.entry);
      callout.text = fireside_name_limit (pin->text);
      g_array_append_val (callouts, callout);
    }
  return callouts;
}

static gboolean
has_same_pins (const FiresideViewState *state, const FiresideViewState *other)
{
  return state->pins == other->pins;
}

const FiresidePart fireside_callouts_part = { build_callouts, (GDestroyNotify) g_array_unref, 0,
                                              has_same_pins, has_same_catalog };

static FiresideGrouping
get_grouping_of (FiresideCatalog *catalog, guint32 entry)
{
  if (entry < fireside_catalog_get_n_functions (catalog))
    return FIRESIDE_BY_FUNCTION;
  return fireside_catalog_get (catalog, entry)->file != NULL ? FIRESIDE_BY_FILE
                                                             : FIRESIDE_BY_MODULE;
}

static GArray *
list_strand_costs (FiresideAnalysis *analysis, FiresideFunctionTable *table, guint32 entry)
{
  const FiresideSpreads *spreads = fireside_function_table_get_spreads (table);
  g_autoptr (FiresideBreakdown) breakdown =
      fireside_analysis_break_down (analysis, 0, fireside_function_table_get_grouping (table));
  GArray *costs = g_array_new (FALSE, FALSE, sizeof (double));

  for (const FiresideStrand *strand; (strand = fireside_breakdown_next (breakdown)) != NULL;)
    {
      double cost =
          fireside_cost_to_double (fireside_strand_get (strand, entry, spreads->of_total),
                                   fireside_analysis_get_runs (analysis, NULL)->metric->decimals);

      g_array_append_val (costs, cost);
    }
  return costs;
}

static void
clear_measure_row (gpointer data)
{
  FiresideMeasureRow *row = data;

  g_free (row->label);
  for (guint i = 0; i < G_N_ELEMENTS (row->figures); i++)
    {
      g_free (row->figures[i]);
      g_free (row->shares[i]);
    }
}

/* A count of the samples behind another metric says nothing new, and would take as long again. */
static gboolean
is_worth_listing (const FiresideMeasure *measures, guint n_measures, guint index)
{
  if (measures[index].metric == NULL)
    return TRUE;
  for (guint i = 0; i < n_measures; i++)
    if (i != index && measures[i].metric != NULL && measures[i].metric->sample_metric == index)
      return FALSE;
  return index < MAX_METRICS_OF_SELECTION;
}

static GArray *
list_measure_rows (FiresideMeasures *all, FiresideGrouping grouping, guint32 entry)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FiresideMeasureRow));
  guint n_measures;
  const FiresideMeasure *measures = fireside_measures_list (all, &n_measures);

  g_array_set_clear_func (rows, clear_measure_row);
  for (guint i = 0; i < n_measures; i++)
    {
      FiresideMeasureRow row = { 0 };
      double whole;

      if (!is_worth_listing (measures, n_measures, i))
        continue;

      whole = fireside_measures_get_whole (all, &measures[i], grouping);
      row.label = fireside_name_limit (measures[i].label);
      for (gboolean of_total = FALSE; of_total <= TRUE; of_total++)
        {
          double figure = fireside_measures_get (all, &measures[i], grouping, entry, of_total);

          row.figures[of_total] =
              fireside_format_measure (figure, whole, measures[i].unit, FIRESIDE_NUMBERS_LOCAL);
          if (isfinite (figure / whole) && measures[i].unit != FIRESIDE_UNIT_PERCENT)
            row.shares[of_total] = fireside_format_share (figure / whole, FIRESIDE_NUMBERS_LOCAL);
        }
      g_array_append_val (rows, row);
    }
  return g_array_set_size (rows, rows->len > 1 ? rows->len : 0);
}

static gpointer
build_selection (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  FiresideCallTree *top_down = fireside_analysis_get_tree (analysis);
  guint32 entry = fireside_presentation_get_selected (presentation);
  FiresideSelectionFacts *facts;
  guint32 node;

  if (entry == FIRESIDE_NONE)
    return NULL;

  facts = g_new0 (FiresideSelectionFacts, 1);
  facts->table = fireside_analysis_make_table (analysis, get_grouping_of (catalog, entry));
  facts->measures = list_measure_rows (
      fireside_presentation_build (presentation, &fireside_measures_part, cancellable, NULL),
      get_grouping_of (catalog, entry), entry);
  if (entry < fireside_catalog_get_n_functions (catalog))
    facts->calls = fireside_analysis_make_calls (analysis, entry, NULL);
  if (fireside_function_table_get_spreads (facts->table) != NULL)
    facts->strand_costs = list_strand_costs (analysis, facts->table, entry);

  if (state->switches & FIRESIDE_INVERTED)
    facts->widest = fireside_named_stack_new (NULL, catalog, entry);
  else if (top_down != NULL
           && (node = fireside_call_tree_find_widest (top_down, entry)) != FIRESIDE_NONE)
    facts->widest = fireside_named_stack_new_for_node (top_down, node);
  return facts;
}

static void
free_selection (gpointer data)
{
  FiresideSelectionFacts *facts = data;

  fireside_function_table_unref (facts->table);
  g_array_unref (facts->measures);
  g_clear_pointer (&facts->strand_costs, g_array_unref);
  g_clear_pointer (&facts->calls, fireside_calls_free);
  fireside_named_stack_unref (facts->widest);
  g_free (facts);
}

gboolean
fireside_has_same_selection (const FiresideViewState *state, const FiresideViewState *other)
{
  return fireside_named_stack_equal (state->selection, other->selection);
}

const FiresidePart fireside_selection_part = { build_selection, free_selection, FIRESIDE_INVERTED,
                                               fireside_has_same_selection };

FiresideLight
fireside_get_selection_light (FiresidePresentation *presentation)
{
  guint32 entry = fireside_presentation_get_selected (presentation);
  FiresideCatalog *catalog =
      fireside_analysis_get_catalog (fireside_presentation_get_analysis (presentation));

  return (FiresideLight){ NULL, entry < fireside_catalog_get_n_functions (catalog)
                                    ? entry
                                    : FIRESIDE_NONE };
}

FiresideLight
fireside_build_search_light (FiresidePresentation *presentation, GCancellable *cancellable)
{
  return (FiresideLight){ fireside_presentation_build (presentation, &fireside_matches_part,
                                                       cancellable, NULL),
                          FIRESIDE_NONE };
}

static FiresideActivity *
light_activity (FiresidePresentation *presentation, FiresideLight light)
{
  return fireside_light_is_on (light)
             ? fireside_measure_activity (fireside_presentation_get_analysis (presentation), &light)
             : NULL;
}

static gpointer
build_selected_activity (FiresidePresentation *presentation,
                         GCancellable *cancellable,
                         GError **error)
{
  return light_activity (presentation, fireside_get_selection_light (presentation));
}

const FiresidePart fireside_selected_activity_part = { build_selected_activity,
                                                       g_atomic_rc_box_release, 0,
                                                       fireside_has_same_selection,
                                                       differs_only_in_time };

static gpointer
build_matched_activity (FiresidePresentation *presentation,
                        GCancellable *cancellable,
                        GError **error)
{
  return light_activity (presentation, fireside_build_search_light (presentation, cancellable));
}

const FiresidePart fireside_matched_activity_part = {
  build_matched_activity, g_atomic_rc_box_release, FIRESIDE_SEARCH_SWITCHES,
  fireside_has_same_search, differs_only_in_time
};
