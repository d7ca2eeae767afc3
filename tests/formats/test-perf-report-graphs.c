/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each report here is of the samples main;parse;scan 50, main;scan 30 and main;parse 20. */

#include "test-util.h"

#define SCAN "# Overhead  Symbol\n    80.00%  [.] scan\n"
#define PARSE "\n    20.00%  [.] parse\n"

static void
check_calls (GPtrArray *runs)
{
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_self (analysis, "scan"), 80);
  assert_figure (test_get_call (analysis, "main", "parse", NULL), 70);
  assert_figure (test_get_call (analysis, "main", "scan", NULL), 30);
  assert_figure (test_get_call (analysis, "parse", "scan", NULL), 50);
}

static void
test_children (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("perf-report/graph.txt", "perf-report");

  check_calls (runs);
}

static void
test_styles (void)
{
  static const char *const reports[] = {
    SCAN "50.00% main;parse;scan\n30.00% main;scan" PARSE "20.00% main;parse\n",
    SCAN "50.00% scan;parse;main\n30.00% scan;main" PARSE "20.00% parse;main\n",
    SCAN "  50.00%\n    scan\n    parse\n    main\n\n  30.00%\n    scan\n    main\n" PARSE
         "  20.00%\n    parse\n    main\n",
    SCAN "  ---scan\n     |--62.50%--parse\n     |          main\n      --37.50%--main\n" PARSE
         "  ---parse\n     main\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (reports); i++)
    {
      g_autoptr (GPtrArray) runs = test_load_text (reports[i], "perf-report");

      check_calls (runs);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-report-graphs/children", test_children);
  g_test_add_func ("/perf-report-graphs/styles", test_styles);
  return g_test_run ();
}
