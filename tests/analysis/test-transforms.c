/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Holds transforms, and all that is made from their results, against naive work on strings. */

#include "analysis/fireside-line-costs.h"
#include "analysis/fireside-sandwich.h"
#include "analysis/query/fireside-search.h"
#include "analysis/tree/fireside-tree-search.h"
#include "model/fireside-slice.h"
#include "test-chart.h"
#include "test-util.h"

#define N_SEEDS 400

/* Stack i is sampled at i seconds, in thread "x" or "y" by turns. The functions "c" and "d" are in
 * a system library called "L". A frame is on the line that has the code of its letter. */
static GPtrArray *
record (GArray *stacks)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < stacks->len; i++)
    {
      const TestStack *stack = &g_array_index (stacks, TestStack, i);

      g_string_append_printf (text, "%c %u %u.0: %d cycles:\n", 'x' + i % 2, 1 + i % 2, i,
                              stack->cost);
      for (gsize depth = strlen (stack->frames); depth-- > 0;)
        g_string_append_printf (text, "\t1 %c (%s)\n  app.c:%d\n", stack->frames[depth],
                                strchr ("cd", stack->frames[depth]) != NULL ? "/usr/lib/L" : "app",
                                stack->frames[depth]);
      g_string_append_c (text, '\n');
    }
  return test_load_text (text->str, "perf-script");
}

typedef enum
{
  FOCUS,
  DROP,
  HIDE,
  SUBTREE,
  HIDE_SYSTEM,
  COLLAPSE_RECURSION,
  COLLAPSE_MODULE,
} Kind;

static const char *const ids[] = { "focus",          "drop",        "hide",
                                   "subtree",        "hide-system", "collapse-recursion",
                                   "collapse-module" };

static void
rewrite (TestStack *stack, Kind kind, char letter)
{
  TestStack old = *stack;
  char *end = memset (stack->frames, 0, sizeof stack->frames);

  for (const char *frame = old.frames; *frame != '\0'; frame++)
    {
      gboolean is_library = strchr ("cdL", *frame) != NULL;
      char *running = strchr (stack->frames, *frame);

      if (kind == COLLAPSE_RECURSION && running != NULL)
        end = running;
      if ((kind == HIDE && *frame == letter) || (kind == HIDE_SYSTEM && is_library))
        continue;
      if (kind != COLLAPSE_MODULE || !is_library)
        *end++ = *frame;
      else if (end == stack->frames || end[-1] != 'L')
        *end++ = 'L';
      *end = '\0';
    }
}

static void
transform_naively (TestStack *stack, Kind kind, const char *letters)
{
  char *match = strchr (stack->frames, letters[0]);

  if (kind == SUBTREE)
    match = g_str_has_prefix (stack->frames, letters) ? stack->frames + 1 : NULL;
  if (kind != FOCUS && kind != SUBTREE && kind != DROP)
    rewrite (stack, kind, letters[0]);
  else if ((match != NULL) == (kind == DROP))
    stack->cost = 0;
  else if (match != NULL)
    memmove (stack->frames, match, strlen (match) + 1);
}

static void
add_transform (FiresideQuery *query, GArray *stacks, GRand *rand)
{
  Kind kind = g_rand_int_range (rand, 0, COLLAPSE_MODULE + 1);
  char letters[] = { TEST_LETTERS[g_rand_int_range (rand, 0, 5)],
                     TEST_LETTERS[g_rand_int_range (rand, 0, 5)], '\0' };
  char first[] = { letters[0], '\0' };
  GArray *targets;

  if (kind == COLLAPSE_MODULE)
    fireside_query_add_transform (query, fireside_transform_find_kind (ids[kind]), "L");
  else if (kind <= HIDE && g_rand_boolean (rand))
    fireside_query_add_transform (query, fireside_transform_find_kind (ids[kind]), first);
  else
    {
      targets = fireside_query_add_transform (query, fireside_transform_find_kind (ids[kind]), NULL)
                    ->targets;
      if (kind <= SUBTREE)
        g_array_append_vals (targets, &(FiresideTarget){ g_strdup (first) }, 1);
      if (kind == SUBTREE)
        g_array_append_vals (targets, &(FiresideTarget){ g_strdup (letters + 1) }, 1);
    }
  for (guint i = 0; i < stacks->len; i++)
    transform_naively (&g_array_index (stacks, TestStack, i), kind, letters);
}

typedef struct
{
  GArray *stacks; /* as the query should leave them */
  GPtrArray *runs;
  FiresideQuery *query;
} Case;

static Case
make_case (guint32 seed)
{
  GArray *stacks = test_make_stacks (seed);
  Case self = { stacks, record (stacks), fireside_query_new () };
  GRand *rand = g_rand_new_with_seed (seed);

  for (guint step = 0; step < seed % 4; step++)
    add_transform (self.query, stacks, rand);
  if (seed % 5 == 0)
    fireside_query_toggle_thread (self.query, "x");
  if (seed % 7 == 0)
    fireside_query_set_time_range (self.query, 2.5, 30.5);
  for (guint i = 0; i < stacks->len; i++)
    if ((seed % 5 == 0 && i % 2 == 1) || (seed % 7 == 0 && (i < 3 || i > 30)))
      g_array_index (stacks, TestStack, i).cost = 0;
  g_rand_free (rand);
  return self;
}

static void
case_clear (Case *self)
{
  g_array_unref (self->stacks);
  g_ptr_array_unref (self->runs);
  fireside_query_free (self->query);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Case, case_clear)

/* The cost of every @step-th stack from @first on that holds @letter, or of all with '\0'. */
static int
add_up (GArray *stacks, char letter, guint first, guint step)
{
  int total = 0;

  for (guint i = first; i < stacks->len; i += step)
    if (strchr (g_array_index (stacks, TestStack, i).frames, letter) != NULL)
      total += g_array_index (stacks, TestStack, i).cost;
  return total;
}

static void
assert_stacks (FiresideCallTree *tree, guint run, GArray *stacks)
{
  g_autofree char *want = test_fold_stacks (stacks);
  g_autofree char *got = test_fold (tree, run);

  g_assert_cmpstr (got, ==, want);
}

static void
test_stacks (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = test_query (it.runs, it.query);
      g_autoptr (FiresideAnalysis) twice = NULL;

      assert_stacks (fireside_analysis_get_tree (analysis), 0, it.stacks);
      assert_figure (test_get_run_total (analysis), add_up (it.stacks, '\0', 0, 1));
      if (add_up (it.stacks, 'a', 0, 1) > 0)
        assert_figure (test_get_total (analysis, "a"), add_up (it.stacks, 'a', 0, 1));

      g_ptr_array_add (it.runs, g_object_ref (it.runs->pdata[0]));
      twice = test_query (it.runs, it.query);
      assert_stacks (fireside_analysis_get_tree (twice), 0, it.stacks);
      assert_stacks (fireside_analysis_get_tree (twice), 1, it.stacks);
      g_assert_cmpuint (fireside_analysis_get_comparison (twice)->verdicts->len, ==, 0);
    }
}

static void
test_split (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = NULL;
      FiresideCallTree *tree;

      it.query->switches |= FIRESIDE_SPLIT_THREADS;
      analysis = test_query (it.runs, it.query);
      tree = fireside_analysis_get_tree (analysis);
      for (guint32 thread = 0; thread < MIN (it.stacks->len, 2); thread++)
        {
          guint32 node = fireside_call_tree_find_child (
              tree, FIRESIDE_ROOT, fireside_catalog_get_thread (tree->catalog, 0, thread));

          g_assert_cmpint (node != FIRESIDE_NONE ? tree->totals[node] : 0, ==,
                           add_up (it.stacks, '\0', thread, 2));
        }
      if (add_up (it.stacks, 'b', 0, 1) > 0)
        assert_figure (test_get_total (analysis, "b"), add_up (it.stacks, 'b', 0, 1));
    }
}

/* Each stack from its outermost "a" on: towards the leaf, or back to the root. */
static GArray *
cut_naively (GArray *whole, FiresideEnd end)
{
  GArray *stacks = g_array_copy (whole);

  for (guint i = 0; i < stacks->len; i++)
    {
      TestStack *stack = &g_array_index (stacks, TestStack, i);
      char *match = strchr (stack->frames, 'a');

      if (match == NULL || end == FIRESIDE_CALLEE)
        {
          transform_naively (stack, FOCUS, "a");
          continue;
        }
      match[1] = '\0';
      g_strreverse (stack->frames);
    }
  return stacks;
}

static void
test_sandwich (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = test_query (it.runs, it.query);

      for (FiresideEnd end = FIRESIDE_CALLER; end <= FIRESIDE_CALLEE; end++)
        {
          g_autoptr (GArray) stacks = cut_naively (it.stacks, end);
          g_autoptr (FiresideCallTree) tree = fireside_make_sandwich (
              analysis, test_find_function (analysis, "a"), end, NULL, NULL);
          g_autofree char *want = test_fold_stacks (stacks);
          g_autofree char *got = test_fold (tree, 0);

          g_assert_cmpstr (got, ==, want);
        }
    }
}

/* The names of the chart's frames that hold @time, from the top down. */
static char *
read_chart (FiresideCallTree *chart, double time)
{
  GString *names = g_string_new (NULL);
  guint32 n_children;
  guint32 node = fireside_call_tree_get_children (chart, FIRESIDE_ROOT, &n_children);

  while (n_children > 0)
    {
      double start = g_array_index (chart->starts, double, node);

      if (time < start || time >= start + chart->widths[node])
        {
          node++;
          n_children--;
          continue;
        }
      g_string_append (names,
                       fireside_catalog_get (chart->catalog, chart->nodes[node].entry)->name);
      node = fireside_call_tree_get_children (chart, node, &n_children);
    }
  return g_string_free (names, FALSE);
}

static void
test_chart (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = test_query (it.runs, it.query);
      g_autoptr (FiresideCallTree) chart = test_make_chart (analysis, "x");
      FiresideActivity *activity;
      double sum = 0;

      if (it.stacks->len < 3 || add_up (it.stacks, '\0', 0, 2) == 0)
        continue;
      g_assert_cmpint (chart->totals[FIRESIDE_ROOT], ==, add_up (it.stacks, '\0', 0, 2));
      for (guint i = 0; i < it.stacks->len; i += 2)
        {
          const TestStack *stack = &g_array_index (it.stacks, TestStack, i);
          g_autofree char *names = read_chart (chart, i + 1.5);

          g_assert_cmpstr (names, ==, stack->cost > 0 ? stack->frames : "");
        }

      activity = fireside_measure_activity (analysis, NULL);
      for (guint bin = 0; bin < FIRESIDE_ACTIVITY_BINS; bin++)
        sum += activity->bins[bin];
      if (!fireside_query_has_time_range (it.query))
        assert_figure (sum, add_up (it.stacks, '\0', 0, 1));
      g_atomic_rc_box_release (activity);
    }
}

/* One round of steps meets each stack with a match once; in a tree, once for each of its calls. */
static void
test_steps (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = test_query (it.runs, it.query);
      g_autoptr (FiresideCallTree) chart = test_make_chart (analysis, "x");
      g_autofree guint8 *matches = fireside_search (fireside_analysis_get_catalog (analysis), "^e$",
                                                    FIRESIDE_SEARCH_REGEX, NULL, NULL);
      FiresideCallTree *trees[] = { fireside_analysis_get_tree (analysis), chart };
      guint32 (*const steps[]) (FiresideCallTree *, const guint8 *, guint32,
                                int) = { fireside_search_step, fireside_chart_find_match };

      for (guint i = 0; i < (chart != NULL && add_up (it.stacks, '\0', 0, 2) > 0 ? 2 : 1); i++)
        {
          guint32 first = steps[i](trees[i], matches, FIRESIDE_NONE, 1);
          FiresideCost cost = 0;

          for (guint32 node = first, next = FIRESIDE_NONE; next != first; node = next)
            {
              cost += fireside_call_tree_is_recursive (trees[i], node) ? 0 : trees[i]->totals[node];
              next = steps[i](trees[i], matches, node, 1);
              g_assert_cmpuint (steps[i](trees[i], matches, next, -1), ==, node);
            }
          g_assert_cmpint (cost, ==, add_up (it.stacks, 'e', 0, i + 1));
        }
    }
}

static void
test_lines (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed += 4)
    {
      g_auto (Case) it = make_case (seed);
      g_autoptr (FiresideAnalysis) analysis = test_query (it.runs, it.query);
      g_autoptr (FiresideLineCosts) costs = NULL;

      if (add_up (it.stacks, 'a', 0, 1) == 0)
        continue;
      costs = fireside_line_costs_new (analysis, test_find_function (analysis, "a"), NULL);
      g_assert_cmpint (fireside_line_costs_find (costs, 'a')->total, ==,
                       add_up (it.stacks, 'a', 0, 1));
      assert_figure ((double) fireside_line_costs_find (costs, 'a')->self,
                     test_get_self (analysis, "a"));
    }
}

static void
test_slices (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GArray) stacks = test_make_stacks (seed);
      g_autoptr (GPtrArray) runs = record (stacks);
      g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_object_unref);
      g_autoptr (FiresideQuery) query = fireside_query_new ();
      g_autoptr (FiresideAnalysis) analysis = NULL;

      for (guint is_rest = FALSE; is_rest <= TRUE; is_rest++)
        g_ptr_array_add (parts,
                         fireside_profile_slice (runs->pdata[0],
                                                 (FiresideSlice){ 4.5, 20, (gboolean) is_rest }));
      analysis = test_query (parts, query);
      for (guint is_rest = FALSE; is_rest <= TRUE; is_rest++)
        {
          g_autoptr (GArray) part = g_array_copy (stacks);

          for (guint i = 0; i < part->len; i++)
            g_array_index (part, TestStack, i).cost *= (i < 5 || i > 20) == is_rest;
          assert_stacks (fireside_analysis_get_tree (analysis), is_rest, part);
        }
    }
}

static void
test_clones (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("m;f.isra.0 1\nm;f.part.1;g 2\nm;f 4\n", "folded");
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) analysis = NULL;

  query->switches |= FIRESIDE_MERGE_CLONES;
  analysis = test_query (runs, query);
  assert_folded (fireside_analysis_get_tree (analysis), "m;f 5\nm;f;g 2\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/transforms/stacks", test_stacks);
  g_test_add_func ("/transforms/split", test_split);
  g_test_add_func ("/transforms/sandwich", test_sandwich);
  g_test_add_func ("/transforms/chart", test_chart);
  g_test_add_func ("/transforms/steps", test_steps);
  g_test_add_func ("/transforms/lines", test_lines);
  g_test_add_func ("/transforms/slices", test_slices);
  g_test_add_func ("/transforms/clones", test_clones);
  return g_test_run ();
}
