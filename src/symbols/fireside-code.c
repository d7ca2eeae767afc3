/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-code.h"

#include <glib/gi18n.h>

#include "base/fireside-error.h"
#include "model/fireside-path.h"
#include "symbols/fireside-demangle.h"
#include "symbols/fireside-elf-symbols.h"

/* This is about a million instructions. */
#define MAX_FUNCTION_SIZE (4 << 20)

struct _FiresideCode
{
  FiresideBinary *binary;
  FiresideSymbolTable *symbols;
  FiresideNamer *namer;
  GHashTable *names; /* demangled, by symbol */
};

/* A binary is loaded at the start of a page, so the lowest bits of its addresses stay the same. */
#define PAGE_MASK 0xfff

char *
fireside_describe_changed_binary (const FiresideModuleInfo *info)
{
  return g_strdup_printf (_ ("%.200s has changed since the recording. Record again, or point "
                             "Fireside at a folder with the old one (--symfs)."),
                          fireside_path_get_name (info->path.data));
}

static void
explain_absence (const FiresideModuleInfo *info, gboolean differs, GError **error)
{
  g_autofree char *reason = NULL;

  if (info->type > FIRESIDE_MODULE_RELATIVE)
    reason =
        g_strdup (_ ("The recording does not hold the code of the kernel or of a JIT compiler."));
  else if (differs)
    reason = fireside_describe_changed_binary (info);
  else
    reason = g_strdup_printf (
        _ ("The recorded %.200s was not found. Point Fireside at a folder that has it (--symfs)."),
        fireside_path_get_name (info->path.data));
  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, reason);
}

FiresideCode *
fireside_code_open (const FiresideModuleInfo *info, const char *symfs, GError **error)
{
  gboolean differs = FALSE;
  FiresideBinary *binary =
      info->type <= FIRESIDE_MODULE_RELATIVE ? fireside_binary_find (info, symfs, &differs) : NULL;
  FiresideCode *self;

  if (binary == NULL)
    {
      explain_absence (info, differs, error);
      return NULL;
    }

  self = g_new0 (FiresideCode, 1);
  self->binary = binary;
  self->symbols = fireside_read_elf_symbols (binary);
  self->namer = fireside_namer_new ();
  self->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
fireside_code_free (FiresideCode *self)
{
  g_hash_table_unref (self->names);
  fireside_namer_free (self->namer);
  fireside_symbol_table_free (self->symbols);
  fireside_binary_free (self->binary);
  g_free (self);
}

gboolean
fireside_code_reset (FiresideCode *self)
{
  fireside_namer_free (self->namer);
  self->namer = fireside_namer_new ();
  return fireside_binary_is_unchanged (self->binary);
}

const FiresideSymbol *
fireside_code_locate (FiresideCode *self, guint64 *address)
{
  return fireside_binary_translate (self->binary, address)
             ? fireside_symbol_table_find (self->symbols, *address)
             : NULL;
}

const char *
fireside_code_get_name (FiresideCode *self, const FiresideSymbol *symbol)
{
  char *name = g_hash_table_lookup (self->names, symbol);

  if (name == NULL)
    {
      g_autofree char *signature = NULL;
      g_autofree char *plain = fireside_demangle (symbol->name, &signature);
      g_autofree char *whole =
          g_strconcat (plain,
                       fireside_is_mangled (symbol->name) && strchr (plain, '.') == NULL
                           ? strchr (symbol->name, '.')
                           : NULL,
                       NULL);

      name = g_utf8_make_valid (whole, -1);
      g_hash_table_insert (self->names, (gpointer) symbol, name);
    }
  return name;
}

/* Profilers differ in whether they print arguments, templates, versions and suffixes, so only the
 * stem is looked for. Go lists "pkg.(*T).Method" as the "pkg.T.Method" that it wraps. */
static gboolean
has_name (FiresideCode *self, const FiresideSymbol *symbol, const char *name)
{
  const char *own = fireside_code_get_name (self, symbol);
  const char *method = strstr (own, ").");
  g_autofree char *stem =
      g_strndup (own, strcspn (own, fireside_is_mangled (symbol->name) ? "<[@." : "[@"));

  return strstr (name, stem) != NULL || strstr (name, symbol->name) != NULL
         || g_str_has_prefix (own, name) || (method != NULL && g_str_has_suffix (name, method + 1));
}

gboolean
fireside_code_is_called (FiresideCode *self, const FiresideSymbol *symbol, const char *name)
{
  guint n_symbols;
  const FiresideSymbol *symbols = fireside_symbol_table_get_all (self->symbols, &n_symbols);

  for (gsize i = (gsize) (symbol - symbols) + 1; i-- > 0 && symbols[i].start == symbol->start;)
    if (has_name (self, &symbols[i], name))
      return TRUE;
  return FALSE;
}

const FiresideSymbol *
fireside_code_find_loaded (FiresideCode *self, const char *name, guint64 start)
{
  guint n_symbols;
  const FiresideSymbol *symbols = fireside_symbol_table_get_all (self->symbols, &n_symbols);
  const FiresideSymbol *found = NULL;

  for (guint i = 0; i < n_symbols; i++)
    {
      const FiresideSymbol *symbol;

      if (((symbols[i].start ^ start) & PAGE_MASK) != 0 || !has_name (self, &symbols[i], name))
        continue;

      /* Of two that fit, neither can be trusted, unless one is at that very address. */
      symbol = fireside_symbol_table_find (self->symbols, symbols[i].start);
      if (symbols[i].start == start)
        return symbol;
      if (found != NULL && found != symbol)
        return NULL;
      found = symbol;
    }
  return found;
}

/* Writes the mention as objdump does when it has symbols, but leaves out the name of the function
 * itself: "call 1030 <free@plt>", "jne 1120 <+0x20>". */
static void
name_target (FiresideCode *self,
             const FiresideSymbol *own,
             FiresideOperation *operation,
             GString *text,
             GStringChunk *texts)
{
  const FiresideSymbol *symbol = fireside_symbol_table_find (self->symbols, operation->target);

  g_string_truncate (text, 0);
  g_string_append_len (text, operation->text, operation->mention - operation->text);
  g_string_append (text, operation->mention + strlen ("0x"));
  if (symbol != NULL)
    {
      g_string_append (text, " <");
      if (symbol != own || operation->target == own->start)
        g_string_append (text, fireside_code_get_name (self, symbol));
      if (operation->target > symbol->start)
        g_string_append_printf (text, "+0x%" G_GINT64_MODIFIER "x",
                                operation->target - symbol->start);
      g_string_append_c (text, '>');
    }
  operation->text = g_string_chunk_insert (texts, text->str);
  operation->mention = NULL;
}

GArray *
fireside_code_disassemble (FiresideCode *self,
                           const FiresideSymbol *symbol,
                           GStringChunk *texts,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (GBytes) bytes = symbol->end - symbol->start <= MAX_FUNCTION_SIZE
                                 ? fireside_binary_read (self->binary, symbol->start, symbol->end)
                                 : NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  GArray *operations;
  GElf_Ehdr header;

  if (bytes == NULL || gelf_getehdr (fireside_binary_get_elf (self->binary), &header) == NULL)
    {
      g_set_error_literal (
          error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
          _ ("The function’s code is not in the binary, or is larger than the limit of 4 MB."));
      return NULL;
    }

  operations =
      fireside_disassemble (bytes, symbol->start, header.e_machine, texts, cancellable, error);
  for (guint i = 0; operations != NULL && i < operations->len; i++)
    if (g_array_index (operations, FiresideOperation, i).mention != NULL)
      name_target (self, symbol, &g_array_index (operations, FiresideOperation, i), text, texts);
  return operations;
}

GArray *
fireside_code_name (FiresideCode *self, const guint64 *addresses, guint32 n_addresses)
{
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (FiresideNamedFrame));

  fireside_namer_name_in_code (self->namer, self->binary, self->symbols, addresses, n_addresses,
                               frames);
  return frames;
}
