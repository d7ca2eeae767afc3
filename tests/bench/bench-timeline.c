/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-timeline
 *
 * Shows a run of 10,000 threads and 10 million events, and prints the milliseconds of the
 * slowest frame of zooming, panning and scrolling its timeline. It fails if the picture of
 * the whole run drops a wait that is far thinner than a pixel. */

#include <locale.h>

#include "document/fireside-origins.h"
#include "ui/ui-util.h"
#include "views/fireside-timeline-view.h"

#define N_THREADS 10000
#define N_TURNS 334 /* each is a sample and two spells */
#define TURN 30000000
#define N_STACKS 64
#define N_STEPS 40

/* Each thread runs and blocks by turns, and is preempted once, for a microsecond. */
static void
add_thread (FiresideBuilder *builder, gint64 id, const guint32 *stacks, GRand *random)
{
  guint32 thread = fireside_builder_add_thread (builder, fireside_span ("worker"), id / 100, id);
  gint64 time = 0;

  for (gint64 turn = 0; turn < N_TURNS; turn++)
    {
      gint64 stop = time + g_rand_int_range (random, 1000, TURN / 2);
      guint32 stack = stacks[g_rand_int_range (random, 0, N_STACKS)];

      fireside_builder_add_sample (builder, 0, (FiresideSample){ stack, thread, time },
                                   &(FiresideCost){ stop - time });
      fireside_builder_add_spell (
          builder, (FiresideSpell){ time, stop, thread, FIRESIDE_ROOT, FIRESIDE_RUNNING });
      if (turn == id % N_TURNS)
        {
          fireside_builder_add_spell (
              builder, (FiresideSpell){ stop, stop + 1000, thread, stack, FIRESIDE_PREEMPTED });
          stop += 1000;
        }
      time = stop + g_rand_int_range (random, 1000, TURN);
      fireside_builder_add_spell (builder,
                                  (FiresideSpell){ stop, time, thread, stack, FIRESIDE_BLOCKED });
    }
}

static FiresideProfile *
make_run (void)
{
  FiresideBuilder *builder = fireside_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint32 stacks[N_STACKS];

  fireside_builder_add_metric (builder, "time", FIRESIDE_UNIT_SECONDS, 9, FIRESIDE_EVIDENCE_STACKS);
  for (guint i = 0; i < N_STACKS; i++)
    {
      g_autofree char *name = g_strdup_printf ("step_%u", i);

      stacks[i] = fireside_builder_push (
          builder, i > 0 ? stacks[(i - 1) / 2] : FIRESIDE_ROOT,
          fireside_builder_add_function (builder,
                                         &(FiresideFunctionInfo){ .name = fireside_span (name) }),
          0);
    }
  for (gint64 id = 0; id < N_THREADS; id++)
    add_thread (builder, id, stacks, random);
  return fireside_builder_finish (builder, "folded", "threads", NULL);
}

static void
check_thin_waits (FiresideDocument *document)
{
  g_autoptr (FiresideTypeface) typeface = fireside_typeface_new_for_export ();
  FiresideLanePainter painter = fireside_get_lane_painter (
      test_await_presentation (document),
      fireside_camera_get_viewport (fireside_document_get_camera (document, NULL)));
  FiresideColor preempted = fireside_palette_get_band (fireside_palette_get (FALSE), 1);
  guint n_seen = 0;

  fireside_lane_painter_place (&painter, typeface, 0, 1200);
  for (guint i = 0; i < painter.layout->placed->len; i++)
    {
      g_autoptr (FiresidePicture) picture =
          fireside_picture_new (typeface, fireside_palette_get (FALSE));
      guint line = (guint) g_array_index (painter.layout->placed, FiresidePlacedLane, i).line;
      gboolean is_seen = FALSE;

      fireside_paint_lanes (&painter, line, line + 1, picture);
      for (guint item = 0; item < picture->items->len; item++)
        is_seen |= g_array_index (picture->items, FiresideItem, item).color == preempted;
      n_seen += (guint) is_seen;
    }
  g_assert_cmpuint (n_seen, ==, N_THREADS);
}

static void
time_frames (const char *work, FiresideCamera *camera, double factor, double distance, double lines)
{
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (ui_find ("FiresideTimelineWidget"));
  double longest_frame = 0;

  for (guint i = 0; i < N_STEPS; i++)
    {
      fireside_camera_zoom_by (camera, factor, 0.3);
      fireside_camera_pan (camera, distance);
      gtk_adjustment_set_value (down, gtk_adjustment_get_value (down)
                                          + lines * gtk_adjustment_get_step_increment (down));
      longest_frame = fmax (longest_frame, (double) ui_wait_for_paint () / 1000);
    }
  g_print ("%s\tframe\t%.2f\n", work, longest_frame);
}

int
main (void)
{
  g_autoptr (FiresideProfile) profile = make_run ();
  g_autoptr (FiresideOrigin) origin = fireside_loaded_origin_new_detached (profile, "threads");
  g_autoptr (FiresideDocument) document = NULL;
  FiresideCamera *camera;

  ui_init ();
  (void) setlocale (LC_NUMERIC, "C");
  ui_open_window ();

  document = fireside_document_new (&origin, 1);
  fireside_document_set_view (document, fireside_view_find ("timeline"));
  fireside_window_add_document (FIRESIDE_WINDOW (ui_get_window ()), document);
  ui_settle ();
  check_thin_waits (document);

  camera = fireside_document_get_camera (document, NULL);
  time_frames ("scroll 10,000 threads", camera, 1, 0, 3);
  time_frames ("zoom 10,000 threads", camera, 1.05, 0, 0);
  time_frames ("pan 10,000 threads", camera, 1, 0.1, 0);
  return 0;
}
