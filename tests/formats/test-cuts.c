/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Loads every fixture of every format cut at every length, and puts whatever loads through the
 * views. Each cut must give an error or a profile; the sanitizers watch for the rest. */

#include "test-util.h"

#define THOROUGH_EVERY 16

static void
cut_file (const char *path, const FiresideFormat *format)
{
  FiresideLoadOptions options = { .format = format, .n_threads = 1 };
  g_autofree char *contents = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &contents, &length, NULL));
  for (gsize cut = 0; cut <= length; cut++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) runs =
          test_try_bytes ((FiresideSpan){ contents, cut }, &options, &error);

      g_assert_true ((runs == NULL) != (error == NULL));
      if (runs != NULL)
        test_exercise (runs, (length - cut) % THOROUGH_EVERY == 0);
    }
}

static void
test_format (gconstpointer format)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (paths, g_strdup (test_get_fixture (((const FiresideFormat *) format)->id)));
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GDir) folder = g_dir_open (paths->pdata[i], 0, NULL);

      if (folder == NULL)
        cut_file (paths->pdata[i], format);
      for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
        g_ptr_array_add (paths, g_build_filename (paths->pdata[i], name, NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const FiresideFormat *const *format = fireside_format_get_all (); *format != NULL; format++)
    {
      g_autofree char *name = g_strconcat ("/cuts/", (*format)->id, NULL);

      g_test_add_data_func (name, *format, test_format);
    }
  return g_test_run ();
}
