/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-instructions FILE FIRST FUNCTION
 *
 * Opens FILE in the real window, shows the instructions of FIRST, and then selects FUNCTION. It
 * needs a display, and prints its figures as bench-window does. */

#include <locale.h>

#include "ui/ui-util.h"
#include "views/fireside-code-views.h"

static void
select_function (const char *name)
{
  FiresideCatalog *catalog =
      fireside_analysis_get_catalog (fireside_document_get_analysis (ui_get_document ()));
  guint32 entry = 0;

  while (!g_str_equal (fireside_catalog_get (catalog, entry)->name, name))
    if (++entry == fireside_catalog_get_n_functions (catalog))
      g_error ("There is no function %s", name);
  fireside_document_select (ui_get_document (), entry);
}

static void
answered_cb (gint64 *answered)
{
  *answered = g_get_monotonic_time ();
}

static void
report (const char *work, gint64 start)
{
  gint64 answered = 0;
  gulong handler =
      g_signal_connect_swapped (ui_get_document (), "changed", G_CALLBACK (answered_cb), &answered);

  g_assert_nonnull (test_await_part (ui_get_document (), &fireside_asm_part));
  ui_wait_for_paint ();
  g_assert_cmpint (answered, >, start);
  g_print ("%s\tresult\t%.2f\n", work, (double) (answered - start) / 1000);
  g_print ("%s\tpainted\t%.2f\n", work, (double) (g_get_monotonic_time () - start) / 1000);
  g_signal_handler_disconnect (ui_get_document (), handler);
  ui_settle ();
}

int
main (int argc, char **argv)
{
  gint64 start;

  g_assert_cmpint (argc, ==, 4);
  ui_init ();
  (void) setlocale (LC_NUMERIC, "C");
  ui_open_window ();
  ui_open (argv[1]);
  select_function (argv[2]);
  ui_settle ();

  start = g_get_monotonic_time ();
  fireside_tab_set_view (ui_find ("FiresideTab"), fireside_view_find ("asm"));
  report ("open the code page", start);

  start = g_get_monotonic_time ();
  select_function (argv[3]);
  report ("list the instructions", start);
  return 0;
}
