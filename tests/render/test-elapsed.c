/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Compares simulated runs of one program. Its writer works, may be preempted, and then sleeps under
 * a lock. Meanwhile two readers wait for that lock, a timer ticks, and main waits for the end. */

#include "model/fireside-tracks.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "test-util.h"

#define MILLISECOND G_GINT64_CONSTANT (1000000)

/* Times are in milliseconds. */
typedef struct
{
  gint64 work;
  gint64 sleep;
  gint64 preempted;
  gboolean lacks_switches;
  const char *command;
  gint64 parsing; /* the part of the work that is done in a second function */
} Plan;

/* The first frame is the program's, and the others are the C library's or a state. */
static guint32
add_stack (FiresideBuilder *builder, const char *frames)
{
  g_auto (GStrv) names = g_strsplit (frames, ";", -1);
  guint32 stack = FIRESIDE_ROOT;

  for (guint i = 0; names[i] != NULL; i++)
    {
      FiresideFunctionInfo info = { fireside_span (names[i]) };

      if (*names[i] == '[')
        info.kind = FIRESIDE_KIND_GROUP;
      else
        info.module = fireside_span (i == 0 ? "app" : "libc.so.6");
      stack =
          fireside_builder_push (builder, stack, fireside_builder_add_function (builder, &info), 0);
    }
  return stack;
}

static void
add_spell (FiresideBuilder *builder,
           gint64 tid,
           FiresideThreadState state,
           const char *frames,
           gint64 start,
           gint64 length)
{
  FiresideSpell spell = { start * MILLISECOND, (start + length) * MILLISECOND,
                          fireside_builder_add_thread (builder, fireside_span ("app"), 1, tid),
                          add_stack (builder, frames), state };
  FiresideCost weight = length * MILLISECOND;

  if (length == 0)
    return;
  fireside_builder_add_spell (builder, spell);
  if (state != FIRESIDE_RUNNING)
    fireside_builder_add_sample (
        builder, 2, (FiresideSample){ spell.stack, spell.thread, spell.start }, &weight);
}

static void
add_switches (FiresideBuilder *builder, Plan plan)
{
  gint64 half = plan.work / 2, pause = plan.preempted + plan.sleep;

  fireside_builder_mark_durations (builder, fireside_builder_add_metric (builder, "off-cpu",
                                                                         FIRESIDE_UNIT_SECONDS, 9,
                                                                         FIRESIDE_EVIDENCE_STACKS));
  add_spell (builder, 1, FIRESIDE_BLOCKED, "main;pthread_join;[blocked]", 0, plan.work + pause);
  add_spell (builder, 2, FIRESIDE_RUNNING, "", 0, half);
  add_spell (builder, 2, FIRESIDE_PREEMPTED, "flush;[preempted]", half, plan.preempted);
  add_spell (builder, 2, FIRESIDE_BLOCKED, "flush;usleep;[blocked]", half + plan.preempted,
             plan.sleep);
  add_spell (builder, 2, FIRESIDE_RUNNING, "", half + pause, half);
  for (gint64 tid = 3; tid <= 4; tid++)
    add_spell (builder, tid, FIRESIDE_BLOCKED, "add;pthread_mutex_lock;futex_wait;[blocked]", half,
               pause);
  add_spell (builder, 5, FIRESIDE_BLOCKED, "tick;usleep;[blocked]", 0, plan.work + pause);
}

static FiresideProfile *
simulate (Plan plan)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  guint32 clock = fireside_builder_add_metric (builder, "cpu-clock", FIRESIDE_UNIT_SECONDS, 9,
                                               FIRESIDE_EVIDENCE_STACKS);
  FiresideSample sample = { .thread = FIRESIDE_NONE };

  fireside_builder_add_sample_count (builder, clock, "samples");
  fireside_builder_add_fact (builder, "Command", fireside_span (plan.command));
  for (gint64 i = 0; i < plan.work; i++)
    {
      sample.stack = add_stack (builder, i < plan.parsing ? "parse" : "work");
      sample.time = (i < plan.work / 2 ? i : i + 1 + plan.preempted + plan.sleep) * MILLISECOND;
      fireside_builder_add_sample (builder, clock, sample, (FiresideCost[]){ MILLISECOND, 1 });
    }
  if (!plan.lacks_switches)
    add_switches (builder, plan);
  return fireside_builder_finish (builder, "perf-data", "perf.data", NULL);
}

/* The first half of the plans are the base. */
static FiresideAnalysis *
analyse (const Plan *plans, guint n_plans, const char *metric)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (FiresideQuery) query = fireside_query_new ();

  for (guint i = 0; i < n_plans; i++)
    g_ptr_array_add (runs, simulate (plans[i]));
  query->n_base = query->n_new = MAX (n_plans / 2, 1);
  query->metric = g_strdup (metric);
  return test_query (runs, query);
}

static void
test_summary (void)
{
  g_autoptr (FiresideAnalysis) whole = analyse (&(Plan){ 1000, 2500, 500 }, 1, NULL);
  g_autoptr (FiresideAnalysis) blind = analyse (&(Plan){ 1000, 3000, 0, TRUE }, 1, NULL);
  g_auto (GStrv) lines =
      fireside_list_heading (whole, FIRESIDE_HEADING_ALL, FIRESIDE_NUMBERS_PLAIN);
  g_auto (GStrv) blind_lines =
      fireside_list_heading (blind, FIRESIDE_HEADING_ALL, FIRESIDE_NUMBERS_PLAIN);

  g_assert_cmpstr (lines[1], ==,
                   "4.00 s elapsed · 1.00 s CPU time · 0.25 threads running on average");
  g_assert_true (g_str_has_prefix (lines[2], "All threads wait for 62.5% of the run"));
  g_assert_true (g_str_has_prefix (blind_lines[1], "4.00 s from first to last sample"));
  g_assert_nonnull (strstr (*fireside_analysis_get_notes (blind, 0), "--switch-events"));
}

static void
test_self_costs (void)
{
  g_autoptr (FiresideAnalysis) analysis = analyse (&(Plan){ 1000, 2500, 500 }, 1, "off-cpu");

  assert_function (analysis, "flush", 2.5, 3);
  assert_function (analysis, "add", 6, 6);
  assert_function (analysis, "[preempted]", 0.5, 0.5);
  assert_figure (test_get_self (analysis, "[blocked]"), 0);
}

static void
test_verdicts (void)
{
  static const struct
  {
    Plan plans[6];
    const char *verdict; /* NULL if the elapsed time is not to be blamed */
    gboolean fails;
  } cases[] = {
    { { { 1000, 1500 }, { 1000 } }, "60% less elapsed time: flush sleeps 1.50 s less" },
    { { { 1000 }, { 1000, 1500 } },
      "2.5 times as much elapsed time: flush sleeps 1.50 s longer",
      TRUE },
    { { { 1000, 0, 0, TRUE }, { 1000, 1000, 0, TRUE } },
      "2 times as much elapsed time: it waits more, or the machine was busier",
      TRUE },
    { { { 1200, 0, 0, TRUE, .parsing = 200 }, { 1600, 0, 2000, TRUE, .parsing = 600 } },
      "3 times as much elapsed time: it waits more, or the machine was busier. "
      "Also, parse costs 3 times as much",
      TRUE },
    /* These are noise, a busy machine, and recordings of a fixed length. */
    { { { 1000, 1000 }, { 1000, 1050 } } },
    { { { 1000, 500 }, { 1000, 500, 3000 } } },
    { { { 1000, 1000 }, { 400, 1600 } } },
    { { { 1000, 500, .command = "perf record -p 7 sleep 5" },
        { 1000, 3000, .command = "perf record -p 7 sleep 5" } } },
    { { { 2000, 2000 }, { 1000, 1000 } } },
    /* Repeats show a change that one run a side cannot, unless they scatter. */
    { { { 1000, 0, 0, TRUE }, { 1000, 250, 0, TRUE } } },
    { { { 1000, 0, 10, TRUE },
        { 1000, 0, 0, TRUE },
        { 1000, 0, 20, TRUE },
        { 1000, 250, 0, TRUE },
        { 1000, 250, 20, TRUE },
        { 1000, 250, 10, TRUE } },
      "25% more elapsed time: it waits more, or the machine was busier",
      TRUE },
    { { { 1000, 0, 900, TRUE },
        { 1000, 0, 0, TRUE },
        { 1000, 0, 20, TRUE },
        { 1000, 0, 2500, TRUE },
        { 1000, 0, 20, TRUE },
        { 1000, 0, 1900, TRUE } } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FiresideAnalysis) analysis =
          analyse (cases[i].plans, cases[i].plans[2].work > 0 ? 6 : 2, NULL);
      const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);
      g_autofree char *verdict = fireside_describe_verdict (analysis, FIRESIDE_NUMBERS_PLAIN);

      g_assert_cmpstr (comparison->outcome == FIRESIDE_OUTCOME_WAITED ? verdict : NULL, ==,
                       cases[i].verdict);
      g_assert_cmpint (fireside_judge_gate (comparison, 0.05, FALSE).result, ==,
                       cases[i].fails ? FIRESIDE_GATE_FAILED_BY_ELAPSED : FIRESIDE_GATE_PASSED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/elapsed/summary", test_summary);
  g_test_add_func ("/elapsed/self-costs", test_self_costs);
  g_test_add_func ("/elapsed/verdicts", test_verdicts);
  return g_test_run ();
}
