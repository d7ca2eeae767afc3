/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Everything about what is shown that is either on or off. A new switch is a flag here and a row in
 * fireside-switches.c. Its option, property, action, menu item, key and place in saved states
 * follow from that. Any thread may call. */
typedef enum
{
  FIRESIDE_MERGE_CLONES = 1 << 0,
  FIRESIDE_SPLIT_THREADS = 1 << 1,
  FIRESIDE_INVERTED = 1 << 2,
  FIRESIDE_HIDE_NOISE = 1 << 3,
  FIRESIDE_REGEX = 1 << 4,
  FIRESIDE_WHOLE_NAMES = 1 << 5,
  FIRESIDE_ICICLE = 1 << 7,
  FIRESIDE_STACKED = 1 << 8,
  FIRESIDE_BY_SELF = 1 << 9,
  FIRESIDE_CHANGES_ONLY = 1 << 10,
  FIRESIDE_UNFOLD = 1 << 11,
  FIRESIDE_SPREAD = 1 << 12,
  FIRESIDE_SPREAD_OF_TOTAL = 1 << 13,
  FIRESIDE_AROUND = 1 << 14,
  FIRESIDE_NO_INLINE = 1 << 24,
  FIRESIDE_MERGE_TEMPLATES = 1 << 25,
} FiresideSwitches;

/* What a switch changes, which says how much has to be worked out again. */
typedef enum
{
  FIRESIDE_CHANGES_COSTS,   /* it is part of a query, and all verbs with a query take it */
  FIRESIDE_CHANGES_CONTENT, /* it is part of a view state, as the next kind is */
  FIRESIDE_CHANGES_DRAWING,
} FiresideEffect;

typedef struct
{
  const char *id; /* of its option, property and action */
  FiresideSwitches flag;
  FiresideEffect effect;

  /* Each of these may be NULL, and all but the key are marked with N_(). */
  const char *help;  /* without this, there is no option */
  const char *label; /* in the menu of transforms or of the view's options */
  const char *chip;
  const char *key;
} FiresideSwitch;

/* All switches, ending in one without an id. */
const FiresideSwitch *fireside_get_switches (void);

/* Returns NULL if there is no such switch. */
const FiresideSwitch *fireside_find_switch (const char *id);

static inline FiresideSwitches
fireside_switches_set (FiresideSwitches self, FiresideSwitches flags, gboolean on)
{
  return on ? self | flags : self & ~flags;
}
