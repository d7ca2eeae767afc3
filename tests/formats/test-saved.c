/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <zstd.h>

#include "analysis/catalog/fireside-file-matching.h"
#include "analysis/catalog/fireside-ownership.h"
#include "analysis/sum/fireside-sum.h"
#include "formats/saved/fireside-saved-writer.h"
#include "model/fireside-reverse.h"
#include "model/fireside-slice.h"
#include "model/fireside-tracks.h"
#include "test-dump.h"
#include "test-util.h"

/* These are from docs/saved-files.md. */
#define VERSION_OFFSET 12
#define PACKING_OFFSET 14
#define HEADER_SIZE 16

#define N_MUTANTS 6000

static const FiresideLoadOptions options = { .n_threads = 1 };

static GString *
save (GPtrArray *runs, GBytes *investigation, gboolean keeps_private)
{
  g_autoptr (GBytes) bytes = fireside_save_runs (runs, investigation, keeps_private, NULL, NULL);

  g_assert_nonnull (bytes);
  return g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static GPtrArray *
load (GString *file)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *runs = test_try_bytes (fireside_span_of (file), &options, &error);

  g_assert_no_error (error);
  return runs;
}

/* Returns @file with a plain body, which has no checksum. */
static GString *
unpack (GString *file)
{
  GString *plain = g_string_set_size (g_string_new_len (file->str, HEADER_SIZE), 1 << 24);
  gsize size = ZSTD_decompress (plain->str + HEADER_SIZE, plain->len - HEADER_SIZE,
                                file->str + HEADER_SIZE, file->len - HEADER_SIZE);

  g_assert_false (ZSTD_isError (size));
  plain->str[PACKING_OFFSET] = 0;
  return g_string_truncate (plain, HEADER_SIZE + size);
}

static void
assert_same_owners (FiresideProfile *run, FiresideProfile *copy)
{
  guint n_functions;
  const FiresideFunction *functions = fireside_profile_get_functions (run, &n_functions);

  for (guint i = 0; i < n_functions; i++)
    g_assert_cmpint (fireside_get_owner (&fireside_profile_get_functions (copy, NULL)[i]), ==,
                     fireside_get_owner (&functions[i]));
}

static void
assert_round_trip (GPtrArray *runs)
{
  for (gboolean keeps_private = FALSE; keeps_private <= TRUE; keeps_private++)
    {
      g_autoptr (GString) file = save (runs, NULL, keeps_private);
      g_autoptr (GPtrArray) copies = load (file);

      g_assert_cmpuint (copies->len, ==, runs->len);
      for (guint i = 0; i < runs->len; i++)
        {
          g_autofree char *want = test_dump_profile (runs->pdata[i], keeps_private);
          g_autofree char *got = test_dump_profile (copies->pdata[i], keeps_private);

          g_assert_cmpstr (got, ==, want);
          g_assert_null (fireside_profile_get_investigation (copies->pdata[i]));
          assert_same_owners (runs->pdata[i], copies->pdata[i]);
        }
    }
}

/* The limit on reports that are joined in one file does not apply. */
static void
test_many_runs (void)
{
  g_autoptr (GPtrArray) one = test_load_text ("main;work 3\n", "folded");
  g_autoptr (GPtrArray) runs = g_ptr_array_new ();

  for (guint i = 0; i < 1001; i++)
    g_ptr_array_add (runs, one->pdata[0]);
  assert_round_trip (runs);
}

static FiresideProfile *
add_twice (FiresideProfile *run, FiresideSumKind kind)
{
  g_autoptr (FiresideSum) sum = fireside_sum_new (kind, NULL);

  /* Sorting puts the members in another order than their costs. */
  if (!fireside_sum_add (sum, run, "b/run", NULL) || !fireside_sum_add (sum, run, "a/run", NULL))
    return NULL;
  return fireside_sum_finish (sum, NULL, TRUE, NULL);
}

/* Adds what Fireside makes of the first of @runs. */
static void
add_derived_runs (GPtrArray *runs)
{
  gint64 first, last;
  FiresideProfile *derived[] = {
    add_twice (runs->pdata[0], FIRESIDE_SUM_WHOLE + runs->len % 3),
    fireside_profile_reverse (runs->pdata[0], NULL),
    fireside_profile_get_time_range (runs->pdata[0], &first, &last) ? fireside_profile_slice (
        runs->pdata[0], (FiresideSlice){ 0, (double) (last - first) / 2e9 })
                                                                    : NULL,
  };

  for (guint i = 0; i < G_N_ELEMENTS (derived); i++)
    if (derived[i] != NULL)
      g_ptr_array_add (runs, derived[i]);
}

/* Returns the runs of each fixture that loads, with some that are derived from them. */
static GPtrArray *
load_fixtures (void)
{
  g_autoptr (GPtrArray) paths = test_list_files (test_get_fixture ("."));
  GPtrArray *all = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths->pdata[i]);
      GPtrArray *runs = g_str_has_suffix (paths->pdata[i], ".fireside")
                            ? NULL
                            : fireside_load_file (file, &options, NULL, NULL);

      if (runs != NULL)
        {
          add_derived_runs (runs);
          g_ptr_array_add (all, runs);
        }
    }
  g_assert_cmpuint (all->len, >, 50);
  return all;
}

static void
test_fixtures (void)
{
  g_autoptr (GPtrArray) all = load_fixtures ();

  for (guint i = 0; i < all->len; i++)
    assert_round_trip (all->pdata[i]);
}

static void
test_investigation (void)
{
  g_autoptr (GPtrArray) runs = test_load_text ("a;b 1 2\n", "folded");
  g_autoptr (GBytes) investigation = g_bytes_new_static ("a\0\377b", 4);
  g_autoptr (GString) file = save (runs, investigation, FALSE);
  g_autoptr (GPtrArray) copies = load (file);

  g_assert_cmpuint (copies->len, ==, 2);
  for (guint i = 0; i < copies->len; i++)
    g_assert_true (
        g_bytes_equal (fireside_profile_get_investigation (copies->pdata[i]), investigation));
}

static void
test_privacy (void)
{
  static const char *const functions[][3] = {
    { "parse", NULL, "/home/secret/net/util.py" },
    { "parse", NULL, "/home/secret/db/util.py" },
    { "parse", NULL, "util.py" },
    { "match", NULL, "/home/secret/env/lib/python3/re.py" },
    { "get", NULL, "C:\\secret\\site-packages\\requests\\api.py" },
    { "draw", "/usr/lib/secret/libcairo.so.2", NULL },
    { "draw", "/home/secret/libcairo.so.2", NULL },
    { "run", NULL, "https://me:secret@secret.example/app.js?secret=1" },
    { "run", NULL, "https://me:secret@secret.example/app.js?secret=2" },
    { "load (/home/secret/a/io.rb:3)", NULL, NULL },
    { "load (/home/secret/b/io.rb:3)", NULL, NULL },
    { "load (io.rb:3)", NULL, NULL },
    { "each (/home/secret/gems/rack.rb:9)", NULL, NULL },
  };
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  g_autoptr (GPtrArray) runs = NULL, copies = NULL;
  g_autoptr (GString) file = NULL, plain = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  const FiresideFact *facts;
  guint n_facts;

  fireside_builder_add_metric (builder, "m", FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_FLAT);
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    {
      FiresideFunctionInfo info = { fireside_span (functions[i][0]),
                                    fireside_span (functions[i][1]),
                                    fireside_span (functions[i][2]) };

      fireside_builder_add_costs (builder, 0, fireside_builder_add_function (builder, &info), 1, 1);
    }
  fireside_builder_set_title (builder, fireside_span ("app --password=secret"));
  fireside_builder_add_fact (builder, "Command",
                             fireside_span ("perf record -a -o secret sleep 5"));
  fireside_builder_add_fact (builder, "Host", fireside_span ("secret"));
  fireside_builder_add_fact (builder, "Event", fireside_span ("cycles"));
  fireside_builder_add_note (builder, "/home/secret/libx.so was not found.");
  runs = test_finish (builder);

  file = save (runs, NULL, FALSE);
  plain = unpack (file);
  g_assert_null (memmem (plain->str, plain->len, "secret", strlen ("secret")));

  copies = load (file);
  assert_same_owners (runs->pdata[0], copies->pdata[0]);
  analysis = test_analyse (copies, 0, NULL);
  g_assert_cmpuint (test_count_functions (analysis), ==, G_N_ELEMENTS (functions));
  g_assert_true (test_has_note (copies->pdata[0], "libx.so was not found."));

  facts = fireside_profile_get_facts (copies->pdata[0], &n_facts);
  g_assert_cmpuint (n_facts, ==, 2);
  g_assert_cmpstr (facts[0].value, ==, "… -a … sleep 5");
  g_assert_cmpstr (facts[1].value, ==, "cycles");
}

static GPtrArray *
make_namesakes (const char *first, const char *second)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  const char *files[] = { first, second };

  fireside_builder_add_metric (builder, "m", FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_FLAT);
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      FiresideFunctionInfo info = { fireside_span ("parse"), .file = fireside_span (files[i]) };

      fireside_builder_add_costs (builder, 0, fireside_builder_add_function (builder, &info), 1, 1);
    }
  return test_finish (builder);
}

static guint32
match_file (FiresideFileMatcher *matcher, GPtrArray *runs, guint function)
{
  fireside_file_matcher_add_run (matcher, runs->pdata[0]);
  return fireside_file_matcher_get (
      matcher, &fireside_profile_get_functions (runs->pdata[0], NULL)[function]);
}

/* A saved baseline is compared with runs that meet the two files in the other order. */
static void
test_later_runs (void)
{
  g_autoptr (GPtrArray) base = make_namesakes ("/old/net/util.py", "/old/db/util.py");
  g_autoptr (GPtrArray) later = make_namesakes ("/new/db/util.py", "/new/net/util.py");
  g_autoptr (GString) base_file = save (base, NULL, FALSE);
  g_autoptr (GString) later_file = save (later, NULL, FALSE);
  g_autoptr (GPtrArray) saved_base = load (base_file);
  g_autoptr (GPtrArray) saved_later = load (later_file);
  GPtrArray *others[] = { later, saved_later };

  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    {
      FiresideFileMatcher *matcher = fireside_file_matcher_new ();
      guint32 net = match_file (matcher, saved_base, 0);

      g_assert_cmpuint (match_file (matcher, others[i], 1), ==, net);
      fireside_file_matcher_free (matcher);
    }
}

/* The file was written by the first Fireside that could save, and is never to be written anew. */
static void
test_version_1 (void)
{
  g_autoptr (GPtrArray) runs = test_load_fixture ("fireside/version-1.fireside", "perf-script");
  g_autoptr (FiresideAnalysis) stacks = test_analyse (runs, 0, NULL);
  g_autoptr (FiresideAnalysis) arcs = test_analyse (runs, 1, NULL);
  g_autoptr (FiresideAnalysis) flat = test_analyse (runs, 2, NULL);
  g_autoptr (FiresideAnalysis) loose = test_analyse (runs, 3, NULL);
  g_autoptr (FiresideAnalysis) series = test_analyse (runs, 5, "Memory_(bytes)");
  gint64 calls;

  assert_function (stacks, "mix", 0.014, 0.014);
  assert_function (stacks, "descend", 0, 0.015);
  g_assert_true (fireside_profile_has_inlining (runs->pdata[0]));
  g_assert_cmpuint (fireside_profile_get_addresses (runs->pdata[0])->modules->len, ==, 1);

  assert_figure (test_get_self (arcs, "{main}") * 1e6, 4);
  assert_figure (test_get_call (arcs, "{main}", "even", &calls) * 1e6, 6);
  g_assert_cmpint (calls, ==, 1);
  g_assert_cmpstr (fireside_profile_get_format (runs->pdata[1]), ==, "callgrind");

  assert_figure (test_get_self (flat, "Table<int, 3>::find(char const*) const"), 120000);
  assert_figure (test_get_total (loose, "walk"), 1500);
  assert_figure (test_get_total_max (loose, "walk"), 2000);
  g_assert_cmpuint (fireside_profile_get_tracks (runs->pdata[4])->markers->len, >, 0);
  g_assert_cmpuint (fireside_profile_get_tracks (runs->pdata[4])->counters->len, >, 0);

  g_assert_cmpint (fireside_profile_get_sum_kind (runs->pdata[5]), ==, FIRESIDE_SUM_SERIES);
  assert_figure (test_get_self (series, "odd"), 16);
  test_exercise (runs, TRUE);
}

static void
test_refusals (void)
{
  g_autoptr (GString) file = test_read_fixture ("fireside/version-1.fireside");

  for (gsize length = HEADER_SIZE; length < file->len; length += 7)
    test_assert_refused ((FiresideSpan){ file->str, length }, "damaged");

  file->str[file->len - 1] ^= 1;
  test_assert_refused (fireside_span_of (file), "damaged");
  file->str[VERSION_OFFSET] = 2;
  test_assert_refused (fireside_span_of (file), "version 2");
}

static void
test_unknown_sections (void)
{
  static const char optional[] = "news\3\0\0\0\0\0\0\0abc";
  g_autoptr (GString) file = test_read_fixture ("fireside/version-1.fireside");
  g_autoptr (GString) plain = unpack (file);
  const char *stacks = memmem (plain->str, plain->len, "STAK", 4);
  gssize position = stacks - plain->str;
  g_autoptr (GPtrArray) runs =
      load (g_string_insert_len (plain, position, optional, sizeof optional - 1));

  g_assert_cmpuint (runs->len, ==, 6);
  plain->str[position] = 'N';
  test_assert_refused (fireside_span_of (plain), "damaged");
}

/* Most changes to a length are refused at once, so it is mostly values that are changed. */
static void
mutate (GRand *rand, GString *plain)
{
  for (int n_changes = g_rand_int_range (rand, 1, 3), n_tries = 0; n_changes > 0; n_tries++)
    {
      char *byte = plain->str + g_rand_int_range (rand, HEADER_SIZE + 1, (int) plain->len - 1);

      if (byte[0] == 0 && byte[-1] == 0 && byte[1] == 0 && n_tries < 3)
        continue;
      *byte = (char) (g_rand_boolean (rand) ? *byte ^ 1 << g_rand_int_range (rand, 0, 7)
                                            : (*byte & 0x80) | g_rand_int_range (rand, 0, 8));
      n_changes--;
    }
}

static void
test_mutants (void)
{
  g_autoptr (GPtrArray) all = load_fixtures ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint n_loaded = 0;

  for (guint i = 0; i < all->len; i++)
    {
      GPtrArray *sources = all->pdata[i];

      for (guint run = 0; run < sources->len; run++)
        {
          g_autoptr (GPtrArray) one = g_ptr_array_new ();
          g_autoptr (GString) file = NULL, plain = NULL;

          g_ptr_array_add (one, sources->pdata[run]);
          file = save (one, NULL, TRUE);
          plain = unpack (file);
          for (guint n = 0; n < N_MUTANTS / all->len / sources->len + 1; n++)
            {
              g_autoptr (GString) mutant = g_string_new_len (plain->str, (gssize) plain->len);
              g_autoptr (GError) error = NULL;
              g_autoptr (GPtrArray) runs = NULL;

              mutate (rand, mutant);
              runs = test_try_bytes (fireside_span_of (mutant), &options, &error);
              g_assert_true ((runs == NULL) != (error == NULL));
              if (runs != NULL)
                test_exercise (runs, ++n_loaded % 4 == 0);
            }
        }
    }
  g_assert_cmpuint (n_loaded, >, N_MUTANTS / 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/saved/fixtures", test_fixtures);
  g_test_add_func ("/saved/investigation", test_investigation);
  g_test_add_func ("/saved/privacy", test_privacy);
  g_test_add_func ("/saved/later-runs", test_later_runs);
  g_test_add_func ("/saved/many-runs", test_many_runs);
  g_test_add_func ("/saved/version-1", test_version_1);
  g_test_add_func ("/saved/refusals", test_refusals);
  g_test_add_func ("/saved/unknown-sections", test_unknown_sections);
  g_test_add_func ("/saved/mutants", test_mutants);
  return g_test_run ();
}
