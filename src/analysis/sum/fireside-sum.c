/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/sum/fireside-sum.h"

#include <glib/gi18n.h>

#include "analysis/query/fireside-metric-choice.h"
#include "analysis/query/fireside-run-names.h"
#include "analysis/query/fireside-soundness.h"
#include "analysis/sum/fireside-sum-functions.h"
#include "model/fireside-members.h"

/* A sampler's mean period wavers by this much from run to run. */
#define SAME_RATE_SLACK 0.05

#define MAX_FOLDERS_IN_NAME 3
#define MAX_NOTES 12

/* A note of the members, which those with the same gist share. */
typedef struct
{
  char *text;
  guint member; /* the first that has it */
  guint count;
  gboolean is_aside;
} Note;

/* The metric of the first run that all must have. The run itself need not stay. */
typedef struct
{
  char *name;
  char *event;
  const char *evidence;
  gboolean is_percent;
} Essential;

struct _FiresideSum
{
  FiresideSumKind kind;
  char *wanted;
  FiresideBuilder *builder;
  FiresideSumFunctions *functions;
  char *format; /* of the first run */
  Essential essential;
  GPtrArray *paths; /* by member; NULL where it has none */
  GPtrArray *names;
  GArray *notes;
  GHashTable *notes_by_gist;
};

static void
clear_note (gpointer data)
{
  g_free (((Note *) data)->text);
}

FiresideSum *
fireside_sum_new (FiresideSumKind kind, const char *metric)
{
  FiresideSum *self = g_new0 (FiresideSum, 1);

  self->kind = kind;
  self->wanted = g_strdup (metric);
  self->builder = fireside_builder_new ();
  self->functions = fireside_sum_functions_new (self->builder, kind);
  self->paths = g_ptr_array_new_with_free_func (g_free);
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->notes = g_array_new (FALSE, FALSE, sizeof (Note));
  self->notes_by_gist = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_array_set_clear_func (self->notes, clear_note);
  return self;
}

void
fireside_sum_free (FiresideSum *self)
{
  g_free (self->wanted);
  fireside_sum_functions_free (self->functions);
  fireside_builder_free (self->builder);
  g_free (self->format);
  g_free (self->essential.name);
  g_free (self->essential.event);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->names);
  g_array_unref (self->notes);
  g_hash_table_unref (self->notes_by_gist);
  g_free (self);
}

static gboolean
have_same_form (const FiresideMetric *a, const FiresideMetric *b)
{
  return a->evidence == b->evidence && !(a->samples->len > 0 && b->rows->len > 0)
         && !(a->rows->len > 0 && b->samples->len > 0);
}

/* A period that is left in the sum is a stated one, and no mean of another metric's weights. */
static gboolean
have_same_rate (const FiresideMetric *in_sum, const FiresideMetric *metric)
{
  return fabs (fireside_get_rate_factor (metric, in_sum) - 1) <= SAME_RATE_SLACK;
}

/* Returns the metric of @run for the same event as @in_sum, or NULL. */
static const FiresideMetric *
find_event (FiresideProfile *run, const FiresideMetric *in_sum)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (run, &n_metrics);
  const FiresideMetric *found = NULL;

  for (guint i = 0; i < n_metrics; i++)
    if (fireside_are_same_event (&metrics[i], in_sum)
        && (found == NULL || g_str_equal (metrics[i].name, in_sum->name)))
      found = &metrics[i];
  return found;
}

static const char *
describe_evidence (const FiresideMetric *metric)
{
  static const char *const words[] = { N_ ("stacks"), N_ ("callers and callees"), N_ ("flat costs"),
                                       N_ ("loose frames") };

  return metric->evidence == FIRESIDE_EVIDENCE_FLAT && fireside_metric_has_samples (metric)
             ? _ ("samples without callers")
             : _ (words[metric->evidence]);
}

static char *
describe_event (const FiresideMetric *metric)
{
  return metric->period.event != NULL && !g_str_equal (metric->period.event, metric->name)
             ? g_strdup_printf ("%s (%s)", metric->name, metric->period.event)
             : g_strdup (metric->name);
}

static gboolean
refuse_run (FiresideSum *self, FiresideProfile *run, const FiresideMetric *in_sum, GError **error)
{
  const char *first = self->names->pdata[0], *name = self->names->pdata[self->names->len - 1];
  const FiresideMetric *own = find_event (run, in_sum);
  g_autofree char *own_event = describe_event (fireside_profile_find_metric (run, NULL));

  if (own == NULL)
    g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                 _ ("%s measures “%s” and %s “%s”, so they cannot be put together"), name,
                 own_event, first, self->essential.event);
  else if (!have_same_form (in_sum, own))
    g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                 _ ("%s has %s and %s has %s, so they cannot be put together"), name,
                 describe_evidence (own), first, self->essential.evidence);
  else
    g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                 _ ("%s was sampled at another rate than %s, so they cannot be put together"), name,
                 first);
  return FALSE;
}

/* Whether @metric is laid out as the sum's metric @id is, given the @earlier ones of its run. */
static gboolean
fits (FiresideSum *self, guint32 id, const FiresideMetric *metric, GPtrArray *earlier)
{
  const FiresideMetric *in_sum = fireside_builder_get_metric (self->builder, id);
  gboolean is_fit =
      metric != NULL && have_same_form (in_sum, metric) && have_same_rate (in_sum, metric);

  for (guint32 other = 0; is_fit && other < id; other++)
    is_fit = metric != earlier->pdata[other]
             && (fireside_builder_get_metric (self->builder, other)->samples != in_sum->samples
                 || ((const FiresideMetric *) earlier->pdata[other])->samples == metric->samples);
  return is_fit;
}

/* Returns the metric of @run for each of the sum's, and removes from the sum those that it lacks.
 */
static GPtrArray *
match_metrics (FiresideSum *self, FiresideProfile *run, GError **error)
{
  g_autoptr (GPtrArray) metrics = g_ptr_array_new ();

  while (metrics->len < fireside_builder_get_n_metrics (self->builder))
    {
      const FiresideMetric *in_sum = fireside_builder_get_metric (self->builder, metrics->len);
      const FiresideMetric *metric = find_event (run, in_sum);

      if (fits (self, metrics->len, metric, metrics))
        {
          g_ptr_array_add (metrics, (gpointer) metric);
        }
      else if (g_str_equal (in_sum->name, self->essential.name))
        {
          refuse_run (self, run, in_sum, error);
          return NULL;
        }
      else
        {
          fireside_builder_add_aside (
              self->builder, _ ("“%s” is left out, since %s does not have it."), in_sum->name,
              (char *) self->names->pdata[self->names->len - 1]);
          fireside_builder_remove_metric (self->builder, metrics->len);
        }
    }
  return g_steal_pointer (&metrics);
}

static void
collect_notes (FiresideSum *self, FiresideProfile *run)
{
  guint n_notes;
  const char *const *notes = fireside_profile_get_notes (run, &n_notes);

  for (guint i = 0; i < n_notes; i++)
    {
      g_autofree char *gist = fireside_get_gist (notes[i]);
      guint index = GPOINTER_TO_UINT (g_hash_table_lookup (self->notes_by_gist, gist));

      if (index == 0)
        {
          Note note = { g_strdup (notes[i]), self->names->len - 1, 0,
                        fireside_profile_is_aside (run, notes[i]) };

          index = g_array_append_val (self->notes, note)->len;
          g_hash_table_insert (self->notes_by_gist, g_steal_pointer (&gist),
                               GUINT_TO_POINTER (index));
        }
      g_array_index (self->notes, Note, index - 1).count++;
    }
}

gboolean
fireside_sum_add (FiresideSum *self, FiresideProfile *run, const char *path, GError **error)
{
  g_autoptr (GPtrArray) metrics = NULL;
  g_autofree guint32 *functions = NULL;

  g_ptr_array_add (self->paths, g_strdup (path));
  g_ptr_array_add (self->names, g_strdup (path != NULL ? fireside_profile_get_file_name (run)
                                                       : fireside_profile_get_name (run)));

  if (self->format == NULL)
    {
      const FiresideMetric *wanted = fireside_profile_find_metric (run, self->wanted);

      wanted = wanted != NULL ? wanted : fireside_profile_find_metric (run, NULL);
      self->format = g_strdup (fireside_profile_get_format (run));
      self->essential =
          (Essential){ g_strdup (wanted->name), describe_event (wanted), describe_evidence (wanted),
                       wanted->unit == FIRESIDE_UNIT_PERCENT };
      fireside_builder_start_sum (self->builder, self->kind, run);
    }

  metrics = match_metrics (self, run, error);
  if (metrics == NULL)
    return FALSE;

  functions = fireside_sum_functions_add_run (self->functions, run);
  fireside_builder_add_member (self->builder, run, functions,
                               (const FiresideMetric *const *) metrics->pdata);
  collect_notes (self, run);
  return fireside_check_memory_of_runs (fireside_builder_get_size (self->builder)
                                            + fireside_sum_functions_get_size (self->functions),
                                        error)
         && fireside_builder_check (self->builder, error);
}

void
fireside_sum_add_note (FiresideSum *self, const char *note)
{
  fireside_builder_add_note (self->builder, "%s", note);
}

/* Returns the last @n_parts of @path, or all of it. */
static const char *
get_ending (const char *path, guint n_parts)
{
  for (const char *at = path + strlen (path); at > path; at--)
    if (at[-1] == '/' && --n_parts == 0)
      return at;
  return path;
}

/* Returns names that differ, by the members' turn of arrival. */
static GStrv
list_names (FiresideSum *self)
{
  for (guint n_parts = 1; n_parts <= MAX_FOLDERS_IN_NAME + 1; n_parts++)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
      g_autoptr (GPtrArray) names = g_ptr_array_new ();

      for (guint i = 0; i < self->names->len; i++)
        {
          const char *path = self->paths->pdata[i];

          g_ptr_array_add (names, path != NULL ? (gpointer) get_ending (path, n_parts)
                                               : self->names->pdata[i]);
          g_hash_table_add (seen, names->pdata[i]);
        }
      if (g_hash_table_size (seen) == names->len)
        return fireside_tell_names_apart (names, FALSE);
    }
  return fireside_tell_names_apart (self->names, FALSE);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer names)
{
  return strverscmp (((GStrv) names)[*(const guint32 *) a], ((GStrv) names)[*(const guint32 *) b]);
}

static void
name_members (FiresideSum *self, GStrv names, gboolean sorts)
{
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GPtrArray) ordered = g_ptr_array_new ();
  g_auto (GStrv) short_names = NULL;

  for (guint32 i = 0; i < self->names->len; i++)
    g_array_append_val (order, i);
  if (sorts)
    g_array_sort_with_data (order, compare_names, names);
  for (guint i = 0; i < order->len; i++)
    g_ptr_array_add (ordered, names[g_array_index (order, guint32, i)]);

  short_names = fireside_tell_names_apart (ordered, self->paths->pdata[0] != NULL);
  fireside_builder_name_members (self->builder, (const guint32 *) (gpointer) order->data,
                                 (const char *const *) ordered->pdata,
                                 (const char *const *) short_names);
}

static void
add_notes (FiresideSum *self, GStrv names)
{
  for (guint i = 0; i < MIN (self->notes->len, MAX_NOTES); i++)
    {
      const Note *note = &g_array_index (self->notes, Note, i);
      g_autofree char *whose =
          note->count > 1 ? g_strdup_printf (
              ngettext ("%s (and %u other)", "%s (and %u others)", note->count - 1),
              names[note->member], note->count - 1)
                          : g_strdup (names[note->member]);

      (note->is_aside ? fireside_builder_add_aside
                      : fireside_builder_add_note) (self->builder, "%s: %s", whose, note->text);
    }

  if (self->notes->len > MAX_NOTES)
    fireside_builder_add_note (self->builder,
                               _ ("There are further notes. Open a file alone to see its own."));
}

/* Percentages of different wholes add up poorly, so any other metric makes a better default. */
static void
choose_default (FiresideSum *self)
{
  gboolean is_percent = self->essential.is_percent;
  guint32 chosen = FIRESIDE_NONE;

  for (guint32 id = fireside_builder_get_n_metrics (self->builder); id-- > 0;)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (self->builder, id);

      if (is_percent && self->wanted == NULL ? metric->unit != FIRESIDE_UNIT_PERCENT
                                             : g_str_equal (metric->name, self->essential.name))
        chosen = id;
    }

  if (chosen != FIRESIDE_NONE)
    fireside_builder_set_default_metric (self->builder, chosen);
  if (is_percent && (chosen == FIRESIDE_NONE || self->wanted != NULL)
      && self->kind != FIRESIDE_SUM_BATCH)
    fireside_builder_add_note (
        self->builder,
        _ ("The figures are percentages, so each file counts as 100%%, however long it ran."));
}

FiresideProfile *
fireside_sum_finish (FiresideSum *self, const char *name, gboolean sorts, GError **error)
{
  guint count = self->names->len;
  g_auto (GStrv) names = list_names (self);
  g_autofree char *by_count =
      g_strdup_printf (self->kind == FIRESIDE_SUM_WHOLE && self->paths->pdata[0] != NULL
                           ? ngettext ("%u file", "%u files", count)
                           : ngettext ("%u run", "%u runs", count),
                       count);

  name_members (self, names, sorts);
  add_notes (self, names);
  choose_default (self);
  return fireside_builder_finish (self->builder, self->format, name != NULL ? name : by_count,
                                  error);
}
