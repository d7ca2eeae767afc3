/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/fireside-command.h"

static const struct
{
  const char *name;
  gboolean (*run) (FiresideCommand *command, GError **error);
  const char *usage;
  const char *summary;
} verbs[] = {
  { "info", fireside_run_info, N_ ("FILE"),
    N_ ("Show the format, runs, metrics, threads and notes") },
  { "top", fireside_run_top, N_ ("FILE…"), N_ ("List the costliest functions") },
  { "tree", fireside_run_tree, N_ ("FILE…"), N_ ("Print the call tree") },
  { "calls", fireside_run_calls, N_ ("FILE… FUNCTION"),
    N_ ("List a function’s callers and callees") },
  { "lines", fireside_run_lines, N_ ("FILE… FUNCTION"),
    N_ ("List the cost of each line of a function’s source file") },
  { "asm", fireside_run_asm, N_ ("FILE… FUNCTION"),
    N_ ("List the cost of each of a function’s instructions") },
  { "diff", fireside_run_diff, N_ ("FILE…"), N_ ("Compare runs, and say what really changed") },
  { "trend", fireside_run_trend, N_ ("FILE…"),
    N_ ("Find where a series of runs changed, and why") },
  { "record", fireside_run_record, N_ ("-- COMMAND…"),
    N_ ("Run a command under a profiler, or run two and compare them") },
  { "export", fireside_run_export, N_ ("FILE… -o OUT"),
    N_ ("Save a picture, a table, a web page or a .fireside file") },
  { "convert", fireside_run_convert, N_ ("FILE… --to FORMAT -o OUT"),
    N_ ("Write the stacks as folded text, pprof or speedscope JSON") },
  { "thumbnail", fireside_run_thumbnail, N_ ("FILE -o OUT"),
    N_ ("Draw a small flame graph for a file manager") },
};

static void
print_cb (const char *text)
{
  fireside_print ("%s", text);
}

/* The limit on memory counts profiles, but not all that is made from them. Where the system refuses
 * an allocation, GLib would abort. Nothing here allocates. */
static void
fatal_error_cb (const char *domain, GLogLevelFlags level, const char *text, gpointer message)
{
  if (strstr (text, "failed to allocate") != NULL)
    {
      (void) fprintf (stderr, "fireside-cli: %s\n", (const char *) message);
      _Exit (FIRESIDE_EXIT_BAD_INPUT);
    }
  g_log_default_handler (domain, level, text, NULL);
}

static void
print_help (void)
{
  fireside_print ("%s\n\n", _ ("Usage: fireside-cli VERB [OPTION…] FILE"));
  for (guint i = 0; i < G_N_ELEMENTS (verbs); i++)
    fireside_print ("  %-10s %s\n", verbs[i].name, _ (verbs[i].summary));
  fireside_print (
      "\n%s\n",
      _ ("A FILE of “-” is standard input. “fireside-cli VERB --help” lists a verb’s options."));
}

static gboolean
run (FiresideCommand *command, GError **error)
{
  const char *verb = command->argv[0];

  if (verb == NULL)
    return fireside_usage_error (error, _ ("No verb was given; “fireside-cli --help” lists them"));

  if (g_str_equal (verb, "--help") || g_str_equal (verb, "-h") || g_str_equal (verb, "help"))
    {
      print_help ();
      return TRUE;
    }
  if (g_str_equal (verb, "--version"))
    {
      fireside_print ("fireside-cli %s\n", PACKAGE_VERSION);
      return TRUE;
    }

  for (guint i = 0; i < G_N_ELEMENTS (verbs); i++)
    if (g_str_equal (verb, verbs[i].name))
      {
        command->usage = _ (verbs[i].usage);
        command->summary = _ (verbs[i].summary);
        return verbs[i].run (command, error);
      }

  return fireside_usage_error (error, _ ("There is no verb “%s”; “fireside-cli --help” lists them"),
                               verb);
}

/* Left alone, glibc raises its threshold whenever a large array is freed, and later ones then stay
 * in its heaps after their use. That is tens of megabytes for a million functions. */
static void
keep_large_arrays_mapped (void)
{
#ifdef M_MMAP_THRESHOLD
  mallopt (M_MMAP_THRESHOLD, 4 << 20);
  mallopt (M_TRIM_THRESHOLD, 8 << 20);
#endif
}

int
main (int argc, char **argv)
{
  g_auto (FiresideCommand) command = { .argv = argv + 1 };
  g_autoptr (GError) error = NULL;

  keep_large_arrays_mapped ();
  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_prgname ("fireside-cli");
  g_set_print_handler (print_cb);
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, fatal_error_cb,
                     _ ("This needs more memory than the computer or “ulimit” allows"));

  if (!run (&command, &error))
    {
      fireside_print_message ("fireside-cli: %s", error->message);
      return FIRESIDE_EXIT_BAD_INPUT;
    }

  if (fflush (stdout) != 0 || ferror (stdout))
    {
      fireside_print_message ("fireside-cli: %s", _ ("The output could not be written"));
      return FIRESIDE_EXIT_BAD_INPUT;
    }
  return command.status;
}
