/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"
#include "symbols/fireside-code.h"

/* Opens the binaries of a profile that has addresses, as they are needed, and finds its sites in
 * them. One thread may use it at a time, and what it returns lives as long as it does.
 *
 * Unpacking a library's debug information can take a tenth of a second. So the last few binaries
 * stay open with the profile, for the next listing. */
typedef struct _FiresideBinaries FiresideBinaries;

FiresideBinaries *fireside_binaries_new (FiresideProfile *profile);
void fireside_binaries_free (FiresideBinaries *self);

/* Returns the code of @module, or NULL; and then the other function says why. */
FiresideCode *fireside_binaries_get (FiresideBinaries *self, guint32 module);
const char *fireside_binaries_get_reason (FiresideBinaries *self, guint32 module);

/* Returns the symbol that holds @site, or NULL. With a symbol, @address is virtual. */
const FiresideSymbol *fireside_binaries_locate (FiresideBinaries *self,
                                                const FiresideSite *site,
                                                guint64 *address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBinaries, fireside_binaries_free)
