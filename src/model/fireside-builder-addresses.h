/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Fills in the FiresideAddressTable of a builder's profile, on the builder's thread. */

/* Interns a module. */
guint32 fireside_builder_add_module (FiresideBuilder *self,
                                     const FiresideModuleInfo *info,
                                     const char *symfs);

/* Adds @site, with its n_frames @frames, of which there is at least one. Equal sites, and equal
 * traces, are not looked for: they only take room. */
guint32 fireside_builder_add_site (FiresideBuilder *self,
                                   FiresideSite site,
                                   const FiresideFrame *frames);
guint32 fireside_builder_add_trace (FiresideBuilder *self, guint32 parent, guint32 site);

/* Adds a trace of one site, and says that the reader leaves out the addresses of callers. */
guint32 fireside_builder_add_leaf_trace (FiresideBuilder *self, guint32 site);

/* Returns the table as it stands. */
const FiresideAddressTable *fireside_builder_get_addresses (FiresideBuilder *self);
guint32 fireside_builder_get_trace (FiresideBuilder *self, guint32 metric, guint sample);

/* Gives a trace to the sample that was last added to @leader. */
void fireside_builder_trace_sample (FiresideBuilder *self, guint32 leader, guint32 trace);

void fireside_builder_add_site_cost (FiresideBuilder *self,
                                     guint32 metric,
                                     const FiresideSiteCost *cost);

/* Derives site costs of @metric from those that another has by now. Neither may be widened later.
 */
void fireside_builder_add_site_term (FiresideBuilder *self, guint32 metric, FiresideSiteTerm term);
