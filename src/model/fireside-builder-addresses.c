/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-builder-addresses.h"

#include "model/fireside-builder-private.h"

static void
clear_metric_sites (gpointer data)
{
  FiresideMetricSites *sites = data;

  g_clear_pointer (&sites->traces, g_array_unref);
  g_clear_pointer (&sites->costs, g_array_unref);
  g_clear_pointer (&sites->terms, g_array_unref);
}

static void
start_table (FiresideAddressTable *table)
{
  table->modules = g_array_new (FALSE, FALSE, sizeof (FiresideRecordedModule));
  table->sites = g_array_new (FALSE, FALSE, sizeof (FiresideSite));
  table->frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  table->traces = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (FiresideTrace)), 1);
  table->metrics = g_array_new (FALSE, TRUE, sizeof (FiresideMetricSites));
  g_array_set_clear_func (table->metrics, clear_metric_sites);
}

static inline FiresideAddressTable *
get_table (FiresideBuilder *self)
{
  if (G_UNLIKELY (self->profile->addresses.modules == NULL))
    start_table (&self->profile->addresses);
  return &self->profile->addresses;
}

static FiresideSpan
keep (FiresideBuilder *self, FiresideSpan text)
{
  return fireside_span (fireside_builder_intern (self, text));
}

guint32
fireside_builder_add_module (FiresideBuilder *self,
                             const FiresideModuleInfo *info,
                             const char *symfs)
{
  GArray *modules = get_table (self)->modules;
  FiresideRecordedModule module = { *info, fireside_builder_intern (self, fireside_span (symfs)) };
  gboolean has_id = info->build_id.length > 0;
  FiresideProbe probe;

  module.info.path = keep (self, info->path);
  module.info.build_id = keep (self, info->build_id);
  module.info.anchor = keep (self, info->anchor);

  probe = fireside_index_probe (
      &self->module_index,
      fireside_hash_add ((guintptr) module.info.path.data, (guintptr) module.info.build_id.data));
  while (fireside_index_next (&self->module_index, &probe))
    {
      FiresideModuleInfo *other = &g_array_index (modules, FiresideRecordedModule, probe.id).info;

      if (other->path.data == module.info.path.data
          && other->build_id.data == module.info.build_id.data && other->type == info->type
          && (has_id || (other->inode == info->inode && other->generation == info->generation)))
        {
          /* The binary of several runs must be older than the first of them. */
          other->recorded = MIN (other->recorded, info->recorded);
          other->is_from_here &= info->is_from_here;
          return probe.id;
        }
    }

  fireside_index_insert (&self->module_index, &probe, modules->len);
  return g_array_append_val (modules, module)->len - 1;
}

guint32
fireside_builder_add_site (FiresideBuilder *self, FiresideSite site, const FiresideFrame *frames)
{
  FiresideAddressTable *table = get_table (self);

  site.first_frame = table->frames->len;
  g_array_append_vals (table->frames, frames, site.n_frames);
  return g_array_append_val (table->sites, site)->len - 1;
}

guint32
fireside_builder_add_trace (FiresideBuilder *self, guint32 parent, guint32 site)
{
  return g_array_append_vals (get_table (self)->traces, &(FiresideTrace){ parent, site }, 1)->len
         - 1;
}

guint32
fireside_builder_add_leaf_trace (FiresideBuilder *self, guint32 site)
{
  get_table (self)->lacks_callers = TRUE;
  return fireside_builder_add_trace (self, FIRESIDE_ROOT, site);
}

const FiresideAddressTable *
fireside_builder_get_addresses (FiresideBuilder *self)
{
  return get_table (self);
}

guint32
fireside_builder_get_trace (FiresideBuilder *self, guint32 metric, guint sample)
{
  return fireside_metric_sites_get_trace (
      fireside_profile_get_metric_sites (self->profile, fireside_builder_get_metric (self, metric)),
      sample);
}

static inline FiresideMetricSites *
get_metric_sites (FiresideBuilder *self, guint32 metric)
{
  GArray *metrics = get_table (self)->metrics;

  if (metric >= metrics->len)
    g_array_set_size (metrics, metric + 1);
  return &g_array_index (metrics, FiresideMetricSites, metric);
}

void
fireside_builder_trace_sample (FiresideBuilder *self, guint32 leader, guint32 trace)
{
  GArray *samples = fireside_builder_get_metric (self, leader)->samples;
  GArray *traces;

  if (trace == FIRESIDE_ROOT)
    return;

  traces = get_metric_sites (self, leader)->traces;
  if (G_UNLIKELY (traces == NULL))
    {
      traces = g_array_new (FALSE, TRUE, sizeof (guint32));
      for (guint32 id = leader; id < fireside_builder_get_n_metrics (self); id++)
        if (fireside_builder_get_metric (self, id)->samples == samples)
          get_metric_sites (self, id)->traces = g_array_ref (traces);
      g_array_unref (traces);
    }

  /* The array is lengthened in steps, since doing so for each sample would be felt. */
  if (samples->len > traces->len)
    g_array_set_size (traces, samples->len + samples->len / 8);
  g_array_index (traces, guint32, samples->len - 1) = trace;
}

void
fireside_builder_add_site_cost (FiresideBuilder *self, guint32 metric, const FiresideSiteCost *cost)
{
  FiresideMetricSites *sites = get_metric_sites (self, metric);

  if (sites->costs == NULL)
    sites->costs = g_array_new (FALSE, FALSE, sizeof (FiresideSiteCost));

  /* A site mostly has the number of its first cost, so that is where a repeat is added. */
  if (cost->site < sites->costs->len)
    {
      FiresideSiteCost *other = &g_array_index (sites->costs, FiresideSiteCost, cost->site);

      if (other->site == cost->site && other->thread == cost->thread)
        {
          other->self = fireside_cost_add (other->self, cost->self);
          other->calls = fireside_cost_add (other->calls, cost->calls);
          return;
        }
    }
  g_array_append_vals (sites->costs, cost, 1);
}

void
fireside_builder_add_site_term (FiresideBuilder *self, guint32 metric, FiresideSiteTerm term)
{
  FiresideMetricSites *sites;

  if (get_metric_sites (self, term.metric)->costs == NULL)
    return;

  sites = get_metric_sites (self, metric);
  if (sites->terms == NULL)
    sites->terms = g_array_new (FALSE, FALSE, sizeof (FiresideSiteTerm));
  g_array_append_val (sites->terms, term);
}
