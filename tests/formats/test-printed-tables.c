/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The reports are made up, in the layouts of VTune, Visual Studio, nvprof and nsys. */

#include "test-util.h"

static void
test_vtune_summary (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("vtune/summary.txt", "vtune");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_false (test_has_note (runs->pdata[0], "skipped"));
  assert_figure (test_get_run_total (analysis), 4);
  assert_figure (test_get_unlisted (analysis), 2);
  assert_figure (test_get_self (analysis, "operator new"), 1.5);
  assert_figure (test_get_self (analysis, "a  b"), 0.25);
  g_assert_cmpuint (test_count_functions (analysis), ==, 4);
}

static void
test_vtune_added_total (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "Function,CPU Time,Module\nf,2.0,app\nsum,2.0,app\ng,1.0,app\nTotal,5.0,\n", "vtune");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 5);
  g_assert_cmpuint (test_count_functions (analysis), ==, 3);
}

static void
test_vtune_top_down (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("vtune/top-down.csv", "vtune");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpuint (test_count_functions (analysis), ==, 4);
  assert_function (analysis, "main", 0.5, 2);
  assert_function (analysis, "pay<a, b>", 0.25, 1);
  g_assert_cmpstr (test_get_function (analysis, "pay<a, b>")->signature, ==, "(int)");
  g_assert_cmpint (test_get_function (analysis, "func@0x1a0")->kind, ==, FIRESIDE_KIND_UNKNOWN);
}

static void
test_vtune_only_totals (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("Function Stack\tCPU Time:Total\nTotal\t100\n main\t100\n  f\t40\n", "vtune");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], NULL)->unit, ==,
                   FIRESIDE_UNIT_PERCENT);
  assert_function (analysis, "main", 60, 100);
}

static void
test_vtune_by_module (void)
{
  test_assert_refused (fireside_span ("Module,CPU Time\nshop,1.5\n"), "-group-by");
}

static void
test_decimal_commas (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("Function;CPU Time;Instructions Retired\n"
                                               "f;1,250;2.000\ng;1.000,5;3.000.000\n",
                                               "vtune");
  g_autoptr (FiresideAnalysis) time = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) instructions = test_analyse (runs, 0, "instructions");

  assert_figure (test_get_run_total (time), 1001.75);
  assert_figure (test_get_run_total (instructions), 3002000);
}

static void
test_visual_studio_samples (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("visual-studio/sampled.csv", "visual-studio");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_figure (test_get_run_total (analysis), 4000);
  assert_function (analysis, "pay(int,int)", 500, 2000);
  assert_function (analysis, "tax", 2200, 2200);
  assert_function (analysis, "[not listed]", 300, 300);
  g_assert_cmpuint (test_find_function (analysis, "shop.exe"), ==, FIRESIDE_NONE);
}

static void
test_visual_studio_functions (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("Function Name,Number of Calls,Elapsed Exclusive Time %,"
                      "Elapsed Inclusive Time,Elapsed Exclusive Time,\n"
                      "\"main\",1,25.00,\"2,000.00\",500.00,\n"
                      "\"f\",\"3,000\",75.00,\"1,500.00\",\"1,500.00\",\n"
                      "\"cut\",2,0.0",
                      "visual-studio");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "main", 0.5, 2);
  assert_figure (test_get_cell (analysis, "f", "calls").number, 3000);
  g_assert_cmpuint (test_count_functions (analysis), ==, 2);
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 1);
}

static void
test_visual_studio_reordered (void)
{
  g_autoptr (GPtrArray) runs = test_load_text (
      "Inclusive Samples %,Exclusive Samples,Inclusive Samples,Function Name,Level\n"
      "100.00,0,40,\"shop.exe\",0\n"
      "100.00,10,40,\"main\",1\n"
      "75.00,30,30,\"pay\",2\n",
      "visual-studio");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  assert_function (analysis, "main", 10, 40);
  assert_function (analysis, "pay", 30, 30);
}

static void
test_nvprof (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("nvidia-summary/nvprof.txt", "nvidia-summary");
  g_autoptr (FiresideAnalysis) gpu = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) api = test_analyse (runs, 0, "api-time");

  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 0);
  assert_figure (test_get_run_total (gpu), 0.0025);
  assert_figure (test_get_self (gpu, "[CUDA memcpy HtoD]"), 0.0005);
  assert_figure (test_get_cell (gpu, "blur(float*, int)", "calls").number, 10);
  assert_figure (test_get_self (api, "cudaMalloc"), 1.5);
  assert_figure (test_get_self (api, "cudaFree") * 1e9, 600);
}

static void
test_nvprof_runs (void)
{
  g_autoptr (GPtrArray) runs =
      test_load_text ("==1== Profiling result:\n"
                      "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Name\"\n,%,ms,,us,\n"
                      "\"GPU activities\",60.000000,3.000000,1,3000.000000,\"k\"\n"
                      "==2== Profiling result:\n"
                      "Time(%)      Time  Calls       Avg  Name\n"
                      "100.00%  1.2e+03s      2  600.000s  k\n",
                      "nvidia-summary");
  g_autoptr (FiresideAnalysis) first = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) second = test_analyse (runs, 1, NULL);

  assert_figure (test_get_run_total (first), 0.003);
  g_assert_true (fireside_profile_is_cut_off (runs->pdata[0]));
  assert_figure (test_get_run_total (second), 1200);
  g_assert_false (fireside_profile_is_cut_off (runs->pdata[1]));
  test_assert_refused (fireside_span ("==1== Profiling result:\nNo kernels were profiled.\n"),
                       "No kernels");
}

static void
test_nsys (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("nvidia-summary/nsys.txt", "nvidia-summary");
  g_autoptr (FiresideAnalysis) gpu = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) calls = test_analyse (runs, 0, "os-time");

  g_assert_cmpuint (runs->len, ==, 1);
  assert_figure (test_get_run_total (gpu), 0.004);
  assert_figure (test_get_cell (gpu, "blur<…", "calls").number, 4);
  assert_figure (test_get_run_total (calls), 2);
  g_assert_true (test_has_note (runs->pdata[0], "NVTX"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/vtune/summary", test_vtune_summary);
  g_test_add_func ("/vtune/top-down", test_vtune_top_down);
  g_test_add_func ("/vtune/added-total", test_vtune_added_total);
  g_test_add_func ("/vtune/only-totals", test_vtune_only_totals);
  g_test_add_func ("/vtune/by-module", test_vtune_by_module);
  g_test_add_func ("/vtune/decimal-commas", test_decimal_commas);
  g_test_add_func ("/visual-studio/samples", test_visual_studio_samples);
  g_test_add_func ("/visual-studio/functions", test_visual_studio_functions);
  g_test_add_func ("/visual-studio/reordered", test_visual_studio_reordered);
  g_test_add_func ("/nvidia-summary/nvprof", test_nvprof);
  g_test_add_func ("/nvidia-summary/runs", test_nvprof_runs);
  g_test_add_func ("/nvidia-summary/nsys", test_nsys);
  return g_test_run ();
}
