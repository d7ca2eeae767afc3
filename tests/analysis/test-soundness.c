/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static void
add_samples (GString *text, guint count, const char *leaf, guint depth, const char *root)
{
  for (guint i = 0; i < count; i++)
    {
      g_string_append_printf (text, "app 1 %u.0: 1 cycles:\n\t1 %s (app)\n", i, leaf);
      for (guint frame = 2; frame < depth; frame++)
        g_string_append (text, "\t2 step (app)\n");
      if (depth > 1)
        g_string_append_printf (text, "\t3 %s (app)\n", root);
      g_string_append_c (text, '\n');
    }
}

/* The notes on @n_sound samples without fault and @n_odd such samples. */
static char *
get_notes (guint n_sound, guint n_odd, const char *leaf, guint depth, const char *root)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;

  add_samples (text, n_sound, "work", 3, "main");
  add_samples (text, n_odd, leaf, depth, root);
  runs = test_load_text (text->str, "perf-script");
  analysis = test_analyse (runs, 0, NULL);
  return g_strjoinv ("\n", (char **) fireside_analysis_get_notes (analysis, 0));
}

static void
assert_notes (char *notes, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, notes))
    g_error ("“%s” is not like “%s”", notes, pattern);
  g_free (notes);
}

static void
test_doubts (void)
{
  assert_notes (get_notes (198, 2, "[unknown]", 127, "step"), "");
  assert_notes (get_notes (40, 0, "", 0, ""), "*few samples: 40*perf record -F*");
  assert_notes (get_notes (100, 100, "[unknown]", 3, "main"), "*50% of the cost*“-g”*");
  assert_notes (get_notes (180, 20, "work", 127, "step"),
                "10% of the stacks*perf_event_max_stack*");
  assert_notes (get_notes (120, 80, "work", 2, "step"), "40% of the stacks*--call-graph dwarf*");
  assert_notes (get_notes (0, 200, "work", 1, ""), "*no callers*perf record -g*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/soundness/doubts", test_doubts);
  return g_test_run ();
}
