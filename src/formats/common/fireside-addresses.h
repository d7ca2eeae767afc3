/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-input.h"
#include "model/fireside-builder-addresses.h"
#include "symbols/fireside-module.h"

/* Finds function names for a file that has only addresses. A reader adds each address as a *site*,
 * resolves them all at once, and then pushes their frames. It runs on the reader's thread. */
typedef struct _FiresideAddresses FiresideAddresses;

/* What becomes of an address without a name. */
typedef enum
{
  FIRESIDE_UNNAMED_BY_ADDRESS,
  FIRESIDE_UNNAMED_BY_MODULE,
} FiresideUnnamed;

FiresideAddresses *fireside_addresses_new (FiresideInput *input,
                                           FiresideBuilder *builder,
                                           FiresideUnnamed unnamed);
void fireside_addresses_free (FiresideAddresses *self);

/* These functions intern a module or a site: equal arguments give the same number. */
guint32 fireside_addresses_add_module (FiresideAddresses *self, const FiresideModuleInfo *info);
guint32 fireside_addresses_add (FiresideAddresses *self, guint32 module, guint64 address);

/* Any thread may call this while nothing is added. */
FiresideModule *fireside_addresses_get_module (FiresideAddresses *self, guint32 module);

/* Adds the sites' functions to the builder, and a note on what stays unnamed. */
void fireside_addresses_resolve (FiresideAddresses *self);

/* Returns the frames of a resolved site, the outermost first. There is at least one. */
const FiresideFrame *fireside_addresses_get_frames (FiresideAddresses *self,
                                                    guint32 site,
                                                    guint *n_frames);

/* Returns the builder's id of a resolved site, or FIRESIDE_NONE if it is in no module. */
guint32 fireside_addresses_get_site (FiresideAddresses *self, guint32 site);

/* Pushes the frames of a resolved @site onto @stack. It can serve as a FiresidePushFunc. */
guint32 fireside_addresses_push (gpointer addresses, guint32 stack, guint32 site);

/* Adds a site that the file has named itself, and returns the builder's id for it, or FIRESIDE_NONE
 * if it is in no module. @frames have the outermost first. */
guint32 fireside_addresses_add_named (FiresideAddresses *self,
                                      guint32 module,
                                      guint64 address,
                                      const FiresideFrame *frames,
                                      guint n_frames);

/* Adds a module whose functions the file names. Without a build id, a local binary that is older
 * than the file is taken for it, since the names can be checked before any of it is shown. */
guint32 fireside_add_named_module (FiresideBuilder *builder,
                                   const FiresideContext *context,
                                   FiresideModuleInfo info);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideAddresses, fireside_addresses_free)
