/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-cost.h"
#include "model/fireside-module-info.h"
#include "model/fireside-stack-tree.h"

/* Says at which addresses a profile's costs arose. It lies beside the stacks, which know only
 * functions and lines, so that nothing but a listing of instructions pays for it. It belongs to its
 * profile, and is filled through the builder. */

typedef struct
{
  FiresideModuleInfo info; /* its texts end in a NUL, and may be NULL */
  const char *symfs;       /* the user's folder of binaries, or NULL */
} FiresideRecordedModule;

/* An address in a module. That of a call may be anywhere inside the instruction. */
typedef struct
{
  guint64 address;
  guint32 module;
  guint32 n_frames;
  guint32 offset;      /* from the start of its function, in a FIRESIDE_MODULE_BY_SYMBOL */
  guint32 first_frame; /* the function that holds it, followed by those inlined there */
} FiresideSite;

/* A stack of sites, numbered as in a FiresideStackTree. FIRESIDE_ROOT stands for no address. */
typedef struct
{
  guint32 parent;
  guint32 site; /* FIRESIDE_NONE for a frame without an address */
} FiresideTrace;

/* What was spent at a site, where no samples tell it. Repeats add up. */
typedef struct
{
  guint32 site;
  guint32 thread; /* or FIRESIDE_NONE */
  FiresideCost self;
  FiresideCost calls; /* of the calls made from there; may be unknown */
} FiresideSiteCost;

/* A multiple of the site costs that another metric lists. */
typedef struct
{
  guint32 metric;
  gint64 factor;
} FiresideSiteTerm;

/* What one metric has. Any array may be NULL. */
typedef struct
{
  GArray *traces; /* a guint32 for each sample; read it with fireside_metric_sites_get_trace() */
  GArray *costs;  /* FiresideSiteCost; read them with fireside_profile_list_site_costs() */
  GArray *terms;  /* FiresideSiteTerm, which spare a derived metric its own costs */
} FiresideMetricSites;

typedef struct
{
  GArray *modules;        /* FiresideRecordedModule */
  GArray *sites;          /* FiresideSite */
  GArray *frames;         /* FiresideFrame */
  GArray *traces;         /* FiresideTrace */
  GArray *metrics;        /* FiresideMetricSites, but for any last metrics without addresses */
  gboolean lacks_callers; /* some traces have only their last site */
} FiresideAddressTable;

static inline guint32
fireside_metric_sites_get_trace (FiresideMetricSites sites, guint sample)
{
  return sites.traces != NULL && sample < sites.traces->len
             ? g_array_index (sites.traces, guint32, sample)
             : FIRESIDE_ROOT;
}
