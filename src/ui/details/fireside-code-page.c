/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/details/fireside-code-page.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "document/fireside-export-task.h"
#include "model/fireside-name.h"
#include "ui/details/fireside-listing-widget.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-recent.h"
#include "ui/widgets/fireside-settings.h"
#include "views/fireside-code-views.h"

#define MAX_FOLDERS 20
#define MAX_FILES 20

/* The halves stand side by side from this width on, which grows with the columns of costs. */
#define MIN_WIDTH 760
#define WIDTH_PER_COLUMN 140

struct _FiresideCodePage
{
  GtkWidget parent_instance;

  GtkWidget *box;
  AdwWindowTitle *title;
  GtkMenuButton *files_button;
  GtkLabel *failure;
  GtkOrientable *paned;
  GtkLabel *source_notes;
  GtkLabel *asm_notes;
  GtkWidget *choose_button;
  FiresideListingWidget *source;
  FiresideListingWidget *code;
  FiresideListingWidget *current; /* the one of those that the user was last in */

  FiresideDocument *document;
  FiresidePresentation *presentation; /* which owns the listings that are shown */
};

G_DEFINE_FINAL_TYPE (FiresideCodePage, fireside_code_page, GTK_TYPE_WIDGET)

static const FiresideCodeListing *
get_source (FiresideCodePage *self)
{
  return fireside_listing_widget_get_listing (self->source);
}

static void
code_moved_cb (FiresideCodePage *self)
{
  const FiresideListingRow *instruction = fireside_listing_widget_get_cursor (self->code);
  const FiresideListingRow *line;

  if (instruction == NULL || get_source (self) == NULL)
    return;

  fireside_listing_widget_set_cursor (
      self->source, fireside_code_listing_find_code (get_source (self), instruction));
  line = fireside_listing_widget_get_cursor (self->source);
  fireside_listing_widget_mark (self->code, line != NULL ? line->place : instruction->place);
}

/* Of a line's instructions, the cursor goes to a suspect, or else to the hottest. */
static void
source_moved_cb (FiresideCodePage *self)
{
  const FiresideCodeListing *code = fireside_listing_widget_get_listing (self->code);
  const FiresideListingRow *line = fireside_listing_widget_get_cursor (self->source);
  guint32 best = FIRESIDE_NONE;
  double most = -1;

  if (code == NULL || line == NULL)
    return;

  for (guint32 i = 0; i < code->rows->len; i++)
    {
      const FiresideListingRow *row = fireside_code_listing_get_row (code, i);

      if (row->heat + row->is_suspect > most && fireside_listing_row_is_at (row, line->place))
        {
          best = i;
          most = row->heat + row->is_suspect;
        }
    }
  fireside_listing_widget_set_cursor (self->code, best);
  fireside_listing_widget_mark (self->code, line->place);
}

static void
focus_changed_cb (FiresideCodePage *self, GParamSpec *pspec, FiresideListingWidget *half)
{
  if (gtk_widget_has_focus (GTK_WIDGET (half)))
    self->current = half;
}

static void
offer_files (FiresideCodePage *self)
{
  const FiresideLineCosts *costs =
      fireside_presentation_get (self->presentation, &fireside_line_costs_part);
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_set_visible (GTK_WIDGET (self->files_button), costs != NULL && costs->parts->len > 1);
  for (guint i = 0; costs != NULL && i < MIN (costs->parts->len, MAX_FILES); i++)
    {
      const FiresideFilePart *part = &g_array_index (costs->parts, FiresideFilePart, i);
      g_autofree char *name = fireside_get_place_label (part->file);
      g_autofree char *cost =
          fireside_format_cost (part->self, costs->metric, FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *text = g_strjoin (" · ", name, cost, NULL);
      g_autofree char *label = fireside_make_menu_label (text);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "code.show-file", "s", part->file);
      g_menu_append_item (menu, item);
    }
  gtk_menu_button_set_menu_model (self->files_button, G_MENU_MODEL (menu));
}

/* Returns whether the listing is a new one. */
static gboolean
show_half (FiresideListingWidget *half, GtkLabel *notes, const FiresideCodeListing *listing)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_new = listing != fireside_listing_widget_get_listing (half);

  for (guint i = 0; listing != NULL && i < listing->notes->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "",
                            (const char *) listing->notes->pdata[i]);
  gtk_label_set_text (notes, text->str);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (notes)), text->len > 0);
  gtk_widget_set_visible (gtk_widget_get_ancestor (GTK_WIDGET (half), GTK_TYPE_BOX),
                          listing != NULL);
  if (is_new)
    fireside_listing_widget_set_listing (half, listing);
  return is_new;
}

static void
show_title (FiresideCodePage *self,
            const FiresideCodeListing *source,
            const FiresideCodeListing *code)
{
  const FiresideCodeListing *first = source != NULL ? source : code;
  const char *failure =
      fireside_presentation_get_failure (self->presentation, &fireside_source_part);
  g_autofree char *subtitle = first != NULL ? fireside_code_listing_dup_subtitle (first) : NULL;
  g_autofree char *path =
      source != NULL && source->path != NULL ? fireside_name_limit (source->path) : NULL;
  g_autofree char *reason = fireside_name_limit (failure != NULL ? failure : "");

  adw_window_title_set_title (self->title, first != NULL ? first->function : "");
  adw_window_title_set_subtitle (self->title, first != NULL ? subtitle : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), path);
  gtk_label_set_text (self->failure, reason);
  gtk_widget_set_visible (GTK_WIDGET (self->failure), failure != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->paned), first != NULL);
  gtk_widget_set_vexpand (GTK_WIDGET (self->failure), first == NULL);
  gtk_label_set_xalign (self->failure, first != NULL ? 0 : 0.5f);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "code.step", first != NULL);
  gtk_widget_set_visible (self->choose_button, source != NULL && source->path == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "code.edit", path != NULL);
}

static void
update (FiresideCodePage *self)
{
  FiresidePresentation *presentation = fireside_document_get_presentation (self->document);
  const FiresideCodeListing *source =
      fireside_presentation_get (presentation, &fireside_source_part);
  const FiresideCodeListing *code = fireside_presentation_get (presentation, &fireside_asm_part);
  g_autoptr (FiresidePresentation) earlier = self->presentation;
  gboolean had_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
  gboolean has_new_source = show_half (self->source, self->source_notes, source);
  gboolean has_new_code = show_half (self->code, self->asm_notes, code);

  self->presentation = fireside_presentation_ref (presentation);
  if (earlier != NULL && !has_new_source && !has_new_code && (source != NULL || code != NULL))
    return;

  show_title (self, source, code);
  offer_files (self);
  if ((source == NULL) != (code == NULL))
    self->current = source != NULL ? self->source : self->code;

  /* The hottest instruction is the best start, unless it has no line in this file. */
  if (has_new_code && source != NULL && code != NULL && code->hottest->len > 0
      && fireside_code_listing_find_code (source, fireside_listing_widget_get_cursor (self->code))
             != FIRESIDE_NONE)
    code_moved_cb (self);
  else if (!has_new_code)
    source_moved_cb (self);

  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_file_cb (GtkWidget *widget, const char *action, GVariant *file)
{
  fireside_document_set_source_file (FIRESIDE_CODE_PAGE (widget)->document,
                                     g_variant_get_string (file, NULL));
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *step)
{
  fireside_listing_widget_step (FIRESIDE_CODE_PAGE (widget)->current, g_variant_get_int32 (step));
}

/* The application for the file's own type might run it, so it goes to the one for plain text. */
static void
edit_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GFile) file = g_file_new_for_path (get_source (FIRESIDE_CODE_PAGE (widget))->path);
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (widget));
  g_autoptr (GError) error = NULL;

  if (editor == NULL
      || !g_app_info_launch (editor, &(GList){ file }, G_APP_LAUNCH_CONTEXT (context), &error))
    gtk_widget_activate_action (widget, "win.tell", "s",
                                error != NULL ? error->message : _ ("No text editor is installed"));
}

static void
folder_chosen_cb (GtkWidget *widget, GListModel *files)
{
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);
  g_autoptr (GVariant) old = g_settings_get_value (fireside_get_settings (), "source-folders");
  g_autofree const char **others = g_variant_get_bytestring_array (old, NULL);
  const char *folders[MAX_FOLDERS] = { g_file_peek_path (folder) };
  gssize n_folders = 1;

  if (folders[0] == NULL)
    return;
  for (guint i = 0; others[i] != NULL && n_folders < MAX_FOLDERS; i++)
    if (!g_str_equal (others[i], folders[0]))
      folders[n_folders++] = others[i];
  g_settings_set_value (fireside_get_settings (), "source-folders",
                        g_variant_new_bytestring_array (folders, n_folders));
}

static void
choose_folder_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  fireside_choose_folder (widget, _ ("Choose the Source Folder"), folder_chosen_cb);
}

static void
locate_sources (FiresideCodePage *self)
{
  g_autoptr (GVariant) value = g_settings_get_value (fireside_get_settings (), "source-folders");
  g_autofree const char **folders = g_variant_get_bytestring_array (value, NULL);
  g_autoptr (GPtrArray) files = fireside_document_list_files (self->document);

  fireside_document_set_source_places (self->document, folders,
                                       files->len > 0 ? files->pdata[files->len - 1] : NULL);
}

/* Until there is a listing, the page keeps the focus for it. */
static gboolean
fireside_code_page_grab_focus (GtkWidget *widget)
{
  FiresideCodePage *self = FIRESIDE_CODE_PAGE (widget);

  gtk_widget_set_focusable (widget, fireside_listing_widget_get_listing (self->current) == NULL);
  return gtk_widget_get_focusable (widget)
             ? GTK_WIDGET_CLASS (fireside_code_page_parent_class)->grab_focus (widget)
             : gtk_widget_grab_focus (GTK_WIDGET (self->current));
}

static void
fireside_code_page_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *least,
                            int *natural,
                            int *least_baseline,
                            int *natural_baseline)
{
  gtk_widget_measure (FIRESIDE_CODE_PAGE (widget)->box, orientation, -1, least, natural, NULL,
                      NULL);
}

static void
fireside_code_page_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FiresideCodePage *self = FIRESIDE_CODE_PAGE (widget);
  guint n_columns = get_source (self) != NULL ? get_source (self)->n_columns : 1;
  int least;

  gtk_orientable_set_orientation (self->paned,
                                  width >= MIN_WIDTH + (int) n_columns * WIDTH_PER_COLUMN
                                      ? GTK_ORIENTATION_HORIZONTAL
                                      : GTK_ORIENTATION_VERTICAL);
  gtk_widget_measure (self->box, GTK_ORIENTATION_VERTICAL, width, &least, NULL, NULL, NULL);
  gtk_widget_allocate (self->box, width, MAX (height, least), -1, NULL);
}

static void
fireside_code_page_dispose (GObject *object)
{
  FiresideCodePage *self = FIRESIDE_CODE_PAGE (object);

  g_clear_pointer (&self->box, gtk_widget_unparent);
  g_clear_pointer (&self->presentation, fireside_presentation_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_code_page_parent_class)->dispose (object);
}

static void
fireside_code_page_class_init (FiresideCodePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_code_page_dispose;
  widget_class->grab_focus = fireside_code_page_grab_focus;
  widget_class->measure = fireside_code_page_measure;
  widget_class->size_allocate = fireside_code_page_size_allocate;

  gtk_widget_class_install_action (widget_class, "code.choose-folder", NULL, choose_folder_cb);
  gtk_widget_class_install_action (widget_class, "code.show-file", "s", show_file_cb);
  gtk_widget_class_install_action (widget_class, "code.step", "i", step_cb);
  gtk_widget_class_install_action (widget_class, "code.edit", NULL, edit_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_j, GDK_CONTROL_MASK, "code.step", "i",
                                       1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_j, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "code.step", "i", -1);

  g_type_ensure (FIRESIDE_TYPE_LISTING_WIDGET);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/fireside/Fireside/fireside-code-page.ui");
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, box);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, title);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, files_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, failure);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, paned);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, source_notes);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, asm_notes);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, choose_button);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, source);
  gtk_widget_class_bind_template_child (widget_class, FiresideCodePage, code);
  gtk_widget_class_bind_template_callback (widget_class, source_moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, code_moved_cb);
  gtk_widget_class_bind_template_callback (widget_class, focus_changed_cb);
}

static void
fireside_code_page_init (FiresideCodePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fireside_code_page_new (FiresideDocument *document, const FiresideView *view)
{
  FiresideCodePage *self = g_object_new (FIRESIDE_TYPE_CODE_PAGE, NULL);

  self->document = g_object_ref (document);
  self->current = view->parts[0] == &fireside_asm_part ? self->code : self->source;
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (fireside_get_settings (), "changed::source-folders",
                           G_CALLBACK (locate_sources), self, G_CONNECT_SWAPPED);
  locate_sources (self);
  update (self);
  return GTK_WIDGET (self);
}

void
fireside_code_page_prepare_export (FiresideCodePage *self, FiresideViewState *state)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (self->presentation);

  state->view = fireside_view_find (self->current == self->code ? "asm" : "source");
  if (state->selection == NULL)
    state->selection =
        fireside_named_stack_new (NULL, fireside_analysis_get_catalog (analysis),
                                  fireside_find_listed_function (self->presentation));
}
