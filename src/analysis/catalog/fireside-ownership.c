/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/catalog/fireside-ownership.h"

#include "model/fireside-path.h"

/* clang-format off */
static const char *const system_folders[] = {
  "/usr/lib/", "/usr/lib64/", "/usr/lib32/", "/lib/", "/lib64/", "/usr/include/", "/System/",
  "/system/", "/apex/", "C:\\Windows\\", "C:\\WINDOWS\\", "/rustc/", "/usr/local/go/src/",
  "node:", "<frozen ", "<internal:", "php:internal", FIRESIDE_SYSTEM_FOLDER, NULL,
};

static const char *const system_folders_anywhere[] = {
  "/lib/python", "\\Lib\\", "/lib/ruby/", "/include/c++/", "/sysdeps/", FIRESIDE_SYSTEM_FOLDER, NULL,
};

static const char *const package_folders[] = {
  "-packages/", "-packages\\", "node_modules/", "node_modules\\", "/pkg/mod/", "@v", "/vendor/",
  "/.cargo/registry/", "/.cargo/git/", "/gems/", "/third_party/", "/_deps/",
  FIRESIDE_PACKAGE_FOLDER, NULL,
};

/* Reports may name these system libraries without their folders. */
static const char *const system_modules[] = {
  "libc.so", "libc-", "libm.so", "libm-", "libpthread", "libdl", "librt.", "libstdc++", "libc++",
  "libgcc_s", "ld-linux", "ld-2.", "ld-musl", "libsystem_", "libdyld", "dyld", "ntdll.dll",
  "kernel32.dll", "[vdso]", "libjvm.", "libpython", "libnode.", NULL,
};

/* Valgrind gives an inlined function neither its scope nor its file's folder. These are the headers
 * through which libstdc++ allocates. */
static const char *const system_headers[] = {
  "new_allocator.h", "alloc_traits.h", "allocated_ptr.h", "stl_vector.h", "stl_tree.h",
  "stl_map.h", "stl_set.h", "stl_list.h", "stl_deque.h", "stl_pair.h", "stl_construct.h",
  "stl_uninitialized.h", "basic_string.", "vector.tcc",
  "deque.tcc", "list.tcc", "hashtable_policy.h", "unordered_map.h", "unordered_set.h",
  "shared_ptr.h", "shared_ptr_base.h", "unique_ptr.h", "std_function.h", NULL,
};

/* Standard libraries that are compiled into the program, or that have no file. */
static const char *const system_names[] = {
  "std::", "__gnu_cxx::", "__cxxabiv1::", "operator new", "operator delete", "core::", "alloc::",
  "<core::", "<alloc::", "<std::", "<T as alloc::", "<T as core::", "<dhat::",
  "<built-in ", "<method '", "(garbage collector)", "(program)",
  "RegExp: ", "v8::", "Builtins_", "System.", "php::", "_int_malloc", "_int_free", "_IO_", NULL,
};

/* The C library's functions that most often have a cost, for reports that give no modules. */
static const char *const libc_names[] = {
  "calloc", "cfree", "free", "malloc", "malloc_consolidate", "memchr", "memcmp", "memcpy", "memmove",
  "memset", "qsort", "realloc", "snprintf", "sprintf", "strchr", "strcmp", "strcpy", "strlen",
  "strncmp", "strncpy", "strstr", "strtod", "strtol", "vfprintf", NULL,
};

static const char *const java_platform[] = {
  "java", "javax", "jdk", "sun", "com.sun", "com/sun", "kotlin", "scala", NULL,
};

static const char *const java_packages[] = {
  "org.apache", "org/apache", "com.google", "com/google", "com.fasterxml", "com/fasterxml",
  "org.springframework", "org/springframework", "io.netty", "io/netty", NULL,
};

/* These are the top folders of Go's standard library. With -trimpath, nothing else tells its
 * packages from a module's. */
static const char *const go_library[] = {
  "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database",
  "debug", "embed", "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image",
  "index", "internal", "io", "iter", "log", "maps", "math", "mime", "net", "os", "path", "plugin",
  "reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings", "sync", "syscall",
  "testing", "text", "time", "unicode", "unique", "unsafe", "vendor", "weak", NULL,
};

static const char *const closure_marks[] = {
  "<lambda>", "<listcomp>", "<genexpr>", "<dictcomp>", "<setcomp>", "(anonymous)", "<anonymous>",
  "lambda$", "$$Lambda", "{lambda(", "{{closure}}", "{closure", "block in ", "::$_", NULL,
};
/* clang-format on */

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  for (; text != NULL && *prefixes != NULL; prefixes++)
    if (**prefixes == *text && g_str_has_prefix (text, *prefixes))
      return TRUE;
  return FALSE;
}

static gboolean
holds_any (const char *text, const char *const *parts)
{
  for (; text != NULL && *parts != NULL; parts++)
    if (strstr (text, *parts) != NULL)
      return TRUE;
  return FALSE;
}

/* Returns whether @package is one of @tops, or lies within one. */
static gboolean
is_within (FiresideSpan package, const char *const *tops, const char *separators)
{
  for (; *tops != NULL; tops++)
    {
      FiresideSpan rest = package;

      if (fireside_span_strip_prefix (&rest, *tops)
          && (rest.length == 0 || strchr (separators, *rest.data) != NULL))
        return TRUE;
    }
  return FALSE;
}

/* A Java method is "package.Class.method", with dots or slashes, and its class has a capital. */
static FiresideSpan
get_java_package (const FiresideFunction *function)
{
  const char *start = function->name;
  const char *end;

  /* perf's JIT maps spell a class as the JVM does, "Ljava/util/HashMap;::get". */
  start += *start == 'L' && strchr (start, ';') != NULL;
  end = start + strspn (start, "abcdefghijklmnopqrstuvwxyz0123456789_./");
  if (end == start || !g_ascii_isupper (*end) || (end[-1] != '.' && end[-1] != '/')
      || strpbrk (end, ".:") == NULL
      || (function->file != NULL && function->kind != FIRESIDE_KIND_JIT
          && !g_str_has_suffix (function->file, ".java")))
    return FIRESIDE_NO_SPAN;
  return fireside_span_between (start, end - 1);
}

/* A Go function is "path/to/package.name", where the path may have dots of its own. */
static FiresideSpan
get_go_package (const FiresideFunction *function)
{
  const char *name = function->name;
  gsize length = strcspn (name, "([ :");
  const char *slash = memrchr (name, '/', length);
  const char *last = slash != NULL ? slash : name;
  const char *dot = memchr (last, '.', length - (gsize) (last - name));
  FiresideSpan package = dot != NULL ? fireside_span_between (name, dot) : FIRESIDE_NO_SPAN;

  if (function->file != NULL)
    return g_str_has_suffix (function->file, ".go") || g_str_has_suffix (function->file, ".s")
               ? package
               : FIRESIDE_NO_SPAN;

  /* Without a file, only what no other language would write counts. GCC's "time.cold" is C. */
  if (dot == NULL || g_str_has_prefix (dot, ".cold") || strchr (name, ' ') != NULL
      || (strrchr (name, '.')[1] >= '0' && strrchr (name, '.')[1] <= '9'))
    return FIRESIDE_NO_SPAN;
  return dot[1] == '(' || fireside_span_is (package, "main") || is_within (package, go_library, "/")
                 || (slash != NULL && memchr (name, '.', strcspn (name, "/")) != NULL)
             ? package
             : FIRESIDE_NO_SPAN;
}

FiresideSpan
fireside_get_package (const FiresideFunction *function)
{
  FiresideSpan package;

  if (function->kind == FIRESIDE_KIND_GROUP || function->kind == FIRESIDE_KIND_KERNEL
      || strpbrk (function->name, "./") == NULL)
    return FIRESIDE_NO_SPAN;

  package = get_java_package (function);
  return package.length > 0 ? package : get_go_package (function);
}

/* The name of an instance of a C++ template may start with its return type. */
static const char *
skip_return_type (const char *name)
{
  const char *start = name;
  int depth = 0;

  for (const char *at = name; *at != '\0' && (depth > 0 || *at != '('); at++)
    {
      depth += (*at == '<') - (*at == '>');
      if (depth == 0 && g_str_has_prefix (at, "operator"))
        break;
      if (depth == 0 && *at == ' ' && strstr (at, "::") != NULL)
        start = at + 1;
    }
  return start;
}

static FiresideOwner
get_owner_by_name (const FiresideFunction *function)
{
  FiresideSpan java = get_java_package (function);
  const char *name = function->name;

  if (java.length > 0 && is_within (java, java_packages, "./"))
    return FIRESIDE_OWNER_PACKAGE;
  if (java.length > 0)
    return is_within (java, java_platform, "./") ? FIRESIDE_OWNER_SYSTEM : FIRESIDE_OWNER_USER;

  /* C reserves the names that start with two underscores. Python's end with two as well. */
  if (is_within (fireside_get_package (function), go_library, "/")
      || starts_with_any (skip_return_type (name), system_names)
      || (function->file == NULL && g_str_has_prefix (name, "__") && strstr (name + 2, "__") == NULL
          && strstr (name, "_MOD_") == NULL)
      || (function->file == NULL && function->module == NULL && g_strv_contains (libc_names, name))
      || g_str_has_prefix (name, "__GI_") || g_str_has_suffix (name, "@plt"))
    return FIRESIDE_OWNER_SYSTEM;
  return FIRESIDE_OWNER_USER;
}

FiresideOwner
fireside_get_owner (const FiresideFunction *function)
{
  /* Some formats give the file only in the name, as in "f (/usr/lib/python3/re.py:3)". */
  const char *place = function->file != NULL ? function->file : strchr (function->name, '/');

  if (holds_any (place, package_folders) || holds_any (function->module, package_folders))
    return FIRESIDE_OWNER_PACKAGE;

  if (function->kind == FIRESIDE_KIND_KERNEL || starts_with_any (function->module, system_folders)
      || starts_with_any (function->file, system_folders)
      || (function->module == NULL && starts_with_any (function->file, system_headers))
      || holds_any (place, system_folders_anywhere) || strstr (function->name, " node:") != NULL
      || (function->module != NULL
          && starts_with_any (fireside_path_get_name (function->module), system_modules)))
    return FIRESIDE_OWNER_SYSTEM;
  return function->kind != FIRESIDE_KIND_GROUP ? get_owner_by_name (function) : FIRESIDE_OWNER_USER;
}

gboolean
fireside_is_closure (const FiresideFunction *function)
{
  const char *number = strstr (function->name, ".func");
  const char *template = strchr (function->name + 1, '<');

  /* A template that takes a lambda is not itself a closure. */
  if (template != NULL && strstr (function->name, "::") != NULL
      && !g_str_has_suffix (function->name, "::operator()"))
    return FALSE;
  return holds_any (function->name, closure_marks)
         || (number != NULL && g_ascii_isdigit (number[strlen (".func")]));
}
