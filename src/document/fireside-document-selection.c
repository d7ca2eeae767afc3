/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A document's selection: a function, and perhaps one of its frames. */

#include "document/fireside-document-private.h"
#include "views/fireside-functions-view.h"

static FiresideCatalog *
get_catalog (FiresideDocument *self)
{
  return fireside_analysis_get_catalog (fireside_document_get_analysis (self));
}

static GPtrArray *
list_charts (FiresideDocument *self)
{
  GPtrArray *charts = g_ptr_array_new ();

  if (self->state->view != NULL && self->state->view->list_charts != NULL)
    self->state->view->list_charts (self->presentation, charts);
  return charts;
}

FiresideCallTree *
fireside_document_get_selected_chart (FiresideDocument *self)
{
  g_autoptr (GPtrArray) charts = list_charts (self);

  return g_ptr_array_find (charts, self->selected_tree, NULL) ? self->selected_tree : NULL;
}

void
fireside_document_check_selection (FiresideDocument *self)
{
  gboolean is_shown = fireside_document_get_selected_chart (self) != NULL;

  self->selected = fireside_presentation_get_selected (self->presentation);

  /* A frame of a tree that has been replaced is no longer the selected one. */
  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    for (const FiresidePart *const *part = (*view)->parts; *part != NULL; part++)
      is_shown |= fireside_document_get_part (self, *part) == self->selected_tree;
  if (!is_shown)
    g_clear_pointer (&self->selected_tree, fireside_call_tree_unref);
}

/* Takes @stack. */
static void
set_selection (FiresideDocument *self,
               guint32 entry,
               FiresideNamedStack *stack,
               gboolean moves_centre)
{
  FiresideViewState *state = self->state;
  g_autoptr (FiresideNamedStack) function =
      fireside_named_stack_new (NULL, get_catalog (self), entry);
  gboolean has_new_centre =
      moves_centre && function != NULL && !fireside_named_stack_equal (function, state->centre);

  self->selected = entry;
  fireside_named_stack_take (&state->selected_stack, stack);
  if (has_new_centre)
    fireside_named_stack_take (&state->centre, fireside_named_stack_ref (function));
  if (has_new_centre || !fireside_named_stack_equal (function, state->selection))
    {
      g_clear_pointer (&state->source_file, g_free);
      fireside_named_stack_take (&state->selection, g_steal_pointer (&function));
      fireside_document_refresh (self);
    }
  g_signal_emit_by_name (self, "selection-changed");
}

void
fireside_document_select (FiresideDocument *self, guint32 entry)
{
  if (entry == self->selected
      && (entry == FIRESIDE_NONE
          || fireside_named_stack_equal (self->state->selection, self->state->centre)))
    return;

  g_clear_pointer (&self->selected_tree, fireside_call_tree_unref);
  set_selection (self, entry, NULL, TRUE);
}

void
fireside_document_select_node (FiresideDocument *self, FiresideCallTree *tree, guint32 node)
{
  gboolean is_sandwich = tree->kind == FIRESIDE_TREE_SANDWICH;
  gboolean has_stack =
      !is_sandwich && tree->inverted == fireside_view_state_is_on (self->state, FIRESIDE_INVERTED);

  g_clear_pointer (&self->selected_tree, fireside_call_tree_unref);
  self->selected_tree = fireside_call_tree_is_excerpt (tree) ? fireside_call_tree_ref (tree) : NULL;
  self->selected_node = node;
  set_selection (self, tree->nodes[node].entry,
                 has_stack ? fireside_named_stack_new_for_node (tree, node) : NULL, !is_sandwich);
}

guint32
fireside_document_get_selection (FiresideDocument *self)
{
  return self->selected;
}

guint32
fireside_document_find_selection (FiresideDocument *self, FiresideCallTree *tree)
{
  const FiresideSelectionFacts *facts = fireside_document_get_part (self, &fireside_selection_part);
  const FiresideNamedStack *stacks[] = { self->state->selected_stack,
                                         facts != NULL ? facts->widest : NULL };

  if (fireside_call_tree_is_excerpt (tree))
    return tree == self->selected_tree ? self->selected_node : FIRESIDE_NONE;
  for (guint i = 0; self->selected != FIRESIDE_NONE && i < G_N_ELEMENTS (stacks); i++)
    {
      guint32 node = fireside_named_stack_follow (stacks[i], tree);

      if (tree->nodes[node].entry == self->selected)
        return node;
    }
  return FIRESIDE_NONE;
}

void
fireside_document_pin (FiresideDocument *self, const char *text)
{
  FiresideViewState *state = self->state;

  g_return_if_fail (state->selection != NULL);

  fireside_view_state_set_pin (state, state->selection, state->selected_stack, text);
  fireside_document_refresh (self);
}

static gboolean
step_through_rows (FiresideDocument *self, int step)
{
  GArray *rows = fireside_document_get_part (self, &fireside_table_rows_part);
  guint position = 0;

  while (position < rows->len && g_array_index (rows, guint32, position) != self->selected)
    position++;
  if (rows->len == 0)
    return FALSE;
  if (position == rows->len)
    position = step > 0 ? rows->len - 1 : 0;
  fireside_document_select (
      self, g_array_index (rows, guint32, (position + rows->len + (guint) step) % rows->len));
  return TRUE;
}

gboolean
fireside_document_step_to_match (FiresideDocument *self, int step)
{
  const FiresideView *view = self->state->view;
  const guint8 *matches = fireside_document_get_part (self, &fireside_matches_part);
  FiresideCallTree *tree = matches != NULL ? fireside_document_get_part (self, view->frames) : NULL;
  g_autoptr (GPtrArray) charts = list_charts (self);
  guint32 node = FIRESIDE_NONE;
  guint first = 0;

  if (tree == NULL)
    return matches != NULL && step_through_rows (self, step);

  if (view->list_charts == NULL)
    g_ptr_array_add (charts, tree);
  g_ptr_array_find (charts, self->selected_tree, &first);
  for (guint i = 0; i < charts->len && node == FIRESIDE_NONE; i++)
    {
      tree = charts->pdata[(first + i) % charts->len];
      node = view->step (tree, matches, fireside_document_find_selection (self, tree), step);
    }
  if (node != FIRESIDE_NONE)
    fireside_document_select_node (self, tree, node);
  return node != FIRESIDE_NONE;
}
