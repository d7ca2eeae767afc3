/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-command.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "cli/fireside-query-options.h"
#include "io/fireside-files.h"

void
fireside_command_clear (FiresideCommand *self)
{
  g_clear_pointer (&self->arguments, g_strfreev);
  g_clear_pointer (&self->state, fireside_view_state_free);
  g_clear_pointer (&self->run_list, fireside_run_list_free);
  g_clear_pointer (&self->format, g_free);
  g_clear_pointer (&self->run, g_free);
  g_clear_pointer (&self->symfs, g_free);
  g_clear_pointer (&self->mode, g_free);
  g_clear_pointer (&self->against, g_free);
  g_clear_pointer (&self->base, g_strfreev);
  g_clear_pointer (&self->new, g_strfreev);
  g_clear_pointer (&self->pairs, g_strfreev);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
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

/* A script's "2.5" must mean the same in every locale. */
gboolean
fireside_parse_threshold (const char *text, double *percent, GError **error)
{
  FiresideSpan digits = fireside_span (text);

  fireside_span_strip_suffix (&digits, "%");
  return text == NULL || (fireside_span_to_double (digits, percent) && *percent >= 0)
         || fireside_usage_error (
             error, _ ("--fail-above takes a percentage, such as 2.5, not “%s”"), text);
}

static gboolean
version_cb (const char *option, const char *value, gpointer data, GError **error)
{
  fireside_print ("fireside-cli %s\n", PACKAGE_VERSION);
  exit (EXIT_SUCCESS);
}

/* A shell makes "--base a1 a2" of "--base a*", and GOption takes one value for each option. */
static GStrv
repeat_side_options (char **argv)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  const char *side = NULL;

  for (char **word = argv; *word != NULL; word++)
    {
      gboolean is_side = g_str_equal (*word, "--base") || g_str_equal (*word, "--new");

      if (**word == '-')
        side = is_side ? *word : NULL;
      else if (side != NULL && word[-1] != side)
        g_strv_builder_add (words, side);
      g_strv_builder_add (words, *word);
    }
  return g_strv_builder_end (words);
}

gboolean
fireside_command_parse (FiresideCommand *self,
                        const GOptionEntry *entries,
                        FiresideSharedOptions shared,
                        guint min_arguments,
                        guint max_arguments,
                        GError **error)
{
  g_autofree char *usage = g_strjoin (" ", self->argv[0], self->usage, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_auto (GStrv) words = NULL;
  GOptionGroup *group;

  self->state = fireside_view_state_new ();
  self->query = self->state->query;
  group = g_option_group_new (NULL, NULL, NULL, self->state, NULL);
  self->inputs = g_ptr_array_new_with_free_func (g_object_unref);

  /* clang-format off */
  const GOptionEntry json_entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->json, N_ ("Print JSON, in base units"), NULL },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry side_entries[] = {
    { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->base,
      N_ ("The runs before the change, or their folder"), N_ ("FILE…") },
    { "new", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->new,
      N_ ("The runs after it"), N_ ("FILE…") },
    { "same", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->pairs,
      N_ ("Take two functions for one; with no NEW, part one from its partner"), N_ ("OLD=NEW") },
    { "against", 0, 0, G_OPTION_ARG_FILENAME, &self->against,
      N_ ("Compare the --time of one run with the rest of it, or with these seconds"),
      N_ ("rest|FROM..TO") },
    { "mode", 0, 0, G_OPTION_ARG_FILENAME, &self->mode,
      N_ ("Compare costs, or shares of each run"), "absolute|share" },
    { "sum", 0, 0, G_OPTION_ARG_NONE, &self->adds_up,
      N_ ("Add up the files of each side, as ranks or workers; they are no repeats"), NULL },
    { "afresh", 0, 0, G_OPTION_ARG_NONE, &self->starts_afresh,
      N_ ("Take only the runs of a saved file and their sides, not its filters, pairings and view"), NULL },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry series_entries[] = {
    { "keep-order", 0, 0, G_OPTION_ARG_NONE, &self->keeps_order,
      N_ ("Take the runs of a trend in the order given, not in that of their names"), NULL },
    G_OPTION_ENTRY_NULL
  };
  const GOptionEntry common_entries[] = {
    { "run", 0, 0, G_OPTION_ARG_FILENAME, &self->run,
      N_ ("Which of the file’s runs, counting from 0; by default the last"), N_ ("NAME|INDEX") },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &self->format,
      N_ ("Read the input as this format instead of recognising it"), N_ ("ID") },
    { "symfs", 0, 0, G_OPTION_ARG_FILENAME, &self->symfs,
      N_ ("A folder with the binaries of the machine that recorded"), N_ ("DIR") },
    { "reverse", 0, 0, G_OPTION_ARG_NONE, &self->reverses,
      N_ ("Turn round the stacks of a file that has them leaf first"), NULL },
    { "skip-unreadable", 0, 0, G_OPTION_ARG_NONE, &self->skips_unreadable,
      N_ ("Leave out those of several files that cannot be read"), NULL },
    { "version", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, version_cb,
      N_ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->arguments, NULL, NULL },
    G_OPTION_ENTRY_NULL
  };
  /* clang-format on */

  if (entries != NULL)
    g_option_group_add_entries (group, entries);
  if (shared & FIRESIDE_TAKES_SWITCHES)
    fireside_add_view_switches (group);
  if (shared & FIRESIDE_TAKES_SIDES)
    g_option_group_add_entries (group, side_entries);
  if (shared & FIRESIDE_TAKES_SERIES)
    g_option_group_add_entries (group, series_entries);
  if (shared & FIRESIDE_TAKES_JSON)
    g_option_group_add_entries (group, json_entries);
  if (shared & FIRESIDE_TAKES_QUERY)
    fireside_add_query_options (group, self->state);
  g_option_group_add_entries (group, common_entries);
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, self->summary);

  words = repeat_side_options (self->argv);
  if (!g_option_context_parse_strv (context, &words, error))
    return FALSE;

  if (self->symfs != NULL && !g_file_test (self->symfs, G_FILE_TEST_IS_DIR))
    return fireside_usage_error (error, _ ("--symfs needs a folder, and “%s” is none"),
                                 self->symfs);

  self->n_files = self->n_arguments = self->arguments != NULL ? g_strv_length (self->arguments) : 0;
  if (self->n_arguments < min_arguments || self->n_arguments > max_arguments)
    return fireside_usage_error (error, _ ("Usage: fireside-cli %s"), usage);
  return TRUE;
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
