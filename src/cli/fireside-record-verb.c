/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

#include "cli/fireside-diff-verb.h"
#include "cli/fireside-json.h"
#include "record/fireside-recording.h"

#define DEFAULT_RUNS 5
#define MAX_RUNS 100

static const char *const side_names[] = { "base", "new" };

typedef struct
{
  char *profiler_id;
  char *output;
  GStrv sides[2];
  int n_runs;
  gboolean overwrites;
  FiresideDiffOptions diff;
  const FiresideProfiler *profiler; /* NULL until it is named or guessed */
} Request;

/* The recording that is running. */
typedef struct
{
  FiresideRecording *recording;
  GCancellable *cancellable;
  GAsyncResult *result;
  gboolean is_stopping;
} Run;

static void
clear_request (Request *self)
{
  g_free (self->profiler_id);
  g_free (self->output);
  g_strfreev (self->sides[0]);
  g_strfreev (self->sides[1]);
  fireside_diff_options_clear (&self->diff);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

static gboolean
stop_cb (gpointer data)
{
  Run *run = data;

  fireside_recording_stop (run->recording);
  run->is_stopping = TRUE;
  return G_SOURCE_CONTINUE;
}

static gboolean
interrupt_cb (gpointer data)
{
  Run *run = data;

  if (run->is_stopping)
    g_cancellable_cancel (run->cancellable);
  else
    fireside_print_message ("%s", _ ("Stopping. Another Ctrl+C discards the recording."));
  return stop_cb (run);
}

static void
output_cb (FiresideRecording *recording, const char *text)
{
  (void) fputs (text, stderr);
}

static void
finished_cb (GObject *recording, GAsyncResult *result, gpointer run)
{
  ((Run *) run)->result = g_object_ref (result);
}

/* Under nohup, a recording is meant to outlast its terminal. */
static guint
watch_hangup (Run *run)
{
  struct sigaction action;

  sigaction (SIGHUP, NULL, &action);
  return action.sa_handler != SIG_IGN ? g_unix_signal_add (SIGHUP, stop_cb, run) : 0;
}

static FiresideRecordingResult *
record (const FiresideRecordingOptions *options, GError **error)
{
  g_autoptr (FiresideRecording) recording = fireside_recording_new (options);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Run run = { recording, cancellable };
  guint sources[] = { g_unix_signal_add (SIGINT, interrupt_cb, &run),
                      g_unix_signal_add (SIGTERM, stop_cb, &run), watch_hangup (&run) };
  FiresideRecordingResult *result;

  g_signal_connect (recording, "output", G_CALLBACK (output_cb), NULL);
  fireside_recording_run_async (recording, cancellable, finished_cb, &run);
  while (run.result == NULL)
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_clear_handle_id (&sources[i], g_source_remove);

  result = fireside_recording_run_finish (recording, run.result, error);
  g_object_unref (run.result);
  if (result != NULL)
    result->was_stopped |= run.is_stopping;
  return result;
}

/* The path as the user would type it. */
static char *
get_short_path (GFile *file)
{
  g_autoptr (GFile) here = g_file_new_for_path (".");
  char *relative = g_file_get_relative_path (here, file);

  return relative != NULL ? relative : g_file_get_parse_name (file);
}

static void
print_json (const Request *request, const FiresideRecordingResult *result)
{
  g_autofree char *name = g_file_get_parse_name (result->file);
  FiresideJson *json = fireside_json_begin ();

  fireside_json_add_string (json, "file", name);
  fireside_json_add_string (json, "profiler", request->profiler->id);
  fireside_json_add_double (json, "status", result->exit_status);
  fireside_json_add_boolean (json, "stopped", result->was_stopped);
  fireside_json_end (json);
}

/* Loading tells of a recording that is empty or unsound. The table is for a terminal only, since a
 * file or a pipe is there for the program's own output. */
static gboolean
show_recording (FiresideCommand *command, const Request *request, GFile *file, GError **error)
{
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GArray) entries = NULL;
  FiresideFunctionTable *table;

  g_strfreev (command->arguments);
  command->arguments = g_new0 (char *, 2);
  command->arguments[0] = g_file_get_parse_name (file);
  command->n_files = command->n_arguments = 1;
  analysis = fireside_command_analyse (command, &runs, error);
  if (analysis == NULL || command->json || !isatty (STDOUT_FILENO))
    return analysis != NULL;

  table = fireside_analysis_get_table (analysis);
  entries = fireside_list_first_functions (table, fireside_sort_by_default (table),
                                           (guint) request->diff.limit);
  fireside_print_functions (analysis, table, entries);
  return TRUE;
}

static gboolean
record_once (FiresideCommand *command, Request *request, char **argv, GError **error)
{
  g_autoptr (GFile) output =
      request->output != NULL ? g_file_new_for_commandline_arg (request->output) : NULL;
  g_autoptr (FiresideRecordingResult) result = NULL;
  g_autoptr (GError) problem = NULL;
  g_autofree char *failure = NULL;
  g_autofree char *path = NULL;

  if (request->profiler == NULL)
    request->profiler = fireside_profiler_guess ((const char **) argv, NULL);
  result = record (&(FiresideRecordingOptions){ .argv = (const char **) argv,
                                                .profiler = request->profiler,
                                                .output = output,
                                                .overwrites = request->overwrites,
                                                .shares_terminal = !command->json },
                   &problem);
  if (g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_EXISTS))
    return fireside_usage_error (error, _ ("%s (--force replaces it)"), problem->message);
  if (result == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&problem));
      return FALSE;
    }

  path = get_short_path (result->file);
  fireside_print_message (_ ("Recorded %s: %s"), fireside_profiler_get_title (request->profiler),
                          path);
  if (command->json)
    print_json (request, result);

  /* The recording stands even if it cannot be shown, as that of a very short run cannot. */
  if (!show_recording (command, request, result->file, &problem))
    fireside_print_message (_ ("note: %s"), problem->message);

  failure = fireside_recording_result_describe_failure (result);
  if (failure != NULL)
    {
      fireside_print_message ("fireside-cli: %s", failure);
      command->status = result->exit_status;
    }
  return TRUE;
}

static GFile *
choose_folder (const Request *request, GError **error)
{
  g_autoptr (GFile) folder = request->output != NULL ? g_file_new_for_path (request->output) : NULL;

  for (guint number = 1; folder == NULL; number++)
    {
      g_autofree char *name = g_strdup_printf ("comparison-%u", number);

      if (!g_file_test (name, G_FILE_TEST_EXISTS))
        folder = g_file_new_for_path (name);
    }

  /* Earlier runs would be overwritten, or else be taken for runs of this comparison. */
  for (guint side = 0; side < 2; side++)
    {
      g_autoptr (GFile) child = g_file_get_child (folder, side_names[side]);
      g_autoptr (GDir) entries = g_dir_open (g_file_peek_path (child), 0, NULL);

      if (entries != NULL && g_dir_read_name (entries) != NULL)
        {
          fireside_usage_error (error, _ ("“%s” holds earlier recordings; choose another folder"),
                                request->output);
          return NULL;
        }
    }
  return g_steal_pointer (&folder);
}

/* A run that was cut short is kept, but away from its side, where it would pass for a fast one. */
static gboolean
set_aside (const FiresideRecordingResult *result,
           GFile *folder,
           const Request *request,
           GError **error)
{
  g_autofree char *failure = fireside_recording_result_describe_failure (result);
  g_autoptr (GFile) aside =
      fireside_name_recording (folder, (const char *[]){ "unfinished", NULL }, request->profiler);
  g_autofree char *path = get_short_path (aside);

  return g_file_move (result->file, aside, G_FILE_COPY_NONE, NULL, NULL, NULL, error)
         && fireside_usage_error (error, _ ("%s, so there is no verdict. That run is in %s"),
                                  failure != NULL ? failure : _ ("The recording was stopped"),
                                  path);
}

static gboolean
record_side (const Request *request, GFile *folder, guint side, GStrv argv, int run, GError **error)
{
  const char *side_name = side_names[side];
  g_autoptr (GFile) parent = g_file_get_child (folder, side_name);
  g_autofree char *name = g_strdup_printf ("%s-%d%s", side_name, run, request->profiler->suffix);
  g_autoptr (GFile) output = g_file_get_child (parent, name);
  g_autoptr (FiresideRecordingResult) result = NULL;

  if (g_mkdir_with_parents (g_file_peek_path (parent), 0777) != 0)
    return fireside_usage_error (error, "%s: %s", g_file_peek_path (parent), g_strerror (errno));

  fireside_print_message (_ ("Run %d of %d: %s"), run, request->n_runs, *request->sides[side]);
  result = record (&(FiresideRecordingOptions){ .argv = (const char **) argv,
                                                .profiler = request->profiler,
                                                .output = output },
                   error);
  if (result != NULL && result->exit_status == 0 && !result->was_stopped)
    return TRUE;

  if (result != NULL)
    set_aside (result, folder, request, error);
  g_prefix_error (error, "--%s: ", side_name);

  /* These remove only folders that are empty. */
  if (g_file_delete (parent, NULL, NULL) && request->output == NULL)
    g_file_delete (folder, NULL, NULL);
  return FALSE;
}

static GStrv
list_side (GFile *folder, guint side)
{
  GStrv paths = g_new0 (char *, 2);

  paths[0] = g_build_filename (g_file_peek_path (folder), side_names[side], NULL);
  return paths;
}

static gboolean
record_and_compare (FiresideCommand *command, Request *request, GError **error)
{
  g_auto (GStrv) base = NULL;
  g_auto (GStrv) new = NULL;
  g_autoptr (GFile) folder = NULL;
  g_autofree char *path = NULL;

  for (guint side = 0; side < 2; side++)
    if (request->sides[side] == NULL || request->sides[side][1] != NULL)
      return fireside_usage_error (error, _ ("--base and --new each take one command, in quotes"));
  if ((base = fireside_split_command (*request->sides[0], error)) == NULL
      || (new = fireside_split_command (*request->sides[1], error)) == NULL
      || (folder = choose_folder (request, error)) == NULL)
    return FALSE;

  if (request->profiler == NULL)
    {
      request->profiler = fireside_profiler_guess ((const char **) base, NULL);
      if (request->profiler != fireside_profiler_guess ((const char **) new, NULL))
        return fireside_usage_error (
            error, _ ("The two commands suit different profilers; choose one with --with"));
    }

  /* The sides take turns, so that a machine that drifts slows both alike. */
  for (int run = 1; run <= request->n_runs; run++)
    if (!record_side (request, folder, 0, base, run, error)
        || !record_side (request, folder, 1, new, run, error))
      return FALSE;

  path = get_short_path (folder);
  fireside_print_message (_ ("Recorded %s: %s"), fireside_profiler_get_title (request->profiler),
                          path);
  command->base = list_side (folder, 0);
  command->new = list_side (folder, 1);
  return fireside_print_diff (command, &request->diff, error);
}

static gboolean
find_profiler (Request *request, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const FiresideProfiler *const *all = fireside_profiler_get_all ();
  g_auto (GStrv) ids = NULL;
  guint index = 0;

  for (guint i = 0; all[i] != NULL; i++)
    g_strv_builder_add (builder, all[i]->id);
  ids = g_strv_builder_end (builder);
  request->profiler = fireside_profiler_find (request->profiler_id);
  return fireside_parse_choice ("--with", request->profiler_id, (const char **) ids, &index, error);
}

/* Ends @argv at "--", and returns the words after it, which are no options of ours. */
static char **
cut_off_command (char **argv)
{
  for (; *argv != NULL; argv++)
    if (g_str_equal (*argv, "--"))
      {
        *argv = NULL;
        return argv + 1;
      }
  return NULL;
}

gboolean
fireside_run_record (FiresideCommand *command, GError **error)
{
  g_auto (Request) request = { .n_runs = DEFAULT_RUNS, .diff = FIRESIDE_DIFF_DEFAULTS };
  char **argv = cut_off_command (command->argv);
  gboolean compares;
  const GOptionEntry options[] = {
    { "with", 0, 0, G_OPTION_ARG_FILENAME, &request.profiler_id,
      N_ ("perf, perf-waits, callgrind, heaptrack, cprofile, node or jfr; by default the one that "
          "suits the command"),
      N_ ("PROFILER") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
      N_ ("The file to write, or a comparison’s folder; by default a new one"), N_ ("OUT") },
    { "force", 0, 0, G_OPTION_ARG_NONE, &request.overwrites, N_ ("Replace that file if it exists"),
      NULL },
    { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.sides[0],
      N_ ("The command before the change, in quotes"), N_ ("COMMAND") },
    { "new", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.sides[1], N_ ("The command after it"),
      N_ ("COMMAND") },
    { "runs", 0, 0, G_OPTION_ARG_INT, &request.n_runs,
      N_ ("How often to run each of the two; 5 by default"), "N" },
    FIRESIDE_DIFF_ENTRIES (request.diff),
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options, FIRESIDE_TAKES_JSON | FIRESIDE_TAKES_QUERY, 0,
                               argv != NULL ? 0 : G_MAXUINT, error)
      || !find_profiler (&request, error)
      || !fireside_check_range ("--runs", request.n_runs, 1, MAX_RUNS, error)
      || !fireside_diff_options_check (&request.diff, error))
    return FALSE;

  argv = argv != NULL ? argv : command->arguments;
  compares = request.sides[0] != NULL || request.sides[1] != NULL;
  if (compares == (argv != NULL && *argv != NULL))
    return fireside_usage_error (error, _ ("Give either a command after --, or --base and --new"));
  if (!compares && (request.n_runs != DEFAULT_RUNS || request.diff.fail_above != NULL))
    return fireside_usage_error (error, _ ("--runs and --fail-above need --base and --new"));
  if (g_strcmp0 (request.output, "-") == 0)
    return fireside_usage_error (error, _ ("A recording cannot go to standard output"));

  return compares ? record_and_compare (command, &request, error)
                  : record_once (command, &request, argv, error);
}
