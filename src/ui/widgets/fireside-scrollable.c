/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whenever the value of an adjustment changes, GTK fades its scrollbar in and out, which repaints
 * the window for three seconds. A graph that merely opens at its root should be still. So a new
 * range leaves the value alone, and moves the adjustment's bounds round it. */

#include "ui/widgets/fireside-scrollable.h"

typedef struct
{
  GtkAdjustment *adjustment;
  double value; /* the adjustment's value that stands for the offset */
  FiresideScrollRange range;
} Axis;

typedef struct
{
  Axis axes[2]; /* by GtkOrientation */
  gboolean is_configuring;
} FiresideScrollablePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (FiresideScrollable,
                                  fireside_scrollable,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (FiresideScrollable)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static Axis *
get_axis (FiresideScrollable *self, GtkOrientation orientation)
{
  FiresideScrollablePrivate *priv = fireside_scrollable_get_instance_private (self);

  return &priv->axes[orientation];
}

static void
value_changed_cb (FiresideScrollable *self, GtkAdjustment *adjustment)
{
  FiresideScrollablePrivate *priv = fireside_scrollable_get_instance_private (self);
  GtkOrientation orientation = adjustment == priv->axes[GTK_ORIENTATION_HORIZONTAL].adjustment
                                   ? GTK_ORIENTATION_HORIZONTAL
                                   : GTK_ORIENTATION_VERTICAL;
  Axis *axis = &priv->axes[orientation];
  double distance = gtk_adjustment_get_value (adjustment) - axis->value;

  axis->value = gtk_adjustment_get_value (adjustment);
  if (priv->is_configuring || axis->range.page == 0)
    return;

  axis->range.offset = MAX (axis->range.offset + distance, axis->range.lower);
  FIRESIDE_SCROLLABLE_GET_CLASS (self)->scrolled (self, orientation, distance);
}

static void
set_adjustment (FiresideScrollable *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  Axis *axis = get_axis (self, orientation);
  g_autoptr (GtkAdjustment) earlier = axis->adjustment;

  if (earlier != NULL)
    g_signal_handlers_disconnect_by_func (earlier, value_changed_cb, self);

  axis->adjustment =
      g_object_ref_sink (adjustment != NULL ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  axis->value = gtk_adjustment_get_value (axis->adjustment);
  g_signal_connect_object (axis->adjustment, "value-changed", G_CALLBACK (value_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
fireside_scrollable_scrolled (FiresideScrollable *self, GtkOrientation orientation, double distance)
{
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fireside_scrollable_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value,
                        get_axis (FIRESIDE_SCROLLABLE (object), id - PROP_HADJUSTMENT)->adjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
fireside_scrollable_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (FIRESIDE_SCROLLABLE (object), id - PROP_HADJUSTMENT,
                    g_value_get_object (value));
}

static void
fireside_scrollable_finalize (GObject *object)
{
  g_object_unref (get_axis (FIRESIDE_SCROLLABLE (object), GTK_ORIENTATION_HORIZONTAL)->adjustment);
  g_object_unref (get_axis (FIRESIDE_SCROLLABLE (object), GTK_ORIENTATION_VERTICAL)->adjustment);

  G_OBJECT_CLASS (fireside_scrollable_parent_class)->finalize (object);
}

static void
fireside_scrollable_class_init (FiresideScrollableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = fireside_scrollable_finalize;
  object_class->get_property = fireside_scrollable_get_property;
  object_class->set_property = fireside_scrollable_set_property;
  klass->scrolled = fireside_scrollable_scrolled;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void
fireside_scrollable_init (FiresideScrollable *self)
{
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
}

FiresideScrollRange
fireside_scrollable_get_range (FiresideScrollable *self, GtkOrientation orientation)
{
  return get_axis (self, orientation)->range;
}

void
fireside_scrollable_set_range (FiresideScrollable *self,
                               GtkOrientation orientation,
                               FiresideScrollRange range)
{
  FiresideScrollablePrivate *priv = fireside_scrollable_get_instance_private (self);
  Axis *axis = &priv->axes[orientation];
  double last, value;

  range.page = MAX (range.page, 1);
  last = MAX (range.upper - range.page, range.lower);
  range.offset = CLAMP (range.offset, range.lower, last);
  axis->range = range;

  /* Round any other value, content that just fits could seem too large by a rounding error. */
  value = last > range.lower ? axis->value : 0;

  priv->is_configuring = TRUE;
  gtk_adjustment_configure (axis->adjustment, value, value - (range.offset - range.lower),
                            value + (last - range.offset) + range.page, range.step,
                            0.9 * range.page, range.page);
  priv->is_configuring = FALSE;
}

void
fireside_scrollable_follow_camera (FiresideScrollable *self, FiresideCamera *camera, double width)
{
  double start, extent;

  fireside_camera_get_extent (camera, &start, &extent);
  fireside_scrollable_set_range (self, GTK_ORIENTATION_HORIZONTAL,
                                 (FiresideScrollRange){ .offset = start / extent * width,
                                                        .upper = width / extent,
                                                        .page = width,
                                                        .step = width / 10 });
}

void
fireside_scrollable_scroll_by (FiresideScrollable *self,
                               GtkOrientation orientation,
                               double distance)
{
  Axis *axis = get_axis (self, orientation);

  gtk_adjustment_set_value (axis->adjustment, axis->value + distance);
}

void
fireside_scrollable_reveal (FiresideScrollable *self,
                            GtkOrientation orientation,
                            double start,
                            double end)
{
  FiresideScrollRange range = get_axis (self, orientation)->range;

  fireside_scrollable_scroll_by (self, orientation,
                                 fireside_offset_to_reveal (range.offset, range.page, start, end)
                                     - range.offset);
}
