/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document-util.h"
#include "document/fireside-investigation.h"
#include "document/fireside-last-tabs.h"
#include "document/fireside-origins.h"
#include "views/fireside-view-state-variant.h"

/* Three runs of TEST_SHOP. No later Fireside may write this file anew. */
#define VERSION_1 "investigation/version-1.fireside"

static void
assert_version_1 (FiresideDocument *document)
{
  FiresidePresentation *presentation = test_await_presentation (document);
  const FiresideRunList *run_list = fireside_document_get_run_list (document);
  const FiresideViewState *state = fireside_document_get_state (document);

  g_assert_nonnull (presentation);
  g_assert_cmpuint (run_list->members->len, ==, 3);
  g_assert_cmpstr (fireside_run_list_get (run_list, 0)->name, ==, "after");
  g_assert_cmpint (fireside_run_list_get (run_list, 0)->side, ==, FIRESIDE_SIDE_NEW);
  g_assert_cmpint (fireside_run_list_get (run_list, 1)->side, ==, FIRESIDE_SIDE_BASE);
  g_assert_cmpint (fireside_run_list_get (run_list, 2)->side, ==, FIRESIDE_SIDE_BASE);
  g_assert_cmpstr (state->view->id, ==, "side-by-side");
  g_assert_cmpstr (state->search, ==, "lex|copy");
  g_assert_cmpstr (state->query->metric, ==, "samples");
  g_assert_cmpstr (state->query->pairs[0], ==, "lex=lex");
  g_assert_cmpint (state->query->mode, ==, FIRESIDE_MODE_SHARE);
  g_assert_cmpuint (state->query->transforms->len, ==, 1);
  g_assert_cmpfloat (state->query->to, ==, 1000);
  g_assert_cmpint (state->grouping, ==, FIRESIDE_BY_MODULE);
  g_assert_true (state->has_sort && state->sort.key == FIRESIDE_SORT_NAME && state->sort.ascending);
  g_assert_true (fireside_view_state_is_on (state, FIRESIDE_REGEX));
  g_assert_cmpuint (state->n_graph_nodes, ==, 12);
  g_assert_cmpstr (test_get_selected_name (document), ==, "lex");
  g_assert_cmpstr (((FiresidePin *) state->pins->pdata[0])->text, ==, "Look here");

  /* Without paint there are nine samples, and parse has seven. */
  assert_extent (fireside_document_get_camera (document, NULL), 0, 7.0 / 9);
}

static void
test_version_1 (void)
{
  g_autoptr (FiresideDocument) document = test_start_document (VERSION_1);

  assert_version_1 (document);
  g_assert_nonnull (fireside_document_get_saved_file (document));
}

static void
test_last_tabs (void)
{
  g_autoptr (FiresideDocument) document = test_start_document (TEST_TWO_RUNS);
  g_autoptr (GPtrArray) tabs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_autoptr (FiresideDocument) again = NULL;
  g_autoptr (FiresideRunList) run_list = NULL;
  g_autoptr (GPtrArray) loaded = NULL;
  guint selected;

  test_await_presentation (document);
  run_list = fireside_run_list_copy (fireside_document_get_run_list (document));
  fireside_run_list_swap (run_list);
  fireside_document_set_run_list (document, run_list);
  fireside_document_set_search (document, "both");
  g_ptr_array_add (tabs, fireside_describe_tab (document, fireside_document_get_state (document)));
  g_assert_true (fireside_last_tabs_store (tabs, 0, NULL));

  loaded = fireside_last_tabs_load (&selected);
  g_assert_cmpuint (loaded->len, ==, 1);
  again = fireside_reopen_tab (loaded->pdata[0]);
  g_assert_nonnull (test_await_presentation (again));
  g_assert_cmpstr (fireside_document_get_search (again), ==, "both");
  g_assert_cmpint (fireside_run_list_get (fireside_document_get_run_list (again), 0)->side, ==,
                   FIRESIDE_SIDE_NEW);
  g_assert_null (fireside_document_get_saved_file (again));
}

/* Whatever a damaged investigation says, its runs open. */
static void
test_damage (void)
{
  g_autoptr (FiresideDocument) document = test_start_document (VERSION_1);
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  g_autoptr (FiresideOrigin) origin = NULL;
  const FiresideRunList *run_list;
  GBytes *whole;

  test_await_presentation (document);
  run_list = fireside_document_get_run_list (document);
  whole = fireside_investigation_find (run_list);
  for (guint i = 0; i < run_list->members->len; i++)
    g_ptr_array_add (profiles, fireside_run_list_get (run_list, i)->profile);
  origin = fireside_loaded_origin_new_for_side (profiles);

  for (gsize i = 0, size = g_bytes_get_size (whole); i < 2 * size; i++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (whole, NULL), size);
      g_autoptr (FiresideDocument) damaged = fireside_document_new (&origin, 1);
      g_autoptr (GBytes) bytes = NULL;

      data[i / 2] ^= i % 2 == 0 ? 0x01 : 0xc0;
      bytes = g_bytes_new_take (data, size);
      fireside_document_resume (damaged, bytes);
      g_assert_nonnull (test_await_presentation (damaged));
    }
}

static void
test_nonsense (void)
{
  g_autoptr (GVariant) variant = g_variant_ref_sink (
      g_variant_new_parsed ("{'time': <(nan, 1.0)>, 'pairs': <['x']>, 'lanes': <['']>, 'sort': "
                            "<('mood', uint32 9, true)>,"
                            " 'mode': <'sideways'>, 'graph-nodes': <uint32 4000000000>,"
                            " 'pins': <[(@a(ssssuu) [], @a(ssssuu) [], 'lost')]>}"));
  g_autoptr (FiresideViewState) state = fireside_view_state_new_from_variant (variant);

  g_assert_false (fireside_query_has_time_range (state->query));
  g_assert_null (state->query->pairs);
  g_assert_null (state->lanes);
  g_assert_false (state->has_sort);
  g_assert_cmpint (state->query->mode, ==, FIRESIDE_MODE_AUTOMATIC);
  g_assert_cmpuint (state->n_graph_nodes, ==, 200);
  g_assert_cmpuint (state->pins->len, ==, 0);
}

int
main (int argc, char **argv)
{
  /* GLib's own way to isolate a test's folders leaks. */
  g_autofree char *state = g_dir_make_tmp (NULL, NULL);

  g_setenv ("XDG_STATE_HOME", state, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/investigation/version-1", test_version_1);
  g_test_add_func ("/investigation/last-tabs", test_last_tabs);
  g_test_add_func ("/investigation/nonsense", test_nonsense);
  g_test_add_func ("/investigation/damage", test_damage);
  return g_test_run ();
}
