/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-profile-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (FiresideProfile, fireside_profile, G_TYPE_OBJECT)

static void
clear_metric (gpointer data)
{
  FiresideMetric *metric = data;

  g_clear_pointer (&metric->samples, g_array_unref);
  g_clear_pointer (&metric->weights, g_array_unref);
  g_clear_pointer (&metric->rows, g_array_unref);
  g_clear_pointer (&metric->arcs, g_array_unref);
  g_clear_pointer (&metric->lines, g_array_unref);
  g_clear_pointer (&metric->portions, g_array_unref);
}

static void
clear_column (gpointer data)
{
  FiresideColumn *column = data;

  g_clear_pointer (&column->cells, g_array_unref);
}

void
fireside_address_table_clear (FiresideAddressTable *table)
{
  g_clear_pointer (&table->modules, g_array_unref);
  g_clear_pointer (&table->sites, g_array_unref);
  g_clear_pointer (&table->frames, g_array_unref);
  g_clear_pointer (&table->traces, g_array_unref);
  g_clear_pointer (&table->metrics, g_array_unref);
}

static void
fireside_profile_finalize (GObject *object)
{
  FiresideProfile *self = FIRESIDE_PROFILE (object);

  fireside_string_pool_free (self->strings);
  g_array_unref (self->functions);
  g_array_unref (self->locations);
  g_array_unref (self->threads);
  g_array_unref (self->metrics);
  g_array_unref (self->columns);
  g_array_unref (self->facts);
  g_array_unref (self->members);
  g_ptr_array_unref (self->notes);
  g_ptr_array_unref (self->asides);
  if (self->whole == NULL || self->tree.stacks != self->whole->tree.stacks)
    fireside_stack_tree_clear (&self->tree);
  if (self->whole == NULL)
    fireside_address_table_clear (&self->addresses);
  g_clear_object (&self->whole);
  g_clear_pointer (&self->investigation, g_bytes_unref);

  G_OBJECT_CLASS (fireside_profile_parent_class)->finalize (object);
}

static void
fireside_profile_class_init (FiresideProfileClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_profile_finalize;
}

static void
fireside_profile_init (FiresideProfile *self)
{
  self->strings = fireside_string_pool_new ();
  self->functions = g_array_new (FALSE, FALSE, sizeof (FiresideFunction));
  self->locations = g_array_new (FALSE, TRUE, sizeof (FiresideLocation));
  self->threads = g_array_new (FALSE, FALSE, sizeof (FiresideThread));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (FiresideMetric));
  self->columns = g_array_new (FALSE, FALSE, sizeof (FiresideColumn));
  self->facts = g_array_new (FALSE, FALSE, sizeof (FiresideFact));
  self->members = g_array_new (FALSE, FALSE, sizeof (FiresideMember));
  self->notes = g_ptr_array_new ();
  self->asides = g_ptr_array_new ();
  self->first_time = G_MAXINT64;
  self->last_time = G_MININT64;

  g_array_set_size (self->locations, 1);
  g_array_set_clear_func (self->metrics, clear_metric);
  g_array_set_clear_func (self->columns, clear_column);
  fireside_stack_tree_init (&self->tree);
}

static void
share (GArray **array, GArray *other)
{
  g_array_unref (*array);
  *array = g_array_ref (other);
}

FiresideProfile *
fireside_profile_new_derived (FiresideProfile *whole)
{
  FiresideProfile *self = g_object_new (FIRESIDE_TYPE_PROFILE, NULL);

  self->whole = g_object_ref (whole);
  self->name = whole->name;
  self->file_name = whole->file_name;
  self->format = whole->format;
  self->title = whole->title;
  self->is_cut_off = whole->is_cut_off;
  self->has_inlining = whole->has_inlining;
  self->default_metric = whole->default_metric;
  self->sum_kind = whole->sum_kind;
  self->process = whole->process;
  self->is_slice = whole->is_slice;
  self->duration = whole->duration;
  self->first_time = whole->first_time;
  self->last_time = whole->last_time;

  share (&self->functions, whole->functions);
  share (&self->locations, whole->locations);
  share (&self->threads, whole->threads);
  share (&self->columns, whole->columns);
  share (&self->facts, whole->facts);
  share (&self->members, whole->members);
  g_ptr_array_extend (self->notes, whole->notes, NULL, NULL);
  g_ptr_array_extend (self->asides, whole->asides, NULL, NULL);
  return self;
}

const char *
fireside_profile_get_name (FiresideProfile *self)
{
  return self->name != NULL ? self->name : self->file_name;
}

const char *
fireside_profile_get_file_name (FiresideProfile *self)
{
  return self->file_name;
}

const char *
fireside_profile_get_format (FiresideProfile *self)
{
  return self->format;
}

const char *
fireside_profile_get_title (FiresideProfile *self)
{
  return self->title;
}

GBytes *
fireside_profile_get_investigation (FiresideProfile *self)
{
  return self->investigation;
}

static gconstpointer
get_items (GArray *array, guint *n_items)
{
  if (n_items != NULL)
    *n_items = array->len;
  return array->data;
}

const FiresideFunction *
fireside_profile_get_functions (FiresideProfile *self, guint *n_functions)
{
  return get_items (self->functions, n_functions);
}

const FiresideStack *
fireside_profile_get_stacks (FiresideProfile *self, guint *n_stacks)
{
  if (n_stacks != NULL)
    *n_stacks = self->tree.n_stacks;
  return self->tree.stacks;
}

const FiresideLocation *
fireside_profile_get_locations (FiresideProfile *self, guint *n_locations)
{
  return get_items (self->locations, n_locations);
}

const FiresideThread *
fireside_profile_get_threads (FiresideProfile *self, guint *n_threads)
{
  return get_items (self->threads, n_threads);
}

const FiresideMetric *
fireside_profile_get_metrics (FiresideProfile *self, guint *n_metrics)
{
  return get_items (self->metrics, n_metrics);
}

const FiresideColumn *
fireside_profile_get_columns (FiresideProfile *self, guint *n_columns)
{
  return get_items (self->columns, n_columns);
}

const FiresideFact *
fireside_profile_get_facts (FiresideProfile *self, guint *n_facts)
{
  return get_items (self->facts, n_facts);
}

gboolean
fireside_profile_has_inlining (FiresideProfile *self)
{
  return self->has_inlining;
}

gboolean
fireside_profile_has_unique_names (FiresideProfile *self)
{
  return self->has_unique_names;
}

FiresideSumKind
fireside_profile_get_sum_kind (FiresideProfile *self)
{
  return self->sum_kind;
}

const FiresideMember *
fireside_profile_get_members (FiresideProfile *self, guint *n_members)
{
  return get_items (self->members, n_members);
}

gboolean
fireside_profile_is_of_folder (FiresideProfile *self)
{
  return self->process == FIRESIDE_JOB_OF_FOLDER;
}

gboolean
fireside_profile_is_sibling (FiresideProfile *self, FiresideProfile *other)
{
  return self->process > 0 && self->process == other->process;
}

char *
fireside_metric_get_label (const FiresideMetric *metric)
{
  g_autofree char *label = g_strjoin (": ", metric->name, metric->title, NULL);

  return metric->is_derived ? g_strdup_printf (_ ("%s (derived)"), label)
                            : g_steal_pointer (&label);
}

FiresidePortion
fireside_metric_get_portion (const FiresideMetric *metric, guint32 member)
{
  if (member != FIRESIDE_NONE)
    return g_array_index (metric->portions, FiresidePortion, member);
  return (FiresidePortion){
    metric->total,
    metric->total_flags,
    .samples.end = metric->samples->len,
    .rows.end = metric->rows->len,
    .arcs.end = metric->arcs->len,
    .lines.end = metric->lines->len,
  };
}

const char *const *
fireside_profile_get_notes (FiresideProfile *self, guint *n_notes)
{
  *n_notes = self->notes->len;
  return (const char *const *) self->notes->pdata;
}

const FiresideMetric *
fireside_profile_find_metric (FiresideProfile *self, const char *name)
{
  const FiresideMetric *metrics = fireside_profile_get_metrics (self, NULL);
  const FiresideMetric *by_default = &metrics[self->default_metric];

  if (name == NULL)
    return by_default;

  for (guint i = 0; i < self->metrics->len; i++)
    if (g_str_equal (metrics[i].name, name))
      return &metrics[i];

  if (!g_str_equal (name, "samples"))
    return NULL;
  if (by_default->sample_metric != FIRESIDE_NONE)
    return &metrics[by_default->sample_metric];
  return g_str_equal (by_default->name, FIRESIDE_METRIC_WEIGHT) ? by_default : NULL;
}

gboolean
fireside_profile_get_time_range (FiresideProfile *self, gint64 *first, gint64 *last)
{
  *first = self->first_time;
  *last = self->last_time;
  return self->first_time <= self->last_time;
}

gint64
fireside_profile_get_duration (FiresideProfile *self)
{
  return self->duration;
}

gboolean
fireside_profile_is_slice (FiresideProfile *self)
{
  return self->is_slice;
}

const char *
fireside_unit_to_string (FiresideUnit unit)
{
  static const char *const words[] = { "count", "seconds", "bytes", "percent" };

  return words[unit];
}

const char *
fireside_evidence_to_string (FiresideEvidence evidence)
{
  static const char *const words[] = { "stacks", "arcs", "flat", "loose frames" };

  return words[evidence];
}

gboolean
fireside_profile_lacks_binaries (FiresideProfile *self)
{
  return self->lacks_binaries;
}

gboolean
fireside_profile_is_aside (FiresideProfile *self, const char *note)
{
  return g_ptr_array_find_with_equal_func (self->asides, note, g_str_equal, NULL);
}

gboolean
fireside_profile_is_cut_off (FiresideProfile *self)
{
  return self->is_cut_off;
}

char *
fireside_thread_get_label (const FiresideThread *thread)
{
  gint64 id = thread->tid != FIRESIDE_UNKNOWN ? thread->tid : thread->pid;

  if (id == FIRESIDE_UNKNOWN && thread->name == NULL && thread->labels != NULL)
    return g_strdelimit (g_strdup (thread->labels), "\n", ' ');
  if (id == FIRESIDE_UNKNOWN)
    return g_strdup (thread->name != NULL ? thread->name : "?");
  if (thread->name == NULL)
    return g_strdup_printf ("%" G_GINT64_FORMAT, id);
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", thread->name, id);
}

guint32 *
fireside_unite_threads (FiresideProfile *profile)
{
  guint n_threads;
  const FiresideThread *threads = fireside_profile_get_threads (profile, &n_threads);
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint32 *firsts = g_new0 (guint32, n_threads);

  for (guint32 i = 0; i < n_threads; i++)
    {
      g_autofree char *label = NULL;
      gpointer first;

      firsts[i] = i;
      if (threads[i].tid == FIRESIDE_UNKNOWN && threads[i].member == FIRESIDE_NONE)
        continue;

      label = fireside_thread_get_label (&threads[i]);
      if (g_hash_table_lookup_extended (known, label, NULL, &first))
        firsts[i] = GPOINTER_TO_UINT (first);
      else
        g_hash_table_insert (known, g_steal_pointer (&label), GUINT_TO_POINTER (i));
    }
  return firsts;
}

static gsize
get_array_size (GArray *array)
{
  return array != NULL ? (gsize) array->len * g_array_get_element_size (array) : 0;
}

gsize
fireside_profile_get_size (FiresideProfile *self)
{
  /* Even an empty profile has its tables, and a block for its names. */
  gsize size = (1 << 14) + fireside_string_pool_get_size (self->strings)
               + get_array_size (self->functions) + get_array_size (self->locations)
               + get_array_size (self->threads)
               + self->tree.n_stacks * (sizeof (FiresideStack) + 2 * sizeof (FiresideSlot));

  for (guint i = 0; i < self->metrics->len; i++)
    {
      const FiresideMetric *metric = &g_array_index (self->metrics, FiresideMetric, i);

      size += get_array_size (metric->samples) + get_array_size (metric->weights)
              + get_array_size (metric->rows) + get_array_size (metric->arcs)
              + get_array_size (metric->lines) + get_array_size (metric->portions);
    }

  size += get_array_size (self->addresses.sites) + get_array_size (self->addresses.frames)
          + get_array_size (self->addresses.traces);
  for (guint i = 0; self->addresses.metrics != NULL && i < self->addresses.metrics->len; i++)
    {
      const FiresideMetricSites *sites =
          &g_array_index (self->addresses.metrics, FiresideMetricSites, i);

      size += get_array_size (sites->traces) + get_array_size (sites->costs);
    }
  return size;
}

const FiresideAddressTable *
fireside_profile_get_addresses (FiresideProfile *self)
{
  return self->addresses.modules != NULL ? &self->addresses : NULL;
}

FiresideMetricSites
fireside_profile_get_metric_sites (FiresideProfile *self, const FiresideMetric *metric)
{
  GArray *metrics = self->addresses.metrics;
  gsize id = (gsize) (metric - fireside_profile_get_metrics (self, NULL));

  return metrics != NULL && id < metrics->len ? g_array_index (metrics, FiresideMetricSites, id)
                                              : (FiresideMetricSites){ NULL };
}

GArray *
fireside_profile_list_site_costs (FiresideProfile *self, const FiresideMetric *metric)
{
  FiresideMetricSites sites = fireside_profile_get_metric_sites (self, metric);
  GArray *costs;

  if (sites.terms == NULL)
    return sites.costs != NULL ? g_array_ref (sites.costs) : NULL;

  costs = sites.costs != NULL ? g_array_copy (sites.costs)
                              : g_array_new (FALSE, FALSE, sizeof (FiresideSiteCost));
  for (guint i = 0; i < sites.terms->len; i++)
    {
      FiresideSiteTerm term = g_array_index (sites.terms, FiresideSiteTerm, i);
      GArray *source =
          g_array_index (self->addresses.metrics, FiresideMetricSites, term.metric).costs;

      g_array_append_vals (costs, source->data, source->len);
      for (guint n = costs->len - source->len; n < costs->len; n++)
        {
          FiresideSiteCost *cost = &g_array_index (costs, FiresideSiteCost, n);

          cost->self = fireside_cost_multiply (cost->self, term.factor);
          cost->calls = fireside_cost_multiply (cost->calls, term.factor);
        }
    }
  return costs;
}
