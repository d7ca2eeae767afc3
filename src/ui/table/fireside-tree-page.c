/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/table/fireside-tree-page.h"

#include <glib/gi18n.h>

#include "analysis/tree/fireside-outline.h"
#include "ui/table/fireside-sheet-view.h"
#include "views/fireside-tree-view.h"

/* GtkTreeListModel takes longer for each level, so no one step opens more than this. */
#define MAX_LEVELS 200
#define INITIAL_LEVELS 12

/* Rows further down are exported as if collapsed. */
#define MAX_EXPORTED_ROWS 20000

struct _FiresideTreePage
{
  AdwBin parent_instance;

  FiresideDocument *document;
  FiresideSheetView *sheet_view;
  FiresideSheet *sheet; /* the one shown, or NULL */
  GtkTreeListModel *model;
  guint32 revealed; /* the selected node when the view last followed the selection */
};

G_DEFINE_FINAL_TYPE (FiresideTreePage, fireside_tree_page, ADW_TYPE_BIN)

static GListModel *
create_children_cb (gpointer row, gpointer data)
{
  FiresideSheet *sheet = fireside_sheet_row_get_sheet (row);
  guint32 node = fireside_sheet_row_get_id (row);

  if (!fireside_call_tree_has_children (fireside_sheet_get_tree (sheet), node))
    return NULL;
  return G_LIST_MODEL (fireside_row_list_new_for_children (sheet, node));
}

/* Opens the way to @node, and returns its position; or that of an ancestor, if it is far down. */
static guint
expand_to (FiresideTreePage *self, guint32 node)
{
  FiresideCallTree *tree = fireside_sheet_get_tree (self->sheet);
  g_autoptr (GArray) way = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GtkTreeListRow) row = NULL;
  guint n_opened = 0;

  for (; node != FIRESIDE_ROOT; node = tree->nodes[node].parent)
    {
      guint32 index = node - tree->nodes[tree->nodes[node].parent].first_child;

      g_array_append_val (way, index);
    }

  for (guint level = way->len; level-- > 0 && n_opened < MAX_LEVELS;)
    {
      g_autoptr (GtkTreeListRow) parent = g_steal_pointer (&row);
      guint32 index = g_array_index (way, guint32, level);

      if (parent != NULL)
        {
          n_opened += !gtk_tree_list_row_get_expanded (parent);
          gtk_tree_list_row_set_expanded (parent, TRUE);
        }
      row = parent != NULL ? gtk_tree_list_row_get_child_row (parent, index)
                           : gtk_tree_list_model_get_child_row (self->model, index);
    }
  return row != NULL ? gtk_tree_list_row_get_position (row) : GTK_INVALID_LIST_POSITION;
}

/* Opens each FiresideNamedStack of @stacks, in which callers come first. */
static void
expand_stacks (FiresideTreePage *self, GPtrArray *stacks)
{
  FiresideCallTree *tree = fireside_sheet_get_tree (self->sheet);

  for (guint i = 0; i < MIN (stacks->len, MAX_EXPORTED_ROWS); i++)
    {
      guint position = expand_to (self, fireside_named_stack_follow (stacks->pdata[i], tree));
      g_autoptr (GtkTreeListRow) row = position != GTK_INVALID_LIST_POSITION
                                           ? gtk_tree_list_model_get_row (self->model, position)
                                           : NULL;

      if (row != NULL)
        gtk_tree_list_row_set_expanded (row, TRUE);
    }
}

static void
show_tree (FiresideTreePage *self)
{
  FiresideCallTree *tree = fireside_sheet_get_tree (self->sheet);
  GListModel *roots =
      G_LIST_MODEL (fireside_row_list_new_for_children (self->sheet, FIRESIDE_ROOT));
  GPtrArray *saved =
      self->model == NULL ? fireside_document_get_state (self->document)->expanded : NULL;

  g_clear_object (&self->model);
  self->model = gtk_tree_list_model_new (roots, FALSE, FALSE, create_children_cb, NULL, NULL);
  self->revealed = FIRESIDE_NONE;

  if (saved != NULL)
    expand_stacks (self, saved);
  else if (!tree->inverted)
    expand_to (self, fireside_call_tree_follow_hot_path (tree, FIRESIDE_ROOT, INITIAL_LEVELS));

  fireside_sheet_view_set_rows (self->sheet_view, self->sheet, G_LIST_MODEL (self->model));
  if (g_list_model_get_n_items (roots) == 0)
    fireside_sheet_view_set_status (self->sheet_view, "fireside-tree-symbolic", _ ("No Call Tree"),
                                    _ ("There is no cost to list."));
}

/* A view that is out of sight catches up when it is shown. */
static void
update (FiresideTreePage *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  guint32 node;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (g_set_object (&self->sheet,
                    fireside_presentation_get (presentation, &fireside_tree_sheet_part))
      && self->sheet != NULL)
    show_tree (self);
  if (self->sheet == NULL)
    {
      fireside_sheet_view_set_status (
          self->sheet_view, "fireside-tree-symbolic", _ ("No Call Tree"),
          fireside_presentation_get_failure (presentation, &fireside_tree_sheet_part));
      return;
    }

  node = fireside_document_find_selection (self->document, fireside_sheet_get_tree (self->sheet));
  if (node != self->revealed)
    {
      self->revealed = node;
      fireside_sheet_view_select (self->sheet_view, node != FIRESIDE_NONE
                                                        ? expand_to (self, node)
                                                        : GTK_INVALID_LIST_POSITION);
    }
}

static void
picked_cb (FiresideTreePage *self, guint position)
{
  fireside_document_select_node (self->document, fireside_sheet_get_tree (self->sheet),
                                 fireside_sheet_view_get_id (self->sheet_view, position));
}

static void
activated_cb (FiresideTreePage *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (self->model, position);

  gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
}

static gboolean
key_pressed_cb (FiresideTreePage *self, guint key, guint code, GdkModifierType state)
{
  guint position = fireside_sheet_view_get_selected (self->sheet_view);
  gboolean opens =
      (key == GDK_KEY_Right) == (gtk_widget_get_direction (GTK_WIDGET (self)) != GTK_TEXT_DIR_RTL);
  g_autoptr (GtkTreeListRow) row = NULL;
  FiresideCallTree *tree;
  guint32 node;

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right)
      || state & gtk_accelerator_get_default_mod_mask () || self->sheet == NULL
      || position == GTK_INVALID_LIST_POSITION)
    return GDK_EVENT_PROPAGATE;

  row = gtk_tree_list_model_get_row (self->model, position);
  tree = fireside_sheet_get_tree (self->sheet);
  node = fireside_sheet_view_get_id (self->sheet_view, position);

  if (gtk_tree_list_row_get_expanded (row) != opens && gtk_tree_list_row_is_expandable (row))
    gtk_tree_list_row_set_expanded (row, opens);
  else if (opens && gtk_tree_list_row_get_expanded (row))
    fireside_document_select_node (self->document, tree, tree->nodes[node].first_child);
  else if (!opens && tree->nodes[node].parent != FIRESIDE_ROOT)
    fireside_document_select_node (self->document, tree, tree->nodes[node].parent);
  return GDK_EVENT_STOP;
}

static gboolean
fireside_tree_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FIRESIDE_TREE_PAGE (widget)->sheet_view));
}

static void
fireside_tree_page_dispose (GObject *object)
{
  FiresideTreePage *self = FIRESIDE_TREE_PAGE (object);

  adw_bin_set_child (ADW_BIN (self), NULL);
  g_clear_object (&self->model);
  g_clear_object (&self->sheet);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_tree_page_parent_class)->dispose (object);
}

static void
fireside_tree_page_class_init (FiresideTreePageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fireside_tree_page_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = fireside_tree_page_grab_focus;
}

static void
fireside_tree_page_init (FiresideTreePage *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}

GtkWidget *
fireside_tree_page_new (FiresideDocument *document, const FiresideView *view)
{
  FiresideTreePage *self = g_object_new (FIRESIDE_TYPE_TREE_PAGE, NULL);

  self->document = g_object_ref (document);
  self->sheet_view = fireside_sheet_view_new (document);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->sheet_view));

  g_signal_connect_swapped (self->sheet_view, "picked", G_CALLBACK (picked_cb), self);
  g_signal_connect_swapped (self->sheet_view, "activated", G_CALLBACK (activated_cb), self);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  return GTK_WIDGET (self);
}

void
fireside_tree_page_expand_hot_path (FiresideTreePage *self)
{
  FiresideCallTree *tree = self->sheet != NULL ? fireside_sheet_get_tree (self->sheet) : NULL;

  if (tree != NULL)
    fireside_document_select_node (
        self->document, tree,
        fireside_call_tree_follow_hot_path (
            tree, self->revealed != FIRESIDE_NONE ? self->revealed : FIRESIDE_ROOT, MAX_LEVELS));
}

GPtrArray *
fireside_tree_page_list_expanded (FiresideTreePage *self)
{
  g_autoptr (GHashTable) stack_of_node = g_hash_table_new (NULL, NULL);
  FiresideCallTree *tree;
  GPtrArray *stacks;

  if (self->sheet == NULL)
    return NULL;

  tree = fireside_sheet_get_tree (self->sheet);
  stacks = g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_named_stack_unref);
  for (guint i = 0;
       i < MIN (g_list_model_get_n_items (G_LIST_MODEL (self->model)), MAX_EXPORTED_ROWS); i++)
    {
      g_autoptr (GtkTreeListRow) row = gtk_tree_list_model_get_row (self->model, i);
      guint32 node = fireside_sheet_view_get_id (self->sheet_view, i);
      FiresideNamedStack *callers =
          g_hash_table_lookup (stack_of_node, GUINT_TO_POINTER (tree->nodes[node].parent));

      if (!gtk_tree_list_row_get_expanded (row))
        continue;
      g_ptr_array_add (stacks,
                       fireside_named_stack_new (callers, tree->catalog, tree->nodes[node].entry));
      g_hash_table_insert (stack_of_node, GUINT_TO_POINTER (node), stacks->pdata[stacks->len - 1]);
    }
  return stacks;
}
