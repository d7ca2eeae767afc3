/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Replays what the fuzzer found. The name of each file starts with its format and a dot. */

#include "test-util.h"

static void
test_finding (gconstpointer data)
{
  const char *name = data;
  g_autofree char *id = g_strndup (name, strcspn (name, "."));
  g_autoptr (GFile) file = g_file_new_build_filename (test_get_fixture ("findings"), name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) runs =
      fireside_load_file (file, &(FiresideLoadOptions){ fireside_format_find (id) }, NULL, &error);

  g_assert_true ((runs == NULL) != (error == NULL));
  if (runs != NULL)
    test_exercise (runs, TRUE);
}

int
main (int argc, char **argv)
{
  g_autofree char *path = NULL;
  g_autoptr (GDir) folder = NULL;

  g_test_init (&argc, &argv, NULL);
  path = g_test_build_filename (G_TEST_DIST, "fixtures", "findings", NULL);
  folder = g_dir_open (path, 0, NULL);
  g_assert_nonnull (folder);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *test = g_strconcat ("/findings/", name, NULL);

      g_test_add_data_func_full (test, g_strdup (name), test_finding, g_free);
    }
  return g_test_run ();
}
