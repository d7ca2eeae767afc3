/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/fireside-switches.h"

#include <glib/gi18n.h>

/* clang-format off */
static const FiresideSwitch switches[] = {
  { "merge-clones", FIRESIDE_MERGE_CLONES, FIRESIDE_CHANGES_COSTS,
    N_ ("Add up the compiler’s clones of each function"), N_ ("Merge Compiler _Clones"),
    N_ ("Clones merged"), "<Control>k" },
  { "merge-templates", FIRESIDE_MERGE_TEMPLATES, FIRESIDE_CHANGES_COSTS,
    N_ ("Add up the instances of each template or generic function"), N_ ("Merge Te_mplate Instances"),
    N_ ("Templates merged") },
  { "no-inline", FIRESIDE_NO_INLINE, FIRESIDE_CHANGES_COSTS,
    N_ ("Give inlined code to the function that holds it"), N_ ("Hide _Inlined Frames"),
    N_ ("Inlined frames hidden") },
  { "split-threads", FIRESIDE_SPLIT_THREADS, FIRESIDE_CHANGES_COSTS,
    N_ ("Start each stack with its thread"), .chip = N_ ("Split by thread"), "<Control>t" },
  { "spread", FIRESIDE_SPREAD, FIRESIDE_CHANGES_COSTS,
    N_ ("Give each function’s least, mean and greatest cost over the files or threads"), .key = "<Control>b" },
  { "spread-of-total", FIRESIDE_SPREAD_OF_TOTAL, FIRESIDE_CHANGES_COSTS },

  { "inverted", FIRESIDE_INVERTED, FIRESIDE_CHANGES_CONTENT,
    N_ ("Start from self costs and go to their callers"), .key = "<Control>i" },
  { "hide-noise", FIRESIDE_HIDE_NOISE, FIRESIDE_CHANGES_CONTENT },
  { "regex", FIRESIDE_REGEX, FIRESIDE_CHANGES_CONTENT, .key = "<Control><Shift>f" },
  { "whole-names", FIRESIDE_WHOLE_NAMES, FIRESIDE_CHANGES_CONTENT,
    N_ ("Search also in what labels leave out, such as arguments") },
  { "around", FIRESIDE_AROUND, FIRESIDE_CHANGES_CONTENT,
    N_ ("Show only the surroundings of the function in a call graph") },

  { "icicle", FIRESIDE_ICICLE, FIRESIDE_CHANGES_DRAWING,
    N_ ("Put the root at the top"), N_ ("Root at the _Top") },
  { "stacked", FIRESIDE_STACKED, FIRESIDE_CHANGES_DRAWING,
    N_ ("Put one side above the other"), N_ ("One _Above the Other") },
  { "by-self", FIRESIDE_BY_SELF, FIRESIDE_CHANGES_DRAWING,
    N_ ("Colour a difference by self cost"), N_ ("Colour by _Self Cost") },
  { "changes-only", FIRESIDE_CHANGES_ONLY, FIRESIDE_CHANGES_DRAWING,
    N_ ("Draw, or list, only what changed"), N_ ("Only the _Changes") },
  { "unfold", FIRESIDE_UNFOLD, FIRESIDE_CHANGES_DRAWING,
    N_ ("Draw every frame, also those that only pass the cost on"), N_ ("_Unfold All Frames") },
  { NULL },
};
/* clang-format on */

const FiresideSwitch *
fireside_get_switches (void)
{
  return switches;
}

const FiresideSwitch *
fireside_find_switch (const char *id)
{
  for (const FiresideSwitch *each = switches; each->id != NULL; each++)
    if (g_str_equal (each->id, id))
      return each;
  return NULL;
}
