/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "cli/fireside-command.h"
#include "cli/fireside-judgement.h"
#include "model/fireside-name.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-findings.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-verdict.h"

/* A step is new if it is among this many of the newest runs, and in the later half of the series.
 */
#define DEFAULT_NEWEST 5

/* Of a longer series, only the runs at its ends and around its steps are listed. */
#define MAX_LISTED_RUNS 40
#define CONTEXT_RUNS 3

static void
add_steps (FiresideJson *json, const FiresideTrend *trend, gboolean are_creeps)
{
  fireside_json_open_array (json, are_creeps ? "creeps" : "steps");
  for (guint i = 0; i < trend->steps->len; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);
      g_autofree char *summary = fireside_describe_step (trend, step, FIRESIDE_NUMBERS_PLAIN);

      if (step->is_creep != are_creeps)
        continue;

      fireside_json_open_object (json, NULL);
      fireside_json_add_integer (json, "run", step->runs.first);
      if (are_creeps)
        fireside_json_add_integer (json, "last_run", step->runs.end - 1);
      fireside_json_add_double (json, "ratio", step->ratio);
      if (!are_creeps)
        fireside_json_add_interval (json,
                                    fireside_analysis_get_comparison (step->analysis)->interval);
      fireside_json_add_string (json, "verdict", fireside_verdict_to_string (step->verdict));
      fireside_json_add_string (json, "summary", summary);
      fireside_json_add_causes (json, step->analysis);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);
}

static void
print_json (FiresideAnalysis *analysis,
            const FiresideTrend *trend,
            const FiresideJudgement *judgement)
{
  const FiresideMetric *metric = fireside_analysis_get_runs (analysis, NULL)->metric;
  g_autofree char *summary = fireside_describe_trend (trend, metric->unit, FIRESIDE_NUMBERS_PLAIN);
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_string (json, "metric", metric->name);
  fireside_json_add_string (json, "unit", fireside_unit_to_string (metric->unit));
  fireside_json_add_string (json, "summary", summary);
  fireside_json_open_array (json, "notes");
  for (const char *const *note = fireside_analysis_get_notes (analysis, 0); *note != NULL; note++)
    fireside_json_add_string (json, NULL, *note);
  fireside_json_close_array (json);

  fireside_json_open_array (json, "runs");
  for (guint run = 0; run < trend->n_runs; run++)
    {
      fireside_json_open_object (json, NULL);
      fireside_json_add_string (json, "name", trend->names->pdata[run]);
      fireside_json_add_double (json, "total", trend->totals[run]);
      fireside_json_add_boolean (json, "judged", trend->is_judged[run]);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);

  add_steps (json, trend, FALSE);
  add_steps (json, trend, TRUE);
  fireside_json_add_judgement (json, judgement);
  fireside_json_end (json);
}

static gboolean
is_listed (const FiresideTrend *trend, guint run)
{
  gboolean is_near =
      trend->n_runs <= MAX_LISTED_RUNS || run < CONTEXT_RUNS || run + CONTEXT_RUNS >= trend->n_runs;

  for (guint i = 0; !is_near && i < trend->steps->len; i++)
    {
      guint first = fireside_trend_get_step (trend, i)->runs.first;

      is_near = run + CONTEXT_RUNS >= first && run < first + CONTEXT_RUNS;
    }
  return is_near;
}

static char *
describe_mark (const FiresideTrend *trend, guint run)
{
  for (guint i = 0; i < trend->steps->len; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);

      if (!step->is_creep && step->runs.first == run)
        return fireside_format_ratio (&(FiresideChange){ 1, step->ratio }, FIRESIDE_NUMBERS_LOCAL);
    }
  return NULL;
}

static void
print_runs (const FiresideTrend *trend, FiresideUnit unit)
{
  g_autoptr (FiresideTextTable) lines = fireside_text_table_new ();
  g_autofree char *text = NULL;
  double largest = 0;

  for (guint run = 0; run < trend->n_runs; run++)
    largest = fmax (largest, fabs (trend->totals[run]));

  fireside_text_table_add_column (lines, _ ("Total"), TRUE);
  fireside_text_table_add_column (lines, _ ("Step"), TRUE);
  fireside_text_table_add_column (lines, _ ("Run"), FALSE);
  for (guint run = 0; run < trend->n_runs; run++)
    {
      gboolean is_shown = is_listed (trend, run);

      if (!is_shown && !is_listed (trend, run - 1))
        continue;
      fireside_text_table_add_cell (lines, is_shown ? fireside_format_amount_of (
                                               trend->totals[run], largest, unit,
                                               FIRESIDE_NUMBERS_LOCAL | FIRESIDE_NUMBERS_IN_COLUMN)
                                                    : NULL);
      fireside_text_table_add_cell (lines, describe_mark (trend, run));
      fireside_text_table_add_cell (
          lines, fireside_name_limit (is_shown ? trend->names->pdata[run] : "…"));
    }

  text = fireside_text_table_to_string (lines);
  fireside_print ("\n%s\n", text);
}

static void
print_functions (FiresideAnalysis *analysis, guint limit)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  g_autoptr (GArray) entries =
      fireside_list_first_functions (table, fireside_sort_by_default (table), limit);

  fireside_print_functions (analysis, table, entries);
}

static void
print_text (FiresideAnalysis *analysis, const FiresideTrend *trend, guint limit)
{
  FiresideUnit unit = fireside_analysis_get_runs (analysis, NULL)->metric->unit;
  g_autofree char *summary = fireside_describe_trend (trend, unit, FIRESIDE_NUMBERS_LOCAL);

  if (trend->steps->len == 0)
    fireside_print ("%s\n", summary);
  for (guint i = 0; i < trend->steps->len; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);
      g_autofree char *words = fireside_describe_step (trend, step, FIRESIDE_NUMBERS_LOCAL);
      g_auto (GStrv) causes = fireside_list_causes (step->analysis, FIRESIDE_NUMBERS_LOCAL);

      fireside_print ("%s\n", words);
      for (guint n = 0; causes[n] != NULL; n++)
        fireside_print ("  %u. %s\n", n + 1, causes[n]);
    }

  print_runs (trend, unit);
  print_functions (analysis, limit);
}

static FiresideJudgement
judge (const FiresideTrend *trend, double percent, guint n_newest)
{
  const FiresideStep *last = fireside_trend_find_new_step (trend, n_newest);
  g_autofree char *name = fireside_name_limit (trend->names->pdata[trend->n_runs - 1]);
  FiresideJudgement judgement = { 0 };
  double ratio = 1;
  guint n_judged = 0;

  for (guint run = 0; run < trend->n_runs; run++)
    n_judged += trend->is_judged[run];
  if (!trend->is_judged[trend->n_runs - 1])
    return (FiresideJudgement){ FIRESIDE_EXIT_BAD_INPUT,
                                g_strdup_printf (_ ("Not judged: %s is cut off or has no cost."),
                                                 name) };
  if (n_judged < FIRESIDE_MIN_SERIES)
    return (FiresideJudgement){ FIRESIDE_EXIT_BAD_INPUT,
                                g_strdup (_ ("Not judged: fewer than three runs are whole.")) };
  if (last == NULL)
    return (FiresideJudgement){
      EXIT_SUCCESS,
      g_strdup_printf (ngettext ("Passed: there is no step at the newest %u run.",
                                 "Passed: there is no step in the newest %u runs.", n_newest),
                       n_newest)
    };

  /* An earlier step among the newest runs counts too, unless those after it made up for it. */
  for (guint i = trend->steps->len; i-- > 0 && judgement.status == EXIT_SUCCESS;)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);

      if (step->is_creep || step->runs.first + n_newest < trend->n_runs)
        continue;
      ratio *= step->ratio;
      if (step != last && ratio <= 1 + percent / 100)
        continue;

      g_free (judgement.reason);
      judgement =
          fireside_judge (step->analysis, percent,
                          fireside_analysis_get_comparison (step->analysis)->causes->len == 0);
    }
  return judgement;
}

gboolean
fireside_run_trend (FiresideCommand *command, GError **error)
{
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autofree char *fail_above = NULL;
  g_autofree char *unjudged = NULL;
  FiresideJudgement judgement = { 0 };
  const FiresideTrend *trend;
  double percent = 0;
  int limit = 10, n_newest = G_MAXINT;
  const GOptionEntry options[] = {
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit, N_ ("How many functions; 10 by default, 0 for all"),
      "N" },
    { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &fail_above,
      N_ ("Exit with 1 if a step at the newest runs is worse by more than this share"),
      N_ ("PERCENT") },
    { "newest", 0, 0, G_OPTION_ARG_INT, &n_newest,
      N_ ("How many runs count as the newest; by default 5, or half of them"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options,
                               FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY | FIRESIDE_TAKES_SERIES,
                               1, G_MAXUINT, error)
      || !fireside_check_range ("--limit", limit, 0, G_MAXINT, error)
      || !fireside_check_range ("--newest", n_newest, 1, G_MAXINT, error)
      || !fireside_parse_threshold (fail_above, &percent, error))
    return FALSE;
  if (fireside_query_has_time_range (command->query))
    return fireside_usage_error (error, _ ("A trend takes whole runs, and no --time"));

  analysis = fireside_command_analyse_series (command, error);
  if (analysis == NULL)
    return FALSE;
  trend = fireside_get_trend (analysis, NULL, error);
  if (trend == NULL)
    return fireside_command_blame (command, error);

  unjudged = fireside_describe_unjudged (trend);
  if (unjudged != NULL)
    fireside_print_message (_ ("note: %s"), unjudged);
  if (fail_above != NULL)
    judgement =
        judge (trend, percent,
               n_newest != G_MAXINT ? (guint) n_newest : MIN (DEFAULT_NEWEST, trend->n_runs / 2));
  command->status = judgement.status;

  if (command->json)
    print_json (analysis, trend, &judgement);
  else
    print_text (analysis, trend, (guint) limit);
  if (!command->json && judgement.reason != NULL)
    fireside_print ("\n%s\n", judgement.reason);
  g_free (judgement.reason);
  return TRUE;
}
