/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "ui/flame/fireside-flame-widget-private.h"
#include "views/fireside-flames.h"

#define MARGIN 8
#define PANEL_GAP 12

#define GLIDE_MS 200

/* A shallow graph gets taller rows, up to this many times the usual. */
#define MAX_ROW_STRETCH 2.2

/* A selected frame that is narrower than this is zoomed in on. */
#define MIN_SELECTED_WIDTH (FIRESIDE_HAIRLINE + 1)

G_DEFINE_FINAL_TYPE_WITH_CODE (FiresideFlameWidget,
                               fireside_flame_widget,
                               FIRESIDE_TYPE_SCROLLABLE,
                               G_IMPLEMENT_INTERFACE (FIRESIDE_TYPE_CANVAS,
                                                      fireside_flame_widget_canvas_init))

static void
invalidate (FiresideFlameWidget *self)
{
  if (!self->is_allocating)
    gtk_widget_queue_resize (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
clear_panels (FiresideFlameWidget *self)
{
  for (guint i = 0; i < self->n_panels; i++)
    fireside_flame_layout_free (self->panels[i].layout);
  self->n_panels = 0;
  g_clear_pointer (&self->frames, gsk_render_node_unref);
  g_clear_pointer (&self->minimap, gsk_render_node_unref);
}

static FiresideViewport
get_viewport (FiresideFlameWidget *self)
{
  FiresideViewport to = fireside_camera_get_viewport (self->camera);
  double progress = adw_animation_get_value (self->glide);

  if (adw_animation_get_state (self->glide) == ADW_ANIMATION_PLAYING)
    {
      to.offset = adw_lerp (self->glide_from.offset, to.offset, progress);
      to.span = adw_lerp (self->glide_from.span, to.span, progress);
    }
  return to;
}

static void
lay_out_panel (FiresideFlameWidget *self, guint index, FiresideSizing sizing)
{
  FiresideFlameGraph graph = fireside_flame_widget_get_graph (self);
  FiresideFlamePanel *panel = &self->panels[index];
  const graphene_rect_t *bounds = &panel->bounds;
  FiresideFlamePainter *painter = &panel->painter;

  *painter = fireside_flame_graph_get_painter (&graph, 0,
                                               fireside_document_get_presentation (self->document));
  painter->style.sizing = sizing;
  painter->selected = fireside_document_get_selection (self->document);
  painter->x = bounds->origin.x;
  painter->width = bounds->size.width;
  painter->root_y = graph.hangs
                        ? bounds->origin.y - self->scroll
                        : bounds->origin.y + bounds->size.height + self->scroll - self->row_height;
  painter->row_step = graph.hangs ? self->row_height : -self->row_height;
  panel->layout =
      fireside_flame_layout_new (self->tree, self->folding, sizing, get_viewport (self),
                                 bounds->size.width, (guint) (self->scroll / self->row_height),
                                 (guint) (bounds->size.height / self->row_height) + 2);
}

/* Returns the height of the tallest panel's content. */
static double
lay_out_panels (FiresideFlameWidget *self, const FiresideSizing *sizings, guint n_sizings)
{
  clear_panels (self);
  for (self->n_rows = 0; self->n_panels < n_sizings; self->n_panels++)
    {
      lay_out_panel (self, self->n_panels, sizings[self->n_panels]);
      self->n_rows = MAX (self->n_rows, self->panels[self->n_panels].layout->n_rows);
    }
  return self->n_rows * self->row_height;
}

static void
fold (FiresideFlameWidget *self, guint n_rows)
{
  fireside_folding_free (self->folding);
  self->folding = fireside_fold_flames (fireside_document_get_presentation (self->document),
                                        fireside_document_get_state (self->document), self->tree);
  fireside_folding_keep_frames (self->folding, self->selected, 1);
  fireside_folding_fit (self->folding, fireside_camera_get_viewport (self->camera).anchor, n_rows);
}

static void
place_panels (FiresideFlameWidget *self, guint n_panels, int width, int height)
{
  gboolean stacked = fireside_flame_widget_get_graph (self).is_stacked;
  int n_across = stacked ? 1 : (int) n_panels;
  int n_down = stacked ? (int) n_panels : 1;
  int heading = n_panels > 1 || fireside_call_tree_is_excerpt (self->tree)
                    ? FIRESIDE_FLAME_HEADING_HEIGHT
                    : 0;
  int step_x = (width - 2 * MARGIN + PANEL_GAP) / n_across;
  int step_y = (height - 2 * MARGIN + PANEL_GAP) / n_down;

  for (int i = 0; i < (int) n_panels; i++)
    graphene_rect_init (&self->panels[i].bounds, (float) (MARGIN + i % n_across * step_x),
                        (float) (MARGIN + i % n_down * step_y + heading),
                        (float) MAX (step_x - PANEL_GAP, 1),
                        (float) MAX (step_y - PANEL_GAP - heading, 1));
}

static void
reveal_selected (FiresideFlameWidget *self)
{
  const graphene_size_t *size = &self->panels[0].bounds.size;
  double top =
      fireside_flame_get_row_of (self->tree, self->folding, self->selected) * self->row_height;

  self->scroll = MAX (MIN (self->scroll, top), top + self->row_height - size->height);
  self->reveal_selected = FALSE;
}

static void
set_ranges (FiresideFlameWidget *self, double content_height)
{
  const graphene_size_t *size = &self->panels[0].bounds.size;
  double slack = MAX (content_height - size->height, 0);

  fireside_scrollable_follow_camera (FIRESIDE_SCROLLABLE (self), self->camera, size->width);
  fireside_scrollable_set_range (FIRESIDE_SCROLLABLE (self), GTK_ORIENTATION_VERTICAL,
                                 (FiresideScrollRange){ .offset = fireside_flame_widget_hangs (self)
                                                                      ? self->scroll
                                                                      : slack - self->scroll,
                                                        .upper = slack + size->height,
                                                        .page = size->height,
                                                        .step = self->row_height });
}

static void
fireside_flame_widget_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);
  guint n_sizings;
  const FiresideSizing *sizings = fireside_camera_get_sizings (self->camera, &n_sizings);
  double usual_height, view_height, content_height;

  if (self->tree == NULL)
    return;
  if (self->snapshotter == NULL)
    self->snapshotter = fireside_snapshotter_new (widget);

  self->is_allocating = TRUE;
  place_panels (self, n_sizings, width, height);
  view_height = self->panels[0].bounds.size.height;
  usual_height =
      fireside_flame_get_row_height (fireside_snapshotter_get_typeface (self->snapshotter));
  self->row_height = floor (
      CLAMP (view_height / (self->tree->max_depth + 1), usual_height,
             usual_height * (fireside_call_tree_is_excerpt (self->tree) ? 1 : MAX_ROW_STRETCH)));

  fold (self, (guint) (view_height / self->row_height));
  if (self->reveal_selected && self->selected != FIRESIDE_NONE)
    reveal_selected (self);

  content_height = lay_out_panels (self, sizings, n_sizings);
  if (self->scroll > MAX (content_height - view_height, 0))
    {
      self->scroll = MAX (content_height - view_height, 0);
      lay_out_panels (self, sizings, n_sizings);
    }

  set_ranges (self, content_height);
  self->is_allocating = FALSE;
}

static void
draw_panel (FiresideFlameWidget *self,
            const FiresideFlamePanel *panel,
            FiresidePicture *picture,
            GtkSnapshot *snapshot)
{
  gtk_snapshot_push_clip (snapshot, &panel->bounds);
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
  gtk_snapshot_pop (snapshot);
}

static void
draw_headings (FiresideFlameWidget *self, GtkSnapshot *snapshot)
{
  g_autoptr (FiresidePicture) picture = fireside_snapshotter_new_picture (self->snapshotter);

  for (guint i = 0; i < self->n_panels; i++)
    {
      const FiresideFlamePanel *panel = &self->panels[i];
      const graphene_rect_t *bounds = &panel->bounds;

      fireside_flame_paint_heading (&panel->painter, bounds->origin.y, bounds->size.width, picture);
    }
  fireside_snapshotter_draw (self->snapshotter, picture, snapshot);
}

static GskRenderNode *
draw_frames (FiresideFlameWidget *self)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  for (guint i = 0; i < self->n_panels; i++)
    {
      g_autoptr (FiresidePicture) picture = fireside_snapshotter_new_picture (self->snapshotter);

      fireside_flame_paint (&self->panels[i].painter, self->panels[i].layout, picture);
      draw_panel (self, &self->panels[i], picture, snapshot);
    }
  if (self->n_panels > 0)
    draw_headings (self, snapshot);
  return gtk_snapshot_free_to_node (snapshot);
}

static void
fireside_flame_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);

  if (self->frames == NULL)
    {
      self->frames = draw_frames (self);
      self->minimap = fireside_flame_widget_draw_minimap (self);
    }
  if (self->frames != NULL)
    gtk_snapshot_append_node (snapshot, self->frames);

  for (guint i = 0; i < self->n_panels; i++)
    {
      const FiresideFlamePanel *panel = &self->panels[i];
      g_autoptr (FiresidePicture) picture = fireside_snapshotter_new_picture (self->snapshotter);
      const FiresideBox *hovered = fireside_flame_layout_find (panel->layout, self->hovered);
      const FiresideBox *selected = fireside_flame_layout_find (panel->layout, self->selected);

      if (hovered != NULL)
        fireside_flame_outline (&panel->painter, hovered, 1, picture);
      if (selected != NULL)
        fireside_flame_outline (&panel->painter, selected, 2, picture);
      draw_panel (self, panel, picture, snapshot);
    }
  if (self->minimap != NULL)
    gtk_snapshot_append_node (snapshot, self->minimap);
}

static void
fireside_flame_widget_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (widget);

  GTK_WIDGET_CLASS (fireside_flame_widget_parent_class)->css_changed (widget, change);

  if (!fireside_has_new_font (widget, &self->font_serial))
    return;

  clear_panels (self);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
  invalidate (self);
}

static void
describe_selected (FiresideFlameWidget *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  g_autofree char *name = NULL;
  g_autofree char *figures = NULL;
  g_autofree char *label = NULL;

  if (self->selected != FIRESIDE_NONE)
    {
      name = fireside_get_node_label (self->tree, self->selected);
      figures =
          fireside_describe_node (analysis, self->tree, self->selected, FIRESIDE_NUMBERS_LOCAL);
      /* Translators: for screen readers; a function, its costs, and how deep its frame is. */
      label = g_strdup_printf (_ ("%s. %s. Depth %u"), name, figures,
                               fireside_call_tree_get_depth (self->tree, self->selected));
    }

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  label != NULL ? label : _ ("Flame Graph"), -1);
}

static void
document_changed_cb (FiresideFlameWidget *self)
{
  FiresideCallTree *tree = fireside_camera_get_tree (self->camera);
  gboolean is_same_graph = tree == self->tree;
  guint32 selected =
      tree != NULL ? fireside_document_find_selection (self->document, tree) : FIRESIDE_NONE;

  /* The panels point into the presentation that has just been replaced. */
  clear_panels (self);

  if (!is_same_graph)
    {
      g_clear_pointer (&self->tree, fireside_call_tree_unref);
      self->tree = tree != NULL ? fireside_call_tree_ref (tree) : NULL;
      self->hovered = FIRESIDE_NONE;
      self->scroll = 0;
      adw_animation_reset (self->glide);
    }

  if (selected != self->selected || !is_same_graph)
    {
      self->selected = selected;
      self->reveal_selected = selected != FIRESIDE_NONE;
      describe_selected (self);
      if (self->reveal_selected && is_same_graph && gtk_widget_get_mapped (GTK_WIDGET (self)))
        fireside_camera_reveal (self->camera, selected,
                                MIN_SELECTED_WIDTH / self->panels[0].bounds.size.width);
    }
  invalidate (self);
}

static void
fireside_flame_widget_scrolled (FiresideScrollable *scrollable,
                                GtkOrientation orientation,
                                double distance)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (scrollable);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      fireside_camera_pan (self->camera,
                           distance / fireside_scrollable_get_range (scrollable, orientation).page);
      return;
    }

  self->scroll += fireside_flame_widget_hangs (self) ? distance : -distance;

  /* Rounding must not leave the graph a hair from its root, where it shows no minimap. */
  if (self->scroll < 0.01)
    self->scroll = 0;
  invalidate (self);
}

static void
fireside_flame_widget_dispose (GObject *object)
{
  FiresideFlameWidget *self = FIRESIDE_FLAME_WIDGET (object);

  clear_panels (self);
  g_clear_pointer (&self->folding, fireside_folding_free);
  g_clear_object (&self->glide);
  g_clear_pointer (&self->snapshotter, fireside_snapshotter_free);
  g_clear_pointer (&self->tree, fireside_call_tree_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (fireside_flame_widget_parent_class)->dispose (object);
}

static void
fireside_flame_widget_class_init (FiresideFlameWidgetClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = fireside_flame_widget_dispose;
  widget_class->css_changed = fireside_flame_widget_css_changed;
  widget_class->size_allocate = fireside_flame_widget_size_allocate;
  widget_class->snapshot = fireside_flame_widget_snapshot;
  FIRESIDE_SCROLLABLE_CLASS (klass)->scrolled = fireside_flame_widget_scrolled;

  gtk_widget_class_set_css_name (widget_class, "flamegraph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  fireside_flame_widget_class_add_input (widget_class);
}

static void
glide_cb (double progress, gpointer self)
{
  invalidate (self);
}

static void
fireside_flame_widget_init (FiresideFlameWidget *self)
{
  self->hovered = self->selected = FIRESIDE_NONE;
  self->glide = adw_timed_animation_new (GTK_WIDGET (self), 0, 1, GLIDE_MS,
                                         adw_callback_animation_target_new (glide_cb, self, NULL));
  fireside_flame_widget_add_input (self);
}

GtkWidget *
fireside_flame_widget_new (FiresideDocument *document, const FiresideView *view, guint index)
{
  FiresideFlameWidget *self = g_object_new (FIRESIDE_TYPE_FLAME_WIDGET, NULL);

  self->document = g_object_ref (document);
  self->view = view;
  self->index = index;
  self->camera = fireside_document_get_camera (document, fireside_flame_widget_get_graph (self).id);

  g_signal_connect_object (document, "changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (document_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "moved", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "notify", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->camera, "changed", G_CALLBACK (invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (invalidate),
                           self, G_CONNECT_SWAPPED);
  document_changed_cb (self);
  return GTK_WIDGET (self);
}

const FiresideFlamePanel *
fireside_flame_widget_get_panel (FiresideFlameWidget *self, double x, double y)
{
  for (guint i = self->n_panels; i-- > 0;)
    if (i == 0 || (x >= self->panels[i].bounds.origin.x && y >= self->panels[i].bounds.origin.y))
      return &self->panels[i];
  return NULL;
}

const FiresideBox *
fireside_flame_widget_pick_box (FiresideFlameWidget *self, double x, double y)
{
  const FiresideFlamePanel *panel = fireside_flame_widget_get_panel (self, x, y);
  double row;

  if (panel == NULL || fireside_flame_widget_is_on_minimap (self, x, y)
      || !graphene_rect_contains_point (&panel->bounds,
                                        &GRAPHENE_POINT_INIT ((float) x, (float) y)))
    return NULL;

  row = fireside_flame_get_row (&panel->painter, y);
  return row >= 0 ? fireside_flame_layout_pick (panel->layout, x - panel->painter.x, (guint) row)
                  : NULL;
}

guint32
fireside_flame_widget_pick (FiresideFlameWidget *self, double x, double y)
{
  const FiresideBox *box = fireside_flame_widget_pick_box (self, x, y);

  return box != NULL && fireside_box_is_frame (box) ? box->node : FIRESIDE_NONE;
}

gboolean
fireside_flame_widget_locate (FiresideFlameWidget *self, guint32 node, graphene_rect_t *bounds)
{
  for (guint i = self->n_panels; i-- > 0;)
    {
      const FiresideFlamePainter *painter = &self->panels[i].painter;
      const FiresideBox *box = fireside_flame_layout_find (self->panels[i].layout, node);

      if (box != NULL)
        {
          graphene_rect_init (bounds, (float) painter->x + box->x,
                              (float) (painter->root_y + box->row * painter->row_step), box->width,
                              (float) self->row_height);
          return TRUE;
        }
    }
  return FALSE;
}

void
fireside_flame_widget_zoom_to (FiresideFlameWidget *self, guint32 node)
{
  guint n_sizings;
  FiresideSizing sizing = fireside_camera_get_sizings (self->camera, &n_sizings)[0];
  FiresideViewport from = fireside_camera_get_viewport (self->camera);

  fireside_camera_zoom_to (self->camera, node);

  /* The same view as before, measured from the new anchor. */
  self->glide_from = from;
  self->glide_from.offset +=
      fireside_flame_get_left (self->tree, from.anchor, sizing)
      - fireside_flame_get_left (self->tree, fireside_camera_get_viewport (self->camera).anchor,
                                 sizing);
  adw_animation_play (self->glide);
}
