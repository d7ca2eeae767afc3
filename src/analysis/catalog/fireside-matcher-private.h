/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-file-matching.h"
#include "analysis/catalog/fireside-matcher.h"

/* The matcher's state. fireside-matcher.c explains units and families. */

typedef struct
{
  guint32 name;
  guint32 module;
  guint32 file;
  guint32 signature;
  guint32 is_kernel; /* without modules, only this tells the kernel's read() from libc's */
} Key;

typedef struct
{
  Key key;
  guint32 first_member; /* the head of the list of its entries */
  guint32 first_unit;   /* the head of the list of its units in the current run */
} Family;

/* An entry that has moved is a member of its earlier families too. */
typedef struct
{
  guint32 entry;
  guint32 next;
} Member;

typedef struct
{
  gint64 position;
  guint32 variant;
  guint32 partner; /* an entry, or FIRESIDE_NONE */
  guint32 family;
  guint32 next;
  guint32 merged_into; /* another unit, or FIRESIDE_NONE */
  guint32 name : 31;   /* the key with its closure numbers, which the family's name lacks */
  guint32 may_move : 1;
} Unit;

/* An entry as it was in the latest run that had it. */
typedef struct
{
  gint64 position;
  guint32 variant;
  guint32 family : 31;
  guint32 is_paired : 1; /* with a unit of the current run */
} Entry;

typedef struct
{
  guint32 n_entries;
  guint32 entry; /* the last entry that was made with this name */
  guint32 n_units;
  guint32 first_family; /* plus one; only the later ones are in the index */
} Name;

/* What tells functions apart, as far as all runs record it. */
typedef struct
{
  gboolean module;
  gboolean file;
  gboolean signature;
  gboolean position;
} Traits;

struct _FiresideMatcher
{
  FiresideStringPool *names;
  FiresideStringPool *texts; /* the keys of modules, and signatures */
  GHashTable *module_keys;   /* for the current run, by the address of the path */
  FiresideFileMatcher *files;
  GString *scratch;
  Traits traits;
  gboolean merges_templates;

  GArray *families;
  FiresideIndex family_index;
  GArray *members;
  GArray *entries;
  GArray *neighbours; /* by entry, from the latest run that had it */
  GArray *name_states;
  GArray *units;       /* of the current run */
  guint32 n_old_texts; /* those that earlier runs have too */
  guint n_moved;
};

#define FAMILY(self, id) (&g_array_index ((self)->families, Family, id))
#define MEMBER(self, id) (&g_array_index ((self)->members, Member, id))
#define UNIT(self, id) (&g_array_index ((self)->units, Unit, id))
#define ENTRY(self, id) (&g_array_index ((self)->entries, Entry, id))
#define NAME(self, family)                                                                         \
  (&g_array_index ((self)->name_states, Name, FAMILY (self, family)->key.name))

/* Makes the units of the next run, and returns the unit of each of its functions. */
guint32 *fireside_matcher_make_units (FiresideMatcher *self, FiresideProfile *profile);
