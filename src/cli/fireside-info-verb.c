/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/query/fireside-soundness.h"
#include "analysis/time/fireside-threads.h"
#include "cli/fireside-command.h"
#include "cli/fireside-json.h"
#include "model/fireside-name.h"
#include "model/fireside-tracks.h"
#include "render/fireside-text-table.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-timing-words.h"

static void
print_json (GPtrArray *runs, const FiresideRun *run, const char *const *notes)
{
  FiresideJson *json = fireside_json_begin ();
  FiresideTiming timing = fireside_measure_timing (run->profile);
  guint n_threads, n_facts;
  const FiresideThread *threads = fireside_profile_get_threads (run->profile, &n_threads);
  const FiresideFact *facts = fireside_profile_get_facts (run->profile, &n_facts);
  const FiresideTracks *tracks = fireside_profile_get_tracks (run->profile);

  fireside_json_add_heading (json, runs, run, notes);
  fireside_json_add_double (json, "elapsed", timing.elapsed);
  fireside_json_add_boolean (json, "elapsed_is_span",
                             !isnan (timing.elapsed)
                                 && timing.source == FIRESIDE_ELAPSED_OF_SAMPLES);
  fireside_json_add_double (json, "cpu_time", timing.cpu);

  fireside_json_open_array (json, "threads");
  for (guint i = 0; i < n_threads; i++)
    {
      fireside_json_open_object (json, NULL);
      fireside_json_add_string (json, "name", threads[i].name);
      fireside_json_add_integer (json, "pid", threads[i].pid);
      fireside_json_add_integer (json, "tid", threads[i].tid);
      if (threads[i].labels != NULL)
        fireside_json_add_string (json, "labels", threads[i].labels);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);

  fireside_json_open_array (json, "facts");
  for (guint i = 0; i < n_facts; i++)
    {
      fireside_json_open_object (json, NULL);
      fireside_json_add_string (json, "label", facts[i].label);
      fireside_json_add_string (json, "value", facts[i].value);
      fireside_json_close_object (json);
    }
  fireside_json_close_array (json);

  fireside_json_add_integer (json, "markers", tracks != NULL ? tracks->markers->len : 0);
  fireside_json_add_integer (json, "counters", tracks != NULL ? tracks->counters->len : 0);
  fireside_json_end (json);
}

/* A list has its label on the first line only. */
static void
add_line (FiresideTextTable *table, const char *label, guint position, const char *value)
{
  fireside_text_table_add_cell (table, position == 0 ? fireside_make_printable (label) : NULL);
  fireside_text_table_add_cell (table, fireside_make_printable (value));
}

static void
add_metrics (FiresideTextTable *table, const FiresideRun *run)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (run->profile, &n_metrics);

  for (guint i = 0; i < n_metrics; i++)
    {
      g_autofree char *total = fireside_describe_metric_total (&metrics[i], FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *label = fireside_metric_get_label (&metrics[i]);
      g_autofree char *line = g_strdup_printf ("%s: %s (%s)", label, total,
                                               fireside_evidence_to_string (metrics[i].evidence));

      add_line (table, _ ("Metrics"), i, line);
    }
}

static void
add_count (FiresideTextTable *table, const char *label, const GArray *items)
{
  g_autofree char *count = g_strdup_printf ("%'u", items->len);

  if (items->len > 0)
    add_line (table, label, 0, count);
}

static void
add_tracks (FiresideTextTable *table, const FiresideTracks *tracks)
{
  if (tracks == NULL)
    return;

  add_count (table, _ ("Markers"), tracks->markers);
  add_count (table, _ ("Counters"), tracks->counters);
}

static void
print_text (GPtrArray *runs, const FiresideRun *run, const char *const *notes)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();
  FiresideTiming timing = fireside_measure_timing (run->profile);
  g_autofree char *time = fireside_describe_timing (NULL, &timing, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *text = NULL;
  g_autofree guint32 *firsts = fireside_unite_threads (run->profile);
  guint n_threads, n_facts;
  const FiresideThread *threads = fireside_profile_get_threads (run->profile, &n_threads);
  const FiresideFact *facts = fireside_profile_get_facts (run->profile, &n_facts);

  fireside_text_table_add_column (table, _ ("Format"), FALSE);
  fireside_text_table_add_column (table, fireside_profile_get_format (run->profile), FALSE);

  if (fireside_profile_get_title (run->profile) != NULL)
    add_line (table, _ ("Title"), 0, fireside_profile_get_title (run->profile));
  for (guint i = 0; i < runs->len; i++)
    add_line (table, _ ("Runs"), i, fireside_profile_get_name (runs->pdata[i]));
  if (runs->len > 1)
    add_line (table, _ ("Shown"), 0, fireside_profile_get_name (run->profile));
  if (time != NULL)
    add_line (table, _ ("Time"), 0, time);
  add_metrics (table, run);
  add_tracks (table, fireside_profile_get_tracks (run->profile));

  for (guint i = 0; i < n_facts; i++)
    add_line (table, facts[i].label, 0, facts[i].value);
  for (guint i = 0; i < n_threads; i++)
    {
      g_autofree char *label = fireside_thread_get_label (&threads[i]);

      if (firsts[i] == i)
        add_line (table, _ ("Threads"), i, label);
    }
  for (guint i = 0; notes[i] != NULL; i++)
    add_line (table, _ ("Notes"), i, notes[i]);

  text = fireside_text_table_to_string (table);
  fireside_print ("%s", text);
}

gboolean
fireside_run_info (FiresideCommand *command, GError **error)
{
  g_autoptr (GPtrArray) runs = NULL;
  g_auto (GStrv) notes = NULL;
  FiresideRun run = { 0 };

  if (!fireside_command_parse (command, NULL, FIRESIDE_TAKES_JSON, 1, 1, error))
    return FALSE;

  runs = fireside_command_load (command, command->arguments[0], error);
  if (runs == NULL
      || (run.profile = fireside_command_pick_run (command, command->arguments[0], runs, error))
             == NULL)
    return FALSE;

  run.metric = fireside_profile_find_metric (run.profile, NULL);
  run.total = run.metric->total;
  run.unlisted = run.metric->unlisted;
  notes = fireside_list_run_notes (run.profile, run.metric, NULL);
  (command->json ? print_json : print_text) (runs, &run, (const char *const *) notes);
  return TRUE;
}
