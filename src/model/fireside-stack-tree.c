/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-stack-tree.h"

#include "base/fireside-large-array.h"

/* A frame's first N_LINKED children form a linked list, which is quick to search because they tend
 * to lie close together in memory. Any further children go in the hash index later_children, where
 * a look-up usually misses the cache, but takes constant time however many callees there are. */
#define N_LINKED 4

/* The callees of a wide frame were often numbered one after another. So many of them get
 * neighbouring slots of the index, and share a cache miss. */
#define N_NEIGHBOURS 8

static guint32
append (FiresideStackTree *self, guint32 parent, guint32 function, guint32 location)
{
  if (self->n_stacks == self->capacity)
    {
      self->capacity = MAX (self->capacity * 2, 64);
      self->stacks = fireside_large_array_renew (FiresideStack, self->stacks, self->capacity);
    }

  self->stacks[self->n_stacks] = (FiresideStack){ parent, function, location };
  return self->n_stacks++;
}

void
fireside_stack_tree_init (FiresideStackTree *self)
{
  *self = (FiresideStackTree){ 0 };
  fireside_index_init (&self->later_children);
  append (self, FIRESIDE_ROOT, FIRESIDE_NONE, 0);
}

void
fireside_stack_tree_clear (FiresideStackTree *self)
{
  g_clear_pointer (&self->stacks, g_free);
  fireside_index_clear (&self->later_children);
}

void
fireside_stack_tree_seal (FiresideStackTree *self)
{
  fireside_index_clear (&self->later_children);
}

static inline gboolean
is_frame (const FiresideStack *stack, FiresideFrame frame)
{
  return stack->function == frame.function && stack->location == frame.location;
}

/* Looks for a child of @parent in the hash index. Returns FIRESIDE_ROOT if it is not there. */
static inline guint32
find_later_child (const FiresideStackTree *self,
                  guint32 parent,
                  FiresideFrame frame,
                  FiresideProbe *probe)
{
  guint64 hash = fireside_hash_add (fireside_hash_add (parent, (guint64) frame.location << 32),
                                    frame.function / N_NEIGHBOURS);

  *probe = fireside_index_probe (&self->later_children, hash + frame.function % N_NEIGHBOURS);
  while (fireside_index_next (&self->later_children, probe))
    if (self->stacks[probe->id].parent == parent && is_frame (&self->stacks[probe->id], frame))
      return probe->id;
  return FIRESIDE_ROOT;
}

guint32
fireside_stack_tree_push_slowly (FiresideStackTree *self,
                                 guint32 parent,
                                 guint32 function,
                                 guint32 location)
{
  FiresideFrame frame = { function, location };
  guint32 child = self->stacks[parent].first_child, elder = FIRESIDE_ROOT;
  FiresideProbe probe;
  guint n_linked = 0;

  for (; child != FIRESIDE_ROOT;
       elder = child, child = self->stacks[child].next_sibling, n_linked++)
    if (is_frame (&self->stacks[child], frame))
      return child;
  if (n_linked == N_LINKED
      && (child = find_later_child (self, parent, frame, &probe)) != FIRESIDE_ROOT)
    return child;

  child = append (self, parent, function, location);
  if (n_linked == 0)
    self->stacks[parent].first_child = child;
  else if (n_linked < N_LINKED)
    self->stacks[elder].next_sibling = child;
  else
    fireside_index_insert (&self->later_children, &probe, child);
  return child;
}

typedef struct
{
  FiresidePath *path;
  guint32 child; /* the child to try next; FIRESIDE_ROOT at the end of the walk */
  guint n_tried;
} Walker;

/* Advances @walker for as long as the next child to try is the next node in memory, and so probably
 * cached. It stops before any other node, which fireside_stack_tree_follow() prefetches while the
 * other walkers take their turns. */
static inline Walker
walk (const FiresideStackTree *self, Walker walker)
{
  FiresidePath path = *walker.path;
  FiresideProbe probe;

  while (is_frame (&self->stacks[walker.child], *path.next))
    {
      path.stack = walker.child;
      walker.n_tried = 0;
      walker.child = ++path.next < path.end ? self->stacks[path.stack].first_child : FIRESIDE_ROOT;
      if (walker.child != path.stack + 1)
        {
          *walker.path = path;
          return walker;
        }
    }

  *walker.path = path;
  walker.child = ++walker.n_tried == N_LINKED
                     ? find_later_child (self, path.stack, *path.next, &probe)
                     : self->stacks[walker.child].next_sibling;
  return walker;
}

void
fireside_stack_tree_follow (const FiresideStackTree *self, FiresidePath *paths, guint n_paths)
{
  Walker walkers[FIRESIDE_MAX_PATHS];
  guint n_walkers = 0;

  g_assert (n_paths <= FIRESIDE_MAX_PATHS);

  for (guint i = 0; i < n_paths; i++)
    if (paths[i].next < paths[i].end)
      walkers[n_walkers++] = (Walker){ &paths[i], self->stacks[paths[i].stack].first_child };

  while (n_walkers > 0)
    {
      guint n_left = 0;

      for (guint i = 0; i < n_walkers; i++)
        {
          __builtin_prefetch (&self->stacks[walkers[i].child]);
          walkers[n_left] = walkers[i];
          n_left += walkers[i].child != FIRESIDE_ROOT;
        }

      n_walkers = n_left;
      for (guint i = 0; i < n_walkers; i++)
        walkers[i] = walk (self, walkers[i]);
    }
}
