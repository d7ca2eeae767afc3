/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/bars/fireside-activity-strip.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "document/fireside-query-edits.h"
#include "model/fireside-name.h"
#include "render/picture/fireside-ruler.h"
#include "render/text/fireside-filters.h"
#include "ui/widgets/fireside-snapshot.h"

#define MARGIN 8
#define RULER_HEIGHT 20
#define GRIP 6
#define KEY_STEPS 50
#define MIN_SAMPLES_PER_BAR 4

typedef struct
{
  double from;
  double to;
} Range;

struct _FiresideActivityStrip
{
  GtkWidget parent_instance;

  FiresideDocument *document;
  FiresideActivity *activity;

  Range draft;  /* while it is dragged, or the second one */
  double pivot; /* the end that stays while dragging */
  gboolean is_dragging;
  gboolean picks_second;
};

G_DEFINE_FINAL_TYPE (FiresideActivityStrip, fireside_activity_strip, GTK_TYPE_WIDGET)

static double
get_room (FiresideActivityStrip *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN, 1);
}

static double
to_x (FiresideActivityStrip *self, double time)
{
  return MARGIN + round (CLAMP (time / self->activity->duration, 0, 1) * get_room (self));
}

static double
to_time (FiresideActivityStrip *self, double x)
{
  return CLAMP ((x - MARGIN) / get_room (self), 0, 1) * self->activity->duration;
}

/* Returns whether there is one. */
static gboolean
get_range (FiresideActivityStrip *self, Range *range)
{
  const FiresideQuery *query = fireside_document_get_query (self->document);

  *range = (Range){ MAX (query->from, 0), MIN (query->to, self->activity->duration) };
  return fireside_query_has_time_range (query);
}

/* Paints @part on the scale of the whole activity. */
static void
paint_bars (FiresideActivityStrip *self,
            const FiresideActivity *part,
            double bottom,
            FiresideColor color,
            FiresidePicture *picture)
{
  const FiresideActivity *activity = self->activity;
  double heights[FIRESIDE_ACTIVITY_BINS] = { 0 };
  double wholes[FIRESIDE_ACTIVITY_BINS] = { 0 };
  double highest = 0;
  guint n_bars = FIRESIDE_ACTIVITY_BINS;

  /* Finer bars would show only where samples happen to fall. */
  while (n_bars > 1
         && (n_bars > get_room (self) || n_bars * MIN_SAMPLES_PER_BAR > activity->n_samples))
    n_bars /= 2;
  for (guint i = 0; i < FIRESIDE_ACTIVITY_BINS; i++)
    {
      guint bar = i * n_bars / FIRESIDE_ACTIVITY_BINS;

      wholes[bar] = activity->level != NULL ? fmax (wholes[bar], activity->bins[i])
                                            : wholes[bar] + activity->bins[i];
      heights[bar] = activity->level != NULL ? wholes[bar] : heights[bar] + part->bins[i];
      highest = fmax (highest, wholes[bar]);
    }

  for (guint i = 0; i < n_bars; i++)
    {
      double left = to_x (self, activity->duration * i / n_bars);
      double height =
          heights[i] > 0 ? ceil (heights[i] / highest * (bottom - RULER_HEIGHT - 3)) : 0;

      fireside_picture_add_box (picture, left, bottom - height,
                                to_x (self, activity->duration * (i + 1) / n_bars) - left, height,
                                color);
    }
}

static void
paint_range (FiresideActivityStrip *self,
             Range range,
             FiresideColor color,
             FiresidePicture *picture)
{
  double height = gtk_widget_get_height (GTK_WIDGET (self));
  double left = to_x (self, range.from);
  double right = to_x (self, range.to);

  fireside_picture_add_box (picture, left, 0, right - left, height,
                            fireside_color_with_alpha (color, 0x38));
  fireside_picture_add_box (picture, left - 1, 0, 2, height, color);
  fireside_picture_add_box (picture, right - 1, 0, 2, height, color);
}

static char *
describe_level (const FiresideActivity *activity)
{
  g_autofree char *name = fireside_name_limit (activity->level->name);
  g_autofree char *peak =
      fireside_format_amount (activity->peak, activity->level->unit, FIRESIDE_NUMBERS_LOCAL);

  /* Translators: the name of a counter, such as "heap", and its highest value. */
  return g_strdup_printf (_ ("%s through the run, with a peak of %s"), name, peak);
}

static void
fireside_activity_strip_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FiresideActivityStrip *self = FIRESIDE_ACTIVITY_STRIP (widget);
  FiresideSnapshotter *snapshotter = fireside_snapshotter_new (widget);
  FiresidePicture *picture = fireside_snapshotter_new_picture (snapshotter);
  const FiresidePalette *palette = picture->palette;
  const FiresideActivity *selected =
      fireside_document_get_part (self->document, &fireside_selected_activity_part);
  const FiresideActivity *matched =
      fireside_document_get_part (self->document, &fireside_matched_activity_part);
  FiresideRuler ruler = {
    0, self->activity->duration, MARGIN, RULER_HEIGHT, get_room (self), RULER_HEIGHT - 2
  };
  g_autofree char *level = self->activity->level != NULL ? describe_level (self->activity) : NULL;
  Range range;

  /* A counter's clock need not count seconds, so it has words in place of a ruler. */
  if (level != NULL)
    fireside_picture_add_text (picture, MARGIN, RULER_HEIGHT / 2.0, level, FIRESIDE_FONT_BODY,
                               palette->dim_text);
  else
    fireside_ruler_paint (&ruler, FIRESIDE_NUMBERS_LOCAL, picture);
  paint_bars (self, self->activity, gtk_widget_get_height (widget),
              fireside_color_with_alpha (palette->better, 0x70), picture);
  if (selected != NULL)
    paint_bars (self, selected, gtk_widget_get_height (widget), palette->better, picture);
  if (matched != NULL)
    paint_bars (self, matched, gtk_widget_get_height (widget),
                fireside_color_with_alpha (palette->callout, 0xc0), picture);
  if (get_range (self, &range) && (self->picks_second || !self->is_dragging))
    paint_range (self, range, palette->better, picture);
  if (self->is_dragging || self->picks_second)
    paint_range (self, self->draft, self->picks_second ? palette->worse : palette->better, picture);

  fireside_snapshotter_draw (snapshotter, picture, snapshot);
  fireside_picture_free (picture);
  fireside_snapshotter_free (snapshotter);
}

static void
describe (FiresideActivityStrip *self, Range range)
{
  g_autofree char *times =
      fireside_describe_time_range (range.from, range.to, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *label = self->activity->level != NULL
                               ? describe_level (self->activity)
                               : g_strdup_printf (_ ("Time range: %s"), times);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update (FiresideActivityStrip *self)
{
  FiresideActivity *activity = fireside_document_get_part (self->document, &fireside_activity_part);
  Range range;

  gtk_widget_set_visible (GTK_WIDGET (self), activity != NULL);
  if (activity == NULL)
    return;
  g_clear_pointer (&self->activity, g_atomic_rc_box_release);
  self->activity = g_atomic_rc_box_acquire (activity);
  g_object_set (self, "can-target", activity->level == NULL, "focusable", activity->level == NULL,
                NULL);
  self->picks_second &= get_range (self, &range);
  describe (self, range);
}

static void
finish (FiresideActivityStrip *self, Range range)
{
  if (self->picks_second)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.compare-range", "(ddb)", range.from,
                                range.to, FALSE);
  else
    fireside_document_set_time_range (self->document, range.from, range.to);
  self->picks_second = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
drag_begin_cb (FiresideActivityStrip *self, double x)
{
  Range range;
  gboolean has_edges = get_range (self, &range) && !self->picks_second;

  self->pivot = to_time (self, x);
  if (has_edges && fabs (x - to_x (self, range.from)) <= GRIP)
    self->pivot = range.to;
  else if (has_edges && fabs (x - to_x (self, range.to)) <= GRIP)
    self->pivot = range.from;
}

static void
drag_update_cb (FiresideActivityStrip *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, time;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  time = to_time (self, x + dx);
  self->is_dragging |= fabs (dx) > 2;
  self->draft = (Range){ MIN (self->pivot, time), MAX (self->pivot, time) };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
clear_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideActivityStrip *self = FIRESIDE_ACTIVITY_STRIP (widget);

  if (!self->picks_second)
    fireside_document_set_time_range (self->document, -INFINITY, INFINITY);
  self->picks_second = FALSE;
  gtk_widget_queue_draw (widget);
  return TRUE;
}

static void
drag_end_cb (FiresideActivityStrip *self)
{
  if (self->is_dragging && self->draft.to > self->draft.from)
    finish (self, self->draft);
  else
    clear_cb (GTK_WIDGET (self), NULL, NULL);
  self->is_dragging = FALSE;
}

/* The argument is by how many steps each end moves. */
static gboolean
move_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideActivityStrip *self = FIRESIDE_ACTIVITY_STRIP (widget);
  double duration = self->activity->duration;
  double step = duration / KEY_STEPS;
  Range range = self->draft;
  int from, to;

  g_variant_get (argument, "(ii)", &from, &to);
  if (!self->picks_second && !get_range (self, &range))
    range = (Range){ 0, duration / 10 };
  else if (from != 0)
    range = (Range){ CLAMP (range.from + from * step, 0, duration - (range.to - range.from)),
                     CLAMP (range.to + to * step, range.to - range.from, duration) };
  else
    range.to = fmin (fmax (range.to + to * step, range.from + step), duration);

  self->draft = range;
  describe (self, range);
  if (!self->picks_second)
    finish (self, range);
  return TRUE;
}

static gboolean
confirm_cb (GtkWidget *widget, GVariant *argument, gpointer data)
{
  FiresideActivityStrip *self = FIRESIDE_ACTIVITY_STRIP (widget);

  if (self->picks_second)
    finish (self, self->draft);
  return TRUE;
}

static void
fireside_activity_strip_dispose (GObject *object)
{
  g_clear_object (&FIRESIDE_ACTIVITY_STRIP (object)->document);
  g_clear_pointer (&FIRESIDE_ACTIVITY_STRIP (object)->activity, g_atomic_rc_box_release);

  G_OBJECT_CLASS (fireside_activity_strip_parent_class)->dispose (object);
}

static void
fireside_activity_strip_class_init (FiresideActivityStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fireside_activity_strip_dispose;
  widget_class->snapshot = fireside_activity_strip_snapshot;

  gtk_widget_class_set_css_name (widget_class, "activity");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, move_cb, "(ii)", -1, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, move_cb, "(ii)", 1, 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, GDK_SHIFT_MASK, move_cb, "(ii)", 0, -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, GDK_SHIFT_MASK, move_cb, "(ii)", 0, 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, 0, confirm_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, clear_cb, NULL);
}

static void
fireside_activity_strip_init (FiresideActivityStrip *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_cursor_from_name (widget, "text");
  gtk_widget_set_tooltip_text (widget, _ ("Drag to Choose a Time Range"));
}

GtkWidget *
fireside_activity_strip_new (FiresideDocument *document)
{
  FiresideActivityStrip *self = g_object_new (FIRESIDE_TYPE_ACTIVITY_STRIP, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

void
fireside_activity_strip_pick_second (FiresideActivityStrip *self)
{
  Range first;
  double length;

  if (self->activity == NULL || !get_range (self, &first))
    return;

  /* For the keyboard, the second range starts out as long as the first, and next to it. */
  length = first.to - first.from;
  self->draft.from = first.from >= length ? first.from - length
                                          : MIN (first.to, self->activity->duration - length);
  self->draft.to = self->draft.from + length;
  self->picks_second = TRUE;
  describe (self, self->draft);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "win.tell", "s",
                              _ ("Drag over the second range, or move it and press Enter"));
}
