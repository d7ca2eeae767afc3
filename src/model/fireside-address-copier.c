/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-address-copier.h"

#include "model/fireside-builder-private.h"

void
fireside_address_copier_clear (FiresideAddressCopier *self)
{
  fireside_id_map_clear (&self->modules);
  fireside_id_map_clear (&self->sites);
  fireside_id_map_clear (&self->traces);
  g_clear_pointer (&self->path, g_array_unref);
}

static guint32
copy_module (FiresideAddressCopier *self, guint32 id)
{
  const FiresideRecordedModule *module =
      &g_array_index (self->source->addresses.modules, FiresideRecordedModule, id);

  if (fireside_id_map_get (&self->modules, id) == FIRESIDE_NONE)
    fireside_id_map_set (&self->modules, id,
                         fireside_builder_add_module (self->builder, &module->info, module->symfs));
  return fireside_id_map_get (&self->modules, id);
}

static guint32
intern_site (FiresideBuilder *builder, FiresideSite site, const FiresideFrame *frames)
{
  const FiresideAddressTable *table = &builder->profile->addresses;
  FiresideProbe probe = fireside_index_probe (
      &builder->site_index, fireside_hash_add (fireside_hash_add (0, site.address),
                                               fireside_id_pair (site.module, frames->function)));

  while (fireside_index_next (&builder->site_index, &probe))
    {
      const FiresideSite *other = &g_array_index (table->sites, FiresideSite, probe.id);

      if (other->address == site.address && other->module == site.module
          && other->offset == site.offset && other->n_frames == site.n_frames
          && memcmp (&g_array_index (table->frames, FiresideFrame, other->first_frame), frames,
                     site.n_frames * sizeof *frames)
                 == 0)
        return probe.id;
    }

  fireside_index_insert (&builder->site_index, &probe, table->sites->len);
  return fireside_builder_add_site (builder, site, frames);
}

guint32
fireside_address_copier_copy_site (FiresideAddressCopier *self, guint32 site)
{
  const FiresideAddressTable *table = &self->source->addresses;
  guint32 copy = fireside_id_map_get (&self->sites, site);
  g_autofree FiresideFrame *frames = NULL;
  FiresideSite about;

  if (site == FIRESIDE_NONE || copy != FIRESIDE_NONE)
    return copy;

  about = g_array_index (table->sites, FiresideSite, site);
  about.module = copy_module (self, about.module);
  frames = g_new0 (FiresideFrame, MAX (about.n_frames, 1));
  for (guint32 i = 0; i < about.n_frames; i++)
    frames[i] = self->copy_frame (
        self->data, g_array_index (table->frames, FiresideFrame, about.first_frame + i));

  copy = intern_site (self->builder, about, frames);
  fireside_id_map_set (&self->sites, site, copy);
  self->builder->profile->addresses.lacks_callers |= table->lacks_callers;
  return copy;
}

static guint32
intern_trace (FiresideBuilder *builder, guint32 parent, guint32 site)
{
  guint32 trace = fireside_id_map_get (&builder->trace_ids, fireside_id_pair (parent, site));

  if (trace == FIRESIDE_NONE)
    {
      trace = fireside_builder_add_trace (builder, parent, site);
      fireside_id_map_set (&builder->trace_ids, fireside_id_pair (parent, site), trace);
    }
  return trace;
}

guint32
fireside_address_copier_copy_trace (FiresideAddressCopier *self, guint32 trace)
{
  GArray *traces = self->source->addresses.traces;
  guint32 copy =
      trace != FIRESIDE_ROOT ? fireside_id_map_get (&self->traces, trace) : FIRESIDE_ROOT;

  if (copy != FIRESIDE_NONE)
    return copy;

  if (self->path == NULL)
    self->path = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_array_set_size (self->path, 0);
  while (copy == FIRESIDE_NONE)
    {
      g_array_append_val (self->path, trace);
      trace = g_array_index (traces, FiresideTrace, trace).parent;
      copy = trace != FIRESIDE_ROOT ? fireside_id_map_get (&self->traces, trace) : FIRESIDE_ROOT;
    }

  for (guint i = self->path->len; i-- > 0;)
    {
      trace = g_array_index (self->path, guint32, i);
      copy = intern_trace (self->builder, copy,
                           fireside_address_copier_copy_site (
                               self, g_array_index (traces, FiresideTrace, trace).site));
      fireside_id_map_set (&self->traces, trace, copy);
    }
  return copy;
}
