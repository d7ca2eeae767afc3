/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-util.h"

#include "analysis/compare/fireside-function-list.h"
#include "analysis/tree/fireside-flame-layout.h"

const char *
test_get_fixture (const char *name)
{
  return g_test_get_filename (G_TEST_DIST, "fixtures", name, NULL);
}

GPtrArray *
test_try_bytes (FiresideSpan bytes, const FiresideLoadOptions *options, GError **error)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (bytes.data, (gssize) bytes.length, NULL);

  return fireside_load_stream (stream, "input", options, NULL, error);
}

GPtrArray *
test_try_text (const char *text, GError **error)
{
  return test_try_bytes (fireside_span (text), &(FiresideLoadOptions){ 0 }, error);
}

static GPtrArray *
load (FiresideSpan bytes, const char *format)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *runs = test_try_bytes (bytes, &(FiresideLoadOptions){ 0 }, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (fireside_profile_get_format (runs->pdata[0]), ==, format);
  return runs;
}

static char *
read_fixture (const char *name, gsize *length)
{
  g_autoptr (GError) error = NULL;
  char *contents = NULL;

  g_file_get_contents (test_get_fixture (name), &contents, length, &error);
  g_assert_no_error (error);
  return contents;
}

GString *
test_read_fixture (const char *name)
{
  gsize length;
  g_autofree char *contents = read_fixture (name, &length);

  return g_string_new_len (contents, (gssize) length);
}

void
test_assert_refused (FiresideSpan bytes, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (test_try_bytes (bytes, &(FiresideLoadOptions){ 0 }, &error));
  if (strstr (error->message, cause) == NULL)
    g_error ("wanted “%s” in “%s”", cause, error->message);
}

GPtrArray *
test_load_fixture (const char *name, const char *format)
{
  gsize length;
  g_autofree char *contents = read_fixture (name, &length);

  return load ((FiresideSpan){ contents, length }, format);
}

GPtrArray *
test_load_text (const char *text, const char *format)
{
  return load (fireside_span (text), format);
}

FiresideAnalysis *
test_analyse (GPtrArray *runs, guint run, const char *metric)
{
  g_autoptr (FiresideQuery) query = fireside_query_new ();
  g_autoptr (GPtrArray) one = g_ptr_array_new ();

  g_assert_cmpuint (run, <, runs->len);
  g_ptr_array_add (one, runs->pdata[run]);
  query->metric = g_strdup (metric);
  return test_query (one, query);
}

FiresideAnalysis *
test_query (GPtrArray *runs, const FiresideQuery *query)
{
  g_autoptr (GError) error = NULL;
  FiresideAnalysis *analysis = fireside_analysis_new (runs, query, NULL, NULL, &error);

  g_assert_no_error (error);
  return analysis;
}

void
test_add_stack (FiresideBuilder *builder, const char *const *names, FiresideCost cost)
{
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };

  if (cost == 0)
    return;

  for (; *names != NULL; names++)
    sample.stack = fireside_builder_push (
        builder, sample.stack,
        fireside_builder_add_function (builder,
                                       &(FiresideFunctionInfo){ .name = fireside_span (*names) }),
        0);
  fireside_builder_add_sample (builder, 0, sample, &cost);
}

GPtrArray *
test_finish (FiresideBuilder *builder)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GError) error = NULL;

  g_ptr_array_add (runs, fireside_builder_finish (builder, "test", "input", &error));
  g_assert_no_error (error);
  return runs;
}

guint32
test_find_function (FiresideAnalysis *analysis, const char *name)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  guint32 found = FIRESIDE_NONE;

  for (guint32 entry = 0; entry < fireside_catalog_get_n_functions (catalog); entry++)
    {
      const FiresideFunction *function = fireside_catalog_get (catalog, entry);
      g_autofree char *qualified =
          g_strjoin ("`", function->module != NULL ? function->module : "", function->name, NULL);

      if (!fireside_function_table_has (fireside_analysis_get_table (analysis), entry)
          || (!g_str_equal (function->name, name) && !g_str_equal (qualified, name)))
        continue;
      if (found != FIRESIDE_NONE)
        g_error ("Several functions are called %s", name);
      found = entry;
    }
  return found;
}

static guint32
get_entry (FiresideAnalysis *analysis, const char *name)
{
  guint32 entry = test_find_function (analysis, name);

  if (entry == FIRESIDE_NONE)
    g_error ("No function is called %s", name);
  return entry;
}

static const FiresideFigures *
get_figures (FiresideAnalysis *analysis, const char *name)
{
  return fireside_function_table_get (fireside_analysis_get_table (analysis),
                                      get_entry (analysis, name), 0);
}

static double
to_units (FiresideAnalysis *analysis, FiresideCost cost)
{
  return fireside_cost_to_double (cost,
                                  fireside_analysis_get_runs (analysis, NULL)->metric->decimals);
}

const FiresideFunction *
test_get_function (FiresideAnalysis *analysis, const char *name)
{
  return fireside_catalog_get (fireside_analysis_get_catalog (analysis),
                               get_entry (analysis, name));
}

double
test_get_self (FiresideAnalysis *analysis, const char *name)
{
  return to_units (analysis, get_figures (analysis, name)->self);
}

double
test_get_total (FiresideAnalysis *analysis, const char *name)
{
  return to_units (analysis, get_figures (analysis, name)->total);
}

double
test_get_total_max (FiresideAnalysis *analysis, const char *name)
{
  return to_units (analysis, get_figures (analysis, name)->total_max);
}

FiresideCell
test_get_cell (FiresideAnalysis *analysis, const char *name, const char *column)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  guint n_columns;
  const FiresideColumn *columns = fireside_function_table_get_columns (table, &n_columns);

  for (guint i = 0; i < n_columns; i++)
    if (g_str_equal (columns[i].id, column))
      return fireside_function_table_get_cell (table, get_entry (analysis, name), i);

  g_error ("There is no column %s", column);
}

double
test_get_call (FiresideAnalysis *analysis, const char *caller, const char *callee, gint64 *calls)
{
  g_autoptr (FiresideCalls) neighbours =
      fireside_analysis_make_calls (analysis, get_entry (analysis, caller), NULL);

  g_assert_nonnull (neighbours);
  for (guint i = 0; i < neighbours->neighbours[FIRESIDE_CALLEE]->len; i++)
    {
      const FiresideCall *call =
          &g_array_index (neighbours->neighbours[FIRESIDE_CALLEE], FiresideCall, i);

      if (call->entry != get_entry (analysis, callee))
        continue;
      if (calls != NULL)
        *calls = call->calls[0];
      return to_units (analysis, call->costs[0]);
    }

  g_error ("%s does not call %s", caller, callee);
}

double
test_get_run_total (FiresideAnalysis *analysis)
{
  return to_units (analysis, fireside_analysis_get_runs (analysis, NULL)->total);
}

double
test_get_unlisted (FiresideAnalysis *analysis)
{
  return to_units (analysis, fireside_analysis_get_runs (analysis, NULL)->unlisted);
}

guint
test_count_functions (FiresideAnalysis *analysis)
{
  guint count = 0;

  for (guint32 entry = 0;
       entry < fireside_catalog_get_n_functions (fireside_analysis_get_catalog (analysis)); entry++)
    count += (guint) fireside_function_table_has (fireside_analysis_get_table (analysis), entry);
  return count;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static char *
join_sorted (GPtrArray *lines)
{
  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("", (char **) lines->pdata);
}

char *
test_fold (FiresideCallTree *tree, guint run)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      FiresideCost cost = fireside_call_tree_get_total (tree, node, run);
      guint32 n_children;
      guint32 first = fireside_call_tree_get_children (tree, node, &n_children);
      g_autoptr (GArray) path = fireside_call_tree_get_path (tree, node);
      GString *line;

      for (guint32 child = first; child < first + n_children; child++)
        if (cost != FIRESIDE_UNKNOWN
            && fireside_call_tree_get_total (tree, child, run) != FIRESIDE_UNKNOWN)
          cost -= fireside_call_tree_get_total (tree, child, run);
      if (cost == 0 || cost == FIRESIDE_UNKNOWN)
        continue;

      line = g_string_new (NULL);
      for (guint i = 0; i < path->len; i++)
        g_string_append_printf (
            line, "%s%s", i > 0 ? ";" : "",
            fireside_catalog_get (tree->catalog, g_array_index (path, guint32, i))->name);
      g_string_append_printf (line, " %.12g\n",
                              fireside_cost_to_double (cost, tree->runs[run].metric->decimals));
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }

  return join_sorted (lines);
}

static char *
describe_identity (const FiresideFunction *function, double cost)
{
  const char *parts[] = { function->signature, function->module, function->file };
  GString *line = g_string_new (function->name);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      g_string_append_printf (line, " %s", parts[i]);
  if (function->line > 0)
    g_string_append_printf (line, ":%u", function->line);
  if (function->variant > 0)
    g_string_append_printf (line, "#%u", function->variant);
  g_string_append_printf (line, " %.12g\n", cost);
  return g_string_free (line, FALSE);
}

char *
test_list_identities (GPtrArray *runs, const char *metric_name)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  const FiresideMetric *metric = fireside_profile_find_metric (runs->pdata[0], metric_name);
  const FiresideStack *stacks = fireside_profile_get_stacks (runs->pdata[0], NULL);
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (runs->pdata[0], &n_functions);
  g_autofree FiresideCost *costs = g_new0 (FiresideCost, n_functions);

  g_assert_nonnull (metric);
  for (guint i = 0; i < metric->samples->len; i++)
    costs[stacks[g_array_index (metric->samples, FiresideSample, i).stack].function] +=
        fireside_metric_get_weight (metric, i);

  for (guint i = 0; i < n_functions; i++)
    if (costs[i] != 0)
      g_ptr_array_add (lines, describe_identity (&functions[i], fireside_cost_to_double (
                                                                    costs[i], metric->decimals)));
  return join_sorted (lines);
}

GArray *
test_make_stacks (guint32 seed)
{
  GRand *rand = g_rand_new_with_seed (seed);
  GArray *stacks = g_array_new (FALSE, FALSE, sizeof (TestStack));

  for (int count = g_rand_int_range (rand, 1, 60); count > 0; count--)
    {
      TestStack stack = { .cost = g_rand_int_range (rand, 1, 1000) };

      for (int depth = g_rand_int_range (rand, 2, sizeof stack.frames); depth-- > 0;)
        stack.frames[depth] = TEST_LETTERS[g_rand_int_range (rand, 0, sizeof TEST_LETTERS - 1)];
      g_array_append_val (stacks, stack);
    }

  g_rand_free (rand);
  return stacks;
}

char *
test_fold_stacks (GArray *stacks)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  const TestStack *all = (const TestStack *) stacks->data;

  for (guint i = 0; i < stacks->len; i++)
    {
      g_autoptr (GString) path = g_string_new (NULL);
      guint last_equal = i;
      int cost = 0;

      for (guint other = 0; other < stacks->len; other++)
        if (g_str_equal (all[other].frames, all[i].frames))
          {
            cost += all[other].cost;
            last_equal = other;
          }

      for (const char *frame = all[i].frames; *frame != '\0'; frame++)
        g_string_append_printf (path, "%s%c", path->len > 0 ? ";" : "", *frame);
      if (last_equal == i && cost != 0)
        g_ptr_array_add (lines, g_strdup_printf ("%s %d\n", path->str, cost));
    }
  return join_sorted (lines);
}

GPtrArray *
test_load_stacks (GArray *stacks)
{
  g_autofree char *text = test_fold_stacks (stacks);

  return test_load_text (text, "folded");
}

gboolean
test_has_note (FiresideProfile *profile, const char *text)
{
  guint n_notes;
  const char *const *notes = fireside_profile_get_notes (profile, &n_notes);

  for (guint i = 0; i < n_notes; i++)
    if (strstr (notes[i], text) != NULL)
      return TRUE;
  return FALSE;
}

guint
test_count_notes (FiresideProfile *profile)
{
  guint n_notes;

  fireside_profile_get_notes (profile, &n_notes);
  return n_notes;
}

void
test_assert_figure (double got, double want, const char *expression, const char *file, int line)
{
  g_autofree char *message = NULL;

  if (isnan (want) ? isnan (got) : fabs (got - want) <= fabs (want) * 1e-6)
    return;

  message = g_strdup_printf ("%s is %.12g, not %.12g", expression, got, want);
  g_assertion_message (G_LOG_DOMAIN, file, line, "", message);
}

GPtrArray *
test_list_files (const char *folder)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (paths, g_strdup (folder));
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GDir) listing = g_dir_open (paths->pdata[i], 0, NULL);

      if (listing == NULL)
        g_ptr_array_add (files, g_strdup (paths->pdata[i]));
      for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
        g_ptr_array_add (paths, g_build_filename (paths->pdata[i], name, NULL));
    }
  return files;
}

/* Counts the events of a Poisson process, in stretches short enough for exp(). */
double
test_draw_factor (GRand *rand, double deviation)
{
  return exp (deviation * sqrt (-2 * log (1 - g_rand_double (rand)))
              * cos (2 * G_PI * g_rand_double (rand)));
}

FiresideCost
test_draw_count (GRand *rand, double mean)
{
  int n_stretches = (int) (mean / 500) + 1;
  double limit = exp (-mean / n_stretches);
  FiresideCost count = 0;

  for (int i = 0; i < n_stretches; i++)
    for (double product = g_rand_double (rand); product > limit; count++)
      product *= g_rand_double (rand);
  return count;
}
