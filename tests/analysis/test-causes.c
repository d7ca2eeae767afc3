/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Seeded simulations of commits on a machine that drifts and jitters. With "-m slow --verbose" they
 * give the rates in docs/comparing.md.
 *
 * The program has stages under main. Each has a cost of its own, and calls some shared helpers. */

#include "analysis/compare/fireside-gate.h"
#include "test-util.h"

#define N_STAGES 12
#define N_HELPERS 6
#define SAMPLES 2000
#define DRIFT 0.08  /* of a run, as a standard deviation */
#define JITTER 0.08 /* of each function in it */
#define GROWTH 0.25 /* of the total, by an edit */

typedef enum
{
  EDIT_NONE,
  EDIT_RENAME, /* a stage has another name */
  EDIT_STAGE,  /* its own code is slower */
  EDIT_CALLER, /* it calls a helper more */
  EDIT_HELPER, /* that helper is slower for all of its callers */
} Edit;

typedef struct
{
  double costs[N_STAGES][N_HELPERS + 1]; /* the last is the stage's own */
  guint stage;                           /* these two are edited */
  guint helper;
} Program;

static double
add_up (const Program *program, guint first_helper, guint last_helper)
{
  double sum = 0;

  for (guint stage = 0; stage < N_STAGES; stage++)
    for (guint helper = first_helper; helper <= last_helper; helper++)
      sum += program->costs[stage][helper];
  return sum;
}

static Program
make_program (GRand *rand)
{
  Program program = { .stage = (guint) g_rand_int_range (rand, 0, N_STAGES) };

  for (guint stage = 0; stage < N_STAGES; stage++)
    for (guint helper = 0; helper <= N_HELPERS; helper++)
      if (helper == N_HELPERS || (stage + helper) % 3 == 0)
        program.costs[stage][helper] = g_rand_double_range (rand, 0.3, 3);
  program.helper = (3 - program.stage % 3) % 3;
  return program;
}

static Program
edit_program (Program program, Edit edit)
{
  double extra = GROWTH * add_up (&program, 0, N_HELPERS);
  double factor = 1 + extra / add_up (&program, program.helper, program.helper);

  if (edit == EDIT_STAGE || edit == EDIT_CALLER)
    program.costs[program.stage][edit == EDIT_STAGE ? N_HELPERS : program.helper] += extra;
  for (guint stage = 0; edit == EDIT_HELPER && stage < N_STAGES; stage++)
    program.costs[stage][program.helper] *= factor;
  return program;
}

static GPtrArray *
record (const Program *program, double scale, gboolean is_renamed, GRand *rand)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  double pace = scale * test_draw_factor (rand, DRIFT);
  double jitters[N_HELPERS + 1];

  fireside_builder_add_sample_count (builder, FIRESIDE_NONE, "samples");
  for (guint helper = 0; helper < N_HELPERS; helper++)
    jitters[helper] = test_draw_factor (rand, JITTER);

  for (guint stage = 0; stage < N_STAGES; stage++)
    for (guint helper = 0; helper <= N_HELPERS; helper++)
      {
        g_autofree char *stage_name =
            g_strdup_printf (is_renamed && stage == program->stage ? "step%u" : "stage%u", stage);
        g_autofree char *helper_name = g_strdup_printf ("helper%u", helper);
        const char *names[] = { "main", stage_name, helper < N_HELPERS ? helper_name : NULL, NULL };
        FiresideCost count;

        jitters[N_HELPERS] = test_draw_factor (rand, JITTER);
        count = test_draw_count (rand, program->costs[stage][helper] * pace * jitters[helper]);
        test_add_stack (builder, names, count);
      }
  return test_finish (builder);
}

/* Whether the edited function is named and fails the gate; or with no edit, whether anything is. */
static gboolean
raises_alarm (GRand *rand, Edit edit, guint n_runs)
{
  Program base = make_program (rand), new = edit_program (base, edit);
  double scale = SAMPLES / add_up (&base, 0, N_HELPERS);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autofree char *edited = edit == EDIT_HELPER ? g_strdup_printf ("helper%u", base.helper)
                                                : g_strdup_printf ("stage%u", base.stage);
  const FiresideComparison *comparison;
  gboolean fails;

  for (guint i = 0; i < 2 * n_runs; i++)
    g_ptr_array_extend_and_steal (
        runs, record (i < n_runs ? &base : &new, scale, i >= n_runs && edit == EDIT_RENAME, rand));

  query->n_base = query->n_new = n_runs;
  analysis = test_query (runs, query);
  comparison = fireside_analysis_get_comparison (analysis);
  fails = fireside_judge_gate (comparison, 0.05, FALSE).result != FIRESIDE_GATE_PASSED;
  if (edit <= EDIT_RENAME)
    return fails || comparison->causes->len > 0;
  return fails && comparison->causes->len > 0
         && g_array_index (comparison->causes, FiresideCause, 0).entry
                == test_find_function (analysis, edited);
}

static void
test_edit (gconstpointer data)
{
  Edit edit = GPOINTER_TO_UINT (data);
  guint n_commits = g_test_slow () ? 1000 : 200;

  for (guint n_runs = 1; n_runs <= 5; n_runs += 4)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (1);
      double rate = 0;

      for (guint i = 0; i < n_commits; i++)
        rate += raises_alarm (rand, edit, n_runs) / (double) n_commits;

      g_test_message ("%u a side: %.1f%%", n_runs, 100 * rate);
      if (edit <= EDIT_RENAME)
        g_assert_cmpfloat (rate, <=, 0.05);
      else
        g_assert_cmpfloat (rate, >=, n_runs == 1 ? 0.9 : 0.95);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_data_func ("/causes/no-edit", GUINT_TO_POINTER (EDIT_NONE), test_edit);
  g_test_add_data_func ("/causes/rename", GUINT_TO_POINTER (EDIT_RENAME), test_edit);
  g_test_add_data_func ("/causes/own-code", GUINT_TO_POINTER (EDIT_STAGE), test_edit);
  g_test_add_data_func ("/causes/caller", GUINT_TO_POINTER (EDIT_CALLER), test_edit);
  g_test_add_data_func ("/causes/helper", GUINT_TO_POINTER (EDIT_HELPER), test_edit);
  return g_test_run ();
}
