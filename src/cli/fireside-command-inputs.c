/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the files of a command into an analysis. */

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "cli/fireside-command-runs.h"
#include "cli/fireside-query-options.h"
#include "document/fireside-ranges.h"
#include "document/fireside-sides.h"
#include "io/fireside-files.h"
#include "model/fireside-members.h"
#include "model/fireside-reverse.h"
#include "render/text/fireside-describe.h"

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

static FiresideProfile *
pick_cb (gpointer self, const char *path, GPtrArray *runs, GError **error)
{
  return fireside_command_pick_run (self, path, runs, error);
}

static GPtrArray *
gather_standard_input (const FiresideGathering *how, GError **error)
{
  g_autoptr (GInputStream) stream = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GPtrArray) runs =
      fireside_load_stream (stream, _ ("Standard input"), &how->load, NULL, error);
  FiresideGathering own = *how;

  if (runs == NULL || (how->reverses && !fireside_reverse_all (runs, error)))
    return NULL;

  for (guint i = runs->len - 1; how->takes_one_of_each && i-- > 0;)
    if (!fireside_is_last_of_its_file (runs, i))
      g_ptr_array_remove_index (runs, i);
  own.keeps_lone_file &= !fireside_are_of_several_files (runs);
  return fireside_gather_runs (runs, &own, error);
}

/* Loads @count of @arguments, in the way that @how leaves to the options. */
static GPtrArray *
gather (FiresideCommand *self,
        char **arguments,
        guint count,
        FiresideGathering how,
        GCancellable *cancellable,
        GError **error)
{
  static GMutex lock; /* the sides of a comparison are gathered at once */
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) failure = NULL;
  GPtrArray *runs;

  how.load.symfs = self->symfs;
  how.load.skips_addresses = !self->needs_addresses;
  how.skips_unreadable = self->skips_unreadable;
  how.keeps_order = self->keeps_order;
  how.reverses = self->reverses;
  how.metric = self->query->metric;
  how.pick = pick_cb;
  how.pick_data = self;
  if (!find_format (self->format, &how.load.format, error))
    return NULL;

  for (guint i = 0; i < count; i++)
    {
      g_ptr_array_add (files,
                       fireside_file_new_for_argument (
                           g_str_equal (arguments[i], "-") ? "/dev/stdin" : arguments[i], NULL));
      g_mutex_lock (&lock);
      g_ptr_array_add (self->inputs, files->pdata[i]);
      g_mutex_unlock (&lock);
    }

  runs = count == 1 && g_str_equal (*arguments, "-")
             ? gather_standard_input (&how, &failure)
             : fireside_gather (files, &how, notes, cancellable, &failure);
  for (guint i = 0; i < notes->len; i++)
    fireside_print_message (_ ("note: %s"), (const char *) notes->pdata[i]);
  if (runs != NULL)
    return runs;

  if (g_error_matches (failure, FIRESIDE_ERROR, FIRESIDE_ERROR_ONE_OF_MANY))
    fireside_usage_error (error, _ ("%s (--skip-unreadable leaves it out)"), failure->message);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  if (count == 1)
    fireside_blame_input (*arguments, error);
  return NULL;
}

GPtrArray *
fireside_command_load (FiresideCommand *self, const char *argument, GError **error)
{
  return gather (self, (char **) &argument, 1,
                 (FiresideGathering){ .reading = FIRESIDE_READ_RUNS, .keeps_threads_apart = TRUE },
                 NULL, error);
}

static gboolean
is_sum (GPtrArray *runs)
{
  return fireside_profile_get_sum_kind (runs->pdata[0]) != FIRESIDE_SUM_NONE;
}

gboolean
fireside_command_blame (FiresideCommand *self, GError **error)
{
  return self->n_files == 1 && fireside_blame_input (self->arguments[0], error);
}

FiresideProfile *
fireside_command_pick_run (FiresideCommand *self,
                           const char *argument,
                           GPtrArray *runs,
                           GError **error)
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
  fireside_blame_input (argument, error);
  return NULL;
}

static FiresideAnalysis *
analyse_one (FiresideCommand *self, FiresideProfile *profile, GError **error)
{
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  FiresideAnalysis *analysis;

  g_ptr_array_add (one, profile);
  fireside_command_list_runs (self, one);
  analysis = fireside_analysis_new (one, self->query, NULL, NULL, error);
  for (guint i = 0; analysis != NULL && fireside_analysis_get_notes (analysis, 0)[i] != NULL; i++)
    fireside_print_message (_ ("%s: note: %s"), fireside_profile_get_name (profile),
                            fireside_analysis_get_notes (analysis, 0)[i]);
  return analysis;
}

FiresideAnalysis *
fireside_command_analyse (FiresideCommand *self, GPtrArray **runs, GError **error)
{
  FiresideProfile *profile;

  /* --run picks one file of a folder, and else one run of each file. */
  *runs =
      self->n_files == 1 && self->run != NULL
          ? fireside_command_load (self, self->arguments[0], error)
          : gather (self, self->arguments, self->n_files,
                    (FiresideGathering){ .reading = FIRESIDE_READ_SUM, .keeps_lone_file = TRUE },
                    NULL, error);
  if (*runs == NULL)
    return NULL;

  profile = is_sum (*runs) ? (*runs)->pdata[0]
                           : fireside_command_pick_run (self, self->arguments[0], *runs, error);
  return profile != NULL ? analyse_one (self, profile, error) : NULL;
}

FiresideAnalysis *
fireside_command_analyse_series (FiresideCommand *self, GError **error)
{
  g_autoptr (GPtrArray) runs = NULL;

  if (self->n_files == 0)
    fireside_usage_error (error, _ ("A trend takes files, and no --base or --new"));
  else
    runs = gather (self, self->arguments, self->n_files,
                   (FiresideGathering){ .reading = FIRESIDE_READ_TREND }, NULL, error);
  if (runs == NULL)
    return NULL;

  /* The threads of one process make a sum too, but are a single run. */
  if (fireside_profile_get_sum_kind (runs->pdata[0]) == FIRESIDE_SUM_SERIES
      || (is_sum (runs) && fireside_profile_get_investigation (runs->pdata[0]) != NULL))
    return analyse_one (self, runs->pdata[0], error);

  fireside_usage_error (error, _ ("A trend needs three runs or more; “diff” compares two"));
  fireside_command_blame (self, error);
  return NULL;
}

/* With --run, a file, a folder or an archive gives only that one of its runs. */
static gboolean
add_runs (FiresideCommand *self,
          const char *argument,
          GPtrArray *runs,
          GPtrArray *profiles,
          GError **error)
{
  FiresideProfile *picked =
      is_sum (runs) ? runs->pdata[0] : fireside_command_pick_run (self, argument, runs, error);

  for (guint i = 0; picked != NULL && i < runs->len; i++)
    if (self->run == NULL || runs->pdata[i] == picked)
      g_ptr_array_add (profiles, g_object_ref (runs->pdata[i]));
  return picked != NULL;
}

/* Loads @count arguments together, and adds their runs to @profiles. */
static gboolean
load_group (FiresideCommand *self,
            char **arguments,
            guint count,
            FiresideGathering how,
            gboolean each_as_one,
            GPtrArray *profiles,
            GCancellable *cancellable,
            GError **error)
{
  /* --run picks from each argument by itself. */
  guint at_once = self->run != NULL && how.reading == FIRESIDE_READ_RUNS ? 1 : count;

  how.keeps_lone_file = TRUE;
  how.keeps_threads_apart |= self->run != NULL;
  how.takes_one_of_each = each_as_one && self->run == NULL;
  for (guint i = 0; i < count; i += at_once)
    {
      g_autoptr (GPtrArray) runs = gather (self, arguments + i, at_once, how, cancellable, error);

      if (runs == NULL || !add_runs (self, arguments[i], runs, profiles, error))
        return FALSE;
    }
  return TRUE;
}

static FiresideGathering
get_reading (FiresideCommand *self)
{
  return (FiresideGathering){ .reading = self->adds_up ? FIRESIDE_READ_SUM : FIRESIDE_READ_RUNS };
}

typedef struct
{
  FiresideCommand *command;
  gboolean each_as_one;
} Sides;

static GPtrArray *
load_side_cb (gpointer data, const FiresideSideLoad *side, GError **error)
{
  const Sides *sides = data;
  FiresideCommand *self = sides->command;
  char **listed = side->index == 0 ? self->base : self->new;
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  FiresideGathering how = get_reading (self);

  how.held_size = side->held_size;
  return load_group (self, listed != NULL ? listed : self->arguments + side->index,
                     listed != NULL ? g_strv_length (listed) : 1, how, sides->each_as_one, runs,
                     side->cancellable, error)
             ? g_steal_pointer (&runs)
             : NULL;
}

/* The sides are those of --base and --new, or else the two arguments. A folder or an archive is a
 * side of repeated runs, or is added up. */
static gboolean
load_sides (FiresideCommand *self, gboolean each_as_one, GPtrArray *profiles, GError **error)
{
  g_autoptr (GPtrArray) sides = fireside_load_sides (
      2, load_side_cb, &(Sides){ self, each_as_one || self->adds_up }, NULL, error);
  GPtrArray *base, *new;

  if (sides == NULL)
    return FALSE;

  base = g_ptr_array_steal_index (sides, 0);
  new = g_ptr_array_steal_index (sides, 0);
  if (self->base != NULL || fireside_are_of_several_files (base)
      || fireside_are_of_several_files (new))
    {
      self->query->n_base = base->len;
      self->query->n_new = new->len;
    }
  g_ptr_array_extend_and_steal (profiles, base);
  g_ptr_array_extend_and_steal (profiles, new);
  return TRUE;
}

static gboolean
load_arguments (FiresideCommand *self,
                gboolean each_as_one,
                gboolean needs_two,
                GPtrArray *profiles,
                GError **error)
{
  FiresideGathering how = get_reading (self);

  if (self->base != NULL)
    return load_sides (self, TRUE, profiles, error);
  if (self->n_files == 2 && (needs_two || !self->adds_up))
    return load_sides (self, each_as_one, profiles, error);
  if (self->adds_up && needs_two && self->against == NULL)
    return fireside_usage_error (error,
                                 _ ("--sum compares two folders or archives, or --base and --new"));

  how.keeps_threads_apart = needs_two;
  how.keeps_saved_runs = self->n_files == 1 && self->against == NULL;
  return load_group (self, self->arguments, self->n_files, how, each_as_one, profiles, NULL, error);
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

  for (guint i = 0; self->pairs != NULL && self->pairs[i] != NULL; i++)
    if (strchr (self->pairs[i], '=') == NULL)
      return fireside_usage_error (error, _ ("--same takes OLD=NEW, not “%s”"), self->pairs[i]);
  self->query->pairs = g_strdupv (self->pairs);
  return TRUE;
}

/* Replaces the only one of @profiles with two stretches of it. */
static gboolean
cut_into_ranges (FiresideCommand *self, GPtrArray *profiles, GError **error)
{
  FiresideSlice other = { -INFINITY, INFINITY, g_str_equal (self->against, "rest") };
  gint64 first, last;

  if (profiles->len != 1 || !fireside_query_has_time_range (self->query))
    return fireside_usage_error (error, _ ("--against needs one run and --time"));
  if (!other.is_rest
      && !fireside_parse_time_range ("--against", self->against, &other.from, &other.to, error))
    return FALSE;
  if (!fireside_profile_get_time_range (profiles->pdata[0], &first, &last))
    return fireside_usage_error (error, _ ("There are no sample times in %s"),
                                 fireside_profile_get_name (profiles->pdata[0]));

  g_ptr_array_extend_and_steal (
      profiles,
      fireside_compare_ranges (profiles->pdata[0], other, self->query, FIRESIDE_NUMBERS_PLAIN));
  g_ptr_array_remove_index (profiles, 0);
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

  if (!parse_sides (self, error)
      || !load_arguments (self, one_per_file, min_runs > 1, profiles, error)
      || (self->against != NULL && !cut_into_ranges (self, profiles, error)))
    return NULL;

  if (profiles->len < min_runs)
    {
      fireside_usage_error (error, _ ("There is only one run, and a comparison needs two"));
      fireside_command_blame (self, error);
      return NULL;
    }

  /* Sums are named for the number of their files, which does not tell the sides apart. */
  if (self->adds_up && self->base != NULL && profiles->len == 2)
    self->query->names = g_strdupv ((char *[]){ (char *) C_ ("group of runs", "base"),
                                                (char *) C_ ("group of runs", "new"), NULL });

  fireside_command_list_runs (self, profiles);
  if (self->against == NULL)
    fireside_command_resume (self, min_runs, one_per_file, profiles);

  analysis = fireside_analysis_new (profiles, self->query, NULL, NULL, error);
  if (analysis == NULL)
    fireside_command_blame (self, error);

  notes = analysis != NULL ? fireside_list_notes (analysis, FIRESIDE_NUMBERS_LOCAL) : NULL;
  for (guint i = 0; notes != NULL && notes[i] != NULL; i++)
    fireside_print_message (_ ("note: %s"), notes[i]);
  return analysis;
}

void
fireside_command_locate_sources (FiresideCommand *self, GStrv folders, FiresideViewState *state)
{
  const char *last = self->n_files > 0 ? self->arguments[self->n_files - 1] : NULL;

  for (guint i = 0; self->new != NULL && self->new[i] != NULL; i++)
    last = self->new[i];
  state->source_folders = g_strdupv (folders);
  state->profile_file = last != NULL ? g_file_new_for_commandline_arg (last) : NULL;
}
