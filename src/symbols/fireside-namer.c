/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A binary has two sources of names. The symbol table names the code that stands on its own, and
 * perf prints those names. DWARF also names what is inlined, and says where each function starts.
 * So that both copies of a function agree, the work takes two passes:
 *
 * 1. Each symbol that has an address is paired with the DWARF function there. It takes that
 *    function's position, and lends its name to the function's inlined copies.
 * 2. Each address gets its symbol's description, and then those of the functions inlined there. */

#include "symbols/fireside-namer.h"

#include "base/fireside-sort.h"
#include "symbols/fireside-demangle.h"
#include "symbols/fireside-dwarf.h"

/* GLib resolves ".." only in an absolute path. */
#define MADE_UP_ROOT "/-/"

struct _FiresideNamer
{
  GStringChunk *texts;
  GPtrArray *functions;
};

typedef struct
{
  guint64 address;
  guint32 index;
  const FiresideSymbol *symbol;
} Request;

/* The state of naming one binary's addresses. The tables' values are FiresideNamedFunction. */
typedef struct
{
  FiresideNamer *namer;
  FiresideSymbolTable *symbols;
  FiresideDwarfFunctions *sources;
  GHashTable *by_symbol;
  GHashTable *by_source;
  GHashTable *by_key;
  GHashTable *by_external_name;
  GHashTable *paths; /* whole paths, by the Dwarf's own text */
} Job;

FiresideNamer *
fireside_namer_new (void)
{
  FiresideNamer *self = g_new0 (FiresideNamer, 1);

  self->texts = g_string_chunk_new (256);
  self->functions = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
fireside_namer_free (FiresideNamer *self)
{
  g_string_chunk_free (self->texts);
  g_ptr_array_unref (self->functions);
  g_free (self);
}

static const char *
keep (FiresideNamer *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->texts, text) : NULL;
}

static FiresideNamedFunction *
add_function (FiresideNamer *self, FiresideNamedFunction function)
{
  g_ptr_array_add (self->functions, g_memdup2 (&function, sizeof function));
  return self->functions->pdata[self->functions->len - 1];
}

static void
set_name (FiresideNamer *self, FiresideNamedFunction *function, const char *mangled)
{
  g_autofree char *signature = NULL;
  g_autofree char *name = fireside_demangle (mangled, &signature);

  function->name = keep (self, name);
  function->signature = keep (self, signature);
}

/* Returns one spelling for the path of @file in @folder. Distributions build with relative folders,
 * and one header is then "../io/file.h" to one unit and "./io/file.h" to another. libdw has already
 * put the folder before some files. */
static char *
tidy_path (const char *folder, const char *file)
{
  g_autofree char *prefix = g_strconcat (folder, "/", NULL);
  g_autofree char *joined = g_str_has_prefix (file, prefix) || g_path_is_absolute (file)
                                ? g_strdup (file)
                                : g_strconcat (prefix, file, NULL);
  g_autofree char *whole = g_canonicalize_filename (joined, MADE_UP_ROOT);

  if (g_path_is_absolute (joined))
    return g_steal_pointer (&whole);
  return g_strdup (g_str_has_prefix (whole, MADE_UP_ROOT) ? whole + strlen (MADE_UP_ROOT) : joined);
}

static const char *
get_path (Job *job, const FiresideSourcePlace *place)
{
  const char *result = place->file != NULL ? g_hash_table_lookup (job->paths, place->file) : NULL;
  g_autofree char *path = NULL;

  if (result != NULL || place->file == NULL)
    return result;

  if (place->folder != NULL && *place->folder != '\0')
    path = tidy_path (place->folder, place->file);
  result = g_string_chunk_insert_const (job->namer->texts, path != NULL ? path : place->file);
  g_hash_table_insert (job->paths, (gpointer) place->file, (gpointer) result);
  return result;
}

/* Returns whether inlined copies of @source should take the name of @symbol. The symbol may be that
 * of a clone, such as "parse.part.0", or of another function whose code was the same. */
static gboolean
is_own_symbol (const FiresideSourceFunction *source, const FiresideSymbol *symbol)
{
  const char *identifier = source->identifier != NULL ? source->identifier : "";
  g_autofree char *stem = NULL;

  if (source->linkage_name != NULL && fireside_is_mangled (source->linkage_name))
    return FALSE;
  if (!fireside_is_mangled (symbol->name))
    return strchr (symbol->name, '.') == NULL
           && (strstr (symbol->name, identifier) != NULL
               || strstr (identifier, symbol->name) != NULL);

  /* A mangled name has the identifier's letters, unless that is an operator. */
  identifier += *identifier == '~';
  stem = g_strndup (identifier, strcspn (identifier, "<"));
  return g_str_has_prefix (identifier, "operator") || strstr (symbol->name, stem) != NULL;
}

static void
lend_name (Job *job,
           const FiresideSymbol *symbol,
           const FiresideSourceFunction *source,
           FiresideNamedFunction *function)
{
  if (symbol == NULL || !is_own_symbol (source, symbol))
    return;

  set_name (job->namer, function, symbol->name);
  function->variant = 0;
}

/* Each unit has its own entry for a function from a header, and may know that header by another
 * path. The key is what those entries have in common. */
static FiresideNamedFunction *
find_function (Job *job, const FiresideSourceFunction *source)
{
  const char *plain = source->name != NULL ? source->name : source->identifier;
  const char *name = source->linkage_name != NULL ? source->linkage_name : plain;
  const char *file = get_path (job, &source->start);
  g_autofree char *key = g_strdup_printf ("%u %u %p %s%s", source->start.line, source->variant,
                                          source->is_external ? NULL : file, name,
                                          source->signature != NULL ? source->signature : "");
  FiresideNamedFunction *function = g_hash_table_lookup (job->by_key, key);

  if (function != NULL)
    return function;

  function = add_function (job->namer, (FiresideNamedFunction){ .file = file,
                                                                .line = source->start.line,
                                                                .variant = source->variant });
  if (source->name != NULL)
    {
      function->name = keep (job->namer, source->name);
      function->signature = keep (job->namer, source->signature);
    }
  else
    {
      set_name (job->namer, function, name);
    }

  g_hash_table_insert (job->by_key, g_steal_pointer (&key), function);
  if (source->is_external)
    g_hash_table_insert (job->by_external_name, (gpointer) name, function);
  return function;
}

static FiresideNamedFunction *
describe_source (Job *job, const FiresideSourceFunction *source)
{
  FiresideNamedFunction *function = g_hash_table_lookup (job->by_source, source);
  guint64 copy;

  if (function != NULL)
    return function;

  /* The name must not depend on whether the copy with the symbol happens to have samples. */
  function = find_function (job, source);
  copy = source->name != NULL ? fireside_dwarf_functions_find_copy (job->sources, source) : 0;
  if (copy != 0)
    lend_name (job, fireside_symbol_table_find (job->symbols, copy), source, function);
  g_hash_table_insert (job->by_source, (gpointer) source, function);
  return function;
}

static void
pair_symbol (Job *job, const FiresideSymbol *symbol, const FiresideSourceFunction *source)
{
  FiresideNamedFunction *inlined = describe_source (job, source);
  FiresideNamedFunction *own;

  lend_name (job, symbol, source, inlined);
  own = add_function (job->namer,
                      (FiresideNamedFunction){ .file = inlined->file, .line = inlined->line });
  set_name (job->namer, own, symbol->name);
  g_hash_table_insert (job->by_symbol, (gpointer) symbol, own);
}

static void
pair_symbols (Job *job, const GArray *requests, const GArray *sources)
{
  for (guint i = 0; i < sources->len; i++)
    {
      const FiresideSourceFrame *frame = &g_array_index (sources, FiresideSourceFrame, i);
      const FiresideSymbol *symbol = g_array_index (requests, Request, frame->address).symbol;
      gboolean is_outermost = i == 0 || frame[-1].address != frame->address;

      if (frame->function == NULL)
        continue;
      if (is_outermost && symbol != NULL && !g_hash_table_contains (job->by_symbol, symbol))
        pair_symbol (job, symbol, frame->function);
      else
        describe_source (job, frame->function);
    }
}

/* Returns the description of @symbol. The linker may have chosen a function's one copy from a unit
 * without DWARF, so an unpaired symbol is also looked up among the external names. */
static FiresideNamedFunction *
describe_symbol (Job *job, const FiresideSymbol *symbol)
{
  FiresideNamedFunction *function = g_hash_table_lookup (job->by_symbol, symbol);

  if (function == NULL && symbol->file == NULL)
    function = g_hash_table_lookup (job->by_external_name, symbol->name);
  if (function != NULL)
    return function;

  function = add_function (job->namer, (FiresideNamedFunction){ NULL });
  set_name (job->namer, function, symbol->name);
  g_hash_table_insert (job->by_symbol, (gpointer) symbol, function);
  return function;
}

/* Where DWARF gives no file, the symbol table may still tell static namesakes apart. */
static void
tell_symbols_apart (Job *job, const GArray *requests)
{
  g_autoptr (GPtrArray) unplaced = g_ptr_array_new ();

  for (guint i = 0; i < requests->len; i++)
    {
      const FiresideSymbol *symbol = g_array_index (requests, Request, i).symbol;

      if (symbol != NULL && symbol->unit != 0 && describe_symbol (job, symbol)->file == NULL)
        g_ptr_array_add (unplaced, (gpointer) symbol);
    }

  fireside_symbol_table_number_namesakes (job->symbols, unplaced);
  for (guint i = 0; i < unplaced->len; i++)
    {
      const FiresideSymbol *symbol = unplaced->pdata[i];
      FiresideNamedFunction *function = describe_symbol (job, symbol);

      if (symbol->has_namesake && function->file == NULL)
        {
          function->file = keep (job->namer, symbol->file);
          function->variant = symbol->variant;
        }
    }
}

static void
list_frames (Job *job, const GArray *requests, const GArray *sources, GArray *frames)
{
  guint next = 0;

  for (guint i = 0; i < requests->len; i++)
    {
      const Request *request = &g_array_index (requests, Request, i);
      const FiresideNamedFunction *function =
          request->symbol != NULL ? describe_symbol (job, request->symbol) : NULL;

      for (; next < sources->len && g_array_index (sources, FiresideSourceFrame, next).address == i;
           next++, function = NULL)
        {
          const FiresideSourceFrame *source = &g_array_index (sources, FiresideSourceFrame, next);

          if (function == NULL && source->function != NULL)
            function = describe_source (job, source->function);
          if (function != NULL)
            g_array_append_vals (frames,
                                 &(FiresideNamedFrame){ request->index, function,
                                                        get_path (job, &source->place),
                                                        source->place.line },
                                 1);
        }

      if (function != NULL)
        g_array_append_vals (frames, &(FiresideNamedFrame){ request->index, function }, 1);
    }
}

static GArray *
make_requests (Job *job, FiresideBinary *translator, const guint64 *addresses, guint32 n_addresses)
{
  GArray *requests = g_array_sized_new (FALSE, FALSE, sizeof (Request), n_addresses);

  for (guint32 i = 0; i < n_addresses; i++)
    {
      Request request = { addresses[i], i };

      if (translator != NULL && !fireside_binary_translate (translator, &request.address))
        continue;
      request.symbol = fireside_symbol_table_find (job->symbols, request.address);
      g_array_append_val (requests, request);
    }
  fireside_sort_by_key (requests, offsetof (Request, address));
  return requests;
}

static GArray *
look_up_sources (Job *job, Dwarf *dwarf, const GArray *requests)
{
  g_autofree guint64 *addresses = g_new0 (guint64, requests->len);

  if (dwarf == NULL)
    return g_array_new (FALSE, FALSE, sizeof (FiresideSourceFrame));

  for (guint i = 0; i < requests->len; i++)
    addresses[i] = g_array_index (requests, Request, i).address;
  return fireside_dwarf_look_up (dwarf, job->sources, addresses, requests->len);
}

static void
name_addresses (FiresideNamer *self,
                FiresideBinary *binary,
                FiresideSymbolTable *symbols,
                gboolean are_virtual,
                const guint64 *addresses,
                guint32 n_addresses,
                GArray *frames)
{
  g_autoptr (FiresideDwarfFunctions) functions = fireside_dwarf_functions_new ();
  g_autoptr (GHashTable) by_symbol = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_source = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) by_external_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) paths = g_hash_table_new (NULL, NULL);
  Job job = { self, symbols, functions, by_symbol, by_source, by_key, by_external_name, paths };
  g_autoptr (GArray) requests =
      make_requests (&job, are_virtual ? NULL : binary, addresses, n_addresses);
  g_autoptr (GArray) sources = look_up_sources (&job, fireside_binary_get_dwarf (binary), requests);

  pair_symbols (&job, requests, sources);
  tell_symbols_apart (&job, requests);
  list_frames (&job, requests, sources, frames);
}

void
fireside_namer_name_in_binary (FiresideNamer *self,
                               FiresideBinary *binary,
                               FiresideSymbolTable *symbols,
                               const guint64 *addresses,
                               guint32 n_addresses,
                               GArray *frames)
{
  name_addresses (self, binary, symbols, FALSE, addresses, n_addresses, frames);
}

void
fireside_namer_name_in_code (FiresideNamer *self,
                             FiresideBinary *binary,
                             FiresideSymbolTable *symbols,
                             const guint64 *addresses,
                             guint32 n_addresses,
                             GArray *frames)
{
  name_addresses (self, binary, symbols, TRUE, addresses, n_addresses, frames);
}

void
fireside_namer_name_in_table (FiresideNamer *self,
                              FiresideSymbolTable *symbols,
                              guint64 shift,
                              const guint64 *addresses,
                              guint32 n_addresses,
                              GArray *frames)
{
  g_autoptr (GPtrArray) found = g_ptr_array_sized_new (n_addresses);
  g_autoptr (GHashTable) by_symbol = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < n_addresses; i++)
    g_ptr_array_add (found, (gpointer) fireside_symbol_table_find (symbols, addresses[i] + shift));
  fireside_symbol_table_number_namesakes (symbols, found);

  for (guint32 i = 0; i < n_addresses; i++)
    {
      const FiresideSymbol *symbol = found->pdata[i];

      /* After another boot, the kernel's modules are somewhere else again. */
      if (symbol == NULL || (symbol->module != NULL && shift != 0))
        continue;

      if (!g_hash_table_contains (by_symbol, symbol))
        g_hash_table_insert (
            by_symbol, (gpointer) symbol,
            add_function (self, (FiresideNamedFunction){ keep (self, symbol->name),
                                                         .module = keep (self, symbol->module),
                                                         .variant = symbol->variant }));
      g_array_append_vals (frames,
                           &(FiresideNamedFrame){ i, g_hash_table_lookup (by_symbol, symbol) }, 1);
    }
}
