/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "model/fireside-builder-addresses.h"

/* Copies sites and traces from a profile into a builder as they are needed. Equal ones become one,
 * also with those of other copiers. It runs on the builder's thread. Set the first four fields, and
 * zero the rest. */
typedef struct
{
  FiresideBuilder *builder;
  FiresideProfile *source;
  FiresideFrame (*copy_frame) (gpointer data, FiresideFrame frame);
  gpointer data;

  /*< private >*/
  FiresideIdMap modules;
  FiresideIdMap sites;
  FiresideIdMap traces;
  GArray *path;
} FiresideAddressCopier;

void fireside_address_copier_clear (FiresideAddressCopier *self);

/* These functions return the builder's id for one of the source's. */
guint32 fireside_address_copier_copy_site (FiresideAddressCopier *self, guint32 site);
guint32 fireside_address_copier_copy_trace (FiresideAddressCopier *self, guint32 trace);
