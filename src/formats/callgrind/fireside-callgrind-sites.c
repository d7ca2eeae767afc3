/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/callgrind/fireside-callgrind-sites.h"

#include "formats/common/fireside-addresses.h"

#define CACHE_SIZE (1 << 17)

typedef struct
{
  guint32 address; /* its lower half, which tells most sites apart without fetching them */
  guint32 id;
} Recent;

struct _FiresideCallgrindSites
{
  FiresideBuilder *builder;
  GArray *sites;

  /* Callgrind lists an address again for each of its function's contexts. This has recent sites by
   * the lowest bits of their addresses, which keeps neighbours together in memory. */
  Recent *recent;
};

FiresideCallgrindSites *
fireside_callgrind_sites_new (FiresideBuilder *builder)
{
  FiresideCallgrindSites *self = g_new0 (FiresideCallgrindSites, 1);

  self->builder = builder;
  self->sites = g_array_new (FALSE, FALSE, sizeof (FiresideCallgrindSite));
  return self;
}

void
fireside_callgrind_sites_free (FiresideCallgrindSites *self)
{
  g_array_unref (self->sites);
  g_free (self->recent);
  g_free (self);
}

static guint32
find_site (FiresideCallgrindSites *self, const FiresideCallgrindSite *site)
{
  Recent *recent;

  if (G_UNLIKELY (self->recent == NULL))
    self->recent = g_new0 (Recent, CACHE_SIZE);

  recent = &self->recent[site->address % CACHE_SIZE];
  if (recent->address != (guint32) site->address || recent->id >= self->sites->len
      || memcmp (&g_array_index (self->sites, FiresideCallgrindSite, recent->id), site,
                 sizeof *site)
             != 0)
    *recent =
        (Recent){ (guint32) site->address, g_array_append_vals (self->sites, site, 1)->len - 1 };
  return recent->id;
}

void
fireside_callgrind_sites_add (FiresideCallgrindSites *self,
                              const FiresideCallgrindSite *site,
                              FiresideCallgrindCharge charge,
                              FiresideCallgrindCosts costs)
{
  guint32 id = find_site (self, site);

  for (guint32 metric = 0; metric < costs.length; metric++)
    {
      FiresideCost amount = costs.amounts[metric];
      FiresideSiteCost cost = { id, FIRESIDE_NONE };

      if (charge == FIRESIDE_CALLGRIND_SELF)
        cost.self = amount;
      else
        cost.calls = charge == FIRESIDE_CALLGRIND_CALL ? amount : FIRESIDE_UNKNOWN;
      if (amount != 0)
        fireside_builder_add_site_cost (self->builder, metric, &cost);
    }
}

static FiresideSpan
get_name (const FiresideStringPool *names, guint32 name)
{
  return name != FIRESIDE_NONE ? fireside_string_pool_get (names, name) : FIRESIDE_NO_SPAN;
}

void
fireside_callgrind_sites_finish (FiresideCallgrindSites *self,
                                 const FiresideContext *context,
                                 const FiresideStringPool *names,
                                 const GArray *terms,
                                 const guint32 *ids)
{
  FiresideFrame frame = { 0 };
  guint32 module = 0;

  for (guint i = 0; i < self->sites->len; i++)
    {
      const FiresideCallgrindSite *site = &g_array_index (self->sites, FiresideCallgrindSite, i);

      if (i == 0 || site->object != site[-1].object)
        module = fireside_add_named_module (
            self->builder, context,
            (FiresideModuleInfo){ get_name (names, site->object), .type = FIRESIDE_MODULE_LINKED });
      if (i == 0 || site->file != site[-1].file || site->line != site[-1].line)
        frame.location = site->line > 0 ? fireside_builder_add_location (
                             self->builder, get_name (names, site->file), site->line)
                                        : 0;
      frame.function = ids[site->function];
      fireside_builder_add_site (self->builder, (FiresideSite){ site->address, module, 1 }, &frame);
    }

  for (guint i = 0; self->sites->len > 0 && i < terms->len; i++)
    {
      const FiresideCallgrindTerm *term = &g_array_index (terms, FiresideCallgrindTerm, i);

      fireside_builder_add_site_term (self->builder, term->target,
                                      (FiresideSiteTerm){ term->source, term->factor });
    }
}
