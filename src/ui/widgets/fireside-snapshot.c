/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/fireside-snapshot.h"

#include <adwaita.h>

#include "render/picture/fireside-cairo.h"

#define MAX_LAYOUTS 4000

/* Labels are a little smaller than the interface's text. */
#define TEXT_SCALE 0.88

struct _FiresideSnapshotter
{
  FiresideTypeface *typeface;
  GHashTable *layouts[FIRESIDE_N_FONTS]; /* by text */
};

FiresideSnapshotter *
fireside_snapshotter_new (GtkWidget *widget)
{
  FiresideSnapshotter *self = g_new0 (FiresideSnapshotter, 1);
  PangoContext *context = gtk_widget_get_pango_context (widget);

  /* GTK gives its fonts an absolute size. */
  double size = pango_units_to_double (
      pango_font_description_get_size (pango_context_get_font_description (context)));

  self->typeface = fireside_typeface_new (context, round (size * TEXT_SCALE));
  for (FiresideFont font = 0; font < FIRESIDE_N_FONTS; font++)
    self->layouts[font] = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  return self;
}

void
fireside_snapshotter_free (FiresideSnapshotter *self)
{
  for (FiresideFont font = 0; font < FIRESIDE_N_FONTS; font++)
    g_hash_table_unref (self->layouts[font]);
  fireside_typeface_free (self->typeface);
  g_free (self);
}

FiresideTypeface *
fireside_snapshotter_get_typeface (FiresideSnapshotter *self)
{
  return self->typeface;
}

gboolean
fireside_has_new_font (GtkWidget *widget, guint *serial)
{
  guint earlier = *serial;

  *serial = pango_context_get_serial (gtk_widget_get_pango_context (widget));
  return *serial != earlier;
}

gboolean
fireside_wants_high_contrast (void)
{
  return adw_style_manager_get_high_contrast (adw_style_manager_get_default ());
}

const FiresidePalette *
fireside_get_current_palette (void)
{
  static FiresidePalette high_contrast;
  const FiresidePalette *palette =
      fireside_palette_get (adw_style_manager_get_dark (adw_style_manager_get_default ()));

  if (!fireside_wants_high_contrast ())
    return palette;

  high_contrast = *palette;
  high_contrast.dim_text = high_contrast.rule = palette->text;
  return &high_contrast;
}

FiresidePicture *
fireside_snapshotter_new_picture (FiresideSnapshotter *self)
{
  FiresidePicture *picture = fireside_picture_new (self->typeface, fireside_get_current_palette ());

  picture->numbers = FIRESIDE_NUMBERS_LOCAL;
  return picture;
}

GdkRGBA
fireside_color_to_rgba (FiresideColor color)
{
  return (GdkRGBA){ fireside_color_get_channel (color, 0), fireside_color_get_channel (color, 1),
                    fireside_color_get_channel (color, 2), fireside_color_get_channel (color, 3) };
}

static PangoLayout *
get_layout (FiresideSnapshotter *self, const FiresideItem *item)
{
  GHashTable *layouts = self->layouts[item->font];
  PangoLayout *layout = g_hash_table_lookup (layouts, item->text);

  if (layout == NULL)
    {
      if (g_hash_table_size (layouts) >= MAX_LAYOUTS)
        g_hash_table_remove_all (layouts);

      layout = fireside_typeface_lay_out (self->typeface, item->font, item->text);
      g_hash_table_insert (layouts, (gpointer) pango_layout_get_text (layout), layout);
    }
  return layout;
}

static void
draw_text (FiresideSnapshotter *self, const FiresideItem *item, GtkSnapshot *snapshot)
{
  PangoLayout *layout = get_layout (self, item);
  GdkRGBA color = fireside_color_to_rgba (item->color);
  int baseline = PANGO_PIXELS (pango_layout_get_baseline (layout));
  int width = 0;

  if (item->align_end)
    pango_layout_get_pixel_size (layout, &width, NULL);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT (item->x - (float) width, item->y - (float) baseline));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

/* With an @edge_palette, a box that has room gets an edge, as pale fills alone are hard to see. */
static void
draw_box (const FiresideItem *item, const FiresidePalette *edge_palette, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (item->x, item->y, item->width, item->height);
  GdkRGBA color = fireside_color_to_rgba (item->color);

  if (edge_palette != NULL && MIN (item->width, item->height) > 3)
    {
      GdkRGBA edge = fireside_color_to_rgba (fireside_color_with_alpha (edge_palette->text, 0xa0));

      gtk_snapshot_append_color (snapshot, &edge, &bounds);
      graphene_rect_inset (&bounds, 1, 1);
    }
  gtk_snapshot_append_color (snapshot, &color, &bounds);
}

void
fireside_snapshot_rounded_box (GtkSnapshot *snapshot,
                               const graphene_rect_t *bounds,
                               float radius,
                               FiresideColor color)
{
  GdkRGBA rgba = fireside_color_to_rgba (color);
  GskRoundedRect shape;

  gsk_rounded_rect_init_from_rect (&shape, bounds, radius);
  gtk_snapshot_push_rounded_clip (snapshot, &shape);
  gtk_snapshot_append_color (snapshot, &rgba, bounds);
  gtk_snapshot_pop (snapshot);
}

/* Each Cairo node costs a surface, so all paths share one, of no more than the picture's size. */
static void
draw_paths (const FiresidePicture *picture, GtkSnapshot *snapshot)
{
  const FiresideItem *items = (const FiresideItem *) (gpointer) picture->items->data;
  cairo_t *cr = NULL;

  for (guint i = 0; i < picture->items->len; i++)
    if (items[i].kind == FIRESIDE_ITEM_PATH)
      {
        if (cr == NULL)
          cr = gtk_snapshot_append_cairo (
              snapshot,
              &GRAPHENE_RECT_INIT (0, 0, (float) picture->width, (float) picture->height));
        fireside_draw_path (cr, &items[i]);
      }
  g_clear_pointer (&cr, cairo_destroy);
}

void
fireside_snapshotter_draw (FiresideSnapshotter *self,
                           const FiresidePicture *picture,
                           GtkSnapshot *snapshot)
{
  const FiresideItem *items = (const FiresideItem *) (gpointer) picture->items->data;
  gboolean has_edges = fireside_wants_high_contrast ();

  /* Plain boxes come first, which lets the renderer batch them. None is meant to cover text. */
  for (guint i = 0; i < picture->items->len; i++)
    if (items[i].kind == FIRESIDE_ITEM_BOX && items[i].radius == 0)
      draw_box (&items[i], has_edges ? picture->palette : NULL, snapshot);
  draw_paths (picture, snapshot);

  for (guint i = 0; i < picture->items->len; i++)
    if (items[i].kind == FIRESIDE_ITEM_TEXT)
      draw_text (self, &items[i], snapshot);
    else if (items[i].radius > 0)
      fireside_snapshot_rounded_box (
          snapshot, &GRAPHENE_RECT_INIT (items[i].x, items[i].y, items[i].width, items[i].height),
          items[i].radius, items[i].color);
}
