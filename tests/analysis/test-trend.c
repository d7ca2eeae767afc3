/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Seeded simulations of series of runs on a machine that drifts and jitters. With "-m slow
 * --verbose" they give the rates in docs/many-runs.md.
 *
 * The program has stages under main, and each has two leaves. Edits make one leaf costlier. */

#include "analysis/sum/fireside-sum.h"
#include "analysis/trend/fireside-trend.h"
#include "test-util.h"

#define N_LEAVES 24
#define GROWTH 0.15 /* of the total, by an edit */

typedef struct
{
  const char *name;
  double samples;
  double drift;  /* of a run, as a standard deviation */
  double jitter; /* of each function in it */
  gboolean is_held_to_goals;
} Machine;

static const Machine machines[] = {
  { "quiet", 2000, 0.02, 0.03, TRUE },
  { "busy", 2000, 0.08, 0.08, TRUE },
  { "brief", 200, 0.03, 0.05, FALSE },
};

typedef enum
{
  STORY_FLAT,
  STORY_STEP,
  STORY_GAIN,
  STORY_NEWEST,
  STORY_TWO_STEPS,
  STORY_MENDED,
  STORY_OUTLIER,
  STORY_SLOW_RUN, /* the machine is slower by half for one run */
  STORY_STEP_AND_OUTLIER,
  STORY_CREEP,
  STORY_ALIKE, /* all functions grow */
  STORY_LONG_FLAT,
  STORY_LONG_STEP,
  N_STORIES,
} Story;

static const struct
{
  const char *name;
  guint n_runs;
  guint n_steps;
  double goal; /* the part of the series that must be told rightly */
} stories[] = {
  [STORY_FLAT] = { "flat", 12, 0, 0.95 },
  [STORY_STEP] = { "step", 12, 1, 0.9 },
  [STORY_GAIN] = { "gain", 12, 1, 0.9 },
  [STORY_NEWEST] = { "newest", 12, 1, 0.9 },
  [STORY_TWO_STEPS] = { "two-steps", 12, 2, 0.9 },
  [STORY_MENDED] = { "mended", 12, 2, 0.9 },
  [STORY_OUTLIER] = { "outlier", 12, 0, 0.9 },
  [STORY_SLOW_RUN] = { "slow-run", 12, 0, 0.9 },
  [STORY_STEP_AND_OUTLIER] = { "step-and-outlier", 12, 1, 0.9 },
  [STORY_CREEP] = { "creep", 24, 1, 0.9 },
  [STORY_ALIKE] = { "alike", 12, 1, 0.85 },
  [STORY_LONG_FLAT] = { "long-flat", 100, 0, 0.9 },
  [STORY_LONG_STEP] = { "long-step", 100, 1, 0.9 },
};

typedef struct
{
  Story story;
  const Machine *machine;
  double shares[N_LEAVES];
  guint runs[2];   /* where something happens, in order */
  guint leaves[2]; /* and to which leaf */
} Series;

static guint
draw_between (GRand *rand, guint first, guint last)
{
  return (guint) g_rand_int_range (rand, (int) first, (int) last + 1);
}

static Series
make_series (Story story, const Machine *machine, GRand *rand)
{
  guint n_runs = stories[story].n_runs;
  Series self = { story, machine };
  double sum = 0;

  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    sum += self.shares[leaf] = g_rand_double_range (rand, 0.5, 1.5) / (leaf + 2);
  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    self.shares[leaf] /= sum;

  self.leaves[0] = draw_between (rand, 0, N_LEAVES - 1);
  self.leaves[1] = (self.leaves[0] + draw_between (rand, 2, N_LEAVES - 2)) % N_LEAVES;
  self.runs[0] = story == STORY_NEWEST ? n_runs - 1 : draw_between (rand, 2, n_runs - 2);
  if (stories[story].n_steps == 2 || story == STORY_STEP_AND_OUTLIER)
    {
      self.runs[0] = draw_between (rand, 2, n_runs - 5);
      self.runs[1] = draw_between (rand, self.runs[0] + 3, n_runs - 2);
    }
  return self;
}

/* Returns the cost of @leaf in @run without noise, where the unedited program costs 1. */
static double
get_cost (const Series *self, guint run, guint leaf)
{
  double share = self->shares[leaf], extra = leaf == self->leaves[0] ? GROWTH : 0;
  gboolean is_after = run >= self->runs[0];

  switch (self->story)
    {
    case STORY_STEP:
    case STORY_NEWEST:
    case STORY_LONG_STEP:
      return share + is_after * extra;
    case STORY_GAIN:
      return share + !is_after * extra;
    case STORY_TWO_STEPS:
      return share + is_after * extra + (run >= self->runs[1] && leaf == self->leaves[1]) * GROWTH;
    case STORY_MENDED:
      return share + (is_after && run < self->runs[1]) * extra;
    case STORY_OUTLIER:
      return share + (run == self->runs[0]) * 2 * extra;
    case STORY_SLOW_RUN:
      return share * (run == self->runs[0] ? 1.5 : 1);
    case STORY_STEP_AND_OUTLIER:
      return share + (is_after + 3 * (run == self->runs[1])) * extra;
    case STORY_CREEP:
      return share + extra * run / (stories[self->story].n_runs - 1);
    case STORY_ALIKE:
      return share * (1 + is_after * GROWTH);
    default:
      return share;
    }
}

static GPtrArray *
record (const Series *self, guint run, GRand *rand)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  double pace = self->machine->samples * test_draw_factor (rand, self->machine->drift);

  fireside_builder_add_sample_count (builder, FIRESIDE_NONE, "samples");
  for (guint leaf = 0; leaf < N_LEAVES; leaf++)
    {
      g_autofree char *stage_name = g_strdup_printf ("stage%u", leaf / 2);
      g_autofree char *leaf_name = g_strdup_printf ("leaf%u", leaf);
      const char *names[] = { "main", stage_name, leaf_name, NULL };
      double jitter = test_draw_factor (rand, self->machine->jitter);
      FiresideCost count = test_draw_count (rand, get_cost (self, run, leaf) * pace * jitter);

      test_add_stack (builder, names, count);
    }
  return test_finish (builder);
}

static FiresideAnalysis *
analyse (const Series *self, GRand *rand)
{
  g_autoptr (FiresideSum) sum = fireside_sum_new (FIRESIDE_SUM_SERIES, NULL);
  g_autoptr (GPtrArray) whole = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint run = 0; run < stories[self->story].n_runs; run++)
    {
      g_autoptr (GPtrArray) runs = record (self, run, rand);
      g_autofree char *path = g_strdup_printf ("run-%u", run);

      g_assert_true (fireside_sum_add (sum, runs->pdata[0], path, NULL));
    }
  g_ptr_array_add (whole, fireside_sum_finish (sum, NULL, TRUE, NULL));
  return test_analyse (whole, 0, NULL);
}

/* A leaf that had too few samples to be seen looks new, and then the call to it is blamed. */
static gboolean
names_leaf (const FiresideStep *step, guint leaf)
{
  const GArray *causes = fireside_analysis_get_comparison (step->analysis)->causes;
  FiresideCatalog *catalog = fireside_analysis_get_catalog (step->analysis);
  g_autofree char *name = g_strdup_printf ("leaf%u", leaf);
  const FiresideCause *cause;

  if (causes->len == 0)
    return FALSE;
  cause = &g_array_index (causes, FiresideCause, 0);
  return g_str_equal (
      fireside_catalog_get (catalog, cause->callee != FIRESIDE_NONE ? cause->callee : cause->entry)
          ->name,
      name);
}

/* Whether @trend has all of the steps and no others, each at its run and with its cause. */
static gboolean
is_told_rightly (const Series *self, const FiresideTrend *trend)
{
  if (trend->steps->len != stories[self->story].n_steps)
    return FALSE;

  for (guint i = 0; i < trend->steps->len; i++)
    {
      const FiresideStep *step = fireside_trend_get_step (trend, i);
      gboolean is_gain = self->story == STORY_GAIN || (self->story == STORY_MENDED && i == 1);

      if (step->is_creep != (self->story == STORY_CREEP)
          || (!step->is_creep && step->runs.first != self->runs[i])
          || step->verdict != (is_gain ? FIRESIDE_BETTER : FIRESIDE_WORSE)
          || (self->story != STORY_ALIKE
              && !names_leaf (step, self->leaves[self->story == STORY_TWO_STEPS ? i : 0])))
        return FALSE;
    }
  return TRUE;
}

static void
test_story (gconstpointer data)
{
  Story story = GPOINTER_TO_UINT (data);
  guint n_series = (g_test_slow () ? 6000 : 720) / stories[story].n_runs;

  for (guint m = 0; m < G_N_ELEMENTS (machines); m++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (100 * m + story);
      double ratios = 0, goal = stories[story].goal;
      guint n_right = 0;

      /* Growth in all functions shows only in the total, where a busy machine's drift hides it. */
      gboolean is_held =
          machines[m].is_held_to_goals && (story != STORY_ALIKE || machines[m].drift < GROWTH / 5);

      if (!is_held && !g_test_slow ())
        continue;

      for (guint i = 0; i < n_series; i++)
        {
          Series series = make_series (story, &machines[m], rand);
          g_autoptr (FiresideAnalysis) analysis = analyse (&series, rand);
          const FiresideTrend *trend = fireside_get_trend (analysis, NULL, NULL);

          if (!is_told_rightly (&series, trend))
            continue;
          n_right++;
          ratios += trend->steps->len > 0 ? fireside_trend_get_step (trend, 0)->ratio : 1;
        }

      g_test_message ("%s, %s: %.1f%% right, with a mean ratio of %.3f", stories[story].name,
                      machines[m].name, 100.0 * n_right / n_series, ratios / n_right);
      if (!is_held)
        continue;

      /* A few series miss a rate by chance, so two standard errors are allowed for. */
      g_assert_cmpfloat (n_right, >=, goal * n_series - 2 * sqrt (goal * (1 - goal) * n_series));
      if (story == STORY_STEP)
        g_assert_cmpfloat_with_epsilon (ratios / n_right, 1 + GROWTH, 0.01 + machines[m].drift / 3);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint story = 0; story < N_STORIES; story++)
    {
      g_autofree char *path = g_strconcat ("/trend/", stories[story].name, NULL);

      g_test_add_data_func (path, GUINT_TO_POINTER (story), test_story);
    }
  return g_test_run ();
}
