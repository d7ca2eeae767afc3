/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-window FILE SEARCH METRIC
 *
 * Opens FILE in the real window and works it. It needs a display.
 * Each figure is a line of three fields between tabs: the work, the measure and milliseconds.
 *
 *   stall    the longest time for which the main loop did not poll
 *   frame    the longest frame, from layout until it has been handed to the display
 *   result   from a request until the document has its presentation
 *   painted  from a request until that is painted
 *
 * METRIC must not be the one that the file opens with. With "", that work is left out. */

#include <locale.h>

#include "document/fireside-origins.h"
#include "document/fireside-query-edits.h"
#include "ui/ui-util.h"

#define N_STEPS 40

/* In microseconds. */
static struct
{
  gint64 started;
  gint64 last_poll;
  gint64 longest_stall;
  gint64 answered;
} meter;

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  meter.longest_stall = MAX (meter.longest_stall, g_get_monotonic_time () - meter.last_poll);
  result = g_poll (fds, n_fds, timeout);
  meter.last_poll = g_get_monotonic_time ();
  return result;
}

static void
answered_cb (FiresideDocument *document)
{
  meter.answered = g_get_monotonic_time ();
}

static void
begin (void)
{
  memset (&meter, 0, sizeof meter);
  meter.started = meter.last_poll = g_get_monotonic_time ();
}

static void
report (const char *work, const char *measure, gint64 microseconds)
{
  g_print ("%s\t%s\t%.2f\n", work, measure, (double) microseconds / 1000);
}

static void
end (const char *work)
{
  ui_settle ();
  report (work, "stall", meter.longest_stall);
}

static void
end_request (const char *work)
{
  test_await_presentation (ui_get_document ());
  if (meter.answered == 0)
    g_error ("Nothing came of: %s", work);

  ui_wait_for_paint ();
  report (work, "result", meter.answered - meter.started);
  report (work, "painted", g_get_monotonic_time () - meter.started);
  end (work);
}

static void
load (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (path);
  g_autoptr (FiresideOrigin) origin = fireside_file_origin_new (file, NULL);
  g_autoptr (FiresideDocument) document = NULL;

  begin ();
  document = fireside_document_new (&origin, 1);

  /* Ahead of the views' handlers, whose time counts towards the paint. */
  g_signal_connect (document, "changed", G_CALLBACK (answered_cb), NULL);
  fireside_window_add_document (FIRESIDE_WINDOW (ui_get_window ()), document);
  while (fireside_document_is_busy (document))
    g_main_context_iteration (NULL, TRUE);
  g_assert_no_error (fireside_document_get_error (document));
  end ("load");
}

/* The handler is called directly, since waiting for xdotool would count as a stall. */
static void
hover (GtkWidget *flame, double progress)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (flame);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_MOTION (controller))
        g_signal_emit_by_name (controller, "motion", gtk_widget_get_width (flame) * progress,
                               gtk_widget_get_height (flame) * (1 - progress / 2));
    }
}

static void
zoom (GtkWidget *flame, double progress)
{
  fireside_camera_zoom_by (fireside_document_get_camera (ui_get_document (), NULL), 1.1, 0.3);
}

static void
scroll (GtkWidget *flame, double progress)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (flame));

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + gtk_adjustment_get_step_increment (adjustment));
}

static void
time_frames (const char *work, void (*step) (GtkWidget *, double))
{
  GtkWidget *flame = ui_find ("FiresideFlameWidget");
  gint64 longest_frame = 0;

  begin ();
  for (guint i = 0; i < N_STEPS; i++)
    {
      gint64 frame;

      step (flame, (double) i / N_STEPS);
      frame = ui_wait_for_paint ();
      longest_frame = MAX (longest_frame, frame);
    }
  report (work, "frame", longest_frame);
  end (work);
}

static void
show_view (const char *work, const FiresideView *view)
{
  begin ();
  fireside_tab_set_view (ui_find ("FiresideTab"), view);
  end (work);
}

static void
time_flame_requests (FiresideDocument *document, const char *text, const char *metric)
{
  begin ();
  fireside_document_set_search (document, text);
  end_request ("search the flame graph");

  begin ();
  fireside_document_set_search (document, "");
  end_request ("end the search");

  begin ();
  g_object_set (document, "inverted", TRUE, NULL);
  end_request ("invert");

  begin ();
  g_object_set (document, "inverted", FALSE, NULL);
  end_request ("invert back");

  if (*metric == '\0')
    return;

  begin ();
  fireside_document_set_metric (document, metric);
  end_request ("change the metric");
  g_assert_cmpstr (fireside_document_get_query (document)->metric, ==, metric);
}

static void
time_query (FiresideDocument *document,
            const char *work,
            const FiresideQuery *plain,
            FiresideQuery *query)
{
  begin ();
  fireside_document_set_query (document, query);
  end_request (work);
  fireside_query_free (query);
  fireside_document_set_query (document, plain);
  ui_settle ();
}

static void
time_transforms (FiresideDocument *document)
{
  g_autoptr (FiresideQuery) plain = fireside_query_copy (fireside_document_get_query (document));
  FiresideActivity *activity = test_await_part (document, &fireside_activity_part);
  GArray *ranking = test_await_part (document, &fireside_ranking_part);
  FiresideCallTree *tree = test_await_part (document, &fireside_flame_tree_part);
  double duration = activity != NULL ? activity->duration : 0;
  guint32 entries[] = { g_array_index (ranking, guint32, 0),
                        tree->nodes[tree->nodes[FIRESIDE_ROOT].first_child].entry };
  FiresideQuery *query;

  /* Those that keep only what they name get the widest frame, which leaves the most to do. */
  for (const FiresideTransformKind *const *each = fireside_transform_get_kinds (); *each != NULL;
       each++)
    {
      const FiresideTransformKind *kind = *each;
      FiresideTarget target = fireside_target_for_entry (
          fireside_analysis_get_catalog (fireside_document_get_analysis (document)),
          entries[kind->takes_thread || kind->subject == FIRESIDE_ON_STACK]);

      query = fireside_query_copy (plain);
      if (kind->subject != FIRESIDE_ON_EVERYTHING)
        g_array_append_val (fireside_query_add_transform (query, kind, NULL)->targets, target);
      else
        fireside_query_add_transform (query, kind, NULL);
      time_query (document, kind->id, plain, query);
    }

  query = fireside_query_copy (plain);
  query->switches |= FIRESIDE_MERGE_CLONES;
  time_query (document, "merge clones", plain, query);
  query = fireside_query_copy (plain);
  query->switches |= FIRESIDE_SPLIT_THREADS;
  time_query (document, "split by thread", plain, query);
  if (duration == 0)
    return;
  query = fireside_query_copy (plain);
  fireside_query_set_time_range (query, duration * 0.1, duration * 0.9);
  time_query (document, "choose a time range", plain, query);
}

static void
time_other_views (FiresideDocument *document)
{
  begin ();
  fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find ("sandwich"));
  end_request ("show the sandwich");
  if (test_await_part (document, &fireside_activity_part) == NULL)
    return;

  begin ();
  fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find ("timeline"));
  end_request ("show the timeline");
}

static void
time_transform_in (FiresideDocument *document, const char *work)
{
  g_autoptr (FiresideQuery) plain = fireside_query_copy (fireside_document_get_query (document));
  FiresideQuery *query = fireside_query_copy (plain);

  query->switches |= FIRESIDE_MERGE_CLONES;
  time_query (document, work, plain, query);
}

static void
time_table_requests (FiresideDocument *document, const char *text)
{
  time_transform_in (document, "merge clones in the table");

  begin ();
  fireside_document_set_sort (document, (FiresideSort){ FIRESIDE_SORT_NAME, 0, TRUE });
  end_request ("sort by name");

  begin ();
  fireside_document_set_sort (document, (FiresideSort){ FIRESIDE_SORT_TOTAL, 0, FALSE });
  end_request ("sort by total");

  begin ();
  fireside_document_set_search (document, text);
  end_request ("search the table");

  begin ();
  fireside_document_select (
      document,
      g_array_index ((GArray *) test_await_part (document, &fireside_ranking_part), guint32, 0));
  end_request ("select a function");
}

int
main (int argc, char **argv)
{
  if (argc != 4)
    {
      g_printerr ("usage: bench-window FILE SEARCH METRIC\n");
      return 2;
    }

  ui_init ();
  (void) setlocale (LC_NUMERIC, "C");
  ui_open_window ();
  g_main_context_set_poll_func (NULL, timed_poll);

  load (argv[1]);
  time_frames ("hover", hover);
  time_frames ("zoom", zoom);
  time_frames ("scroll", scroll);
  fireside_camera_zoom_to (fireside_document_get_camera (ui_get_document (), NULL), FIRESIDE_ROOT);
  ui_settle ();

  time_flame_requests (ui_get_document (), argv[2], argv[3]);
  time_transforms (ui_get_document ());
  time_other_views (ui_get_document ());
  show_view ("show the call tree", fireside_view_find ("tree"));
  time_transform_in (ui_get_document (), "merge clones in the call tree");
  show_view ("show the table", fireside_view_find ("functions"));
  time_table_requests (ui_get_document (), argv[2]);
  return 0;
}
