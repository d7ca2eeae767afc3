/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/table/fireside-sheet-view.h"

#include <glib/gi18n.h>

#include "ui/table/fireside-name-cell.h"
#include "ui/table/fireside-value-cell.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-share.h"
#include "views/fireside-functions-view.h"

/* Columns are sized once, to this many rows, so that they do not jump while scrolling. */
#define N_MEASURED_ROWS 60

/* More would stall the window. */
#define MAX_COPIED_ROWS 10000

#define MIN_NAME_WIDTH 260
#define MAX_TEXT_WIDTH 150
#define CELL_PADDING 22
#define TITLE_PADDING 30
#define SHARE_GAP 16
#define SPREAD_GAP 4

struct _FiresideSheetView
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkColumnView *columns;
  GtkMultiSelection *selection;
  AdwStatusPage *status_page;

  FiresideDocument *document;
  FiresideSheet *sheet;
  GHashTable *bound_cells; /* from GtkListItem to its Column */
  guint sorted_field;      /* as the last comparison found it */
  guint frames_until_scroll;
  gboolean is_updating;
};

/* What a column's factory and sorter know. */
typedef struct
{
  FiresideSheetView *view;
  guint field;
  gboolean is_numeric;
  int share_width;
} Column;

G_DEFINE_FINAL_TYPE (FiresideSheetView, fireside_sheet_view, ADW_TYPE_BIN)

enum
{
  PICKED,
  ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static FiresideSheetRow *
unwrap (gpointer item)
{
  return GTK_IS_TREE_LIST_ROW (item) ? gtk_tree_list_row_get_item (item) : g_object_ref (item);
}

static guint32
get_id (GListModel *rows, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (rows, position);
  g_autoptr (FiresideSheetRow) row = unwrap (item);

  return fireside_sheet_row_get_id (row);
}

static void
setup_cb (Column *column, GtkListItem *item)
{
  gtk_list_item_set_child (item, column->field == 0
                                     ? fireside_name_cell_new (column->view->document)
                                     : fireside_value_cell_new (column->is_numeric));
}

static void
fill_cell (GtkListItem *list_item, Column *column, gpointer unused)
{
  gpointer item = gtk_list_item_get_item (list_item);
  GtkWidget *cell = gtk_list_item_get_child (list_item);
  g_autoptr (FiresideSheetRow) row = unwrap (item);
  FiresideValue value;

  if (column->field == 0)
    {
      fireside_name_cell_set_row (FIRESIDE_NAME_CELL (cell), row,
                                  GTK_IS_TREE_LIST_ROW (item) ? item : NULL);
      return;
    }

  value =
      fireside_sheet_get_value (fireside_sheet_row_get_sheet (row), fireside_sheet_row_get_id (row),
                                column->field, FIRESIDE_NUMBERS_LOCAL);
  fireside_value_cell_set_value (FIRESIDE_VALUE_CELL (cell), value, column->share_width);
}

static void
bind_cb (Column *column, GtkListItem *item)
{
  g_hash_table_insert (column->view->bound_cells, item, column);
  fill_cell (item, column, NULL);
}

static void
unbind_cb (Column *column, GtkListItem *item)
{
  g_hash_table_remove (column->view->bound_cells, item);
  if (column->field == 0)
    fireside_name_cell_set_row (FIRESIDE_NAME_CELL (gtk_list_item_get_child (item)), NULL, NULL);
}

/* Rows are sorted on a worker, not by GTK. GTK 4.8 does not tell which column it wants sorted, so
 * the sorters only say that they were asked. The first to be asked is the one. */
static int
note_field_cb (gconstpointer a, gconstpointer b, gpointer data)
{
  Column *column = data;

  if (column->view->sorted_field == G_MAXUINT)
    column->view->sorted_field = column->field;
  return GTK_ORDERING_SMALLER;
}

static void
show_sort (FiresideSheetView *self, guint field, gboolean ascending)
{
  g_autoptr (GtkColumnViewColumn) column =
      g_list_model_get_item (gtk_column_view_get_columns (self->columns), field);
  gboolean was_updating = self->is_updating;

  self->is_updating = TRUE;
  gtk_column_view_sort_by_column (self->columns, column,
                                  ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
  self->sorted_field = field;
  self->is_updating = was_updating;
}

static void
sorter_changed_cb (FiresideSheetView *self, GtkSorterChange change, GtkSorter *sorter)
{
  guint previous_field = self->sorted_field;
  GtkOrdering order;
  FiresideSort sort;

  if (self->is_updating || self->sheet == NULL)
    return;

  self->sorted_field = G_MAXUINT;
  order = gtk_sorter_compare (sorter, self, sorter);
  if (self->sorted_field == G_MAXUINT)
    return;

  /* GTK's first click always ascends, but costs are wanted largest first. */
  sort = fireside_sheet_get_fields (self->sheet, NULL)[self->sorted_field].sort;
  if (self->sorted_field == previous_field)
    sort.ascending = order == GTK_ORDERING_SMALLER;

  show_sort (self, self->sorted_field, sort.ascending);
  fireside_document_set_sort (self->document, sort);
}

static int
measure_text (PangoLayout *layout, const char *text)
{
  int width = 0;

  if (text != NULL)
    {
      pango_layout_set_text (layout, text, -1);
      pango_layout_get_pixel_size (layout, &width, NULL);
    }
  return width;
}

static void
keep_longer (PangoLayout *layout, char **longest, char **text)
{
  /* Digits are all as wide as each other, so only words need measuring. */
  gboolean are_words = *text != NULL && *longest != NULL && g_ascii_isalpha (**text)
                       && !g_str_equal (*text, *longest);

  if (*text != NULL
      && (*longest == NULL
          || (are_words ? measure_text (layout, *text) > measure_text (layout, *longest)
                        : g_utf8_strlen (*text, -1) > g_utf8_strlen (*longest, -1))))
    {
      g_free (*longest);
      *longest = g_steal_pointer (text);
    }
}

/* A tree shows few rows at first, so its first nodes stand in for those to come. */
static FiresideValue
find_longest (FiresideSheetView *self, PangoLayout *layout, GListModel *rows, guint field)
{
  FiresideCallTree *tree = fireside_sheet_get_tree (self->sheet);
  guint n_rows = tree != NULL ? tree->n_nodes - 1 : g_list_model_get_n_items (rows);
  guint stride = MAX (n_rows / N_MEASURED_ROWS, 1);
  FiresideValue longest = { 0 };

  for (guint i = 0; i < n_rows; i += i < N_MEASURED_ROWS ? 1 : stride)
    {
      g_auto (FiresideValue) value = fireside_sheet_get_value (
          self->sheet, tree != NULL ? i + 1 : get_id (rows, i), field, FIRESIDE_NUMBERS_LOCAL);

      keep_longer (layout, &longest.text, &value.text);
      keep_longer (layout, &longest.share, &value.share);
    }
  return longest;
}

static int
measure_column (FiresideSheetView *self,
                GListModel *rows,
                const FiresideField *field,
                Column *column)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autoptr (PangoAttrList) tabular = pango_attr_list_new ();
  g_auto (FiresideValue) longest = find_longest (self, layout, rows, column->field);
  int title_width =
      MAX (measure_text (layout, field->title), measure_text (layout, field->run_name)) * 9 / 10
      + TITLE_PADDING;
  int width;

  pango_attr_list_insert (tabular, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, tabular);
  width = measure_text (layout, longest.text);

  if (field->has_share)
    {
      column->share_width = MAX (measure_text (layout, longest.share),
                                 measure_text (layout, field->is_mean ? "±100%" : "<0.01%"))
                            + (field->is_mean ? SPREAD_GAP : SHARE_GAP);
      width = MAX (width, measure_text (layout, "0.00 ms")) + column->share_width;
    }
  else if (field->kind == FIRESIDE_FIELD_SELF_CHANGE || field->kind == FIRESIDE_FIELD_TOTAL_CHANGE)
    {
      width = MAX (width, measure_text (layout, "+00.00 ms"));
      if (field->has_change_bar)
        width = (int) ((width + CELL_PADDING) / (1 - FIRESIDE_CHANGE_BAR_ROOM)) - CELL_PADDING;
    }
  else if (field->kind == FIRESIDE_FIELD_SPARKS)
    {
      width = FIRESIDE_SPARKS_WIDTH;
    }
  else if (!field->is_numeric)
    {
      width = MIN (width, MAX_TEXT_WIDTH);
    }
  else
    {
      width = MAX (width, measure_text (layout, "000,000"));
    }
  return MAX (width + CELL_PADDING, title_width);
}

static GtkColumnViewColumn *
make_column (FiresideSheetView *self, guint index)
{
  const FiresideField *field = &fireside_sheet_get_fields (self->sheet, NULL)[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *title = fireside_field_get_title (field, "\n");
  GtkColumnViewColumn *widget = gtk_column_view_column_new (title, factory);
  Column *column = g_new (Column, 1);

  *column = (Column){ self, index, field->is_numeric, 0 };
  g_object_set_data_full (G_OBJECT (factory), "column", column, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), column);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cb), column);

  gtk_column_view_column_set_resizable (widget, TRUE);
  gtk_column_view_column_set_expand (widget, index == 0);
  gtk_column_view_column_set_fixed_width (widget, MIN_NAME_WIDTH);

  if (field->is_sortable)
    {
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (note_field_cb, column, NULL));

      gtk_column_view_column_set_sorter (widget, sorter);
    }
  return widget;
}

static void
follow_sort (FiresideSheetView *self)
{
  FiresideSort sort = fireside_get_table_sort (fireside_document_get_presentation (self->document));
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (self->sheet, &n_fields);

  for (guint i = 0; i < n_fields; i++)
    if (fields[i].is_sortable && fields[i].sort.key == sort.key
        && fields[i].sort.index == sort.index)
      show_sort (self, i, sort.ascending);
}

/* All but the name's, which takes the room that is left. */
static void
fit_columns (FiresideSheetView *self, GListModel *rows)
{
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (self->sheet, &n_fields);

  for (guint i = 1; i < n_fields; i++)
    {
      g_autoptr (GtkColumnViewColumn) widget =
          g_list_model_get_item (gtk_column_view_get_columns (self->columns), i);
      Column *column =
          g_object_get_data (G_OBJECT (gtk_column_view_column_get_factory (widget)), "column");

      gtk_column_view_column_set_fixed_width (widget,
                                              measure_column (self, rows, &fields[i], column));
    }
}

static void
make_columns (FiresideSheetView *self, GListModel *rows)
{
  GListModel *columns = gtk_column_view_get_columns (self->columns);
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (self->sheet, &n_fields);

  gtk_column_view_sort_by_column (self->columns, NULL, GTK_SORT_ASCENDING);
  for (guint i = g_list_model_get_n_items (columns); i-- > 0;)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);

      gtk_column_view_remove_column (self->columns, column);
    }

  for (guint i = 0; i < n_fields; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = make_column (self, i);

      gtk_column_view_append_column (self->columns, column);

      if (fields[i].is_numeric)
        fireside_align_last_title (self->columns);
    }
  fit_columns (self, rows);
}

/* GTK can only scroll to a row once it has laid the rows out, which takes it a frame. */
static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  FiresideSheetView *self = FIRESIDE_SHEET_VIEW (widget);
  guint position = fireside_sheet_view_get_selected (self);

  if (--self->frames_until_scroll > 0)
    return G_SOURCE_CONTINUE;

  if (position != GTK_INVALID_LIST_POSITION)
    fireside_scroll_to_row (self->columns, position);
  return G_SOURCE_REMOVE;
}

static void
scroll_to_selected (FiresideSheetView *self)
{
  if (self->frames_until_scroll == 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_cb, NULL, NULL);
  self->frames_until_scroll = 2;
}

static void
selected_cb (FiresideSheetView *self)
{
  g_autoptr (GtkBitset) selected =
      gtk_selection_model_get_selection (GTK_SELECTION_MODEL (self->selection));

  if (!self->is_updating && gtk_bitset_get_size (selected) == 1)
    g_signal_emit (self, signals[PICKED], 0, gtk_bitset_get_minimum (selected));
}

static gboolean
copy_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideSheetView *self = FIRESIDE_SHEET_VIEW (widget);
  g_autoptr (GtkBitset) selected =
      gtk_selection_model_get_selection (GTK_SELECTION_MODEL (self->selection));
  guint n_rows = (guint) MIN (gtk_bitset_get_size (selected), MAX_COPIED_ROWS);
  g_autofree guint32 *rows = g_new (guint32, n_rows);
  g_autofree char *confirmation =
      g_strdup_printf (ngettext ("%u row copied", "%u rows copied", n_rows), n_rows);
  g_autofree char *text = NULL;

  if (n_rows == 0)
    return FALSE;

  for (guint i = 0; i < n_rows; i++)
    rows[i] = fireside_sheet_view_get_id (self, gtk_bitset_get_nth (selected, i));

  text = fireside_sheet_copy_rows (self->sheet, rows, n_rows);
  fireside_copy_text (widget, text,
                      n_rows < gtk_bitset_get_size (selected)
                          ? _ ("The first 10,000 rows were copied; export CSV for all")
                          : confirmation);
  return TRUE;
}

static void
activate_cb (FiresideSheetView *self, guint position)
{
  g_signal_emit (self, signals[ACTIVATED], 0, position);
}

static gboolean
fireside_sheet_view_grab_focus (GtkWidget *widget)
{
  GtkWidget *page = gtk_stack_get_visible_child (FIRESIDE_SHEET_VIEW (widget)->stack);

  return gtk_widget_get_focus_child (page) != NULL
         || gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
}

static void
fireside_sheet_view_dispose (GObject *object)
{
  FiresideSheetView *self = FIRESIDE_SHEET_VIEW (object);

  /* The columns may outlive the view, but their cells must not be bound then. */
  self->is_updating = TRUE;
  if (adw_bin_get_child (ADW_BIN (self)) != NULL)
    gtk_multi_selection_set_model (self->selection, NULL);
  adw_bin_set_child (ADW_BIN (self), NULL);
  g_clear_object (&self->sheet);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_sheet_view_parent_class)->dispose (object);
}

static void
fireside_sheet_view_finalize (GObject *object)
{
  g_hash_table_unref (FIRESIDE_SHEET_VIEW (object)->bound_cells);

  G_OBJECT_CLASS (fireside_sheet_view_parent_class)->finalize (object);
}

static void
fireside_sheet_view_class_init (FiresideSheetViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_sheet_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = fireside_sheet_view_finalize;
  widget_class->grab_focus = fireside_sheet_view_grab_focus;

  signals[PICKED] = g_signal_new ("picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[ACTIVATED] = g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_cb, NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-sheet-view.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideSheetView, stack);
  gtk_widget_class_bind_template_child (widget_class, FiresideSheetView, columns);
  gtk_widget_class_bind_template_child (widget_class, FiresideSheetView, selection);
  gtk_widget_class_bind_template_child (widget_class, FiresideSheetView, status_page);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
fireside_sheet_view_init (FiresideSheetView *self)
{
  self->bound_cells = g_hash_table_new (NULL, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_column_view_get_sorter (self->columns), "changed",
                           G_CALLBACK (sorter_changed_cb), self, G_CONNECT_SWAPPED);
}

FiresideSheetView *
fireside_sheet_view_new (FiresideDocument *document)
{
  FiresideSheetView *self = g_object_new (FIRESIDE_TYPE_SHEET_VIEW, NULL);

  self->document = g_object_ref (document);
  return self;
}

void
fireside_sheet_view_set_rows (FiresideSheetView *self, FiresideSheet *sheet, GListModel *rows)
{
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  /* Told of both at once, GTK would fetch every new row in search of the old ones. */
  self->is_updating = TRUE;
  gtk_multi_selection_set_model (self->selection, NULL);
  if (g_set_object (&self->sheet, sheet))
    make_columns (self, rows);
  follow_sort (self);
  gtk_multi_selection_set_model (self->selection, rows);
  self->is_updating = FALSE;

  gtk_stack_set_visible_child_name (self->stack, "rows");
  if (had_focus)
    gtk_widget_child_focus (GTK_WIDGET (self->columns), GTK_DIR_TAB_FORWARD);
}

void
fireside_sheet_view_set_entries (FiresideSheetView *self, FiresideSheet *table, GArray *entries)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->columns));
  g_autoptr (FiresideRowList) rows = fireside_row_list_new_for_entries (table, entries);

  if (self->sheet == NULL || !fireside_sheet_has_same_fields (self->sheet, table))
    {
      fireside_sheet_view_set_rows (self, table, G_LIST_MODEL (rows));
      return;
    }

  /* Given new items, GTK builds some 200 rows of widgets anew, which each keystroke would feel. */
  self->is_updating = TRUE;
  gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->selection));
  if (gtk_adjustment_get_value (scroll) > 0)
    fireside_scroll_to_row (self->columns, 0);
  if (g_set_object (&self->sheet, table))
    fit_columns (self, G_LIST_MODEL (rows));
  follow_sort (self);
  fireside_row_list_set_entries (
      FIRESIDE_ROW_LIST (gtk_multi_selection_get_model (self->selection)), table, entries);
  g_hash_table_foreach (self->bound_cells, (GHFunc) fill_cell, NULL);
  self->is_updating = FALSE;

  gtk_stack_set_visible_child_name (self->stack, "rows");
}

void
fireside_sheet_view_set_status (FiresideSheetView *self,
                                const char *icon,
                                const char *title,
                                const char *description)
{
  adw_status_page_set_icon_name (self->status_page, icon);
  adw_status_page_set_title (self->status_page, title);
  adw_status_page_set_description (self->status_page, description);
  gtk_stack_set_visible_child_name (self->stack, "status");
}

guint32
fireside_sheet_view_get_id (FiresideSheetView *self, guint position)
{
  return get_id (G_LIST_MODEL (self->selection), position);
}

guint
fireside_sheet_view_get_selected (FiresideSheetView *self)
{
  g_autoptr (GtkBitset) selected =
      gtk_selection_model_get_selection (GTK_SELECTION_MODEL (self->selection));

  return gtk_bitset_get_minimum (selected);
}

void
fireside_sheet_view_select (FiresideSheetView *self, guint position)
{
  GtkSelectionModel *selection = GTK_SELECTION_MODEL (self->selection);

  if (position != GTK_INVALID_LIST_POSITION
      && gtk_selection_model_is_selected (selection, position))
    return;

  self->is_updating = TRUE;
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_selection_model_select_item (selection, position, TRUE);
  else
    gtk_selection_model_unselect_all (selection);
  self->is_updating = FALSE;

  scroll_to_selected (self);
}
