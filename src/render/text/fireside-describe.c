/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-describe.h"

#include <glib/gi18n.h>

#include "analysis/query/fireside-soundness.h"
#include "analysis/tree/fireside-tree-search.h"
#include "model/fireside-name.h"
#include "render/text/fireside-filters.h"
#include "render/text/fireside-findings.h"
#include "render/text/fireside-memory-words.h"
#include "render/text/fireside-timing-words.h"
#include "render/text/fireside-verdict.h"

#define SEPARATOR " · "
#define FOLD_LINES 16
#define FOLD_COLUMNS 70

static char *
describe_mean_call (FiresideAnalysis *analysis, const FiresideCall *call, FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  FiresideChange change = fireside_comparison_judge (comparison, call->costs);
  g_autofree char *costs = fireside_describe_change (comparison, &change, style);
  g_autofree char *calls =
      fireside_format_calls (comparison->runs, comparison->n_runs, call->calls, style);
  GString *text =
      g_string_append (g_string_new (fireside_analysis_is_estimated (analysis) ? "≈" : ""), costs);

  if (calls != NULL)
    g_string_append_printf (g_string_append (text, SEPARATOR),
                            ngettext ("%s call", "%s calls", g_str_equal (calls, "1") ? 1 : 2),
                            calls);
  return g_string_free (text, FALSE);
}

char *
fireside_describe_call (FiresideAnalysis *analysis, const FiresideCall *call, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  GString *text;

  if (comparison != NULL && fireside_comparison_has_repeats (comparison))
    return describe_mean_call (analysis, call, style);

  text = g_string_new (NULL);
  for (guint run = 0; run < n_runs; run++)
    {
      g_autofree char *cost = fireside_describe_cost (&runs[run], call->costs[run], style);
      g_autofree char *calls = fireside_format_number ((double) call->calls[run], 0, 0, style);

      g_string_append_printf (text, "%s%s%s", run > 0 ? " → " : "",
                              fireside_analysis_is_estimated (analysis) ? "≈" : "", cost);
      if (call->calls[run] != FIRESIDE_UNKNOWN)
        g_string_append_printf (g_string_append (text, SEPARATOR),
                                ngettext ("%s call", "%s calls", (gulong) call->calls[run]), calls);
    }
  return g_string_free (text, FALSE);
}

static void
append_node_costs (GString *text,
                   FiresideAnalysis *analysis,
                   const FiresideCallTree *tree,
                   guint32 node,
                   FiresideNumbers style)
{
  FiresideEvidence evidence = fireside_analysis_get_evidence (analysis);
  gboolean is_function = tree->nodes[node].entry < fireside_catalog_get_n_functions (tree->catalog);
  g_autofree char *total =
      fireside_describe_cost (tree->runs, fireside_call_tree_get_total (tree, node, 0), style);
  g_autofree char *self =
      fireside_describe_cost (tree->runs, fireside_call_tree_get_self (tree, node, 0), style);

  if (is_function && evidence == FIRESIDE_EVIDENCE_ARCS)
    g_string_append_printf (text, _ ("Estimated at %s"), total);
  else if (!is_function || tree->inverted)
    g_string_append (text, total);
  else if (evidence == FIRESIDE_EVIDENCE_FLAT)
    g_string_append_printf (text, _ ("Self %s"), self);
  else
    g_string_append_printf (text, _ ("Total %s, self %s"), total, self);
}

static void
append_node_change (GString *text,
                    FiresideAnalysis *analysis,
                    const char *label,
                    const FiresideCost *costs,
                    FiresideNumbers style)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  FiresideChange change = fireside_comparison_judge (comparison, costs);
  g_autofree char *figures = fireside_describe_change (comparison, &change, style);

  g_string_append_printf (text, "%s%s %s", text->len > 0 ? "\n" : "", label, figures);
  if (change.verdict == FIRESIDE_SAME && change.certain != 0)
    g_string_append_printf (text, ", %s", fireside_get_no_change_label (comparison));
}

char *
fireside_describe_node (FiresideAnalysis *analysis,
                        const FiresideCallTree *tree,
                        guint32 node,
                        FiresideNumbers style)
{
  FiresideEvidence evidence = fireside_analysis_get_evidence (analysis);
  gboolean has_self =
      evidence == FIRESIDE_EVIDENCE_STACKS && !tree->inverted && node != FIRESIDE_ROOT;
  const char *label =
      evidence == FIRESIDE_EVIDENCE_STACKS || node == FIRESIDE_ROOT ? _ ("Total") : _ ("Self");
  gsize first = (gsize) node * tree->n_runs;
  const char *inlining =
      fireside_get_inlining_label (fireside_analysis_get_inlining (analysis, tree, node));
  GString *text = g_string_new (NULL);

  if (tree->n_runs == 1)
    {
      append_node_costs (text, analysis, tree, node, style);
      if (tree->kind == FIRESIDE_TREE_CHART)
        {
          double start = g_array_index (tree->starts, double, node);
          g_autofree char *range =
              fireside_describe_time_range (start, start + tree->widths[node], style);

          g_string_append_printf (text, "\n%s", range);
        }
    }
  else
    {
      append_node_change (text, analysis,
                          evidence == FIRESIDE_EVIDENCE_ARCS ? _ ("Estimated") : label,
                          tree->totals + first, style);
      if (has_self)
        append_node_change (text, analysis, _ ("Self"), tree->self_costs + first, style);
    }
  if (inlining != NULL)
    g_string_append_printf (text, SEPARATOR "%s", inlining);
  return g_string_free (text, FALSE);
}

static void
take_line (GStrvBuilder *lines, char *text)
{
  g_autofree char *printable = text != NULL ? fireside_make_printable (text) : NULL;

  if (printable != NULL)
    g_strv_builder_add (lines, printable);
  g_free (text);
}

static char *
describe_run (const FiresideRun *run, FiresideNumbers style)
{
  g_autofree char *total = fireside_describe_total (run, style);
  const char *file = fireside_profile_get_file_name (run->profile);

  if (g_str_has_prefix (run->name, file))
    return g_strdup_printf ("%s: %s", run->name, total);
  return g_strdup_printf ("%s (%s): %s", run->name, file, total);
}

static char *
describe_side (FiresideAnalysis *analysis, FiresideSide side, FiresideNumbers style)
{
  g_autofree char *name = fireside_get_side_name (analysis, side);
  g_autofree char *total = fireside_describe_side (analysis, side, style);

  return g_strdup_printf ("%s: %s", name, total);
}

GStrv
fireside_list_heading (FiresideAnalysis *analysis,
                       FiresideHeadingLines wanted,
                       FiresideNumbers style)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  gboolean has_repeats =
      n_runs > 1 && fireside_comparison_has_repeats (fireside_analysis_get_comparison (analysis));

  for (guint i = 0; wanted & FIRESIDE_HEADING_RUNS && !has_repeats && i < n_runs; i++)
    take_line (lines, describe_run (&runs[i], style));
  if (wanted & FIRESIDE_HEADING_RUNS && has_repeats)
    {
      take_line (lines, describe_side (analysis, FIRESIDE_SIDE_BASE, style));
      take_line (lines, describe_side (analysis, FIRESIDE_SIDE_NEW, style));
    }

  if (wanted & FIRESIDE_HEADING_RUNS
      || (n_runs > 1 && fireside_analysis_get_comparison (analysis)->elapsed.change.is_real))
    {
      g_autofree char *stall = fireside_describe_stall (analysis, style);

      take_line (lines, fireside_describe_timings (analysis, style));
      take_line (lines, stall != NULL ? g_strdup_printf (_ ("%s. The metric “%s” shows where."),
                                                         stall, FIRESIDE_METRIC_OFF_CPU)
                                      : NULL);
    }

  take_line (lines, wanted & FIRESIDE_HEADING_METHOD && n_runs > 1
                        ? fireside_describe_method (analysis)
                        : NULL);
  take_line (lines,
             wanted & FIRESIDE_HEADING_RUNS ? fireside_describe_balance (analysis, style) : NULL);
  take_line (lines,
             wanted & FIRESIDE_HEADING_RUNS ? fireside_describe_holders (analysis, style) : NULL);
  take_line (lines, fireside_describe_filters (analysis, style));
  return g_strv_builder_end (lines);
}

static gboolean
is_note_of_all (FiresideAnalysis *analysis, guint n_runs, const char *note)
{
  for (guint run = 0; run < n_runs; run++)
    if (!g_strv_contains (fireside_analysis_get_notes (analysis, run), note))
      return FALSE;
  return TRUE;
}

GStrv
fireside_list_notes (FiresideAnalysis *analysis, FiresideNumbers style)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  if (n_runs > 1)
    {
      g_auto (GStrv) caveats = fireside_list_caveats (analysis, TRUE, style);

      g_strv_builder_addv (lines, (const char **) caveats);
    }

  for (guint run = 0; run < n_runs; run++)
    {
      const char *const *notes = fireside_analysis_get_notes (analysis, run);

      for (guint i = 0; notes[i] != NULL; i++)
        if (!is_note_of_all (analysis, n_runs, notes[i]))
          take_line (lines, g_strjoin (": ", runs[run].name, notes[i], NULL));
        else if (run == 0)
          take_line (lines, g_strdup (notes[i]));
    }
  return g_strv_builder_end (lines);
}

static char *
get_first_sentence (const char *note)
{
  const char *stop = strstr (note, ". ");

  return stop != NULL ? g_strndup (note, (gsize) (stop + 1 - note)) : g_strdup (note);
}

static guint
count_runs_with (FiresideAnalysis *analysis, guint n_runs, const char *gist)
{
  guint count = 0;

  for (guint run = 0; run < n_runs; run++)
    for (const char *const *note = fireside_analysis_get_notes (analysis, run); *note != NULL;
         note++)
      {
        g_autofree char *sentence = get_first_sentence (*note);
        g_autofree char *own = fireside_get_gist (sentence);

        count += g_str_equal (own, gist);
      }
  return count;
}

GStrv
fireside_list_warnings (FiresideAnalysis *analysis, FiresideNumbers style)
{
  g_autoptr (GHashTable) gists = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  g_auto (GStrv) caveats = n_runs > 1 ? fireside_list_caveats (analysis, FALSE, style) : NULL;

  if (caveats != NULL)
    g_strv_builder_addv (lines, (const char **) caveats);

  /* The last run speaks for all that have the same warning. */
  for (guint run = n_runs; run-- > 0;)
    for (const char *const *note = fireside_analysis_get_notes (analysis, run); *note != NULL;
         note++)
      {
        g_autofree char *sentence = get_first_sentence (*note);
        char *gist = fireside_get_gist (sentence);

        if (!g_hash_table_add (gists, gist) || fireside_profile_is_aside (runs[run].profile, *note))
          continue;
        take_line (lines, n_runs > 1 && count_runs_with (analysis, n_runs, gist) == 1
                              ? g_strjoin (": ", runs[run].name, sentence, NULL)
                              : g_steal_pointer (&sentence));
      }
  return g_strv_builder_end (lines);
}

char *
fireside_describe_matches (FiresideAnalysis *analysis, const guint8 *matches, FiresideNumbers style)
{
  FiresideCallTree *tree = fireside_analysis_get_tree (analysis);
  g_autofree char *text = NULL;
  double shares[FIRESIDE_MAX_RUNS] = { 0 };

  if (tree == NULL)
    return NULL;

  for (guint run = 0; run < tree->n_runs; run++)
    shares[run] =
        fireside_run_get_share (&tree->runs[run], fireside_search_get_cost (tree, matches, run));
  text = fireside_describe_shares (tree->runs, tree->n_runs, shares, style);

  if (fireside_analysis_get_evidence (analysis) == FIRESIDE_EVIDENCE_ARCS)
    return g_strdup_printf (_ ("About %s matches"), text);
  /* Translators: a share of the cost, as in "22.1% matches". */
  return g_strdup_printf (_ ("%s matches"), text);
}

char *
fireside_describe_stack (const FiresideCallTree *tree, guint32 node)
{
  g_autoptr (GArray) path = fireside_call_tree_get_path (tree, node);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < path->len; i++)
    {
      guint32 entry = g_array_index (path, guint32, tree->inverted ? i : path->len - 1 - i);
      g_autofree char *name = fireside_get_whole_label (tree->catalog, entry);

      g_string_append_printf (text, "%s\n", name);
    }
  return g_string_free (text, FALSE);
}

char *
fireside_describe_fold (const FiresideCallTree *tree, guint32 node, guint n_frames)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_frames; i++, node = tree->nodes[node].parent)
    {
      guint from_end = MIN (i, n_frames - 1 - i);
      g_autofree char *label =
          from_end < FOLD_LINES / 2 ? fireside_get_node_label (tree, node) : NULL;
      g_autofree char *name = label != NULL ? fireside_name_abridge (label, FOLD_COLUMNS) : NULL;

      if (name != NULL || i == FOLD_LINES / 2)
        g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", name != NULL ? name : "…");
    }
  return g_string_free (text, FALSE);
}

const char *
fireside_get_flame_caveat (FiresideAnalysis *analysis)
{
  return fireside_analysis_get_evidence (analysis) == FIRESIDE_EVIDENCE_ARCS ? _ (
             "The widths are estimated, since the report has callers and callees but no stacks.")
                                                                             : NULL;
}

char *
fireside_get_frame_label (FiresideCatalog *catalog, guint32 entry)
{
  const FiresideFunction *function;
  g_autofree char *module = NULL;

  /* Translators: the bottom frame of a flame graph, which holds every sample. */
  if (entry == FIRESIDE_NONE)
    return g_strdup (_ ("all"));

  function = fireside_catalog_get (catalog, entry);
  if (function->module == NULL || !g_str_equal (function->name, "[unknown]"))
    return fireside_get_short_label (catalog, entry);

  module = fireside_get_place_label (function->module);
  return *module == '[' ? g_steal_pointer (&module) : g_strconcat ("[", module, "]", NULL);
}

const char *
fireside_get_inlining_label (FiresideInlining inlining)
{
  if (inlining == FIRESIDE_PARTLY_INLINED)
    return _ ("partly inlined");
  return inlining == FIRESIDE_INLINED ? _ ("inlined") : NULL;
}

char *
fireside_get_node_label (const FiresideCallTree *tree, guint32 node)
{
  return fireside_get_frame_label (tree->catalog, tree->nodes[node].entry);
}

char *
fireside_get_node_tooltip (const FiresideCallTree *tree, guint32 node)
{
  g_autofree char *label = node != FIRESIDE_ROOT
                               ? fireside_get_public_label (tree->catalog, tree->nodes[node].entry)
                               : fireside_get_node_label (tree, node);

  return fireside_name_limit (label);
}

char *
fireside_get_name_tooltip (FiresideCatalog *catalog, guint32 entry, const char *shown)
{
  g_autofree char *label = fireside_get_whole_label (catalog, entry);

  return g_strcmp0 (label, shown) != 0 ? fireside_name_wrap (label) : NULL;
}

char *
fireside_describe_inlining (const FiresideLineCosts *costs, FiresideNumbers style)
{
  guint n_files = costs->parts->len - 1;
  g_autofree char *share =
      fireside_format_share (fireside_line_costs_get_inlined_share (costs), style);

  if (n_files == 0)
    return NULL;
  return g_strdup_printf (
      ngettext ("%s of the function’s self cost is in code inlined from %u other file.",
                "%s of the function’s self cost is in code inlined from %u other files.", n_files),
      share, n_files);
}
