/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-match-key.h"

#include "base/fireside-span.h"
#include "model/fireside-name.h"

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"
#define RUST_HASH_LENGTH 16

/* A rule returns how many bytes at @at to leave out of the key, or 0. */
typedef gsize (*Rule) (const char *name, const char *at);

/* Returns the length of @prefix and at least @least of @characters after it, or 0. */
static gsize
measure (const char *at, const char *prefix, const char *characters, gsize least)
{
  gsize length = strlen (prefix);
  gsize count;

  if (strncmp (at, prefix, length) != 0)
    return 0;

  count = strspn (at + length, characters);
  return count >= least ? length + count : 0;
}

/* Returns the length of a compiler's clone suffix at @at, or 0. OpenMP's "._omp_fn.N" is not one,
 * because each such region is different code. */
static gsize
measure_clone_suffix (const char *at)
{
  static const char *const suffixes[] = {
    ".isra", ".constprop", ".part", ".cold", ".lto_priv", ".localalias", ".llvm", ".specialized",
  };

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_prefix (at, suffixes[i]))
      {
        gsize length = strlen (suffixes[i]);
        gsize number = measure (at + length, ".", DIGITS, 1);

        /* Without its number, Java's "String.part" is a method. */
        if (number > 0 || g_str_equal (suffixes[i], ".cold")
            || g_str_equal (suffixes[i], ".localalias"))
          return strchr (".] +@", at[length + number]) != NULL ? length + number : 0;
      }
  return 0;
}

/* Removes the suffix of "f.isra.0". */
static gsize
clone_rule (const char *name, const char *at)
{
  return measure_clone_suffix (at);
}

/* Removes the suffix of "f(int) [clone .part.0.cold]", and the id in py-spy's "thread (667)". */
static gsize
demangled_clone_rule (const char *name, const char *at)
{
  const char *end;
  gsize length;

  if (g_str_has_prefix (name, "thread (") && at == name + strlen ("thread"))
    {
      length = measure (at, " (", HEX_DIGITS "xABCDEF", 1);
      return length > 0 && at[length] == ')' ? length + 1 : 0;
    }
  if (!g_str_has_prefix (at, " [clone ."))
    return 0;

  for (end = at + strlen (" [clone "); (length = measure_clone_suffix (end)) > 0;)
    end += length;
  return *end == ']' ? (gsize) (end + 1 - at) : 0;
}

/* Removes the hash of Rust's "f::h0123456789abcdef.60", and the position in "f (file.py:12)" or
 * "f file.js:12:3". */
static gsize
colon_rule (const char *name, const char *at)
{
  gsize length = measure (at, "::h", HEX_DIGITS, RUST_HASH_LENGTH);

  if (length == strlen ("::h") + RUST_HASH_LENGTH)
    return length + measure (at + length, ".", DIGITS, 1);

  length = measure (at, ":", DIGITS, 1);
  length += length > 0 ? measure (at + length, ":", DIGITS, 1) : 0;
  return at[-1] != ':' && (at[length] == '\0' || g_str_equal (at + length, ")")) ? length : 0;
}

/* Removes the hash in Rust's "core[0123456789abcdef]::f". */
static gsize
crate_rule (const char *name, const char *at)
{
  gsize length = measure (at, "[", HEX_DIGITS, RUST_HASH_LENGTH - 2);

  return length > 0 && g_str_has_prefix (at + length, "]::") ? length + 1 : 0;
}

/* Removes the offset of "f+0x1a", and the numbers in the JVM's
 * "A$$Lambda$12/0x0000000800c0a.run" or "LambdaForm$MH+0x00007f.invoke". */
static gsize
address_rule (const char *name, const char *at)
{
  FiresideSpan before =
      fireside_span_between (at - MIN ((gsize) (at - name), strlen ("LambdaForm$DMH")), at);
  gsize length = 0;

  if (fireside_span_has_suffix (before, "$$Lambda")
      || (fireside_span_find (before, "LambdaForm$") != NULL
          && fireside_span_has_suffix (before, "H")))
    {
      length = measure (at, "$", DIGITS, 1);
      if (at[length] != '\0' && strchr ("/.+_", at[length]) != NULL
          && g_ascii_isdigit (at[length + 1]))
        length += 1 + strspn (at + length + 1, HEX_DIGITS "x");
      return length;
    }

  length = measure (at, "+0x", HEX_DIGITS, 1);
  return at[length] == '\0' ? length : 0;
}

/* Removes the version of "memcpy@@GLIBC_2.14", but leaves "memcpy@plt" alone. */
static gsize
version_rule (const char *name, const char *at)
{
  gsize length = at[1] == '@' ? 2 : 1;

  if (!g_ascii_isupper (at[length]))
    return 0;

  length += strspn (at + length, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_." DIGITS);
  return at[length] == '\0' && strchr (at, '_') != NULL ? length : 0;
}

/* Removes the suffix of "f~1", which is OProfile's name for a second compilation of JIT code. */
static gsize
recompilation_rule (const char *name, const char *at)
{
  gsize length = measure (at, "~", DIGITS, 1);

  return at[length] == '\0' ? length : 0;
}

static gsize
measure_unstable (const char *name, const char *at)
{
  static const Rule rules[128] = {
    ['.'] = clone_rule, [' '] = demangled_clone_rule, [':'] = colon_rule,
    ['['] = crate_rule, ['@'] = version_rule,         ['~'] = recompilation_rule,
  };
  gsize length =
      (guchar) *at < 128 && rules[(guchar) *at] != NULL ? rules[(guchar) *at](name, at) : 0;

  return length == 0 && strchr ("$/.+_", *at) != NULL ? address_rule (name, at) : length;
}

/* Returns the function's name without DTrace's "module`", or the tier in V8's "JS:*f". */
static const char *
skip_prefix (const FiresideFunction *function)
{
  static const char *const tiers[] = { "JS:", "LazyCompile:", "Function:", "InterpretedFunction:" };
  const char *name = function->name;

  if (function->module != NULL && g_str_has_prefix (name, function->module)
      && name[strlen (function->module)] == '`')
    return name + strlen (function->module) + 1;

  for (guint i = 0; i < G_N_ELEMENTS (tiers); i++)
    if (g_str_has_prefix (name, tiers[i]) && name[strlen (tiers[i])] != ':')
      return name + strlen (tiers[i]) + strspn (name + strlen (tiers[i]), "*~^+");
  return name;
}

/* ".cold" needs no number to be a clone's suffix, so it is told from a method by what it follows: a
 * class, as in "app.Weather.cold" and "main.(*Tap).cold", or any code that is not native. */
static gboolean
is_method (const FiresideFunction *function, const char *name, const char *at)
{
  const char *dot;

  if (*at != '.' || !g_str_has_prefix (at, ".cold"))
    return FALSE;

  dot = memrchr (name, '.', (gsize) (at - name));
  return function->kind == FIRESIDE_KIND_JIT
         || (dot != NULL && (g_ascii_isupper (dot[1]) || dot[1] == '('));
}

void
fireside_get_function_key (const FiresideFunction *function, GString *key)
{
  const char *name = skip_prefix (function);
  const char *at = name;

  g_string_truncate (key, 0);
  if (*name == '\0' || measure (name, "0x", HEX_DIGITS, 1) == strlen (name)
      || (function->kind == FIRESIDE_KIND_UNKNOWN && *name == '/'))
    {
      g_string_append (key, "[unknown]");
      return;
    }

  while (*at != '\0')
    {
      gsize length = 1 + strcspn (at + 1, " .:[@~$/+_");

      g_string_append_len (key, at, (gssize) length);
      for (at += length; *at != '\0' && !is_method (function, name, at)
                         && (length = measure_unstable (name, at)) > 0;)
        at += length;
    }
}

char *
fireside_generalize_function (FiresideFunction *function)
{
  char *name =
      function->kind == FIRESIDE_KIND_NATIVE ? fireside_name_get_template (function->name) : NULL;

  if (name != NULL)
    *function =
        (FiresideFunction){ name, function->module, function->file, .line = function->line };
  return name;
}

/* Returns whether the digits between @before and @next number a closure. */
static gboolean
is_closure_number (FiresideSpan before, char next, gboolean follows_number)
{
  if (fireside_span_has_suffix (before, "#"))
    return next == '}';
  if (g_ascii_isalpha (next) || next == '_')
    return FALSE;
  return fireside_span_has_suffix (before, "$") || fireside_span_has_suffix (before, "$_")
         || fireside_span_has_suffix (before, ".func")
         || (follows_number && fireside_span_has_suffix (before, "."));
}

guint64
fireside_remove_closure_numbers (GString *key)
{
  guint64 order = 0;
  char *to = key->str;
  const char *after_number = NULL;

  if (strpbrk (key->str, "#$.") == NULL)
    return 0;

  for (const char *at = key->str; *at != '\0';)
    {
      gsize length = MAX (strspn (at, DIGITS), 1);

      if (g_ascii_isdigit (*at)
          && is_closure_number (fireside_span_between (key->str, to), at[length],
                                after_number == at - 1))
        {
          order = order * 1000 + g_ascii_strtoull (at, NULL, 10) + 1;
          after_number = at + length;
        }
      else
        {
          to = (char *) memmove (to, at, length) + length;
        }
      at += length;
    }
  g_string_truncate (key, (gsize) (to - key->str));
  return order;
}

guint64
fireside_get_function_position (const FiresideFunction *function)
{
  const char *dollar = strchr (function->name, '$');
  const char *lambda = dollar != NULL ? strstr (dollar, "$$Lambda") : NULL;
  FiresideSpan name = fireside_span (function->name);
  const char *column = memrchr (name.data, ':', name.length);
  const char *line = column != NULL ? memrchr (name.data, ':', (gsize) (column - name.data)) : NULL;

  if (lambda != NULL && lambda[strlen ("$$Lambda")] != '\0')
    return g_ascii_strtoull (lambda + strlen ("$$Lambda") + 1, NULL, 0);

  /* A line without a column may be merely the one that was running, as in py-spy's frames. */
  if (function->line == 0 && line != NULL && line + measure (line, ":", DIGITS, 1) == column
      && g_ascii_isdigit (column[1]))
    return g_ascii_strtoull (line + 1, NULL, 10);
  return function->line;
}

/* Returns the ".so" of "libm.so.6", but not that of "app.solver". */
static const char *
find_library_suffix (const char *name)
{
  for (const char *at = name; *at != '\0'; at++)
    if (strncmp (at, ".so", strlen (".so")) == 0 && !g_ascii_isalnum (at[strlen (".so")]))
      return at;
  return NULL;
}

void
fireside_get_module_key (const char *module, GString *key)
{
  const char *name = module != NULL ? fireside_path_get_name (module) : "";
  const char *library = find_library_suffix (name);
  const char *end = library != NULL ? library : name + strlen (name);
  const char *dash;

  if (g_str_has_prefix (name, "vmlinux") || g_str_has_prefix (name, "[kernel.kallsyms]"))
    {
      g_string_assign (key, "[kernel]");
    }
  else if ((g_str_has_prefix (name, "perf-") && g_str_has_suffix (name, ".map"))
           || g_str_has_prefix (name, "[JIT]") || g_str_has_prefix (name, "jitted-"))
    {
      g_string_assign (key, "[JIT]");
    }
  else
    {
      /* A version or a hash is removed, as in libc-2.28.so or Rust's libstd-0123456789abcdef.so. */
      dash = library != NULL ? memrchr (name, '-', (gsize) (end - name)) : NULL;
      if (dash != NULL
          && (dash + measure (dash, "-", DIGITS ".", 1) > end
              || dash + measure (dash, "-", HEX_DIGITS, RUST_HASH_LENGTH) == end))
        end = dash;

      g_string_append_len (g_string_truncate (key, 0), name, end - name);
      g_string_append (key, library != NULL ? ".so" : "");
    }
}
