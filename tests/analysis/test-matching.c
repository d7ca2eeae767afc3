/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-match-key.h"
#include "test-util.h"

static void
assert_key (const char *name, const char *want)
{
  g_autoptr (GString) key = g_string_new (NULL);

  fireside_get_function_key (&(FiresideFunction){ .name = name, .module = "libc.so.1" }, key);
  g_assert_cmpstr (key->str, ==, want);
}

static void
test_unstable_parts (void)
{
  static const char *const cases[][2] = {
    { "hash.isra.0", "hash" },
    { "hash.constprop.12.isra.3.part.0.cold", "hash" },
    { "hash.cold.7", "hash" },
    { "hash.localalias.cold", "hash" },
    { "hash.default.cold", "hash.default" },
    { "hash.lto_priv.0", "hash" },
    { "hash.llvm.12345678901234567890", "hash" },
    { "A::f(int) const [clone .isra.0] [clone .cold]", "A::f(int) const" },
    { "f(int) [clone .part.0.cold]", "f(int)" },
    { "solve._omp_fn.1.cold", "solve._omp_fn.1" },
    { "f() [clone ._omp_fn.2] [clone .cold]", "f() [clone ._omp_fn.2]" },
    { "core::fmt::write::h0123456789abcdef", "core::fmt::write" },
    { "core::fmt::write::h0123456789abcdef.60", "core::fmt::write" },
    { "core::fmt::write::h0123456789abcdef.llvm.99", "core::fmt::write" },
    { "core[9f3a1c5e7b2d4f60]::fmt::write", "core::fmt::write" },
    { "App$$Lambda$12/0x0000000800c0a000.run", "App$$Lambda.run" },
    { "App$$Lambda$7/1831932724.run", "App$$Lambda.run" },
    { "App$$Lambda$7.1831932724.run", "App$$Lambda.run" },
    { "App$$Lambda/0x00007f3c1c000a00.apply", "App$$Lambda.apply" },
    { "invoke.LambdaForm$DMH/0x0000000800c01000.call", "invoke.LambdaForm$DMH.call" },
    { "LambdaForm$MH+0x00007f12.invoke", "LambdaForm$MH.invoke" },
    { "hash+0x1a", "hash" },
    { "hash.part.0+0x1a", "hash" },
    { "computeMH+0x1a", "computeMH" },
    { "libc.so.1`memcpy+0x4", "memcpy" },
    { "memcpy@@GLIBC_2.14", "memcpy" },
    { "work (app.py:12)", "work (app.py)" },
    { "thread (app.py:12)", "thread (app.py)" },
    { "thread (0x7F3A): Saver", "thread: Saver" },
    { "App.run(App.java:40)", "App.run(App.java)" },
    { "JS:*draw /srv/app.js:12:3", "draw /srv/app.js" },
    { "void Main.run(int)~1", "void Main.run(int)" },
    { "0x7f3a00001000", "[unknown]" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_key (cases[i][0], cases[i][1]);
}

static void
test_stable_names (void)
{
  static const char *const names[] = {
    "solve._omp_fn.0",  "f() [clone ._omp_fn.1]",
    "main.func1",       "f()::{lambda()#2}",
    "App.lambda$run$0", "App$1.run",
    "String.part",      "list.partition",
    "Tap.colder",       "memcpy@plt",
    "A::~A()",          "sha256",
    "net::h2",          "f.__uniq.123",
    "get<int[3]>::at",  "f(int)",
    "Function::call",   "größe",
    "app.Weather.cold", "main.(*Tap).cold",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    assert_key (names[i], names[i]);
}

static void
test_method_named_cold (void)
{
  g_autoptr (GString) key = g_string_new (NULL);

  fireside_get_function_key (&(FiresideFunction){ .name = "Tap.cold", .kind = FIRESIDE_KIND_JIT },
                             key);
  g_assert_cmpstr (key->str, ==, "Tap.cold");
}

/* A rule that looked at the whole name at each step would run into the test's time limit. */
static void
test_long_names (void)
{
  static const char *const patterns[] = { "@@@@", "@A@A", "MH.1" };

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (GString) name = g_string_new (NULL);

      while (name->len < FIRESIDE_MAX_NAME_LENGTH)
        g_string_append (name, patterns[i]);
      assert_key (name->str, name->str);
    }
}

static void
test_modules (void)
{
  static const char *const cases[][2] = {
    { "/usr/lib/libstdc++.so.6.0.30", "libstdc++.so" },
    { "/lib64/libc-2.28.so", "libc.so" },
    { "libstd-0123456789abcdef.so", "libstd.so" },
    { "libxcb-shm.so.0", "libxcb-shm.so" },
    { "app.solver", "app.solver" },
    { "libapp.socket.so.1", "libapp.socket.so" },
    { "C:\\build\\app.exe", "app.exe" },
    { "/boot/vmlinux-6.1.0", "[kernel]" },
    { "/tmp/perf-4711.map", "[JIT]" },
  };
  g_autoptr (GString) key = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      fireside_get_module_key (cases[i][0], key);
      g_assert_cmpstr (key->str, ==, cases[i][1]);
    }
}

/* Words of the form "module`name". A name that repeats only looks alike. */
static GPtrArray *
make_run (const char *text)
{
  g_autoptr (FiresideBuilder) builder = fireside_builder_new ();
  g_auto (GStrv) words = g_strsplit_set (text, " `", -1);

  fireside_builder_add_metric (builder, "cost", FIRESIDE_UNIT_COUNT, 0, FIRESIDE_EVIDENCE_FLAT);
  for (guint i = 0; words[i] != NULL; i += 2)
    {
      FiresideFunctionInfo info = { .name = fireside_span (words[i + 1]),
                                    .module = fireside_span (words[i]),
                                    .variant = i > 0 && g_str_has_suffix (words[i + 1], "...") };

      fireside_builder_add_costs (builder, 0, fireside_builder_add_function (builder, &info), 1, 1);
    }
  return test_finish (builder);
}

static void
test_across_runs (void)
{
  static const struct
  {
    const char *base, *new;
    guint n_entries, n_moved;
  } cases[] = {
    { "/a/app`f.isra.0 /a/app`f.cold", "/b/app`f.constprop.1", 1, 0 },
    { "libz.so.1`f app`f", "libz.so.2`f app`f", 2, 0 },
    { "app`f", "libapp.so`f", 1, 1 },
    { "a.so`f b.so`f", "c.so`f", 3, 0 },
    { "app`f@plt a.so`g", "a.so`f@plt", 3, 0 },
    { "old`f@plt", "new`f@plt", 1, 1 },
    { "a.so`f", "b.so`f a.so`f", 2, 0 },
    { "app`f", "`f", 1, 0 },
    { "app`f._omp_fn.0", "app`f._omp_fn.1", 2, 0 },
    { "a.so`std::ve...", "b.so`std::ve...", 1, 1 },
    { "a.so`std::ve... a.so`std::ve...", "b.so`std::ve...", 3, 0 },
    { "app`std::ve... app`std::ve...", "app`f", 3, 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) runs = make_run (cases[i].base);
      g_autoptr (FiresideCatalog) catalog = NULL;

      g_test_message ("%s against %s", cases[i].base, cases[i].new);
      g_ptr_array_extend_and_steal (runs, make_run (cases[i].new));
      catalog = fireside_catalog_new (runs, &(FiresideCatalogOptions){ 0 }, NULL);
      g_assert_cmpuint (fireside_catalog_get_n_functions (catalog), ==, cases[i].n_entries);
      g_assert_cmpuint (fireside_catalog_get_n_moved (catalog), ==, cases[i].n_moved);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/matching/unstable-parts", test_unstable_parts);
  g_test_add_func ("/matching/stable-names", test_stable_names);
  g_test_add_func ("/matching/method-named-cold", test_method_named_cold);
  g_test_add_func ("/matching/long-names", test_long_names);
  g_test_add_func ("/matching/modules", test_modules);
  g_test_add_func ("/matching/across-runs", test_across_runs);
  return g_test_run ();
}
