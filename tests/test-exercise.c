/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What must hold for any profile, however odd the file that it came from. */

#include "analysis/compare/fireside-function-list.h"
#include "analysis/fireside-line-costs.h"
#include "analysis/fireside-sandwich.h"
#include "analysis/time/fireside-threads.h"
#include "analysis/tree/fireside-flame-layout.h"
#include "formats/writers/fireside-writers.h"
#include "test-chart.h"
#include "test-util.h"

#define MAX_RUNS 3
#define MAX_METRICS 2

/* Takes @tree, which may be NULL. */
static void
lay_out (FiresideCallTree *tree)
{
  static const FiresideSizing sizing = FIRESIDE_SIZE_BY_ALL;

  if (tree == NULL)
    return;
  fireside_flame_layout_free (fireside_flame_layout_new (
      tree, NULL, sizing, fireside_viewport_fit (tree, FIRESIDE_ROOT, &sizing, 1), 300, 0, 20));
  fireside_call_tree_unref (tree);
}

/* Self costs add up to the total, and no total is larger than the sum of their magnitudes. */
static void
check_sums (FiresideAnalysis *analysis)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  const FiresideCallTree *tree = fireside_analysis_get_tree (analysis);
  FiresideCost sum = tree->self_costs[FIRESIDE_ROOT], magnitude = 0;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      magnitude += ABS (tree->self_costs[node]);
      /* A stack may be empty. */
      if (node != FIRESIDE_ROOT
          && fireside_catalog_is_thread (tree->catalog, tree->nodes[node].entry))
        sum += tree->self_costs[node];
    }
  for (guint32 entry = 0; entry < fireside_catalog_get_n_entries (tree->catalog); entry++)
    if (fireside_function_table_has (table, entry))
      {
        const FiresideFigures *figures = fireside_function_table_get (table, entry, 0);

        sum += figures->self;
        g_assert_cmpint (ABS (figures->total), <=, magnitude);
      }
  g_assert_cmpint (sum, ==, tree->runs->total);
}

static void
make_views (FiresideAnalysis *analysis)
{
  g_autoptr (FiresideFunctionTable) table =
      fireside_analysis_make_table (analysis, FIRESIDE_BY_MODULE);
  g_autoptr (FiresideCallTree) tree =
      fireside_analysis_make_call_tree (analysis, FALSE, NULL, NULL);
  FiresideEvidence evidence = fireside_analysis_get_evidence (analysis);

  g_array_unref (fireside_list_functions (table, fireside_sort_by_default (table), NULL));
  g_assert_true ((tree == NULL) == (evidence == FIRESIDE_EVIDENCE_LOOSE));
  lay_out (fireside_analysis_make_flame_tree (analysis, TRUE, NULL, NULL));
  if (evidence == FIRESIDE_EVIDENCE_STACKS)
    check_sums (analysis);
}

static void
look_closer (FiresideAnalysis *analysis)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  g_autoptr (GArray) ranking =
      fireside_list_functions (table, fireside_sort_by_default (table), NULL);
  guint32 entry = ranking->len > 0 ? g_array_index (ranking, guint32, 0) : FIRESIDE_NONE;
  FiresideActivity *activity = fireside_measure_activity (analysis, NULL);

  g_clear_pointer (&activity, g_atomic_rc_box_release);
  g_array_unref (fireside_list_facets (analysis));
  lay_out (test_make_chart (analysis, NULL));
  lay_out (fireside_make_sandwich (analysis, entry, FIRESIDE_CALLER, NULL, NULL));
  if (entry != FIRESIDE_NONE && fireside_has_line_costs (analysis, entry))
    fireside_line_costs_free (fireside_line_costs_new (analysis, entry, NULL));
}

static void
convert (FiresideAnalysis *analysis)
{
  static const FiresideWriter writers[] = { fireside_write_folded, fireside_write_pprof,
                                            fireside_write_speedscope };
  const FiresideMetric *metric = fireside_analysis_get_runs (analysis, NULL)->metric;
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  guint n_weights = 0, n_negative = 0;

  for (guint i = 0; i < metric->samples->len; i++)
    {
      n_weights += fireside_metric_get_weight (metric, i) != 0;
      n_negative += fireside_metric_get_weight (metric, i) < 0;
    }

  for (guint i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GBytes) bytes = writers[i](analysis, notes, &error);

      /* A writer may refuse only what its format cannot hold. */
      if (bytes == NULL
          && (n_weights == 0 || (writers[i] == fireside_write_speedscope && n_negative > 0)))
        {
          g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY);
          continue;
        }
      g_assert_no_error (error);
      g_assert_nonnull (bytes);
    }
}

static void
transform_and_compare (FiresideProfile *profile, const char *metric)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) twice = NULL;
  g_autoptr (FiresideAnalysis) transformed = NULL;
  g_autoptr (GError) error = NULL;

  query->metric = g_strdup (metric);
  g_ptr_array_add (runs, profile);
  g_ptr_array_add (runs, profile);
  twice = test_query (runs, query);
  g_assert_cmpuint (fireside_analysis_get_comparison (twice)->verdicts->len, ==, 0);

  g_ptr_array_set_size (runs, 1);
  fireside_query_add_transform (query, fireside_transform_find_kind ("hide-system"), NULL);
  fireside_query_add_transform (query, fireside_transform_find_kind ("collapse-recursion"), NULL);
  query->switches = fireside_switches_set (
      query->switches, FIRESIDE_SPLIT_THREADS,
      fireside_metric_has_samples (fireside_profile_find_metric (profile, metric)));
  transformed = fireside_analysis_new (runs, query, NULL, NULL, &error);
  if ((query->switches & FIRESIDE_SPLIT_THREADS) == 0
      && fireside_analysis_get_evidence (twice) != FIRESIDE_EVIDENCE_ARCS)
    {
      g_assert_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY);
      return;
    }

  g_assert_no_error (error);
  make_views (transformed);
}

void
test_exercise (GPtrArray *runs, gboolean thorough)
{
  for (guint run = 0; run < MIN (runs->len, MAX_RUNS); run++)
    {
      guint n_metrics;
      const FiresideMetric *metrics = fireside_profile_get_metrics (runs->pdata[run], &n_metrics);

      for (guint i = 0; i < MIN (n_metrics, thorough ? MAX_METRICS : 1); i++)
        {
          g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, run, metrics[i].name);

          make_views (analysis);
          if (!thorough || i > 0)
            continue;
          look_closer (analysis);
          convert (analysis);
          transform_and_compare (runs->pdata[run], metrics[i].name);
        }
    }
}
