/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-verdict.h"
#include "test-util.h"

static void
test_sentences (void)
{
  static const char *const cases[][2] = {
    { "m;a 1000 1900\nm;b 1000 1100\n",
      "B costs 1.50 times A; a accounts for 90% of the increase" },
    { "m;a 1000 500\nm;b 1000 1000\n",
      "B costs 0.75 times A; a accounts for 100% of the decrease" },
    { "m;a 1000 1600\nm;b 1000 400\n", "B costs about the same as A; a changes most, by +600" },
    { "m;a 1000 1010\nm;b 1000 995\n", "No clear difference between A and B" },
    { "m;a 0 500\nm;b 0 0\n", "B differs from A by +500; a accounts for 100% of the increase" },
    { "m;a 0 2\nm;b 0 0\n", "No clear difference between A and B" },
    { "m;a 3000 6000\nm;b 2000 4000\nm;c 1000 2000\n",
      "B costs 2.00 times A; nearly everything moves by that factor, so the runs may differ in "
      "length" },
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verdict/sentences", test_sentences);
  g_test_add_func ("/verdict/changes", test_changes);
  return g_test_run ();
}
