/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "analysis/transforms/fireside-transform.h"
#include "formats/fireside-loader.h"

/* What the tests share. Figures are in base units, and NAN stands for unknown. */

/* The path of a file under tests/fixtures. */
const char *test_get_fixture (const char *name);

/* The paths of all files in and under @folder. */
GPtrArray *test_list_files (const char *folder);

/* These return the runs, or NULL with @error set. The file's name is not passed on. */
GPtrArray *test_try_bytes (FiresideSpan bytes, const FiresideLoadOptions *options, GError **error);
GPtrArray *test_try_text (const char *text, GError **error);

/* These assert that loading works, and that the format is recognised as @format. */
GPtrArray *test_load_fixture (const char *name, const char *format);
GPtrArray *test_load_text (const char *text, const char *format);

/* Asserts that loading @bytes fails, with @cause in the message. */
void test_assert_refused (FiresideSpan bytes, const char *cause);

/* The content of a file under tests/fixtures. */
GString *test_read_fixture (const char *name);

/* Analyses one of @runs with no filter. A NULL @metric is the default. */
FiresideAnalysis *test_analyse (GPtrArray *runs, guint run, const char *metric);

/* Analyses all of @runs, and asserts that it works. */
FiresideAnalysis *test_query (GPtrArray *runs, const FiresideQuery *query);

/* Adds a sample of the first metric, unless @cost is 0. @names are root first, and end in NULL. */
void test_add_stack (FiresideBuilder *builder, const char *const *names, FiresideCost cost);

/* Finishes @builder, which must work, as the only run. */
GPtrArray *test_finish (FiresideBuilder *builder);

/* Draws a factor whose logarithm is normal, with a mean of 0. */
double test_draw_factor (GRand *rand, double deviation);

/* Draws from a Poisson distribution. */
FiresideCost test_draw_count (GRand *rand, double mean);

/* A stack for property tests, with a letter of TEST_LETTERS for each frame, root first. */
typedef struct
{
  char frames[8];
  int cost;
} TestStack;

#define TEST_LETTERS "abcde"

/* An array of TestStack, rich in recursion and repeats. */
GArray *test_make_stacks (guint32 seed);

/* What test_fold() should give for @stacks, which is also a folded file. */
char *test_fold_stacks (GArray *stacks);
GPtrArray *test_load_stacks (GArray *stacks);

/* The entry of the only function called @name, or "module`name" where that is ambiguous;
 * FIRESIDE_NONE if there is none. */
guint32 test_find_function (FiresideAnalysis *analysis, const char *name);

/* These assert that there is such a function. They read the first run. */
const FiresideFunction *test_get_function (FiresideAnalysis *analysis, const char *name);
double test_get_self (FiresideAnalysis *analysis, const char *name);
double test_get_total (FiresideAnalysis *analysis, const char *name);
double test_get_total_max (FiresideAnalysis *analysis, const char *name);
FiresideCell test_get_cell (FiresideAnalysis *analysis, const char *name, const char *column);

/* The cost of the calls from @caller to @callee, which must exist. @calls may be NULL. */
double test_get_call (FiresideAnalysis *analysis,
                      const char *caller,
                      const char *callee,
                      gint64 *calls);

double test_get_run_total (FiresideAnalysis *analysis);
double test_get_unlisted (FiresideAnalysis *analysis);
guint test_count_functions (FiresideAnalysis *analysis);

/* The stacks with self cost in @run as sorted lines, "main;work 12". Works out all of a lazy graph.
 */
char *test_fold (FiresideCallTree *tree, guint run);

/* The functions of the first of @runs that end a stack, as sorted lines with all that identifies
 * them: "name signature module file:line#variant 12". What a function lacks is left out. */
char *test_list_identities (GPtrArray *runs, const char *metric);

#define assert_identities(runs, metric, want)                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *identities = test_list_identities (runs, metric);                             \
    g_assert_cmpstr (identities, ==, want);                                                        \
  }                                                                                                \
  G_STMT_END

#define assert_folded(tree, want)                                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *folded_graph = test_fold (tree, 0);                                           \
    g_assert_cmpstr (folded_graph, ==, want);                                                      \
  }                                                                                                \
  G_STMT_END

/* Whether a note of @profile holds @text. */
gboolean test_has_note (FiresideProfile *profile, const char *text);
guint test_count_notes (FiresideProfile *profile);

/* Puts @runs through the views, and asserts what holds for every profile. If it is to be @thorough,
 * that goes for several metrics, and for transforms, comparing and converting too. */
void test_exercise (GPtrArray *runs, gboolean thorough);

/* Equal to within a millionth, or both unknown. */
#define assert_figure(got, want) test_assert_figure (got, want, #got, __FILE__, __LINE__)
void test_assert_figure (
    double got, double want, const char *expression, const char *file, int line);

#define assert_function(analysis, name, self, total)                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    assert_figure (test_get_self (analysis, name), self);                                          \
    assert_figure (test_get_total (analysis, name), total);                                        \
  }                                                                                                \
  G_STMT_END
