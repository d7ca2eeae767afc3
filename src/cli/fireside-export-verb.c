/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "analysis/graph/fireside-call-graph.h"
#include "cli/fireside-command.h"
#include "cli/fireside-table-options.h"
#include "document/fireside-investigation.h"
#include "export/fireside-export.h"
#include "views/fireside-parts.h"

/* The words of the options, each of which may be NULL. */
typedef struct
{
  char *output;
  char *kind;
  char *view;
  char *function;
  char *search;
  char *sort;
  char *group;
  GStrv notes;
  GStrv columns;
  char *file;
  GStrv source_folders;
} Words;

static void
clear_words (Words *self)
{
  g_free (self->output);
  g_free (self->kind);
  g_free (self->view);
  g_free (self->function);
  g_free (self->search);
  g_free (self->sort);
  g_free (self->group);
  g_strfreev (self->notes);
  g_strfreev (self->columns);
  g_free (self->file);
  g_strfreev (self->source_folders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Words, clear_words)

static char *
list_extensions (void)
{
  GString *list = g_string_new (NULL);

  for (const FiresideExportKind *const *kind = fireside_export_get_kinds (); *kind != NULL; kind++)
    g_string_append_printf (list, "%s|", (*kind)->extension);
  g_string_append (list, FIRESIDE_SAVED_EXTENSION);
  return g_string_free (list, FALSE);
}

/* @choices are joined by "|". */
static gboolean
check_choice (const char *option, const char *word, const char *choices, GError **error)
{
  g_auto (GStrv) list = g_strsplit (choices, "|", -1);
  guint unused;

  return fireside_parse_choice (option, word, (const char *const *) list, &unused, error);
}

static gboolean
asks_to_save (const Words *words)
{
  return words->output != NULL
         && (words->kind != NULL ? g_str_equal (words->kind, FIRESIDE_SAVED_EXTENSION)
                                 : fireside_is_name_of_saved_file (words->output));
}

static const FiresideExportKind *
choose_kind (const Words *words, const char *extensions, GError **error)
{
  const FiresideExportKind *kind = NULL;

  if (!check_choice ("--to", words->kind, extensions, error))
    return NULL;

  if (words->output != NULL && (words->kind != NULL || g_str_equal (words->output, "-")))
    kind = fireside_export_find_kind (words->kind != NULL ? words->kind : "svg");
  else if (words->output != NULL)
    kind = fireside_export_find_kind_of_file (words->output);

  if (kind == NULL)
    {
      g_autoptr (GString) endings = g_string_new (extensions);

      g_string_replace (endings, "|", ", .", 0);
      fireside_usage_error (error, _ ("-o needs a file name that ends in one of .%s"),
                            endings->str);
    }
  return kind;
}

static gboolean
analyse (FiresideCommand *command, FiresideExport *export, const char *view_id, GError **error)
{
  const FiresideView *view = fireside_view_find (view_id != NULL ? view_id : "flame");

  /* A file's runs are compared, unless the view is one of a single run. */
  export->analysis =
      view->runs == FIRESIDE_FOR_A_SERIES
          ? fireside_command_analyse_series (command, error)
          : fireside_command_analyse_all (
              command, view->runs == FIRESIDE_FOR_SEVERAL_RUNS ? 2 : 1,
              view_id != NULL
                  && (view->runs == FIRESIDE_FOR_ONE_RUN || g_strcmp0 (view_id, view->alias) == 0),
              error);
  if (export->analysis == NULL)
    return FALSE;

  /* A view with an obstacle stays, so that building it says what that is. */
  if (view_id == NULL || view->find_obstacle == NULL || view->gives_way)
    view = fireside_view_resolve (view_id != NULL ? view : command->state->view, export->analysis);

  fireside_view_state_free (export->state);
  export->state = fireside_view_state_copy (command->state);
  export->state->view = view;
  return TRUE;
}

static gboolean
select_function (FiresideExport *export, const char *name, GError **error)
{
  g_autoptr (GArray) entries =
      name != NULL ? fireside_find_functions (export->analysis, name, error) : NULL;

  if (entries == NULL)
    return name == NULL;

  fireside_named_stack_take (
      &export->state->selection,
      fireside_named_stack_new (NULL, fireside_analysis_get_catalog (export->analysis),
                                g_array_index (entries, guint32, 0)));
  fireside_named_stack_take (&export->state->centre,
                             fireside_named_stack_ref (export->state->selection));
  fireside_named_stack_take (&export->state->selected_stack, NULL);
  g_clear_pointer (&export->state->source_file, g_free);
  return TRUE;
}

static gboolean
pin_note (FiresideExport *export, const char *note, GError **error)
{
  g_autoptr (GError) failure = NULL;

  /* A name such as "operator==" holds equals signs too, so each sign is tried as the separator. */
  for (const char *sign = strchr (note, '='); sign != NULL; sign = strchr (sign + 1, '='))
    {
      g_autofree char *name = g_strndup (note, (gsize) (sign - note));
      g_autoptr (GArray) entries =
          sign[1] != '='
              ? fireside_find_functions (export->analysis, name, failure == NULL ? &failure : NULL)
              : NULL;
      g_autoptr (FiresideNamedStack) function = NULL;

      if (entries == NULL)
        continue;

      function = fireside_named_stack_new (NULL, fireside_analysis_get_catalog (export->analysis),
                                           g_array_index (entries, guint32, 0));
      fireside_view_state_set_pin (export->state, function, NULL, sign + 1);
      return TRUE;
    }

  if (failure == NULL)
    return fireside_usage_error (error, _ ("--note needs a function and a text, as NAME=TEXT"));
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
replace_text (char **field, char **word)
{
  if (*word == NULL)
    return;
  g_free (*field);
  *field = g_steal_pointer (word);
}

/* What a saved file has chosen stays, unless there is an option for it. */
static gboolean
arrange (FiresideExport *export,
         Words *words,
         FiresideSort sort,
         FiresideGrouping grouping,
         GError **error)
{
  FiresideViewState *state = export->state;

  if (words->group != NULL)
    state->grouping = grouping;
  if (words->search != NULL)
    state->switches |= FIRESIDE_REGEX;
  replace_text (&state->search, &words->search);
  replace_text (&state->source_file, &words->file);
  if (words->sort == NULL && words->columns == NULL)
    return TRUE;

  if (words->columns != NULL)
    {
      g_strfreev (state->columns);
      state->columns = g_steal_pointer (&words->columns);
    }
  state->sort = sort;
  if (!fireside_resolve_columns (export->analysis, state->grouping, &state->columns, words->sort,
                                 &state->sort, error))
    return FALSE;

  state->has_sort = words->sort != NULL
                    && (state->sort.key == FIRESIDE_SORT_COLUMN
                        || (state->query->switches & FIRESIDE_SPREAD) == 0);
  return TRUE;
}

static GBytes *
save (FiresideCommand *command,
      const FiresideExport *export,
      gboolean keeps_private,
      GError **error)
{
  g_autoptr (FiresidePresentation) presentation =
      fireside_presentation_new (export->analysis, export->state, NULL);

  if (export->state->search != NULL
      && fireside_presentation_build (presentation, &fireside_matches_part, NULL, error) == NULL)
    return NULL;
  return fireside_investigation_save (command->run_list, export->state, keeps_private, NULL, error);
}

gboolean
fireside_run_export (FiresideCommand *command, GError **error)
{
  g_autoptr (FiresideExport) export = fireside_export_new ();
  g_autofree char *extensions = list_extensions ();
  g_autofree char *views = fireside_view_list_ids ();
  g_autoptr (GBytes) bytes = NULL;
  g_auto (Words) words = { 0 };
  const FiresideExportKind *kind = NULL;
  FiresideGrouping grouping;
  FiresideSort sort;
  gboolean keeps_private = FALSE;
  int limit = G_MAXINT, n_nodes = G_MAXINT;

  /* clang-format off */
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &words.output,
      N_ ("Where to write; the extension gives the format"), N_ ("OUT") },
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &words.kind,
      N_ ("The format, where the name does not tell it"), extensions },
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &words.view,
      N_ ("What to show"), views },
    { "function", 0, 0, G_OPTION_ARG_FILENAME, &words.function,
      N_ ("The function to mark, to list, or to put in the middle of a sandwich"), N_ ("NAME") },
    { "file", 0, 0, G_OPTION_ARG_FILENAME, &words.file,
      N_ ("List a file that is inlined into the function, not its own"), N_ ("NAME") },
    FIRESIDE_SOURCE_FOLDER_OPTION (&words.source_folders),
    { "width", 0, 0, G_OPTION_ARG_INT, &export->width,
      N_ ("The width in pixels; 900 by default"), N_ ("PX") },
    { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &export->scale,
      N_ ("Enlarge a PNG, as 2 for sharp screens"), "N" },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &export->title,
      N_ ("The title"), N_ ("TEXT") },
    { "caption", 0, 0, G_OPTION_ARG_FILENAME, &export->caption,
      N_ ("Text to go underneath"), N_ ("TEXT") },
    { "note", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words.notes,
      N_ ("Pin a numbered note to a function; may be repeated"), N_ ("NAME=TEXT") },
    { "all-notes", 0, 0, G_OPTION_ARG_NONE, &export->all_notes,
      N_ ("Give a picture the method and every note"), NULL },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &export->dark,
      N_ ("Use the dark style"), NULL },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &words.search,
      N_ ("Highlight what matches; in a table, list only that"), N_ ("REGEX") },
    { "sort", 0, 0, G_OPTION_ARG_FILENAME, &words.sort,
      N_ ("Which cost to sort by"), "self|total|COLUMN" },
    { "column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words.columns,
      N_ ("Add a metric as a column; may be repeated"), "[total:]METRIC|ipc|per-call|all" },
    { "group", 0, 0, G_OPTION_ARG_FILENAME, &words.group,
      N_ ("What a row is"), "function|module|file" },
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit,
      N_ ("How many rows; 0 for all"), "N" },
    { "nodes", 0, 0, G_OPTION_ARG_INT, &n_nodes,
      N_ ("How many functions a call graph has; 0 for as many as fit"), "N" },
    { "keep-private", 0, 0, G_OPTION_ARG_NONE, &keeps_private,
      N_ ("Keep folders, hosts and command lines in a .fireside file"), NULL },
    G_OPTION_ENTRY_NULL
  };
  /* clang-format on */

  if (!fireside_command_parse (command, options,
                               FIRESIDE_TAKES_QUERY | FIRESIDE_TAKES_SIDES | FIRESIDE_TAKES_SWITCHES
                                   | FIRESIDE_TAKES_SERIES,
                               0, G_MAXUINT, error)
      || !fireside_check_range ("--width", export->width, FIRESIDE_MIN_PICTURE_WIDTH,
                                FIRESIDE_MAX_PICTURE_WIDTH, error)
      || !fireside_check_range ("--scale", export->scale, 1, FIRESIDE_MAX_PICTURE_SCALE, error)
      || !fireside_check_range ("--limit", limit, 0, G_MAXINT, error)
      || (n_nodes != G_MAXINT
          && !fireside_check_range ("--nodes", n_nodes, 0, FIRESIDE_MAX_GRAPH_NODES, error))
      || !fireside_parse_table_options (fireside_get_cost_word (words.sort), words.group, &sort,
                                        &grouping, error)
      || !(fireside_view_find (words.view != NULL ? words.view : "flame") != NULL
           || check_choice ("--view", words.view, views, error)))
    return FALSE;

  if (sort.key == FIRESIDE_SORT_TOTAL)
    command->query->switches |= FIRESIDE_SPREAD_OF_TOTAL;
  if (command->state->switches & FIRESIDE_CHANGES_ONLY)
    command->state->switches |= FIRESIDE_HIDE_NOISE;
  command->needs_addresses = asks_to_save (&words) || g_strcmp0 (words.view, "asm") == 0;
  if (keeps_private && !asks_to_save (&words))
    return fireside_usage_error (error, _ ("--keep-private is for a .fireside file"));
  if ((!asks_to_save (&words) && (kind = choose_kind (&words, extensions, error)) == NULL)
      || !analyse (command, export, words.view, error)
      || !select_function (export, words.function, error))
    return FALSE;

  for (guint i = 0; words.notes != NULL && words.notes[i] != NULL; i++)
    if (!pin_note (export, words.notes[i], error))
      return FALSE;

  if (!arrange (export, &words, sort, grouping, error))
    return FALSE;

  if (n_nodes != G_MAXINT)
    export->state->n_graph_nodes = (guint) n_nodes;
  fireside_command_locate_sources (command, words.source_folders, export->state);
  export->max_rows = limit != G_MAXINT ? limit : -1;

  bytes = kind != NULL ? fireside_export_write (export, kind, NULL, error)
                       : save (command, export, keeps_private, error);
  if (bytes == NULL)
    return fireside_command_blame (command, error);
  return fireside_command_write (command, words.output, bytes, error);
}
