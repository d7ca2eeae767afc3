/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "record/fireside-program.h"

#include <glib/gi18n.h>
#include <stdio.h>

/* Linux reads no more of a script's first line. */
#define MAX_INTERPRETER_LINE 256

static gboolean
needs_shell (const char *text)
{
  char quote = 0;

  for (const char *at = text; *at != 0; at++)
    {
      const char *syntax = quote == 0 ? "$`|&;<>()*?[\n" : quote == '"' ? "$`" : "";
      gboolean is_home = quote == 0 && *at == '~' && (at == text || strchr (" =", at[-1]) != NULL);

      if (is_home || strchr (syntax, *at) != NULL)
        return TRUE;

      if (*at == '\\' && quote != '\'' && at[1] != 0)
        at++;
      else if (*at == quote)
        quote = 0;
      else if (quote == 0 && strchr ("'\"", *at) != NULL)
        quote = *at;
    }
  return FALSE;
}

GStrv
fireside_split_command (const char *text, GError **error)
{
  GStrv words = NULL;

  if (needs_shell (text))
    return g_strdupv ((char *[]){ "sh", "-c", (char *) text, NULL });

  return g_shell_parse_argv (text, NULL, &words, error) ? words : NULL;
}

static char *
find_program (const char *name, const char *folder, GStrv environment, GError **error)
{
  const char *search_path = g_environ_getenv (environment, "PATH");
  g_autofree char *base = g_canonicalize_filename (folder != NULL ? folder : ".", NULL);
  g_autofree char *local = g_canonicalize_filename (name, base);
  gboolean is_path = strchr (name, '/') != NULL;
  g_auto (GStrv) places = g_strsplit (is_path               ? "."
                                      : search_path != NULL ? search_path
                                                            : "/bin:/usr/bin",
                                      ":", -1);

  for (guint i = 0; places[i] != NULL; i++)
    {
      g_autofree char *place = g_canonicalize_filename (places[i], base);
      g_autofree char *path = g_canonicalize_filename (name, place);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR)
          && g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer (&path);
    }

  if (!g_file_test (local, G_FILE_TEST_IS_REGULAR))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no program “%s”"), name);
  else if (g_file_test (local, G_FILE_TEST_IS_EXECUTABLE))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("There is no program “%s”; the one in this folder is “./%s”"), name, name);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                 _ ("“%s” is not executable; put its interpreter before it"), name);
  return NULL;
}

static gboolean
is_env (const char *word)
{
  return g_str_equal (word, "env") || g_str_has_suffix (word, "bin/env");
}

static const char *const *
take_variables (const char *const *argv, GStrv *environment)
{
  if (is_env (argv[0]) && argv[1] != NULL && argv[1][0] != '-')
    argv++;

  for (; argv[1] != NULL && g_regex_match_simple ("^[A-Za-z_]\\w*=", *argv, G_REGEX_RAW, 0); argv++)
    {
      g_auto (GStrv) parts = g_strsplit (*argv, "=", 2);

      *environment = g_environ_setenv (*environment, parts[0], parts[1], TRUE);
    }
  return argv;
}

/* Returns the interpreter of the script at @path and its argument, or NULL. Shell scripts are left
 * alone, since the launchers of Python and Java are often such scripts. */
static GStrv
read_interpreter (const char *path)
{
  char line[MAX_INTERPRETER_LINE];
  FILE *file = fopen (path, "re");
  gboolean is_script;
  g_auto (GStrv) words = NULL;
  char **first;

  if (file == NULL)
    return NULL;
  is_script = fgets (line, sizeof line, file) != NULL && g_str_has_prefix (line, "#!");
  (void) fclose (file);
  if (!is_script || !g_shell_parse_argv (line + 2, NULL, &words, NULL))
    return NULL;

  first = words;
  if (is_env (*first) && first[1] != NULL)
    first += g_str_equal (first[1], "-S") ? 2 : 1;
  if (*first == NULL || **first == '-' || strchr (*first, '=') != NULL
      || g_str_has_suffix (*first, "sh"))
    return NULL;
  return g_strdupv (first);
}

GStrv
fireside_resolve_command (
    const char *const *argv, const char *folder, GStrv *environment, char **program, GError **error)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_auto (GStrv) interpreter = NULL;
  g_autofree char *path = NULL;

  argv = take_variables (argv, environment);
  path = find_program (argv[0], folder, *environment, error);
  if (path == NULL)
    return NULL;

  interpreter = read_interpreter (path);
  if (interpreter != NULL)
    {
      g_strv_builder_addv (words, (const char **) interpreter);
      g_strv_builder_add (words, strchr (argv[0], '/') != NULL ? argv[0] : path);
      argv++;
      g_free (path);
      path = find_program (interpreter[0], folder, *environment, error);
      if (path == NULL)
        return NULL;
    }

  g_strv_builder_addv (words, (const char **) argv);
  if (program != NULL)
    *program = g_steal_pointer (&path);
  return g_strv_builder_end (words);
}

char *
fireside_find_missing_tool (const char *tool, const char *package)
{
  g_autofree char *path = g_find_program_in_path (tool);

  if (path != NULL)
    return NULL;
  return g_strdup_printf (_ ("%s is not installed. On Debian, run “sudo apt install %s”."), tool,
                          package);
}
