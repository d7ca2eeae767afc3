/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-module.h"

#include <libiberty/demangle.h>

#include "symbols/fireside-dwarf.h"
#include "symbols/fireside-elf-symbols.h"
#include "symbols/fireside-text-symbols.h"

struct _FiresideModule
{
  FiresideModuleInfo info;
  GStringChunk *texts;
  const char *symfs;

  GMutex mutex;
  gboolean is_open;
  gboolean differs;
  FiresideBinary *binary;
  gboolean has_sought_dwarf;
  Dwarf *dwarf;
  Dwarf_CFI *cfi;
  GHashTable *rules;
};

static FiresideSpan
keep (FiresideModule *self, FiresideSpan text)
{
  return (FiresideSpan){ g_string_chunk_insert_len (self->texts, text.length > 0 ? text.data : "",
                                                    (gssize) text.length),
                         text.length };
}

FiresideModule *
fireside_module_new (const FiresideModuleInfo *info, const char *symfs)
{
  FiresideModule *self = g_new0 (FiresideModule, 1);

  self->texts = g_string_chunk_new (256);
  self->info = *info;
  self->info.path = keep (self, info->path);
  self->info.build_id = keep (self, info->build_id);
  self->info.anchor = keep (self, info->anchor);
  self->symfs = symfs != NULL ? keep (self, fireside_span (symfs)).data : NULL;
  g_mutex_init (&self->mutex);
  return self;
}

static void
close_files (FiresideModule *self)
{
  g_clear_pointer (&self->rules, g_hash_table_unref);
  g_clear_pointer (&self->cfi, dwarf_cfi_end);
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->binary, fireside_binary_free);
  self->is_open = self->has_sought_dwarf = FALSE;
}

void
fireside_module_free (FiresideModule *self)
{
  close_files (self);
  g_string_chunk_free (self->texts);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

const FiresideModuleInfo *
fireside_module_get_info (FiresideModule *self)
{
  return &self->info;
}

static gboolean
open_binary (FiresideModule *self)
{
  if (!self->is_open && self->info.type <= FIRESIDE_MODULE_RELATIVE)
    self->binary = fireside_binary_find (&self->info, self->symfs, &self->differs);
  self->is_open = TRUE;
  return self->binary != NULL;
}

static Dwarf *
get_dwarf (FiresideModule *self)
{
  if (!self->has_sought_dwarf)
    self->dwarf = dwarf_begin_elf (fireside_binary_get_debug (self->binary), DWARF_C_READ, NULL);
  self->has_sought_dwarf = TRUE;
  return self->dwarf;
}

/* As perf prints them: without arguments, and without Rust's hash. */
static const char *
demangle (FiresideModule *self, GHashTable *known, const char *name)
{
  const char *result = g_hash_table_lookup (known, name);
  const char *suffix = name + strcspn (name, "@");
  g_autofree char *mangled = NULL;
  g_autofree char *whole = NULL;
  char *plain;

  if (result != NULL)
    return result;

  mangled = g_strndup (name, (gsize) (suffix - name));
  plain = cplus_demangle (mangled, DMGL_AUTO);
  whole = g_strconcat (plain != NULL ? plain : mangled, suffix, NULL);
  free (plain);

  result = g_string_chunk_insert (self->texts, whole);
  g_hash_table_insert (known, (gpointer) name, (gpointer) result);
  return result;
}

static const char *
get_source_path (FiresideModule *self, GHashTable *known, const FiresideSourceFrame *frame)
{
  const char *result = frame->file != NULL ? g_hash_table_lookup (known, frame->file) : NULL;
  g_autofree char *path = NULL;

  if (result != NULL || frame->file == NULL)
    return result;

  if (frame->folder != NULL && g_path_is_absolute (frame->folder))
    path = g_canonicalize_filename (frame->file, frame->folder);
  result = g_string_chunk_insert_const (self->texts, path != NULL ? path : frame->file);
  g_hash_table_insert (known, (gpointer) frame->file, (gpointer) result);
  return result;
}

typedef struct
{
  guint64 address;
  guint32 index;
} Request;

static int
compare_requests (gconstpointer a, gconstpointer b)
{
  const Request *left = a;
  const Request *right = b;

  return (left->address > right->address) - (left->address < right->address);
}

static GArray *
translate (FiresideModule *self, const guint64 *addresses, guint32 n_addresses)
{
  GArray *requests = g_array_sized_new (FALSE, FALSE, sizeof (Request), n_addresses);

  for (guint32 i = 0; i < n_addresses; i++)
    {
      Request request = { addresses[i], i };

      if (fireside_binary_translate (self->binary, &request.address))
        g_array_append_val (requests, request);
    }
  g_array_sort (requests, compare_requests);
  return requests;
}

static GArray *
look_up_sources (FiresideModule *self, const GArray *requests)
{
  g_autofree guint64 *addresses = g_new0 (guint64, requests->len);

  if (get_dwarf (self) == NULL)
    return g_array_new (FALSE, FALSE, sizeof (FiresideSourceFrame));

  for (guint i = 0; i < requests->len; i++)
    addresses[i] = g_array_index (requests, Request, i).address;
  return fireside_dwarf_look_up (self->dwarf, addresses, requests->len);
}

static void
name_in_binary (FiresideModule *self, const guint64 *addresses, guint32 n_addresses, GArray *frames)
{
  g_autoptr (GArray) requests = translate (self, addresses, n_addresses);
  g_autoptr (FiresideSymbolTable) symbols = fireside_read_elf_symbols (self->binary);
  g_autoptr (GArray) sources = look_up_sources (self, requests);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) paths = g_hash_table_new (NULL, NULL);
  guint next = 0;

  for (guint i = 0; i < requests->len; i++)
    {
      const Request *request = &g_array_index (requests, Request, i);
      const FiresideSymbol *symbol = fireside_symbol_table_find (symbols, request->address);
      const char *name = symbol != NULL ? symbol->name : NULL;

      /* The symbol names the function itself, as it does where there is no DWARF. */
      for (; next < sources->len && g_array_index (sources, FiresideSourceFrame, next).address == i;
           next++, name = NULL)
        {
          const FiresideSourceFrame *source = &g_array_index (sources, FiresideSourceFrame, next);

          name = name != NULL ? name : source->name;
          if (name != NULL)
            g_array_append_vals (
                frames,
                &(FiresideNamedFrame){ request->index, demangle (self, names, name), NULL,
                                       get_source_path (self, paths, source), source->line },
                1);
        }

      if (name != NULL)
        g_array_append_vals (
            frames, &(FiresideNamedFrame){ request->index, demangle (self, names, name) }, 1);
    }
}

static gboolean
name_in_text (FiresideModule *self, const guint64 *addresses, guint32 n_addresses, GArray *frames)
{
  guint64 shift = 0;
  g_autoptr (FiresideSymbolTable) symbols =
      self->info.type == FIRESIDE_MODULE_KERNEL
          ? fireside_read_kernel_symbols (&self->info, self->symfs, &shift)
          : fireside_read_jit_symbols (&self->info, self->symfs);

  for (guint32 i = 0; symbols != NULL && i < n_addresses; i++)
    {
      const FiresideSymbol *symbol = fireside_symbol_table_find (symbols, addresses[i] + shift);

      /* After another boot, the kernel's modules are somewhere else again. */
      if (symbol != NULL && (symbol->module == NULL || shift == 0))
        g_array_append_vals (
            frames,
            &(FiresideNamedFrame){ i, g_string_chunk_insert_const (self->texts, symbol->name),
                                   symbol->module != NULL
                                       ? g_string_chunk_insert_const (self->texts, symbol->module)
                                       : NULL },
            1);
    }
  return symbols != NULL;
}

FiresideModuleStatus
fireside_module_name (FiresideModule *self,
                      const guint64 *addresses,
                      guint32 n_addresses,
                      GArray *frames)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (self->info.type > FIRESIDE_MODULE_RELATIVE)
    return name_in_text (self, addresses, n_addresses, frames) ? FIRESIDE_MODULE_FOUND
                                                               : FIRESIDE_MODULE_MISSING;
  if (!open_binary (self))
    return self->differs ? FIRESIDE_MODULE_DIFFERS : FIRESIDE_MODULE_MISSING;

  name_in_binary (self, addresses, n_addresses, frames);
  close_files (self);
  return FIRESIDE_MODULE_FOUND;
}

const FiresideUnwindRule *
fireside_module_get_rule (FiresideModule *self, guint64 address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gpointer rule;

  if (!open_binary (self) || !fireside_binary_translate (self->binary, &address))
    return NULL;

  if (self->rules == NULL)
    {
      self->rules = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
      self->cfi = dwarf_getcfi_elf (fireside_binary_get_elf (self->binary));
    }

  if (g_hash_table_lookup_extended (self->rules, &address, NULL, &rule))
    return rule;

  /* Go, and C without exceptions, may have only .debug_frame. */
  rule = fireside_unwind_rule_new (self->cfi, address);
  if (rule == NULL && get_dwarf (self) != NULL)
    rule = fireside_unwind_rule_new (dwarf_getcfi (self->dwarf), address);
  g_hash_table_insert (self->rules, g_memdup2 (&address, sizeof address), rule);
  return rule;
}
