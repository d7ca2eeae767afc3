/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/fireside-name.h"

#include <string.h>

#define ELLIPSIS "…"
#define MAX_CHARACTERS 1500
#define WRAP_COLUMNS 64
#define WRAP_CHARACTERS 600

/* Names up to this many bytes are not folded, because they are easier to read whole. */
#define FOLD_ABOVE 48

static gunichar
make_visible (gunichar c)
{
  /* Unicode has a picture for each of ASCII's control characters. */
  if (c < 0x20)
    return 0x2400 + c;
  if ((c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)
      || c == 0xfffe || c == 0xffff)
    return 0xfffd;
  return c;
}

static char *
make_printable (const char *text, gsize max_characters)
{
  GString *result;
  gsize n = 0;

  while (n < max_characters && text[n] >= ' ' && text[n] <= '~')
    n++;
  if (text[n] == '\0')
    return g_memdup2 (text, n + 1);

  result = g_string_new_len (text, (gssize) n);
  for (text += n; *text != '\0' && n < max_characters; text = g_utf8_next_char (text), n++)
    g_string_append_unichar (result, make_visible (g_utf8_get_char (text)));

  return g_string_free (g_string_append (result, *text != '\0' ? ELLIPSIS : ""), FALSE);
}

char *
fireside_make_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return make_printable (valid, G_MAXSIZE);
}

char *
fireside_name_limit (const char *name)
{
  return make_printable (name, MAX_CHARACTERS);
}

/* Returns the length of "operator<<" or the like at @at, whose brackets open nothing; or 0. The end
 * of a longer word, as in "binary_operator<int>", is not an operator. */
static gsize
measure_operator (const char *name, const char *at)
{
  static const char *const symbols[] = { "<<=", ">>=", "<=>", "->*", "<<", ">>",
                                         "<=",  ">=",  "->",  "()",  "<",  ">" };
  const char *symbol;

  if (*at != 'o' || !g_str_has_prefix (at, "operator"))
    return at[0] == '-' && at[1] == '>' ? 2 : 0;
  if (at > name && (g_ascii_isalnum (at[-1]) || at[-1] == '_'))
    return 0;

  /* LLVM prints the instance for char of the template operator< as "operator<<char>". */
  symbol = at + strlen ("operator");
  if (strncmp (symbol, "<<", 2) == 0
      && (g_ascii_isalpha (symbol[2]) || g_str_has_prefix (symbol + 2, ELLIPSIS)))
    return strlen ("operator<");

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (strncmp (symbol, symbols[i], strlen (symbols[i])) == 0)
      return strlen ("operator") + strlen (symbols[i]);
  return strlen ("operator");
}

/* Returns the position just past the bracket that closes the one at @at, or the end of a name that
 * was cut. */
static const char *
skip_brackets (const char *name, const char *at)
{
  /* Square brackets count only among themselves, because Java's "([I)" leaves one open. */
  const char *openers = *at == '[' ? "[" : "<(";
  const char *closers = *at == '[' ? "]" : ">)";
  gsize depth = 0;

  do
    {
      gsize length = measure_operator (name, at);

      if (length == 0)
        depth += (gsize) ((strchr (openers, *at) != NULL) - (strchr (closers, *at) != NULL));
      at += MAX (length, 1);
    }
  while (depth > 0 && *at != '\0');
  return at;
}

static gboolean
follows (const char *name, const char *at, const char *text)
{
  return (gsize) (at - name) >= strlen (text) && g_str_has_prefix (at - strlen (text), text);
}

/* Returns whether the bracket at @at opens a template or argument list. Such a list directly
 * follows a name, which "(anonymous namespace)", Rust's "<T as Trait>", Go's ".(*T)" and Python's
 * " (file.py:3)" do not. */
static gboolean
opens_list (const char *name, const char *at)
{
  return (*at == '<' || *at == '(') && at > name
         && (strchr (" :.<(", at[-1]) == NULL || follows (name, at, "operator<")
             || follows (name, at, "operator<<") || follows (name, at, "operator< ")
             || follows (name, at, "operator<< "));
}

/* Skips a return type that is itself a template, which would push the name out of sight. */
static const char *
skip_return_type (const char *folded)
{
  const char *template = strstr (folded, "<" ELLIPSIS ">");
  const char *space = template != NULL ? template + strcspn (template, " (") : NULL;

  if (space == NULL || *space != ' ' || *folded == '<' || !g_ascii_isalpha (space[1])
      || strchr (space, '(') == NULL || g_strstr_len (folded, space - folded, "operator") != NULL
      || g_str_has_prefix (space, " const"))
    return folded;
  return space + 1;
}

char *
fireside_name_fold (const char *name)
{
  g_autoptr (GString) folded = g_string_new (NULL);

  if (strnlen (name, FOLD_ABOVE + 1) <= FOLD_ABOVE)
    return fireside_name_limit (name);

  for (const char *at = name; *at != '\0' && folded->len < (gsize) MAX_CHARACTERS * 8;)
    {
      gsize length = measure_operator (name, at);

      if (length == 0 && opens_list (name, at))
        {
          length = (gsize) (skip_brackets (name, at) - at);
          if (length > strlen ("<int>") || strchr (">)", at[length - 1]) == NULL)
            g_string_append (folded, *at == '<' ? "<" ELLIPSIS ">" : "(" ELLIPSIS ")");
          else
            g_string_append_len (folded, at, (gssize) length);
        }
      else
        {
          length = MAX (length, (gsize) (g_utf8_next_char (at) - at));
          g_string_append_len (folded, at, (gssize) length);
        }
      at += length;
    }
  return fireside_name_limit (skip_return_type (folded->str));
}

/* Returns whether the bracket at @at opens the type arguments of C++ or Rust, or those of Go, as in
 * "main.Map[go.shape.int]". */
static gboolean
opens_type_arguments (const char *name, const char *at)
{
  if (*at == '<')
    return opens_list (name, at) || follows (name, at, "::");
  return *at == '[' && at > name && g_ascii_isalnum (at[-1])
         && (g_str_has_prefix (at, "[go.shape.") || g_str_has_prefix (at, "[...]")
             || (at[1] != ']' && strcspn (name, ".") < (gsize) (at - name)
                 && strcspn (name, " :") > (gsize) (at - name)));
}

char *
fireside_name_get_template (const char *name)
{
  g_autoptr (GString) common = NULL;
  gboolean is_instance = FALSE, has_arguments = FALSE, is_named = FALSE;
  gsize start = 0; /* of the name, after the return type that may differ between instances */
  int depth = 0;

  if (strpbrk (name, "<[") == NULL)
    return NULL;

  common = g_string_new (NULL);
  for (const char *at = name; *at != '\0';)
    {
      gsize length = measure_operator (name, at);

      if (length > 0)
        {
          is_named |= *at == 'o';
          g_string_append_len (common, at, (gssize) length);
          at += length;
        }
      else if (opens_type_arguments (name, at))
        {
          is_instance = TRUE;
          g_string_append (common, *at == '<' ? "<" ELLIPSIS ">" : "[...]");
          at = skip_brackets (name, at);
        }
      else if (*at == '(' && opens_list (name, at))
        {
          is_named = has_arguments = TRUE;
          g_string_append (common, at[1] == ')' ? "()" : "(" ELLIPSIS ")");
          at = skip_brackets (name, at);
        }
      else
        {
          depth += (strchr ("<({", *at) != NULL) - (strchr (">)}", *at) != NULL);
          if (*at == ' ' && depth == 0 && !is_named)
            start = common->len + 1;
          g_string_append_c (common, *at++);
        }
    }
  return is_instance ? g_strdup (common->str + (has_arguments ? start : 0)) : NULL;
}

char *
fireside_name_shorten (const char *text)
{
  g_autofree char *name = fireside_remove_folders (text);

  return fireside_name_fold (name);
}

/* Returns whether the dot at @at parts a scope from a name, as in Go, Java, Python and JavaScript.
 * A file's extension, a compiler's suffix and the number of a closure mean nothing alone, and
 * neither does "<init>". */
static gboolean
ends_scope (const char *name, const char *at)
{
  /* clang-format off */
  static const char *const suffixes[] = {
    "cold", "isra", "constprop", "part", "lto_priv", "llvm", "abi", "func", "gowrap", "deferwrap",
    "so", "dll", "dylib", "exe", "c", "cc", "cpp", "h", "go", "java", "js", "cjs", "mjs", "ts", "php",
    "py", "rb", "rs", NULL,
  };
  /* clang-format on */
  g_autofree char *word = NULL;
  gsize length = 0;

  if (at == name || at[-1] == ' '
      || !(g_ascii_isalpha (at[1]) || (at[1] != '\0' && strchr ("_$(", at[1]) != NULL)))
    return FALSE;

  while (g_ascii_isalpha (at[1 + length]) || at[1 + length] == '_')
    length++;
  word = g_strndup (at + 1, length);
  return !g_strv_contains (suffixes, word);
}

char *
fireside_name_get_tail (const char *short_name, guint n_parts)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  const char *end = NULL;

  g_ptr_array_add (parts, (gpointer) short_name);
  for (const char *at = short_name; *at != '\0' && end == NULL;)
    {
      gsize length = measure_operator (short_name, at);

      if (length > 0)
        at += length;
      else if ((*at == '(' && opens_list (short_name, at))
               || (at > short_name && (g_str_has_prefix (at, " (") || g_str_has_prefix (at, " ["))))
        end = at;
      else if (strchr ("<([", *at) != NULL)
        at = skip_brackets (short_name, at);
      else if (g_str_has_prefix (at, "::") && at[2] != '\0')
        g_ptr_array_add (parts, (gpointer) (at += 2));
      else if (*at == '.' && ends_scope (short_name, at))
        g_ptr_array_add (parts, (gpointer) ++at);
      else if (strchr ("/`", *at++) != NULL && g_ascii_isalpha (*at))
        g_ptr_array_add (parts, (gpointer) at);
    }

  short_name = parts->pdata[parts->len - MIN (n_parts, parts->len)];
  return end != NULL && end > short_name ? g_strndup (short_name, (gsize) (end - short_name))
                                         : g_strdup (short_name);
}

char *
fireside_name_abridge (const char *name, guint max_characters)
{
  g_autofree char *printable = fireside_name_limit (name);
  glong length = g_utf8_strlen (printable, -1);
  glong kept = (max_characters - 1) / 2;

  if (length <= max_characters)
    return g_steal_pointer (&printable);
  return g_strdup_printf ("%.*s" ELLIPSIS "%s",
                          (int) (g_utf8_offset_to_pointer (printable, kept) - printable), printable,
                          g_utf8_offset_to_pointer (printable, length - kept));
}

char *
fireside_name_wrap (const char *name)
{
  g_autofree char *printable = fireside_name_abridge (name, WRAP_CHARACTERS);
  GString *lines = g_string_new (NULL);
  const char *rest = printable;

  while (g_utf8_strlen (rest, -1) > WRAP_COLUMNS)
    {
      const char *limit = g_utf8_offset_to_pointer (rest, WRAP_COLUMNS);
      const char *end = limit;

      while (end > rest + WRAP_COLUMNS / 2 && (strchr (" :<(./", end[-1]) == NULL || *end == ':'))
        end--;
      end = end > rest + WRAP_COLUMNS / 2 ? end : limit;
      g_string_append_c (g_string_append_len (lines, rest, end - rest), '\n');
      rest = end;
    }
  return g_string_free (g_string_append (lines, rest), FALSE);
}
