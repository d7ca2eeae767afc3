/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "model/fireside-profile.h"

/* The struct is shared with the code in this folder that fills a profile in, before any other code
 * sees it, and with the format that saves all of it. */
struct _FiresideProfile
{
  GObject parent_instance;

  FiresideProfile *whole; /* the profile whose texts, and perhaps stacks, are borrowed; or NULL */
  FiresideStringPool *strings;
  const char *name;
  const char *file_name;
  const char *format;
  const char *title;

  GArray *functions; /* FiresideFunction */
  GArray *locations; /* FiresideLocation */
  GArray *threads;   /* FiresideThread */
  GArray *metrics;   /* FiresideMetric */
  GArray *columns;   /* FiresideColumn */
  GArray *facts;     /* FiresideFact */
  GArray *members;   /* FiresideMember */
  GPtrArray *notes;
  GPtrArray *asides; /* some of the notes */
  FiresideStackTree tree;
  FiresideAddressTable addresses; /* zeroed if there are none; borrowed if there is a whole */

  gpointer tracks; /* FiresideTracks, or NULL; borrowed if there is a whole */

  GBytes *investigation; /* or NULL */

  guint default_metric;
  FiresideSumKind sum_kind;
  gint64 process; /* of which it is one thread; or 0 */
  gboolean lacks_binaries;
  gboolean is_cut_off;
  gboolean has_inlining;
  gboolean has_unique_names;
  gboolean is_slice;
  gint64 duration;
  gint64 first_time;
  gint64 last_time;
};

/* Returns a profile with the functions, threads, facts and notes of @whole, but no stacks or
 * metrics yet. */
FiresideProfile *fireside_profile_new_derived (FiresideProfile *whole);

/* Frees the arrays of @table, which is then that of a profile without addresses. */
void fireside_address_table_clear (FiresideAddressTable *table);
