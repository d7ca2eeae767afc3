/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-module.h"

#include "symbols/fireside-elf-symbols.h"
#include "symbols/fireside-text-symbols.h"

struct _FiresideModule
{
  FiresideModuleInfo info;
  GStringChunk *texts;
  const char *symfs;

  GMutex naming;
  gboolean has_sought_symbols;
  gboolean differs;
  gboolean is_named;
  FiresideBinary *binary;
  FiresideSymbolTable *symbols;
  guint64 shift; /* how far the kernel has moved since the recording */
  FiresideNamer *namer;

  /* Unwinding opens the binary for itself, so that it need not wait while the symbols are read. */
  GMutex unwinding;
  gboolean has_sought_code;
  FiresideBinary *code;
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
  self->namer = fireside_namer_new ();
  g_mutex_init (&self->naming);
  g_mutex_init (&self->unwinding);
  return self;
}

static void
close_files (FiresideModule *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->unwinding);

  g_clear_pointer (&self->rules, g_hash_table_unref);
  g_clear_pointer (&self->cfi, dwarf_cfi_end);
  g_clear_pointer (&self->code, fireside_binary_free);
  g_clear_pointer (&self->symbols, fireside_symbol_table_free);
  g_clear_pointer (&self->binary, fireside_binary_free);
  self->has_sought_symbols = self->has_sought_code = FALSE;
}

void
fireside_module_free (FiresideModule *self)
{
  close_files (self);
  g_string_chunk_free (self->texts);
  fireside_namer_free (self->namer);
  g_mutex_clear (&self->naming);
  g_mutex_clear (&self->unwinding);
  g_free (self);
}

const FiresideModuleInfo *
fireside_module_get_info (FiresideModule *self)
{
  return &self->info;
}

static void
read_symbols (FiresideModule *self)
{
  if (self->has_sought_symbols)
    return;

  self->has_sought_symbols = TRUE;
  if (self->info.type == FIRESIDE_MODULE_KERNEL)
    self->symbols = fireside_read_kernel_symbols (&self->info, self->symfs, &self->shift);
  else if (self->info.type > FIRESIDE_MODULE_RELATIVE)
    self->symbols = fireside_read_jit_symbols (&self->info, self->symfs);
  else if ((self->binary = fireside_binary_find (&self->info, self->symfs, &self->differs)) != NULL)
    self->symbols = fireside_read_elf_symbols (self->binary);
}

void
fireside_module_prepare (FiresideModule *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->naming);

  if (self->is_named)
    return;

  read_symbols (self);
  if (self->binary != NULL)
    fireside_binary_get_dwarf (self->binary);
}

FiresideModuleStatus
fireside_module_name (FiresideModule *self,
                      const guint64 *addresses,
                      guint32 n_addresses,
                      GArray *frames)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->naming);

  self->is_named = TRUE;
  read_symbols (self);
  if (self->symbols == NULL)
    return self->differs ? FIRESIDE_MODULE_DIFFERS : FIRESIDE_MODULE_MISSING;

  if (self->binary != NULL)
    fireside_namer_name_in_binary (self->namer, self->binary, self->symbols, addresses, n_addresses,
                                   frames);
  else
    fireside_namer_name_in_table (self->namer, self->symbols, self->shift, addresses, n_addresses,
                                  frames);
  close_files (self);
  return FIRESIDE_MODULE_FOUND;
}

/* Opening the DWARF inflates all of it, which is wasted where it has no rules. */
static gboolean
has_debug_frame (FiresideBinary *binary)
{
  Elf *elf = fireside_binary_get_debug (binary);
  GElf_Shdr header;

  return (fireside_elf_find_section (elf, ".debug_frame", &header) != NULL
          || fireside_elf_find_section (elf, ".zdebug_frame", &header) != NULL)
         && fireside_binary_get_dwarf (binary) != NULL;
}

const FiresideUnwindRule *
fireside_module_get_rule (FiresideModule *self, guint64 address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->unwinding);
  gboolean differs;
  gpointer rule;

  if (!self->has_sought_code && self->info.type <= FIRESIDE_MODULE_RELATIVE)
    self->code = fireside_binary_find (&self->info, self->symfs, &differs);
  self->has_sought_code = TRUE;
  if (self->code == NULL || !fireside_binary_translate (self->code, &address))
    return NULL;

  if (self->rules == NULL)
    {
      self->rules = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
      self->cfi = dwarf_getcfi_elf (fireside_binary_get_elf (self->code));
    }

  if (g_hash_table_lookup_extended (self->rules, &address, NULL, &rule))
    return rule;

  /* Go, and C without exceptions, may have only .debug_frame. */
  rule = fireside_unwind_rule_new (self->cfi, address);
  if (rule == NULL && has_debug_frame (self->code))
    rule =
        fireside_unwind_rule_new (dwarf_getcfi (fireside_binary_get_dwarf (self->code)), address);
  g_hash_table_insert (self->rules, g_memdup2 (&address, sizeof address), rule);
  return rule;
}
