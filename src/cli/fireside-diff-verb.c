/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-diff-verb.h"

#include <glib/gi18n.h>

#include "analysis/compare/fireside-gate.h"
#include "cli/fireside-judgement.h"
#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-verdict.h"

/* One of the runs that were given, which may since have been put in a batch. */
typedef struct
{
  FiresideRun run;
  guint index; /* of the analysis's run that it is, or is in */
  const char *file;
  FiresideFigures *figures; /* of each function that is listed */
} Given;

static void
clear_given (gpointer data)
{
  g_free (((Given *) data)->figures);
}

static void
add_batch (GArray *all, FiresideAnalysis *analysis, guint index, GArray *entries)
{
  g_autoptr (FiresideBreakdown) breakdown =
      fireside_analysis_break_down (analysis, index, FIRESIDE_BY_FUNCTION);
  const FiresideRun *batch = &fireside_analysis_get_runs (analysis, NULL)[index];

  for (const FiresideStrand *strand; (strand = fireside_breakdown_next (breakdown)) != NULL;)
    {
      const FiresideMember *member =
          &fireside_profile_get_members (batch->profile, NULL)[strand->member];
      Given given = { *batch, index, member->file_name, g_new0 (FiresideFigures, entries->len) };

      given.run.name = member->name;
      given.run.total = strand->cost;
      for (guint i = 0; i < entries->len; i++)
        {
          guint32 entry = g_array_index (entries, guint32, i);
          FiresideCost total = fireside_strand_get (strand, entry, TRUE);

          given.figures[i] = (FiresideFigures){ fireside_strand_get (strand, entry, FALSE), total,
                                                total, .is_present = total != 0 };
        }
      g_array_append_val (all, given);
    }
}

static GArray *
list_given (FiresideAnalysis *analysis, GArray *entries)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (Given));
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  g_array_set_clear_func (all, clear_given);
  for (guint run = 0; run < n_runs; run++)
    {
      Given given = { runs[run], run, fireside_profile_get_file_name (runs[run].profile) };

      if (runs[run].n_batched > 1 && !fireside_analysis_is_estimated (analysis))
        {
          add_batch (all, analysis, run, entries);
          continue;
        }

      given.figures = g_new0 (FiresideFigures, entries->len);
      for (guint i = 0; i < entries->len; i++)
        given.figures[i] = *fireside_function_table_get (fireside_analysis_get_table (analysis),
                                                         g_array_index (entries, guint32, i), run);
      g_array_append_val (all, given);
    }
  return all;
}

static void
add_runs (FiresideJson *json, GArray *all)
{
  static const char *const sides[] = {
    [FIRESIDE_SIDE_BASE] = "base", [FIRESIDE_SIDE_NEW] = "new", [FIRESIDE_SIDE_NEITHER] = NULL
  };

  fireside_json_open_array (json, "runs");
  for (guint i = 0; i < all->len; i++)
    {
      const FiresideRun *run = &g_array_index (all, Given, i).run;

      fireside_json_open_object (json, NULL);
      fireside_json_add_string (json, "name", run->name);
      fireside_json_add_string (json, "file", g_array_index (all, Given, i).file);
      fireside_json_add_string (json, "side", sides[run->side]);
      fireside_json_add_string (json, "metric", run->metric->name);
      fireside_json_add_string (json, "unit", fireside_unit_to_string (run->metric->unit));
      fireside_json_add_cost (json, "total", run->total, run->metric);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
}

static void
add_notes (FiresideJson *json, FiresideAnalysis *analysis)
{
  g_auto (GStrv) notes = fireside_list_notes (analysis, FIRESIDE_NUMBERS_PLAIN);

  fireside_json_open_array (json, "notes");
  for (guint i = 0; notes[i] != NULL; i++)
    fireside_json_add_string (json, NULL, notes[i]);
  fireside_json_close_array (json);
}

/* @member is the offset of a cost in FiresideFigures. */
static void
add_costs (
    FiresideJson *json, const char *key, gboolean by_share, GArray *all, guint row, glong member)
{
  fireside_json_open_array (json, key);
  for (guint i = 0; i < all->len; i++)
    {
      const Given *given = &g_array_index (all, Given, i);
      FiresideCost cost = G_STRUCT_MEMBER (FiresideCost, &given->figures[row], member);

      if (by_share && given->run.metric->unit != FIRESIDE_UNIT_PERCENT)
        fireside_json_add_double (json, NULL, 100 * fireside_run_get_share (&given->run, cost));
      else
        fireside_json_add_cost (json, NULL, cost, given->run.metric);
    }
  fireside_json_close_array (json);
}

static void
add_original_names (
    FiresideJson *json, FiresideCatalog *catalog, guint32 entry, GArray *all, guint row)
{
  fireside_json_open_array (json, "names");
  for (guint run = 0; run < all->len; run++)
    {
      const Given *given = &g_array_index (all, Given, run);
      g_autoptr (GPtrArray) originals =
          fireside_catalog_list_originals (catalog, entry, given->index);

      fireside_json_open_array (json, NULL);
      for (guint i = 0;
           i < originals->len && (given->run.n_batched == 1 || given->figures[row].is_present); i++)
        fireside_json_add_string (json, NULL, ((FiresideFunction *) originals->pdata[i])->name);
      fireside_json_close_array (json);
    }
  fireside_json_close_array (json);
}

static void
add_function (FiresideJson *json, FiresideAnalysis *analysis, guint32 entry, GArray *all, guint row)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  gboolean has_range = FALSE;

  for (guint i = 0; i < all->len; i++)
    {
      const FiresideFigures *figures = &g_array_index (all, Given, i).figures[row];

      has_range |= figures->total != figures->total_max;
    }

  fireside_json_open_object (json, NULL);
  fireside_json_add_function (json, fireside_catalog_get (catalog, entry));
  add_costs (json, "self", comparison->by_share, all, row, G_STRUCT_OFFSET (FiresideFigures, self));
  add_costs (json, "total", comparison->by_share, all, row,
             G_STRUCT_OFFSET (FiresideFigures, total));
  if (has_range)
    add_costs (json, "total_max", comparison->by_share, all, row,
               G_STRUCT_OFFSET (FiresideFigures, total_max));
  fireside_json_add_change (json, comparison, &comparison->changes[entry]);
  fireside_json_add_string (json, "presence",
                            fireside_presence_to_string (comparison->changes[entry].presence));
  add_original_names (json, catalog, entry, all, row);
  fireside_json_close_object (json);
}

static void
add_renames (FiresideJson *json, FiresideCatalog *catalog)
{
  fireside_json_open_array (json, "renamed");
  for (guint32 entry = 0; entry < fireside_catalog_get_n_functions (catalog); entry++)
    if (fireside_catalog_get_former_name (catalog, entry) != NULL)
      {
        fireside_json_open_array (json, NULL);
        fireside_json_add_string (json, NULL, fireside_catalog_get_former_name (catalog, entry));
        fireside_json_add_string (json, NULL, fireside_catalog_get (catalog, entry)->name);
        fireside_json_close_array (json);
      }
  fireside_json_close_array (json);
}

static void
add_elapsed (FiresideJson *json, const FiresideComparison *comparison)
{
  const FiresideChange *change = &comparison->elapsed.change;

  if (isnan (change->certain))
    {
      fireside_json_add_string (json, "elapsed", NULL);
      return;
    }

  fireside_json_open_object (json, "elapsed");
  fireside_json_add_double (json, "base", change->base);
  fireside_json_add_double (json, "new", change->new);
  fireside_json_add_string (json, "verdict", fireside_verdict_to_string (change->verdict));
  fireside_json_add_boolean (json, "is_span",
                             comparison->elapsed.sides->source == FIRESIDE_ELAPSED_OF_SAMPLES);
  fireside_json_close_object (json);
}

static void
print_json (FiresideAnalysis *analysis, GArray *entries, const FiresideJudgement *judgement)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autofree char *summary = fireside_describe_verdict (analysis, FIRESIDE_NUMBERS_PLAIN);
  g_autoptr (GArray) given = list_given (analysis, entries);
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_string (json, "mode", comparison->by_share ? "share" : "absolute");
  fireside_json_add_string (
      json, "unit",
      fireside_unit_to_string (comparison->by_share ? FIRESIDE_UNIT_PERCENT : comparison->unit));
  fireside_json_add_string (json, "noise_test",
                            fireside_noise_test_to_string (comparison->noise_test));
  fireside_json_add_string (json, "summary", summary);
  fireside_json_add_string (json, "outcome", fireside_outcome_to_string (comparison->outcome));
  fireside_json_add_change (json, comparison, &comparison->total);
  fireside_json_add_interval (json, comparison->interval);
  fireside_json_add_boolean (json, "estimated", fireside_analysis_is_estimated (analysis));
  add_elapsed (json, comparison);
  add_notes (json, analysis);
  add_runs (json, given);
  fireside_json_add_causes (json, analysis);
  add_renames (json, fireside_analysis_get_catalog (analysis));

  fireside_json_add_judgement (json, judgement);

  fireside_json_open_array (json, "functions");
  for (guint i = 0; i < entries->len; i++)
    if (g_array_index (entries, guint32, i)
        != fireside_catalog_get_unlisted (fireside_analysis_get_catalog (analysis)))
      add_function (json, analysis, g_array_index (entries, guint32, i), given, i);
  fireside_json_close_array (json);
  fireside_json_end (json);
}

static void
print_text (FiresideAnalysis *analysis, GArray *entries, const FiresideJudgement *judgement)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
  g_autoptr (FiresideSheet) sheet =
      fireside_sheet_new_for_table (analysis, fireside_analysis_get_table (analysis));
  g_autoptr (FiresideTextTable) lines = fireside_text_table_new_for_sheet (sheet);
  g_autofree char *verdict = fireside_describe_verdict (analysis, FIRESIDE_NUMBERS_LOCAL);
  g_auto (GStrv) causes = fireside_list_causes (analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *text = NULL;

  for (guint i = 0; i < entries->len; i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      const char *suffixes[] = { "", _ ("  (worse)"), _ ("  (better)") };

      fireside_text_table_add_row (lines, sheet, entry, 0,
                                   suffixes[fireside_comparison_get_verdict (comparison, entry)]);
    }

  text = fireside_text_table_to_string (lines);
  fireside_print ("%s\n", verdict);
  for (guint i = 0; causes[i] != NULL; i++)
    fireside_print ("  %u. %s\n", i + 1, causes[i]);
  fireside_print ("\n");
  fireside_print_heading (analysis);
  fireside_print ("%s", text);
  if (judgement->reason != NULL)
    fireside_print ("\n%s\n", judgement->reason);
}

gboolean
fireside_diff_options_check (FiresideDiffOptions *self, GError **error)
{
  static const char *const sort_words[] = { "cause", "total", NULL };
  static const char *const gate_words[] = { "any", "total", NULL };

  return fireside_check_range ("--limit", self->limit, 0, G_MAXINT, error)
         && fireside_parse_choice ("--sort", self->sort, sort_words, &self->sorts_by_total, error)
         && fireside_parse_choice ("--gate", self->gate, gate_words, &self->gates_by_total, error)
         && fireside_parse_threshold (self->fail_above, &self->percent, error)
         && (self->gate == NULL || self->fail_above != NULL
             || fireside_usage_error (error, _ ("--gate needs --fail-above")));
}

void
fireside_diff_options_clear (FiresideDiffOptions *self)
{
  g_clear_pointer (&self->sort, g_free);
  g_clear_pointer (&self->fail_above, g_free);
  g_clear_pointer (&self->gate, g_free);
}

gboolean
fireside_print_diff (FiresideCommand *command, const FiresideDiffOptions *options, GError **error)
{
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GArray) entries = NULL;
  FiresideJudgement judgement = { 0 };
  FiresideFunctionTable *table;

  analysis = fireside_command_analyse_all (command, 2, FALSE, error);
  if (analysis == NULL)
    return FALSE;
  if (options->gates_by_total && fireside_analysis_get_comparison (analysis)->by_share)
    return fireside_usage_error (error, _ ("Shares have no total for --gate to judge"));

  if (options->fail_above != NULL)
    judgement = fireside_judge (analysis, options->percent, (gboolean) options->gates_by_total);
  command->status = judgement.status;

  table = fireside_analysis_get_table (analysis);
  entries = fireside_list_first_functions (table,
                                           options->sorts_by_total
                                               ? (FiresideSort){ FIRESIDE_SORT_TOTAL_CHANGE }
                                               : fireside_sort_by_default (table),
                                           (guint) options->limit);
  (command->json ? print_json : print_text) (analysis, entries, &judgement);
  g_free (judgement.reason);
  return TRUE;
}

gboolean
fireside_run_diff (FiresideCommand *command, GError **error)
{
  g_auto (FiresideDiffOptions) options = FIRESIDE_DIFF_DEFAULTS;
  const GOptionEntry entries[] = { FIRESIDE_DIFF_ENTRIES (options), G_OPTION_ENTRY_NULL };

  return fireside_command_parse (command, entries,
                                 FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY | FIRESIDE_TAKES_SIDES,
                                 0, G_MAXUINT, error)
         && fireside_diff_options_check (&options, error)
         && fireside_print_diff (command, &options, error);
}
