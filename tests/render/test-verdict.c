/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-costs.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-verdict.h"
#include "test-util.h"

static void
test_sentences (void)
{
  static const char *const cases[][2] = {
    { "m;a 1000 1900\nm;b 1000 1100\n", "50% more cost: a costs 90% more" },
    { "m;a 1000 420\nm;b 1000 1000\n", "29% less cost: a costs 58% less" },
    { "m;a 1000 1600\nm;b 1000 400\n", "No clear change in total: a costs 60% more" },
    { "m;a 1000 1010\nm;b 1000 995\n", "No change" },
    { "m;a 0 500\nm;b 0 0\n", "The total changes by +500: a changes by +500" },
    { "m;a 1000 3000\n", "3 times as much cost: a costs 3 times as much" },
    { "m;w;enc 500 1500\nm;r;enc 900 900\nm;w 300 300\nm;x 2300 2300\n",
      "25% more cost: w calls enc 3 times as much" },
    { "m;w;enc 500 1000\nm;r;enc 900 1800\nm;w 300 300\nm;x 2300 2300\n",
      "35% more cost: enc costs 2 times as much" },
    { "m;a 3000 6000\nm;b 2000 4000\nm;c 1000 2000\n",
      "2 times as much cost: everything moved alike, as in a run of another length" },
    { "m;a 30000 32400\nm;b 20000 21600\nm;c 10000 10800\n",
      "8% more cost: everything moved alike, as when a machine drifts" },
  };
  g_autoptr (FiresideQuery) query = fireside_query_new ();

  query->names = g_strsplit ("A B", " ", -1);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) runs = test_load_text (cases[i][0], "folded");
      g_autoptr (FiresideAnalysis) analysis = test_query (runs, query);
      g_autofree char *verdict = fireside_describe_verdict (analysis, FIRESIDE_NUMBERS_PLAIN);

      g_assert_cmpstr (verdict, ==, cases[i][1]);
    }
}

static void
test_changes (void)
{
  static const struct
  {
    FiresideChange change;
    const char *want;
  } cases[] = {
    { { 100, 250, 150 }, "100 → 250 (+150, 2.50×)" },
    { { 100, 100, 0 }, "100 → 100" },
    { { 0, 40, 40, .presence = FIRESIDE_NEW }, "0 → 40 (+40, new)" },
    { { NAN, 40, 30, .presence = FIRESIDE_UNLISTED }, FIRESIDE_DASH " → 40 (≥ +30, unlisted)" },
  };
  const FiresideComparison comparison = { .unit = FIRESIDE_UNIT_COUNT, .total.base = 500 };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          fireside_describe_change (&comparison, &cases[i].change, FIRESIDE_NUMBERS_PLAIN);

      g_assert_cmpstr (text, ==, cases[i].want);
    }
}

/* Repeated runs are told as the mean of each side, and not one by one. */
static void
test_means (void)
{
  static const char *const texts[] = { "m;a 100\nm;b 900\n", "m;a 300\nm;b 700\n",
                                       "m;a 500\nm;b 500\n", "m;a 700\nm;b 300\n" };
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autofree char *shares = NULL;
  g_autofree char *call = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_ptr_array_extend_and_steal (profiles, test_load_text (texts[i], "folded"));
  query->n_base = query->n_new = 2;
  analysis = test_query (profiles, query);

  call = fireside_describe_call (
      analysis,
      &(FiresideCall){ 0, (FiresideCost[]){ 100, 300, 500, 700 }, (gint64[]){ 1, 3, 5, 7 } },
      FIRESIDE_NUMBERS_PLAIN);
  g_assert_cmpstr (call, ==, "200 → 600 (+400, 3.00×) · 2 → 6 calls");
  shares = fireside_describe_shares (fireside_analysis_get_runs (analysis, NULL), 4,
                                     (double[]){ 0.1, 0.3, 0.5, 0.7 }, FIRESIDE_NUMBERS_PLAIN);
  g_assert_cmpstr (shares, ==, "20.0% → 60.0%");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verdict/sentences", test_sentences);
  g_test_add_func ("/verdict/changes", test_changes);
  g_test_add_func ("/verdict/means", test_means);
  return g_test_run ();
}
