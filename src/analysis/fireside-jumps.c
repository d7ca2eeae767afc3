/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-jumps.h"

#define AT(index) (&g_array_index (instructions, FiresideInstruction, index))

typedef struct
{
  guint32 jump;
  guint32 first;
  guint32 last;
} Arrow;

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  const Arrow *left = a;
  const Arrow *right = b;

  return (left->last - left->first > right->last - right->first)
         - (left->last - left->first < right->last - right->first);
}

/* Short arrows choose first, and each takes the innermost lane that is free all along its way. */
static guint
assign_lanes (GArray *instructions, GArray *arrows)
{
  g_autofree guint8 *taken = g_new0 (guint8, instructions->len);
  guint n_lanes = 0;

  G_STATIC_ASSERT (FIRESIDE_MAX_LANES == 8);
  g_array_sort (arrows, compare_lengths);
  for (guint i = 0; i < arrows->len; i++)
    {
      const Arrow *arrow = &g_array_index (arrows, Arrow, i);
      guint busy = 0, lane = 0;

      for (guint32 row = arrow->first; row <= arrow->last && busy != G_MAXUINT8; row++)
        busy |= taken[row];
      if (busy == G_MAXUINT8)
        continue;

      while (busy >> lane & 1)
        lane++;
      AT (arrow->jump)->lane = lane;
      n_lanes = MAX (n_lanes, lane + 1);
      for (guint32 row = arrow->first; row <= arrow->last; row++)
        taken[row] |= (guint8) (1 << lane);
    }
  return n_lanes;
}

/* Returns whether the next instruction can follow this one. */
static gboolean
falls_through (const char *text)
{
  static const char *const ends[] = { "jmp", "ret",         "ud2",     "hlt",     "b ",      "br ",
                                      "brk", "notrack jmp", "bnd jmp", "bnd ret", "repz ret" };

  for (guint i = 0; text != NULL && i < G_N_ELEMENTS (ends); i++)
    if (*text == *ends[i] && g_str_has_prefix (text, ends[i]))
      return FALSE;
  return text != NULL;
}

/* The graph of what can follow what. A stretch of straight code is one node, a *block*. */
typedef struct
{
  guint32 next[2];  /* or FIRESIDE_NONE */
  guint32 header;   /* of the innermost loop around it, itself aside; or FIRESIDE_NONE */
  guint32 position; /* on the path of the search, from 1; 0 while it is not on it */
  guint32 n_followed;
  gboolean is_seen;
  gboolean is_header;
  gboolean is_switch; /* it ends in a jump to a computed address */
} Block;

/* Makes @header a loop around @block, keeping the chain of headers in order from the inside out. */
static void
weave (Block *blocks, guint32 block, guint32 header)
{
  while (header != FIRESIDE_NONE && block != header)
    {
      guint32 inner = blocks[block].header;

      if (inner == FIRESIDE_NONE || blocks[inner].position < blocks[header].position)
        {
          blocks[block].header = header;
          block = header;
          header = inner;
        }
      else
        {
          block = inner;
        }
    }
}

static void
meet_again (Block *blocks, guint32 from, guint32 to)
{
  blocks[to].is_header |= blocks[to].position > 0;
  while (to != FIRESIDE_NONE && blocks[to].position == 0)
    to = blocks[to].header;
  weave (blocks, from, to);
}

/* Returns the next block that can follow @block, or FIRESIDE_NONE. A computed jump is taken to lead
 * to the *orphans*, the blocks that nothing else leads to. The first such jump gets them all. */
static guint32
follow (Block *block, GArray *orphans)
{
  guint32 next = FIRESIDE_NONE;

  while (next == FIRESIDE_NONE && block->n_followed < G_N_ELEMENTS (block->next))
    next = block->next[block->n_followed++];
  if (next == FIRESIDE_NONE && block->is_switch && orphans->len > 0)
    {
      next = g_array_index (orphans, guint32, orphans->len - 1);
      g_array_set_size (orphans, orphans->len - 1);
    }
  return next;
}

/* This is the depth-first search of Wei, Mao, Zou and Chen, "A New Algorithm for Identifying Loops
 * in Decompilation" (2007). An edge to a block on the current path closes a loop. A backward jump
 * alone proves nothing, since compilers move rare code to the end and jump back from it. */
static void
search (Block *blocks, guint32 start, GArray *orphans, guint32 *path)
{
  guint32 depth = 0;

  for (guint32 next = start; next != FIRESIDE_NONE || depth > 0;
       next = depth > 0 ? follow (&blocks[path[depth - 1]], orphans) : FIRESIDE_NONE)
    if (next == FIRESIDE_NONE)
      {
        Block *done = &blocks[path[--depth]];

        done->position = 0;
        if (depth > 0)
          weave (blocks, path[depth - 1], done->header);
      }
    else if (!blocks[next].is_seen)
      {
        path[depth++] = next;
        blocks[next].is_seen = TRUE;
        blocks[next].position = depth;
      }
    else if (depth > 0)
      {
        meet_again (blocks, path[depth - 1], next);
      }
}

static gboolean
is_computed_jump (const char *text)
{
  return text != NULL
         && (g_str_has_prefix (text, "br ")
             || (strstr (text, "jmp") != NULL && strchr (text, '*') != NULL
                 && strchr (text, '#') == NULL));
}

/* Fills in @block_of, and returns the blocks. */
static GArray *
find_blocks (GArray *instructions, guint32 *block_of, GArray *orphans)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  gboolean is_reached = FALSE;

  for (guint32 i = 0; i < instructions->len; i++)
    {
      if (!is_reached || AT (i)->is_target || AT (i - 1)->target != FIRESIDE_NONE)
        {
          if (is_reached)
            g_array_index (blocks, Block, blocks->len - 1).next[0] = blocks->len;
          else if (i > 0 && !AT (i)->is_target)
            g_array_append_val (orphans, blocks->len);
          g_array_append_vals (blocks, &(Block){ { FIRESIDE_NONE, FIRESIDE_NONE }, FIRESIDE_NONE },
                               1);
        }
      block_of[i] = blocks->len - 1;
      is_reached = falls_through (AT (i)->text);
      if (!is_reached)
        g_array_index (blocks, Block, block_of[i]).is_switch = is_computed_jump (AT (i)->text);
    }

  for (guint32 i = 0; i < instructions->len; i++)
    if (AT (i)->target != FIRESIDE_NONE)
      g_array_index (blocks, Block, block_of[i]).next[1] = block_of[AT (i)->target];
  return blocks;
}

static void
find_loops (GArray *instructions)
{
  g_autofree guint32 *block_of = g_new (guint32, instructions->len);
  g_autoptr (GArray) orphans = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) array = find_blocks (instructions, block_of, orphans);
  g_autofree guint32 *path = g_new (guint32, array->len);
  Block *blocks = (Block *) (gpointer) array->data;

  for (guint32 block = 0; block < array->len; block++)
    search (blocks, block, orphans, path);

  for (guint32 i = 0; i < instructions->len; i++)
    if (i > 0 && block_of[i] == block_of[i - 1])
      AT (i)->loop_depth = AT (i - 1)->loop_depth;
    else
      for (guint32 block = block_of[i]; block != FIRESIDE_NONE; block = blocks[block].header)
        AT (i)->loop_depth += blocks[block].is_header ? 1 : 0;
}

static void
set_far_jumps (GArray *instructions, const GArray *far_jumps, gboolean are_set)
{
  for (guint i = 0; i < far_jumps->len; i++)
    {
      const FiresideFarJump *jump = &g_array_index (far_jumps, FiresideFarJump, i);

      AT (jump->from)->target = are_set ? jump->to : FIRESIDE_NONE;
      AT (jump->to)->is_target = are_set;
    }
}

guint
fireside_lay_out_jumps (GArray *instructions, const GArray *far_jumps)
{
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (Arrow));

  for (guint32 i = 0; i < instructions->len; i++)
    {
      guint32 target = AT (i)->target;

      AT (i)->lane = FIRESIDE_NONE;
      if (target == FIRESIDE_NONE)
        continue;
      AT (target)->is_target = TRUE;
      g_array_append_vals (arrows, &(Arrow){ i, MIN (i, target), MAX (i, target) }, 1);
    }

  set_far_jumps (instructions, far_jumps, TRUE);
  find_loops (instructions);
  set_far_jumps (instructions, far_jumps, FALSE);
  for (guint i = 0; i < arrows->len; i++)
    AT (AT (g_array_index (arrows, Arrow, i).jump)->target)->is_target = TRUE;
  return assign_lanes (instructions, arrows);
}
