/* SPDX-License-Identifier: GPL-3.0-or-later */

/* usage: bench-instructions FILE FUNCTION
 *
 * Prints the milliseconds from an analysed profile to the instructions of a function. */

#include "analysis/fireside-instructions.h"
#include "formats/fireside-loader.h"

static void
list (FiresideAnalysis *analysis, const char *name)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  g_autoptr (FiresideInstructions) listing = NULL;
  guint32 entry = 0;
  gint64 start;

  while (!g_str_equal (fireside_catalog_get (catalog, entry)->name, name))
    if (++entry == fireside_catalog_get_n_functions (catalog))
      g_error ("There is no function %s", name);

  start = g_get_monotonic_time ();
  listing = fireside_instructions_new (analysis, entry, 0, NULL);
  g_assert_cmpstr (listing->reason, ==, NULL);
  g_print ("%.2f\n", (double) (g_get_monotonic_time () - start) / 1000);
}

int
main (int argc, char **argv)
{
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = NULL;

  g_assert_cmpint (argc, ==, 3);
  file = g_file_new_for_commandline_arg (argv[1]);
  runs = fireside_load_file (file, &(FiresideLoadOptions){ 0 }, NULL, &error);
  g_assert_no_error (error);
  analysis = fireside_analysis_new (runs, query, NULL, NULL, &error);
  g_assert_no_error (error);
  list (analysis, argv[2]);
  return 0;
}
