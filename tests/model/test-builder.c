/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

static guint32
add_function (FiresideBuilder *builder, const char *name)
{
  return fireside_builder_add_function (builder, &(FiresideFunctionInfo){ fireside_span (name) });
}

static FiresideBuilder *
new_builder (FiresideEvidence evidence)
{
  FiresideBuilder *builder = fireside_builder_new ();

  fireside_builder_add_metric (builder, "cost", FIRESIDE_UNIT_COUNT, 0, evidence);
  return builder;
}

static void
add_sample (FiresideBuilder *builder, guint32 stack, const FiresideCost *weights)
{
  fireside_builder_add_sample (builder, 0,
                               (FiresideSample){ stack, FIRESIDE_NONE, FIRESIDE_UNKNOWN }, weights);
}

static void
assert_refused (FiresideBuilder *builder, FiresideError code, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fireside_builder_finish (builder, "test", "input", &error));
  g_assert_error (error, FIRESIDE_ERROR, (int) code);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_identity (void)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  FiresideSpan name = fireside_span ("f");
  const FiresideFunctionInfo functions[] = {
    { name },
    { name, .module = name },
    { name, .file = name },
    { name, .line = 1 },
    { name, .variant = 1 },
    { name, .kind = FIRESIDE_KIND_KERNEL },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (functions); i++)
    g_assert_cmpuint (
        fireside_builder_add_function (builder, &functions[i % G_N_ELEMENTS (functions)]), ==,
        i % G_N_ELEMENTS (functions));

  /* Enough of each to make the indexes grow. */
  for (guint32 i = 0; i < 2000; i++)
    {
      guint32 id = i % 1000;

      g_assert_cmpuint (fireside_builder_add_thread (builder, name, 1, id), ==, id);
      g_assert_cmpuint (fireside_builder_add_location (builder, name, id), ==, id + 1);
      g_assert_cmpuint (
          fireside_stack_tree_push (fireside_builder_get_stacks (builder), FIRESIDE_ROOT, 0, id),
          ==, id + 1);
    }
}

static void
test_text (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_FLAT);
  g_autoptr (GPtrArray) runs = NULL;
  const FiresideFunction *functions;
  guint n_facts;

  add_function (builder, "caf\xe9");
  add_function (builder, "");
  fireside_builder_add_function (builder, &(FiresideFunctionInfo){ { "a\0b", 3 } });
  for (guint i = 0; i < 2; i++)
    {
      fireside_builder_add_note (builder, "Only %d.", 1);
      fireside_builder_add_fact (builder, "Label", fireside_span ("value"));
      fireside_builder_add_fact (builder, "Empty", FIRESIDE_NO_SPAN);
    }

  runs = test_finish (builder);
  functions = fireside_profile_get_functions (runs->pdata[0], NULL);
  g_assert_cmpstr (functions[0].name, ==, "caf\uFFFD");
  g_assert_cmpstr (functions[1].name, ==, "[unknown]");
  g_assert_cmpstr (functions[2].name, ==, "a\uFFFDb");
  g_assert_cmpstr (fireside_profile_get_name (runs->pdata[0]), ==, "input");
  g_assert_cmpuint (test_count_notes (runs->pdata[0]), ==, 1);
  fireside_profile_get_facts (runs->pdata[0], &n_facts);
  g_assert_cmpuint (n_facts, ==, 1);
}

static void
test_shared_samples (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_STACKS);
  guint32 hits = fireside_builder_add_metric (builder, "hits", FIRESIDE_UNIT_COUNT, 0,
                                              FIRESIDE_EVIDENCE_STACKS);
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) runs = NULL;

  fireside_builder_share_samples (builder, hits, 0);
  fireside_builder_set_sample_metric (builder, 0, hits);
  add_sample (builder, FIRESIDE_ROOT, (FiresideCost[]){ 1, 1 });
  fireside_builder_widen_metric (builder, 0, 2);
  add_sample (builder, FIRESIDE_ROOT, (FiresideCost[]){ 25, 3 });

  runs = test_finish (builder);
  analysis = test_analyse (runs, 0, NULL);
  assert_function (analysis, "[no stack]", 1.25, 1.25);
  g_assert_cmpint (fireside_analysis_get_runs (analysis, NULL)->n_samples, ==, 4);
  g_assert_cmpstr (fireside_profile_find_metric (runs->pdata[0], "samples")->name, ==, "hits");
  g_assert_null (fireside_profile_find_metric (runs->pdata[0], "misses"));
}

static void
test_cut_report (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_FLAT);
  g_autoptr (GPtrArray) runs = NULL;

  fireside_builder_add_costs (builder, 0, add_function (builder, "f"), 150, FIRESIDE_UNKNOWN);
  fireside_builder_set_total (builder, 0, 200, FIRESIDE_TOTAL_CUT);

  runs = test_finish (builder);
  g_assert_cmpint (fireside_profile_find_metric (runs->pdata[0], NULL)->unlisted, ==, 50);
  g_assert_true (test_has_note (runs->pdata[0], "25%"));
}

static void
test_columns (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_FLAT);
  guint32 calls = fireside_builder_add_column (builder, "calls", "Calls", FIRESIDE_COLUMN_COUNT);
  guint32 rate = fireside_builder_add_column (builder, "rate", "Rate", FIRESIDE_COLUMN_NUMBER);
  guint32 tag = fireside_builder_add_column (builder, "tag", "Tag", FIRESIDE_COLUMN_TEXT);
  guint32 steady = add_function (builder, "steady");
  guint32 varying = add_function (builder, "varying");
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  guint n_columns;

  fireside_builder_add_column (builder, "unused", "Unused", FIRESIDE_COLUMN_NUMBER);
  for (int i = 1; i <= 3; i++)
    {
      fireside_builder_add_costs (builder, 0, i == 1 ? steady : varying, 1, 1);
      fireside_builder_set_number (builder, calls, varying, i);
      fireside_builder_set_number (builder, rate, varying, i);
      fireside_builder_set_number (builder, rate, steady, 7);
      fireside_builder_set_text (builder, tag, varying, fireside_span (i == 2 ? "x" : "y"));
      fireside_builder_set_text (builder, tag, steady, fireside_span ("x"));
    }

  runs = test_finish (builder);
  analysis = test_analyse (runs, 0, NULL);
  fireside_profile_get_columns (runs->pdata[0], &n_columns);
  g_assert_cmpuint (n_columns, ==, 3);
  assert_figure (test_get_cell (analysis, "varying", "calls").number, 6);
  assert_figure (test_get_cell (analysis, "steady", "calls").number, NAN);
  assert_figure (test_get_cell (analysis, "varying", "rate").number, NAN);
  assert_figure (test_get_cell (analysis, "steady", "rate").number, 7);
  g_assert_null (test_get_cell (analysis, "varying", "tag").text);
  g_assert_cmpstr (test_get_cell (analysis, "steady", "tag").text, ==, "x");
}

static void
test_no_figures (void)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();

  assert_refused (builder, FIRESIDE_ERROR_INVALID, "no figures");
}

/* They cancel out, but a frame's width is the sum of their magnitudes. */
static void
test_overflow (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_STACKS);

  add_sample (builder, FIRESIDE_ROOT, &(FiresideCost){ FIRESIDE_COST_LIMIT / 2 });
  add_sample (builder, FIRESIDE_ROOT, &(FiresideCost){ -FIRESIDE_COST_LIMIT / 2 });
  assert_refused (builder, FIRESIDE_ERROR_LIMIT, "64 bits");
}

static void
test_too_many_metrics (void)
{
  g_autoptr (FiresideBuilder) builder = new_builder (FIRESIDE_EVIDENCE_STACKS);

  for (guint i = 0; i < 4096; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);

      fireside_builder_add_metric (builder, name, FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_STACKS);
    }
  assert_refused (builder, FIRESIDE_ERROR_LIMIT, "4,096");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/builder/identity", test_identity);
  g_test_add_func ("/builder/text", test_text);
  g_test_add_func ("/builder/shared-samples", test_shared_samples);
  g_test_add_func ("/builder/cut-report", test_cut_report);
  g_test_add_func ("/builder/columns", test_columns);
  g_test_add_func ("/builder/no-figures", test_no_figures);
  g_test_add_func ("/builder/overflow", test_overflow);
  g_test_add_func ("/builder/too-many-metrics", test_too_many_metrics);

  return g_test_run ();
}
