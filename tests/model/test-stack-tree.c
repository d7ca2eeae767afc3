/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-stack-tree.h"

#define DEPTH 9

static guint32
push_all (FiresideStackTree *tree, const FiresideFrame *frames, const FiresideFrame *end)
{
  guint32 stack = FIRESIDE_ROOT;

  for (; frames < end; frames++)
    stack = fireside_stack_tree_push (tree, stack, frames->function, frames->location);
  return stack;
}

/* A path stops where pushing would first add a stack. */
static void
assert_followed (FiresideStackTree *tree, const FiresideFrame *frames, const FiresidePath *path)
{
  guint32 n_stacks = tree->n_stacks;

  g_assert_cmpuint (push_all (tree, frames, path->next), ==, path->stack);
  g_assert_cmpuint (tree->n_stacks, ==, n_stacks);

  for (guint32 i = 1; path->next < path->end && i < n_stacks; i++)
    g_assert_false (tree->stacks[i].parent == path->stack
                    && tree->stacks[i].function == path->next->function
                    && tree->stacks[i].location == path->next->location);
}

static void
test_follow (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (FiresideStackTree) tree;

  fireside_stack_tree_init (&tree);
  for (guint round = 0; round < 60; round++)
    {
      FiresideFrame frames[FIRESIDE_MAX_PATHS][DEPTH];
      FiresidePath paths[FIRESIDE_MAX_PATHS];

      for (guint i = 0; i < FIRESIDE_MAX_PATHS; i++)
        {
          for (guint depth = 0; depth < DEPTH; depth++)
            frames[i][depth] =
                (FiresideFrame){ (guint32) g_rand_int_range (rand, 0, 4), g_rand_boolean (rand) };
          paths[i] = (FiresidePath){ FIRESIDE_ROOT, frames[i],
                                     frames[i] + g_rand_int_range (rand, 0, DEPTH + 1) };
        }

      fireside_stack_tree_follow (&tree, paths, FIRESIDE_MAX_PATHS);
      for (guint i = 0; i < FIRESIDE_MAX_PATHS; i++)
        assert_followed (&tree, frames[i], &paths[i]);
      for (guint i = 0; i < FIRESIDE_MAX_PATHS; i++)
        push_all (&tree, frames[i], paths[i].end);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stack-tree/follow", test_follow);
  return g_test_run ();
}
