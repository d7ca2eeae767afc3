/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Few formats say which part of a name is a path, so paths are told by their form. An absolute one
 * runs on over blanks, commas and brackets, since folders hold all of those:
 *
 *   load (/home/me/Dropbox (Acme)/app.py:12)    becomes    load (app.py:12)
 *
 * It counts as a path only if it ends in something like a file, or starts in a folder that systems
 * have. A relative one needs a line number, or brackets of its own. */

#include "model/fireside-path.h"

#include "base/fireside-span.h"

#define SEPARATORS "/\\"

/* OPENERS may stand before a path, and CLOSERS end the name of a file. */
#define OPENERS " ([{<\"'`@=:,"
#define CLOSERS " )]}>\"'`,"

/* A path is looked for only this far ahead, which keeps the work on a huge name linear. */
#define MAX_PATH_LENGTH 4096

#define MARK_DIGITS 3

static inline gboolean
is_one_of (char c, const char *characters)
{
  return c != '\0' && strchr (characters, c) != NULL;
}

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (strncmp (text, *prefixes, strlen (*prefixes)) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
follows (const char *text, const char *at, const char *words)
{
  return fireside_span_has_suffix (fireside_span_between (text, at), words);
}

/* Returns the end of the run of bytes from @at on that holds none of @stops. */
static const char *
find_stop (const char *at, const char *stops)
{
  const char *start = at;

  while (*at != '\0' && !is_one_of (*at, stops) && at - start < MAX_PATH_LENGTH)
    at++;
  return at;
}

const char *
fireside_path_get_name (const char *path)
{
  const char *name = path;

  for (const char *at = path; *at != '\0'; at++)
    if ((*at == '/' || *at == '\\') && at[1] != '\0')
      name = at + 1;
  return name;
}

/* Returns the length of "https://" or the like at @at, or 0. */
static gsize
measure_scheme (const char *at)
{
  gsize length = 0;

  while (length < 32 && (g_ascii_isalnum (at[length]) || is_one_of (at[length], "+-")))
    length++;
  return length > 1 && strncmp (at + length, "://", 3) == 0 ? length + 3 : 0;
}

/* Returns where a final ":12" or ":12:3" starts in @text, or the end of @text if there is none. */
static const char *
find_line_number (FiresideSpan text)
{
  const char *end = fireside_span_end (text);

  for (guint part = 0; part < 2; part++)
    {
      const char *digits = end;

      while (digits > text.data && g_ascii_isdigit (digits[-1]))
        digits--;
      if (digits == end || digits == text.data || digits[-1] != ':')
        break;
      end = digits - 1;
    }
  return end;
}

static gboolean
has_line_number (FiresideSpan word)
{
  return find_line_number (word) != fireside_span_end (word);
}

/* Returns whether @word has an extension or a line number. */
static gboolean
is_like_file (FiresideSpan word)
{
  const char *dot = memrchr (word.data, '.', word.length);

  return has_line_number (word)
         || (dot != NULL && dot + 1 < fireside_span_end (word) && g_ascii_isalnum (dot[1]));
}

/* Appends @url without its scheme, credentials, host and query. A file keeps its name and line, and
 * a route all of its path. */
static void
append_url (GString *result, FiresideSpan url)
{
  gsize scheme = measure_scheme (url.data);
  const char *line = find_line_number (url);
  const char *end = MIN (find_stop (url.data, "?#;"), line);
  const char *path = MIN (find_stop (url.data + scheme, "/"), end);
  const char *slash = memrchr (path, '/', (gsize) (end - path));
  gboolean is_route = scheme == 0
                      || (fireside_span_has_prefix (url, "http") && slash != NULL
                          && !is_like_file (fireside_span_between (slash, end)));

  if (slash == NULL)
    {
      g_string_append (g_string_append_len (result, url.data, (gssize) scheme), "…");
      return;
    }

  path = is_route ? path : slash + 1;
  g_string_append_len (result, path, end - path);
  g_string_append_len (result, line, fireside_span_end (url) - line);
}

char *
fireside_path_get_label (const char *path)
{
  g_autoptr (GString) label = g_string_new (NULL);

  if (measure_scheme (path) == 0 || g_str_has_prefix (path, "file:"))
    return g_strdup (fireside_path_get_name (path));

  append_url (label, fireside_span (path));
  return g_strdup (fireside_path_get_name (label->str));
}

static gboolean
is_route (const char *text, const char *at)
{
  static const char *const methods[] = { "GET ",    "POST ", "PUT ",    "PATCH ",
                                         "DELETE ", "HEAD ", "OPTIONS " };

  for (guint i = 0; *at == '/' && i < G_N_ELEMENTS (methods); i++)
    if (follows (text, at, methods[i]))
      return TRUE;
  return FALSE;
}

/* Returns whether @at starts with a well-known folder, and so is a path whatever it ends in. */
static gboolean
starts_in_known_folder (const char *at)
{
  static const char *const folders[] = {
    "/home/", "/Users/", "/root/",  "/usr/",     "/opt/",  "/var/", "/tmp/", "/srv/",
    "/mnt/",  "/lib/",   "/lib64/", "/bin/",     "/boot/", "/nix/", "/run/", "/media/",
    "/snap/", "/sbin/",  "/proc/",  "/Volumes/", "~/",     "./",    "../",   "file:/",
    "\\\\",   "/build/", "/work/",  "/private/", NULL,
  };

  return starts_with_any (at, folders)
         || (g_ascii_isalpha (at[0]) && at[1] == ':' && is_one_of (at[2], SEPARATORS));
}

/* Follows a path that may hold blanks and brackets, up to where it must have ended: at a line
 * number, a quote, a bracket that it did not open, or the start of another path. Returns the start
 * of its last part that is like a file. Failing one, that is its last part if the path @is_certain,
 * and else @start. */
static const char *
find_file (const char *start, gboolean is_certain)
{
  const char *file = NULL, *last_part = start;
  int depth = 0;

  for (const char *at = start; *at != '\0' && at - start < MAX_PATH_LENGTH; at++)
    {
      FiresideSpan part;

      depth += is_one_of (*at, "([{<") - is_one_of (*at, ")]}>");
      if (depth < 0 || is_one_of (*at, "\"`"))
        break;
      if (!is_one_of (*at, SEPARATORS) || at[1] == '\0' || is_one_of (at[1], SEPARATORS))
        continue;
      if (at > start && is_one_of (at[-1], " ([{<="))
        break;

      part = fireside_span_between (at + 1, find_stop (at + 1, CLOSERS SEPARATORS));
      last_part = part.data;
      if (is_one_of (*fireside_span_end (part), SEPARATORS))
        file = NULL;
      else if (has_line_number (part))
        return part.data;
      else if (is_like_file (part))
        file = part.data;
    }

  if (file != NULL)
    return file;
  return is_certain ? last_part : start;
}

/* Skips the folders of a path that starts at @at, if one does. */
static const char *
skip_folders (const char *text, const char *at)
{
  FiresideSpan word = fireside_span_between (at, find_stop (at, CLOSERS "([{<"));
  const char *slash = memrchr (word.data, '/', word.length);

  if (starts_in_known_folder (at))
    return find_file (at, TRUE);
  if ((*at == '/' && !follows (text, at, "operator ")) || follows (text, at, " ("))
    return find_file (at, FALSE);
  return slash != NULL && has_line_number (word) ? slash + 1 : at;
}

/* py-spy starts the stacks of each subprocess with a frame such as: process 12:"python app.py -v"
 */
static char *
remove_arguments (const char *text)
{
  FiresideSpan rest = fireside_span (text), pid, program;
  g_autofree char *path = NULL;

  if (!fireside_span_strip_prefix (&rest, "process ") || !fireside_span_next (&rest, ':', &pid)
      || !fireside_span_strip_prefix (&rest, "\"") || !fireside_span_strip_suffix (&rest, "\""))
    return NULL;

  program = fireside_span_take_word (&rest);
  path = fireside_span_dup (program);
  return g_strdup_printf ("process %.*s:\"%s\"", (int) pid.length, pid.data,
                          fireside_path_get_name (path));
}

char *
fireside_remove_folders (const char *text)
{
  char *process = remove_arguments (text);
  const char *last_separator = MAX (strrchr (text, '/'), strrchr (text, '\\'));
  const char *at = text;
  GString *result;

  if (process != NULL || last_separator == NULL)
    return process != NULL ? process : g_strdup (text);

  result = g_string_new (NULL);
  while (at <= last_separator)
    {
      const char *end;

      if (is_route (text, at) || (measure_scheme (at) > 0 && !g_str_has_prefix (at, "file:")))
        {
          end = at + strcspn (at, " )>\"'`");
          append_url (result, fireside_span_between (at, end));
        }
      else
        {
          at = skip_folders (text, at);
          end = at + strcspn (at, OPENERS);
          end += *end != '\0';
          g_string_append_len (result, at, end - at);
        }
      at = end;
    }
  return g_string_free (g_string_append (result, at), FALSE);
}

char *
fireside_function_get_public_name (const FiresideFunction *function)
{
  const char *paths[] = { function->file, function->module };
  g_autoptr (GString) name = NULL;

  if (strpbrk (function->name, SEPARATORS) == NULL)
    return fireside_remove_folders (function->name);

  name = g_string_new (function->name);
  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      /* A Java class and a Go package have slashes too, but they are part of the name. */
      gboolean is_path = paths[i] != NULL && (i == 0 || *paths[i] == '/');
      g_autofree char *label = is_path ? fireside_path_get_label (paths[i]) : NULL;

      if (label != NULL && *paths[i] != '\0')
        g_string_replace (name, paths[i], label, 1);
    }
  return fireside_remove_folders (name->str);
}

gboolean
fireside_may_be_command_line (const char *title)
{
  FiresideSpan rest = fireside_span (title);

  if (g_str_has_prefix (title, "py-spy ") || strpbrk (title, "=@\\") != NULL)
    return TRUE;

  for (FiresideSpan word; (word = fireside_span_take_word (&rest)).length > 0;)
    {
      const char *dot = memrchr (word.data, '.', word.length);
      gboolean is_script = dot != NULL && g_ascii_islower (dot[1]) && rest.length > 0;

      /* "I/O" and "on/off" are words. */
      if ((*word.data == '-' && word.length > 1) || is_script || *word.data == '/'
          || fireside_span_find (word, "./") != NULL || fireside_span_find (word, ":/") != NULL)
        return TRUE;
    }
  return FALSE;
}

char *
fireside_find_watch_words (const char *command)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "^(?=.*[ /](sleep [0-9.]+[smh]?) *$).*? (-[a-z]*[aptCG]|--(pid|tid|all-cpus|cpu|cgroup))",
      G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, command, 0, &match)
             ? g_match_info_expand_references (match, "… \\2 … \\1", NULL)
             : NULL;
}

char *
fireside_path_get_folder_mark (const char *path)
{
  g_autofree char *stem = g_strndup (path, strcspn (path, "?"));
  gsize length = (gsize) (fireside_path_get_name (stem) - stem);
  g_autofree char *digest = NULL;
  const char *folder;

  if (length < 2)
    return NULL;

  stem[length - 1] = '\0';
  folder = fireside_path_get_name (stem);
  if (*folder == '~' && strlen (folder) == 1 + MARK_DIGITS)
    return g_strconcat (folder, "/", NULL);

  digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, folder, -1);
  return g_strdup_printf ("~%.*s/", MARK_DIGITS, digest);
}
