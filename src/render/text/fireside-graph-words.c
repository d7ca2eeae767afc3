/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-graph-words.h"

#include <glib/gi18n.h>

#include "render/text/fireside-describe.h"
#include "render/text/fireside-verdict.h"

static const FiresideFigures *
get_figures (const FiresideCallGraph *graph, guint node, guint run)
{
  return fireside_function_table_get (fireside_analysis_get_table (graph->analysis),
                                      fireside_call_graph_get_node (graph, node)->entry, run);
}

static char *
get_name (const FiresideCallGraph *graph, guint node)
{
  return fireside_get_frame_label (fireside_analysis_get_catalog (graph->analysis),
                                   fireside_call_graph_get_node (graph, node)->entry);
}

/* Arcs do not say how much of a function's cost goes on along one path. */
static gboolean
is_estimated (const FiresideCallGraph *graph, gboolean is_detour)
{
  return fireside_analysis_is_estimated (graph->analysis)
         || (is_detour && fireside_analysis_walks_arcs (graph->analysis));
}

/* Takes @figure. */
static char *
mark (char *figure, gboolean as_estimate)
{
  g_autofree char *plain = figure;

  return g_strconcat (as_estimate ? "≈" : "", plain, NULL);
}

FiresideChange
fireside_judge_graph_node (const FiresideCallGraph *graph, guint node, gboolean of_total)
{
  guint n_runs;
  FiresideCost costs[FIRESIDE_MAX_RUNS];

  fireside_analysis_get_runs (graph->analysis, &n_runs);
  for (guint run = 0; run < n_runs; run++)
    {
      const FiresideFigures *figures = get_figures (graph, node, run);

      if (of_total)
        costs[run] = figures->total == figures->total_max ? figures->total : FIRESIDE_UNKNOWN;
      else
        costs[run] = figures->self;
    }
  return fireside_comparison_judge (fireside_analysis_get_comparison (graph->analysis), costs);
}

/* A change that is only noise gives way to the new figure, which has no sign. */
static char *
label_change (const FiresideComparison *comparison, FiresideChange change, FiresideNumbers style)
{
  return change.verdict != FIRESIDE_SAME ? fireside_format_difference (comparison, &change, style)
                                         : fireside_format_side (comparison, change.new, style);
}

static char *
label_figure (const FiresideCallGraph *graph, guint node, gboolean of_total, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (graph->analysis);
  const FiresideRun *run = fireside_analysis_get_runs (graph->analysis, NULL);
  const FiresideFigures *figures = get_figures (graph, node, 0);

  if (comparison != NULL)
    return label_change (comparison, fireside_judge_graph_node (graph, node, of_total), style);
  if (!of_total)
    return fireside_format_share (fireside_run_get_share (run, figures->self), style);
  return fireside_format_range (
      fireside_format_share (fireside_run_get_share (run, figures->total), style),
      fireside_format_share (fireside_run_get_share (run, figures->total_max), style));
}

char *
fireside_label_graph_node (const FiresideCallGraph *graph, guint node, FiresideNumbers style)
{
  g_autofree char *total =
      mark (label_figure (graph, node, TRUE, style), is_estimated (graph, FALSE));
  g_autofree char *self =
      mark (label_figure (graph, node, FALSE, style), is_estimated (graph, FALSE));

  /* Translators: A function's total and its self cost, in a small box. */
  return g_strdup_printf (_ ("%s · self %s"), total, self);
}

char *
fireside_label_edge_cost (const FiresideCallGraph *graph, guint index, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (graph->analysis);
  const FiresideGraphEdge *edge = fireside_call_graph_get_edge (graph, index);
  double share = fireside_run_get_share (fireside_analysis_get_runs (graph->analysis, NULL),
                                         *edge->call.costs);

  if (*edge->call.costs == FIRESIDE_UNKNOWN || (comparison == NULL && isnan (share)))
    return NULL;
  return mark (comparison != NULL ? label_change (
                   comparison, fireside_comparison_judge (comparison, edge->call.costs), style)
                                  : fireside_format_share (share, style),
               is_estimated (graph, edge->is_detour));
}

char *
fireside_label_edge_calls (const FiresideCallGraph *graph, guint index, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (graph->analysis, &n_runs);
  g_autofree char *calls = fireside_format_calls (
      runs, n_runs, fireside_call_graph_get_edge (graph, index)->call.calls, style);

  return calls != NULL ? g_strconcat (calls, "×", NULL) : NULL;
}

static char *
describe_figure (const FiresideCallGraph *graph,
                 guint node,
                 gboolean of_total,
                 FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (graph->analysis);
  const FiresideRun *run = fireside_analysis_get_runs (graph->analysis, NULL);
  const FiresideFigures *figures = get_figures (graph, node, 0);
  FiresideChange change;

  if (comparison == NULL)
    return of_total ? fireside_describe_range (run, figures->total, figures->total_max, style)
                    : fireside_describe_cost (run, figures->self, style);

  change = fireside_judge_graph_node (graph, node, of_total);
  return fireside_describe_change (comparison, &change, style);
}

char *
fireside_describe_graph_node (const FiresideCallGraph *graph, guint node, FiresideNumbers style)
{
  g_autofree char *name = get_name (graph, node);
  g_autofree char *total =
      mark (describe_figure (graph, node, TRUE, style), is_estimated (graph, FALSE));
  g_autofree char *self =
      mark (describe_figure (graph, node, FALSE, style), is_estimated (graph, FALSE));
  guint cycle = fireside_call_graph_get_node (graph, node)->cycle;
  GString *text = g_string_new (name);

  g_string_append_printf (g_string_append_c (text, '\n'), _ ("Total %s, self %s"), total, self);
  if (cycle > 0)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("cycle %u"), cycle);
  return g_string_free (text, FALSE);
}

char *
fireside_describe_graph_edge (const FiresideCallGraph *graph, guint index, FiresideNumbers style)
{
  const FiresideGraphEdge *edge = fireside_call_graph_get_edge (graph, index);
  g_autofree char *caller = get_name (graph, edge->ends[FIRESIDE_CALLER]);
  g_autofree char *callee = get_name (graph, edge->ends[FIRESIDE_CALLEE]);
  g_autofree char *figures = mark (fireside_describe_call (graph->analysis, &edge->call, style),
                                   edge->is_detour && fireside_analysis_walks_arcs (graph->analysis)
                                       && *edge->call.costs != FIRESIDE_UNKNOWN);

  return g_strconcat (caller, edge->is_detour ? " → … → " : " → ", callee, "\n", figures, NULL);
}

char *
fireside_describe_graph_extent (const FiresideCallGraph *graph, FiresideNumbers style)
{
  g_autofree char *count = fireside_format_number (graph->n_functions, 0, 0, style);
  GString *text = g_string_new (NULL);

  if (graph->centre != FIRESIDE_NONE)
    {
      g_autofree char *name = get_name (graph, fireside_call_graph_find (graph, graph->centre));

      g_string_append_printf (text, _ ("Around %s, with the figures of the whole program."), name);
      g_string_append_c (text, ' ');
    }
  g_string_append_printf (text, _ ("Functions shown: %u of %s."), graph->nodes->len, count);
  return g_string_free (text, FALSE);
}

char *
fireside_explain_graph_marks (const FiresideCallGraph *graph)
{
  GString *text =
      g_string_new (fireside_analysis_get_comparison (graph->analysis) != NULL
                        ? _ ("A figure with a sign is a change; any other is the new cost.")
                        : _ ("The stronger a box’s colour, the more self cost."));
  gboolean has_detour = FALSE, has_excess = FALSE;

  for (guint i = 0; i < graph->edges->len; i++)
    {
      const FiresideGraphEdge *edge = fireside_call_graph_get_edge (graph, i);
      FiresideCost total = get_figures (graph, edge->ends[FIRESIDE_CALLEE], 0)->total_max;

      has_detour |= edge->is_detour;
      has_excess |=
          !edge->is_detour && total > 0 && *edge->call.costs != FIRESIDE_UNKNOWN
          && *edge->call.costs > total
          && (edge->ends[FIRESIDE_CALLER] == edge->ends[FIRESIDE_CALLEE]
              || fireside_call_graph_get_node (graph, edge->ends[FIRESIDE_CALLEE])->cycle > 0);
    }

  if (has_detour)
    g_string_append_printf (text, " %s",
                            _ ("Dashed arrows lead through functions that are left out."));
  if (has_excess && fireside_analysis_walks_arcs (graph->analysis))
    g_string_append_printf (text, " %s", _ ("The profiler counts a recursive call at each level."));
  if (graph->n_omitted_edges > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("%u weak arrow is left out.", "%u weak arrows are left out.",
                                      graph->n_omitted_edges),
                            graph->n_omitted_edges);
  return g_string_free (text, FALSE);
}
