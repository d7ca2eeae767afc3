/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-transform.h"

static inline gboolean
is_match (const FiresideStackSet *stacks, const guint8 *matches, guint32 frame)
{
  return stacks->entries[frame] != FIRESIDE_NONE && matches[stacks->entries[frame]];
}

/* Removes the frames that are, or are not, at or under a match. */
static void
remove_frames (FiresideStackSet *stacks, const guint8 *matches, gboolean under_match)
{
  g_autofree guint8 *is_under = g_new0 (guint8, stacks->n_frames);

  for (guint32 frame = 0; frame < stacks->n_frames; frame++)
    {
      is_under[frame] = is_under[stacks->parents[frame]] || is_match (stacks, matches, frame);
      if (is_under[frame] != under_match)
        continue;

      stacks->entries[frame] = FIRESIDE_NONE;
      stacks->costs[frame] = 0;
      if (stacks->samples != NULL)
        stacks->samples[frame] = 0;
    }
}

static void
hide_frames (FiresideStackSet *stacks, const guint8 *matches)
{
  for (guint32 frame = 1; frame < stacks->n_frames; frame++)
    if (is_match (stacks, matches, frame))
      stacks->entries[frame] = FIRESIDE_NONE;
}

void
fireside_transform_stacks (FiresideTransformKind kind,
                           const guint8 *matches,
                           FiresideStackSet *stacks)
{
  /* Taking whole stacks away is the one thing that cannot make two others equal. */
  stacks->is_merged &= kind == FIRESIDE_TRANSFORM_DROP;

  switch (kind)
    {
    case FIRESIDE_TRANSFORM_FOCUS:
      remove_frames (stacks, matches, FALSE);
      break;
    case FIRESIDE_TRANSFORM_DROP:
      remove_frames (stacks, matches, TRUE);
      break;
    case FIRESIDE_TRANSFORM_HIDE:
      hide_frames (stacks, matches);
      break;
    }
}
