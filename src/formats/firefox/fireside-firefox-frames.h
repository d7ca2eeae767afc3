/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-id-map.h"
#include "formats/firefox/fireside-firefox-tables.h"

/* Makes functions and stacks from the frames of a Firefox Profiler file. samply leaves frames as
 * addresses, and may put their names in a file beside it. It runs on the reader's thread. */

/* The builder's stack and trace for each row of a scope's own table of stacks. */
typedef struct
{
  guint32 *stacks;
  guint32 *traces;
} FirefoxLinks;

/* Returns the FirefoxLinks of each of @scopes. Stacks in the category "Idle" are set in
 * @idle_stacks. */
GPtrArray *fireside_firefox_link_stacks (FiresideInput *input,
                                         FiresideBuilder *builder,
                                         GPtrArray *scopes,
                                         FiresideIdMap *idle_stacks);
