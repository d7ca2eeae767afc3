/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-command.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "formats/fireside-files.h"
#include "render/fireside-describe.h"
#include "render/fireside-name.h"

void
fireside_command_clear (FiresideCommand *self)
{
  g_clear_pointer (&self->arguments, g_strfreev);
  g_clear_pointer (&self->query, fireside_query_free);
  g_clear_pointer (&self->format, g_free);
  g_clear_pointer (&self->run, g_free);
  g_clear_pointer (&self->symfs, g_free);
  g_clear_pointer (&self->mode, g_free);
  g_clear_pointer (&self->base, g_strfreev);
  g_clear_pointer (&self->new, g_strfreev);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
}

gboolean
fireside_usage_error (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
fireside_parse_choice (
    const char *option, const char *word, const char *const *choices, guint *index, GError **error)
{
  g_autofree char *list = g_strjoinv (", ", (char **) choices);

  for (guint i = 0; word != NULL && choices[i] != NULL; i++)
    if (g_str_equal (word, choices[i]))
      {
        *index = i;
        return TRUE;
      }
  return word == NULL
         || fireside_usage_error (error, _ ("%s cannot be “%s”, only: %s"), option, word, list);
}

gboolean
fireside_check_range (const char *option, double value, int least, int most, GError **error)
{
  if (value >= least && value <= most)
    return TRUE;
  if (most == G_MAXINT)
    return fireside_usage_error (error, _ ("%s must be %d or more"), option, least);
  return fireside_usage_error (error, _ ("%s must be from %d to %d"), option, least, most);
}

gboolean
fireside_parse_table_options (const char *sort_word,
                              const char *group_word,
                              FiresideSort *sort,
                              FiresideGrouping *grouping,
                              GError **error)
{
  static const char *const sort_words[] = { "self", "total", NULL };
  static const char *const group_words[] = { "function", "module", "file", NULL };
  guint key = FIRESIDE_SORT_SELF;
  guint group = FIRESIDE_BY_FUNCTION;

  if (!fireside_parse_choice ("--sort", sort_word, sort_words, &key, error)
      || !fireside_parse_choice ("--group", group_word, group_words, &group, error))
    return FALSE;

  *sort = (FiresideSort){ key };
  *grouping = group;
  return TRUE;
}

static gboolean
parse_time (FiresideSpan text, double *seconds)
{
  double unit = 1;

  if (text.length == 0)
    return TRUE;
  if (fireside_span_strip_suffix (&text, "ms"))
    unit = 1e-3;
  else
    fireside_span_strip_suffix (&text, "s");

  if (!fireside_span_to_double (text, seconds))
    return FALSE;
  *seconds *= unit;
  return TRUE;
}

static gboolean
time_cb (const char *option, const char *value, gpointer data, GError **error)
{
  FiresideQuery *query = ((FiresideCommand *) data)->query;
  const char *dots = strstr (value, "..");

  if (dots == NULL || !parse_time (fireside_span_between (value, dots), &query->from)
      || !parse_time (fireside_span (dots + 2), &query->to) || query->from > query->to)
    return fireside_usage_error (
        error, _ ("--time takes seconds since the first sample, such as 0.5..2, not “%s”"), value);
  return TRUE;
}

static gboolean
thread_cb (const char *option, const char *value, gpointer data, GError **error)
{
  g_ptr_array_add (((FiresideCommand *) data)->query->threads, g_strdup (value));
  return TRUE;
}

/* One callback for all, so that they apply in the order given. */
static gboolean
transform_cb (const char *option, const char *value, gpointer data, GError **error)
{
  FiresideTransformKind kind = FIRESIDE_TRANSFORM_HIDE;

  if (g_str_equal (option, "--focus"))
    kind = FIRESIDE_TRANSFORM_FOCUS;
  else if (g_str_equal (option, "--drop"))
    kind = FIRESIDE_TRANSFORM_DROP;

  fireside_query_add_transform (((FiresideCommand *) data)->query, kind, value);
  return TRUE;
}

static gboolean
version_cb (const char *option, const char *value, gpointer data, GError **error)
{
  fireside_print ("fireside-cli %s\n", PACKAGE_VERSION);
  exit (EXIT_SUCCESS);
}

gboolean
fireside_command_parse (FiresideCommand *self,
                        const GOptionEntry *entries,
                        FiresideSharedOptions shared,
                        guint min_arguments,
                        guint max_arguments,
                        GError **error)
{
  /* Text is taken as file names are, byte for byte, so that UTF-8 passes in the C locale too. */
  const GOptionFlags raw = G_OPTION_FLAG_FILENAME;
  g_autofree char *usage = g_strjoin (" ", self->argv[0], self->usage, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  GOptionGroup *group = g_option_group_new (NULL, NULL, NULL, self, NULL);

  self->query = fireside_query_new ();
  self->inputs = g_ptr_array_new_with_free_func (g_object_unref);

  /* clang-format off */
  const GOptionEntry json_entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->json, N_ ("Print JSON, in base units"), NULL },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry query_entries[] = {
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &self->query->metric,
      N_ ("What to measure; “info” lists the metrics"), N_ ("NAME") },
    { "thread", 0, raw, G_OPTION_ARG_CALLBACK, thread_cb,
      N_ ("Only this thread; may be repeated"), N_ ("NAME|ID") },
    { "time", 0, raw, G_OPTION_ARG_CALLBACK, time_cb,
      N_ ("Only these seconds, counted from the first sample"), N_ ("FROM..TO") },
    { "focus", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Keep the stacks with a match, from the outermost match on"), N_ ("REGEX") },
    { "drop", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Remove the stacks with a match"), N_ ("REGEX") },
    { "hide", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Remove matching frames; their self cost goes to the caller"), N_ ("REGEX") },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry side_entries[] = {
    { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->base,
      N_ ("One of several runs before the change"), N_ ("FILE") },
    { "new", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->new,
      N_ ("One of several runs after it"), N_ ("FILE") },
    { "mode", 0, 0, G_OPTION_ARG_FILENAME, &self->mode,
      N_ ("Compare costs, or shares of each run"), "absolute|share" },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry common_entries[] = {
    { "run", 0, 0, G_OPTION_ARG_FILENAME, &self->run,
      N_ ("Which of the file’s runs, counting from 0; by default the last"), N_ ("NAME|INDEX") },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &self->format,
      N_ ("Read the input as this format instead of recognising it"), N_ ("ID") },
    { "symfs", 0, 0, G_OPTION_ARG_FILENAME, &self->symfs,
      N_ ("A folder with the binaries of the machine that recorded"), N_ ("DIR") },
    { "version", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, version_cb,
      N_ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->arguments, NULL, NULL },
    G_OPTION_ENTRY_NULL
  };
  /* clang-format on */

  if (entries != NULL)
    g_option_group_add_entries (group, entries);
  if (shared & FIRESIDE_TAKES_SIDES)
    g_option_group_add_entries (group, side_entries);
  if (shared & FIRESIDE_TAKES_JSON)
    g_option_group_add_entries (group, json_entries);
  if (shared & FIRESIDE_TAKES_QUERY)
    g_option_group_add_entries (group, query_entries);
  g_option_group_add_entries (group, common_entries);
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, self->summary);

  if (!g_option_context_parse (context, &self->argc, &self->argv, error))
    return FALSE;

  if (self->symfs != NULL && !g_file_test (self->symfs, G_FILE_TEST_IS_DIR))
    return fireside_usage_error (error, _ ("--symfs needs a folder, and “%s” is none"),
                                 self->symfs);

  self->n_arguments = self->arguments != NULL ? g_strv_length (self->arguments) : 0;
  if (self->n_arguments < min_arguments || self->n_arguments > max_arguments)
    return fireside_usage_error (error, _ ("Usage: fireside-cli %s"), usage);
  return TRUE;
}

static gboolean
find_format (const char *id, const FiresideFormat **format, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  if (id == NULL || (*format = fireside_format_find (id)) != NULL)
    return TRUE;

  for (const FiresideFormat *const *known = fireside_format_get_all (); *known != NULL; known++)
    g_string_append_printf (ids, "%s%s", ids->len > 0 ? ", " : "", (*known)->id);
  return fireside_usage_error (error, _ ("There is no format “%s”, only: %s"), id, ids->str);
}

gboolean
fireside_blame_input (const char *argument, GError **error)
{
  g_prefix_error (error, "%s: ", g_str_equal (argument, "-") ? _ ("Standard input") : argument);

  /* Why a view is missing comes as prose, which the window shows in the view's place. */
  if (error != NULL && g_str_has_suffix ((*error)->message, "."))
    *strrchr ((*error)->message, '.') = '\0';
  return FALSE;
}

GPtrArray *
fireside_command_load (FiresideCommand *self, const char *argument, GError **error)
{
  gboolean is_stdin = g_str_equal (argument, "-");
  GFile *file = fireside_file_new_for_argument (is_stdin ? "/dev/stdin" : argument, NULL);
  FiresideLoadOptions options = { .symfs = self->symfs };
  GPtrArray *runs;

  g_ptr_array_add (self->inputs, file);
  if (!find_format (self->format, &options.format, error))
    return NULL;

  if (is_stdin)
    {
      g_autoptr (GInputStream) stream = g_unix_input_stream_new (STDIN_FILENO, FALSE);

      runs = fireside_load_stream (stream, _ ("Standard input"), &options, NULL, error);
    }
  else
    {
      runs = fireside_load_file (file, &options, NULL, error);
    }

  if (runs == NULL)
    fireside_blame_input (argument, error);
  return runs;
}

FiresideProfile *
fireside_command_pick_run (FiresideCommand *self, GPtrArray *runs, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint64 index;

  if (self->run == NULL)
    return runs->pdata[runs->len - 1];

  for (guint i = 0; i < runs->len; i++)
    {
      const char *name = fireside_profile_get_name (runs->pdata[i]);

      if (g_str_equal (name, self->run))
        return runs->pdata[i];
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
    }

  if (g_ascii_string_to_unsigned (self->run, 10, 0, runs->len - 1, &index, NULL))
    return runs->pdata[index];

  fireside_usage_error (error, _ ("There is no run “%s”, only: %s"), self->run, names->str);
  fireside_blame_input (self->arguments[0], error);
  return NULL;
}

static void
print_notes (FiresideProfile *profile)
{
  guint n_notes;
  const char *const *notes = fireside_profile_get_notes (profile, &n_notes);

  for (guint i = 0; i < n_notes; i++)
    fireside_print_message (_ ("%s: note: %s"), fireside_profile_get_name (profile), notes[i]);
}

FiresideAnalysis *
fireside_command_analyse (FiresideCommand *self, GPtrArray **runs, GError **error)
{
  g_autoptr (GPtrArray) one = g_ptr_array_new ();

  *runs = fireside_command_load (self, self->arguments[0], error);
  if (*runs == NULL)
    return NULL;

  g_ptr_array_add (one, fireside_command_pick_run (self, *runs, error));
  if (one->pdata[0] == NULL)
    return NULL;

  print_notes (one->pdata[0]);
  return fireside_analysis_new (one, self->query, NULL, NULL, error);
}

/* With @each_as_one, or with --run, a file gives only one of its runs. */
static gboolean
load_all (FiresideCommand *self,
          char **arguments,
          gboolean each_as_one,
          GPtrArray *profiles,
          GError **error)
{
  for (guint i = 0; arguments != NULL && arguments[i] != NULL; i++)
    {
      g_autoptr (GPtrArray) runs = fireside_command_load (self, arguments[i], error);
      FiresideProfile *picked = runs != NULL ? fireside_command_pick_run (self, runs, error) : NULL;

      if (picked == NULL)
        return runs != NULL && fireside_blame_input (arguments[i], error);

      if (each_as_one || self->run != NULL)
        g_ptr_array_add (profiles, g_object_ref (picked));
      else
        g_ptr_array_extend_and_steal (profiles, g_steal_pointer (&runs));
    }
  return TRUE;
}

static gboolean
parse_sides (FiresideCommand *self, GError **error)
{
  static const char *const modes[] = { "absolute", "share", NULL };
  guint mode = 0;

  if (!fireside_parse_choice ("--mode", self->mode, modes, &mode, error))
    return FALSE;
  if (self->mode != NULL)
    self->query->mode = FIRESIDE_MODE_ABSOLUTE + mode;

  if (self->n_arguments > 0 ? self->base != NULL || self->new != NULL
                            : self->base == NULL || self->new == NULL)
    return fireside_usage_error (error, _ ("Give either files, or both --base and --new"));

  if (self->base != NULL)
    {
      self->query->n_base = g_strv_length (self->base);
      self->query->n_new = g_strv_length (self->new);
    }
  return TRUE;
}

FiresideAnalysis *
fireside_command_analyse_all (FiresideCommand *self,
                              guint min_runs,
                              gboolean one_per_file,
                              GError **error)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func (g_object_unref);
  g_auto (GStrv) notes = NULL;
  FiresideAnalysis *analysis;

  if (!parse_sides (self, error) || !load_all (self, self->arguments, one_per_file, profiles, error)
      || !load_all (self, self->base, TRUE, profiles, error)
      || !load_all (self, self->new, TRUE, profiles, error))
    return NULL;

  if (profiles->len < min_runs)
    {
      fireside_usage_error (error, _ ("There is only one run, and a comparison needs two"));
      fireside_blame_input (self->arguments[0], error);
      return NULL;
    }

  analysis = fireside_analysis_new (profiles, self->query, NULL, NULL, error);
  if (analysis == NULL && self->n_arguments == 1)
    fireside_blame_input (self->arguments[0], error);

  notes = analysis != NULL ? fireside_list_notes (analysis, FIRESIDE_NUMBERS_LOCAL) : NULL;
  for (guint i = 0; notes != NULL && notes[i] != NULL; i++)
    fireside_print_message (_ ("note: %s"), notes[i]);
  return analysis;
}

gboolean
fireside_command_write (FiresideCommand *self, const char *argument, GBytes *bytes, GError **error)
{
  g_autoptr (GFile) file = NULL;

  /* main() finds out whether standard output took it all. */
  if (g_str_equal (argument, "-"))
    {
      (void) fwrite (g_bytes_get_data (bytes, NULL), 1, g_bytes_get_size (bytes), stdout);
      return TRUE;
    }

  file = fireside_file_new_for_argument (argument, NULL);
  if (fireside_write_file (file, bytes, self->inputs, NULL, error))
    return TRUE;

  g_prefix_error (error, "%s: ", argument);
  return FALSE;
}

void
fireside_print_heading (FiresideAnalysis *analysis)
{
  g_auto (GStrv) lines = fireside_list_heading (analysis, FIRESIDE_NUMBERS_LOCAL);

  for (guint i = 0; lines[i] != NULL; i++)
    fireside_print ("%s\n", lines[i]);
  fireside_print ("\n");
}

void
fireside_print (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  (void) vfprintf (stdout, format, arguments);
  va_end (arguments);
}

void
fireside_print_message (const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  printable = fireside_make_printable (text);
  (void) fprintf (stderr, "%s\n", printable);
}
