/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gstdio.h>
#include <sys/stat.h>

#include "views/fireside-source-file.h"

static char *top;
static GPtrArray *made; /* paths, each after its folder */

static char *
make_file (const char *name, const char *text)
{
  char *path = g_build_filename (top, name, NULL);

  g_ptr_array_add (made, g_path_get_dirname (path));
  g_assert_no_errno (g_mkdir_with_parents (made->pdata[made->len - 1], 0700));
  g_ptr_array_add (made, g_strdup (path));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

/* The text, or else the message. */
static void
assert_read (const char *name, GFile *profile, const char *pattern)
{
  const char *folders[] = { top, NULL };
  g_autoptr (GError) error = NULL;
  g_autoptr (FiresideSourceFile) file = fireside_source_file_read (name, folders, profile, &error);
  const char *got = file != NULL ? file->text : error->message;

  if (!g_pattern_match_simple (pattern, got))
    g_error ("“%s” is not like “%s”", got, pattern);
}

static void
test_places (void)
{
  g_autofree char *outer = make_file ("a.c", "outer\n");
  g_autofree char *inner = make_file ("lib/a.c", "inner\n");
  g_autoptr (GFile) profile = g_file_new_for_path (inner);

  assert_read (outer, NULL, "outer");
  assert_read ("/build/lib/a.c", NULL, "inner");
  assert_read ("/build/other/a.c", NULL, "outer");
  assert_read ("C:\\build\\lib\\a.c", NULL, "inner");
  assert_read ("a.c", profile, "inner");
  assert_read ("b.c", profile, "*no file*");
}

static void
test_text (void)
{
  g_autofree char *line = g_strnfill (5000, 'x');
  g_autofree char *odd = make_file ("odd.c", "\xef\xbb\xbf\ta\r\n\r\nb\xff\n");
  g_autofree char *wide = make_file ("wide.js", line);

  assert_read (odd, NULL, "    a\n\nb\xef\xbf\xbd");
  assert_read (wide, NULL, "x*x…");
}

static void
test_refusals (void)
{
  g_autofree char *large = make_file ("large.c", "");
  g_autofree char *pipe = g_strconcat (large, ".pipe", NULL);

  g_assert_no_errno (truncate (large, FIRESIDE_MAX_SOURCE_SIZE + 1));
  g_assert_no_errno (mkfifo (pipe, 0600));
  assert_read (large, NULL, "*limit of 10 MB*");
  assert_read (pipe, NULL, "*no file*");
  assert_read (top, NULL, "*no file*");
  g_assert_no_errno (g_remove (pipe));
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  top = g_dir_make_tmp (NULL, NULL);
  made = g_ptr_array_new_with_free_func (g_free);
  g_test_add_func ("/source-file/places", test_places);
  g_test_add_func ("/source-file/text", test_text);
  g_test_add_func ("/source-file/refusals", test_refusals);
  status = g_test_run ();

  for (guint i = made->len; i-- > 0;)
    (void) g_remove (made->pdata[i]);
  return status;
}
