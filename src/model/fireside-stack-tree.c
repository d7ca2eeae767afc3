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

  probe = fireside_index_probe (
      &self->later_children,
      fireside_hash_add (fireside_hash_add (parent, (guint64) location << 32), function));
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
