/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-origins.h"
#include "ui/timeline/fireside-timeline-widget.h"
#include "ui/ui-util.h"
#include "views/fireside-timeline-view.h"

#define MS G_GINT64_CONSTANT (1000000)

/* The lines of the run below, while only its busiest thread is open. */
enum
{
  MARKERS,
  COUNTER,
  BUSY = COUNTER + 2,
  BUSY_MAIN,
  BUSY_WORK,
  SLEEPER,
  N_LINES
};

static guint32
add_stack (FiresideBuilder *builder, const char *callee)
{
  const char *names[] = { "main", callee };
  guint32 stack = FIRESIDE_ROOT;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    stack = fireside_builder_push (
        builder, stack,
        fireside_builder_add_function (builder,
                                       &(FiresideFunctionInfo){ .name = fireside_span (names[i]) }),
        0);
  return stack;
}

/* In a second, "busy" works throughout. "sleeper" parses for 100 ms and then naps, but for one
 * microsecond at 500 ms. A collection lasts from 200 to 400 ms. */
static void
show_run (void)
{
  FiresideBuilder *builder = fireside_builder_new ();
  guint32 metric = fireside_builder_add_metric (builder, "time", FIRESIDE_UNIT_SECONDS, 9,
                                                FIRESIDE_EVIDENCE_STACKS);
  guint32 sleeper = fireside_builder_add_thread (builder, fireside_span ("sleeper"), 1, 1);
  guint32 busy = fireside_builder_add_thread (builder, fireside_span ("busy"), 1, 2);
  guint32 heap =
      fireside_builder_add_counter (builder, fireside_span ("heap"), FIRESIDE_UNIT_BYTES, 1);
  guint32 nap = add_stack (builder, "nap");
  const FiresideSpell spells[] = {
    { 0, 1000 * MS, busy, FIRESIDE_ROOT, FIRESIDE_RUNNING },
    { 0, 100 * MS, sleeper, FIRESIDE_ROOT, FIRESIDE_RUNNING },
    { 100 * MS, 500 * MS, sleeper, nap, FIRESIDE_BLOCKED },
    { 500 * MS, 500 * MS + 1000, sleeper, FIRESIDE_ROOT, FIRESIDE_RUNNING },
    { 500 * MS + 1000, 1000 * MS, sleeper, nap, FIRESIDE_BLOCKED },
  };
  g_autoptr (FiresideProfile) profile = NULL;
  g_autoptr (FiresideOrigin) origin = NULL;
  g_autoptr (FiresideDocument) document = NULL;

  for (gint64 i = 0; i < 110; i++)
    fireside_builder_add_sample (builder, metric,
                                 (FiresideSample){ add_stack (builder, i < 100 ? "work" : "parse"),
                                                   i < 100 ? busy : sleeper, i % 100 * 10 * MS },
                                 &(FiresideCost){ 10 * MS });
  for (guint i = 0; i < G_N_ELEMENTS (spells); i++)
    fireside_builder_add_spell (builder, spells[i]);
  fireside_builder_add_marker (
      builder, (FiresideMarker){ 200 * MS, 400 * MS, "Collection", .thread = FIRESIDE_NONE });
  for (gint64 i = 0; i < 7; i++)
    fireside_builder_add_counter_point (builder, heap, i * 100 * MS,
                                        i == 3 ? 900 : 100 + (double) i);

  profile = fireside_builder_finish (builder, "folded", "run", NULL);
  origin = fireside_loaded_origin_new_detached (profile, "run");
  document = fireside_document_new (&origin, 1);
  fireside_window_add_document (FIRESIDE_WINDOW (ui_get_window ()), document);
  ui_settle ();
  ui_send ("key ctrl+5");
  ui_settle ();
}

static const FiresideLaneLayout *
get_layout (void)
{
  return test_await_part (ui_get_document (), &fireside_lanes_part);
}

static graphene_rect_t
locate (guint line, gint64 from, gint64 to)
{
  return fireside_timeline_widget_locate (ui_find ("FiresideTimelineWidget"),
                                          (FiresideLaneItem){ line, 0, from * MS, to * MS });
}

static void
send_at (guint line, gint64 time, const char *input)
{
  graphene_rect_t area = locate (line, time, time);

  ui_point_at (ui_find ("FiresideTimelineWidget"), &area);
  ui_send (input);
  ui_settle ();
}

static void
assert_range (double from, double to)
{
  g_assert_cmpfloat_with_epsilon (fireside_document_get_query (ui_get_document ())->from, from,
                                  0.005);
  g_assert_cmpfloat_with_epsilon (fireside_document_get_query (ui_get_document ())->to, to, 0.005);
}

static void
test_keys (void)
{
  const FiresideActivity *lit;
  double sum = 0;

  show_run ();
  g_assert_cmpuint (get_layout ()->n_lines, ==, N_LINES);
  ui_send ("key End Return");
  g_assert_cmpuint (get_layout ()->n_lines, ==, N_LINES + 2);
  ui_send ("key Down Down");
  g_assert_cmpstr (test_get_selected_name (ui_get_document ()), ==, "parse");

  lit = test_await_part (ui_get_document (), &fireside_selected_activity_part);
  for (guint i = 0; i < FIRESIDE_ACTIVITY_BINS; i++)
    sum += lit->bins[i];
  g_assert_cmpfloat_with_epsilon (sum, 100.0 * MS, 1);

  ui_send ("key Return");
  assert_extent (fireside_document_get_camera (ui_get_document (), NULL), 0, 0.1);
  ui_send ("key BackSpace Up Up Right Right shift+Return");
  assert_range (0.1, 0.5);
}

static void
test_pointer (void)
{
  g_autofree char *words = NULL;
  graphene_rect_t wait;

  show_run ();
  wait = locate (SLEEPER, 300, 300);
  words = fireside_timeline_widget_describe_at (ui_find ("FiresideTimelineWidget"), wait.origin.x,
                                                wait.origin.y + 5);
  g_assert_true (g_str_has_prefix (words, "Blocked: 400 ms\n"));
  g_assert_true (g_str_has_suffix (words, "\nnap\nmain"));

  send_at (BUSY_WORK, 700, "mousedown 1 mouseup 1");
  g_assert_cmpstr (test_get_selected_name (ui_get_document ()), ==, "work");
  send_at (MARKERS, 300, "mousedown 1 mouseup 1");
  assert_range (0.2, 0.4);
  send_at (BUSY, 250, "mousedown 1");
  send_at (BUSY, 350, "mouseup 1");
  assert_range (0.25, 0.35);
}

/* A microsecond is a thousandth of a pixel here. */
static void
test_thin_events (void)
{
  g_autoptr (FiresideTypeface) typeface = fireside_typeface_new_for_export ();
  g_autoptr (FiresidePicture) picture =
      fireside_picture_new (typeface, fireside_palette_get (FALSE));
  FiresideLanePainter painter;
  FiresideBounds bounds;
  guint n_running = 0;

  show_run ();
  painter = fireside_get_lane_painter (test_await_presentation (ui_get_document ()),
                                       (FiresideViewport){ FIRESIDE_ROOT, 0.2, 0.8 });
  fireside_lane_painter_place (&painter, typeface, 0, 1000);
  fireside_paint_lanes (&painter, SLEEPER, SLEEPER + 1, picture);
  for (guint i = 0; i < picture->items->len; i++)
    {
      const FiresideItem *item = &g_array_index (picture->items, FiresideItem, i);

      if (item->color != picture->palette->spark)
        continue;
      n_running++;
      g_assert_cmpfloat_with_epsilon (item->x, fireside_lane_painter_get_x (&painter, 500 * MS),
                                      1.01);
      g_assert_cmpfloat (item->width * item->height, ==, 1);
    }
  g_assert_cmpuint (n_running, ==, 1);

  bounds = fireside_lane_get_bounds (fireside_lane_layout_get (painter.layout, COUNTER)->lane,
                                     150 * MS, 550 * MS);
  g_assert_cmpfloat (bounds.least, ==, 101);
  g_assert_cmpfloat (bounds.most, ==, 900);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ui_init ();

  ui_add_test ("/timeline/keys", NULL, test_keys);
  ui_add_test ("/timeline/pointer", NULL, test_pointer);
  ui_add_test ("/timeline/thin-events", NULL, test_thin_events);
  return g_test_run ();
}
