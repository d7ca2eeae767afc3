/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-stack-tree.h"

#include "model/fireside-bulk.h"

static guint32
append (FiresideStackTree *self, guint32 parent, guint32 function, guint32 location)
{
  if (self->n_stacks == self->capacity)
    {
      self->capacity = MAX (self->capacity * 2, 64);
      self->stacks = fireside_bulk_renew (FiresideStack, self->stacks, self->capacity);
    }

  self->stacks[self->n_stacks] = (FiresideStack){ parent, function, location, FIRESIDE_ROOT };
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

static inline FiresideProbe
probe_for (const FiresideStackTree *self, guint32 parent, guint32 function, guint32 location)
{
  return fireside_index_probe (
      &self->later_children,
      fireside_hash_add (fireside_hash_add (parent, (guint64) location << 32), function));
}

static inline gboolean
step_to (const FiresideStackTree *self, FiresidePath *path, guint32 child)
{
  const FiresideStack *stack = &self->stacks[child];

  if (stack->function != path->next->function || stack->location != path->next->location
      || stack->parent != path->stack)
    return FALSE;

  path->stack = child;
  path->next++;
  return TRUE;
}

/* Goes to @stack and on through first children. Returns whether a later child may come next. */
static inline gboolean
walk_from (const FiresideStackTree *self, FiresidePath *path, guint32 stack)
{
  FiresidePath rest = *path;
  gboolean goes_on = stack == rest.stack || step_to (self, &rest, stack);

  while (goes_on && rest.next < rest.end
         && step_to (self, &rest, self->stacks[rest.stack].first_child))
    continue;

  *path = rest;
  return goes_on && rest.next < rest.end && self->stacks[rest.stack].first_child != FIRESIDE_ROOT;
}

typedef struct
{
  FiresidePath *path;
  FiresideProbe probe; /* its id is the stack that the path seems to reach next */
} Walker;

/* These two return how many walkers go on, and start the fetches that the other needs. */

static inline guint
walk_to_branches (const FiresideStackTree *self, Walker *walkers, guint n_walkers)
{
  guint n_left = 0;

  for (guint i = 0; i < n_walkers; i++)
    __builtin_prefetch (&self->stacks[self->stacks[walkers[i].probe.id].first_child]);

  for (guint i = 0; i < n_walkers; i++)
    {
      FiresidePath *path = walkers[i].path;

      if (walk_from (self, path, walkers[i].probe.id))
        {
          walkers[n_left] = (Walker){ path, probe_for (self, path->stack, path->next->function,
                                                       path->next->location) };
          __builtin_prefetch (&self->later_children.slots[walkers[n_left++].probe.position]);
        }
    }
  return n_left;
}

static inline guint
take_branches (const FiresideStackTree *self, Walker *walkers, guint n_walkers)
{
  guint n_left = 0;

  for (guint i = 0; i < n_walkers; i++)
    if (fireside_index_next (&self->later_children, &walkers[i].probe)
        && walkers[i].probe.id != walkers[i].path->stack)
      {
        __builtin_prefetch (&self->stacks[walkers[i].probe.id]);
        walkers[n_left++] = walkers[i];
      }
  return n_left;
}

void
fireside_stack_tree_follow (const FiresideStackTree *self, FiresidePath *paths, guint n_paths)
{
  Walker walkers[FIRESIDE_MAX_PATHS];

  g_assert (n_paths <= FIRESIDE_MAX_PATHS);

  for (guint i = 0; i < n_paths; i++)
    walkers[i] = (Walker){ &paths[i], { .id = paths[i].stack } };
  while (n_paths > 0)
    n_paths = take_branches (self, walkers, walk_to_branches (self, walkers, n_paths));
}

guint32
fireside_stack_tree_push_slowly (FiresideStackTree *self,
                                 guint32 parent,
                                 guint32 function,
                                 guint32 location)
{
  FiresideProbe probe;
  guint32 child;

  if (self->stacks[parent].first_child == FIRESIDE_ROOT)
    {
      child = append (self, parent, function, location);
      self->stacks[parent].first_child = child;
      return child;
    }

  probe = probe_for (self, parent, function, location);
  while (fireside_index_next (&self->later_children, &probe))
    {
      const FiresideStack *stack = &self->stacks[probe.id];

      if (stack->parent == parent && stack->function == function && stack->location == location)
        return probe.id;
    }

  child = append (self, parent, function, location);
  fireside_index_insert (&self->later_children, &probe, child);
  return child;
}
