/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/writers/fireside-writers.h"
#include "test-util.h"

static void
test_write_then_read (gconstpointer data)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autoptr (GArray) stacks = test_make_stacks (seed);
      g_autoptr (GPtrArray) runs = test_load_stacks (stacks);
      g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);
      g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GBytes) bytes = ((FiresideWriter) data) (analysis, notes, NULL);
      g_autoptr (GPtrArray) runs_again = test_try_bytes (
          (FiresideSpan){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) },
          &(FiresideLoadOptions){ 0 }, NULL);
      g_autoptr (FiresideAnalysis) again = test_analyse (runs_again, 0, NULL);
      g_autofree char *want = test_fold_stacks (stacks);

      assert_folded (fireside_analysis_get_graph (again), want);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/round-trip/folded", fireside_write_folded, test_write_then_read);
  g_test_add_data_func ("/round-trip/pprof", fireside_write_pprof, test_write_then_read);
  g_test_add_data_func ("/round-trip/speedscope", fireside_write_speedscope, test_write_then_read);
  return g_test_run ();
}
