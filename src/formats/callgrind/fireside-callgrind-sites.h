/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "formats/callgrind/fireside-callgrind-header.h"
#include "io/fireside-input.h"

/* Collects the costs by address that Callgrind writes with --dump-instr=yes. The costs go to the
 * builder at once, and their sites when the functions are known; it must get no other sites. It
 * runs on the reader's thread. */
typedef struct _FiresideCallgrindSites FiresideCallgrindSites;

typedef struct
{
  guint64 address;
  guint32 function; /* the reader's own number for it */
  guint32 object;   /* a name, or FIRESIDE_NONE */
  guint32 file;     /* a name, or FIRESIDE_NONE */
  guint32 line;
} FiresideCallgrindSite;

typedef enum
{
  FIRESIDE_CALLGRIND_SELF,
  FIRESIDE_CALLGRIND_CALL,
  FIRESIDE_CALLGRIND_NESTED_CALL, /* may run inside itself, so that its cost is counted repeatedly
                                   */
} FiresideCallgrindCharge;

FiresideCallgrindSites *fireside_callgrind_sites_new (FiresideBuilder *builder);
void fireside_callgrind_sites_free (FiresideCallgrindSites *self);

void fireside_callgrind_sites_add (FiresideCallgrindSites *self,
                                   const FiresideCallgrindSite *site,
                                   FiresideCallgrindCharge charge,
                                   FiresideCallgrindCosts costs);

/* Adds the sites, and the costs of the events that @terms derive. @ids has the builder's id for
 * each function. */
void fireside_callgrind_sites_finish (FiresideCallgrindSites *self,
                                      const FiresideContext *context,
                                      const FiresideStringPool *names,
                                      const GArray *terms,
                                      const guint32 *ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCallgrindSites, fireside_callgrind_sites_free)
