/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-elf-symbols.h"

#include "base/fireside-id-map.h"
#include "symbols/fireside-demangle.h"

#define AARCH64_PLT_HEADER_SIZE 32
#define PLT_ENTRY_SIZE 16

typedef struct
{
  Elf *elf;
  FiresideSymbolTable *table;
  gboolean is_sorted;

  /* stubs has the name of each PLT entry's target. stub_of_slot finds it by the address of the slot
   * that the entry jumps through. */
  GPtrArray *stubs;
  FiresideIdMap stub_of_slot;
} Reader;

/* An object file that went into the binary. */
typedef struct
{
  const char *file; /* or NULL */
  int index;        /* of the symbol that names the file */
} Unit;

static gboolean
is_code (const GElf_Sym *symbol, const char *name)
{
  int type = GELF_ST_TYPE (symbol->st_info);

  /* Assembly has plain labels, some of which only mark where code and data begin. */
  if (type == STT_NOTYPE)
    return name[0] != '$' && name[0] != '.';
  return type == STT_FUNC || type == STT_GNU_IFUNC;
}

/* perf chooses among aliases in this order: with a size, not weak, global, with the fewest leading
 * underscores, and longest. */
static int
rank (const GElf_Sym *symbol, const char *name)
{
  int binding = GELF_ST_BIND (symbol->st_info);
  int n_underscores = (int) MIN (strspn (name, "_"), 15);

  return (symbol->st_size > 0) << 22 | (binding != STB_WEAK) << 21 | (binding == STB_GLOBAL) << 20
         | (15 - n_underscores) << 16 | (int) strnlen (name, 0xffff);
}

/* Returns FALSE unless @symbol, which lies in @section, is code. */
static gboolean
read_symbol (const GElf_Shdr *section,
             const GElf_Sym *symbol,
             const char *name,
             FiresideSymbol *result)
{
  if (name == NULL || !is_code (symbol, name))
    return FALSE;

  *result = (FiresideSymbol){ symbol->st_value, symbol->st_value + symbol->st_size, name,
                              .rank = rank (symbol, name), .is_open_ended = symbol->st_size == 0 };
  if (result->is_open_ended)
    result->end = section->sh_addr + section->sh_size;
  return TRUE;
}

/* The local symbols of each object file follow a symbol that names its source. Stripping may have
 * removed those, and the one before the linker's own symbols has an empty name. */
static Unit
find_unit (Elf *elf, Elf_Data *data, const GElf_Shdr *header, int index)
{
  GElf_Sym symbol;

  for (; index > 0; index--)
    if (gelf_getsym (data, index, &symbol) != NULL && GELF_ST_TYPE (symbol.st_info) == STT_FILE)
      {
        const char *name = elf_strptr (elf, header->sh_link, symbol.st_name);

        return (Unit){ name != NULL && *name != '\0' ? name : NULL, index };
      }
  return (Unit){ NULL, 0 };
}

/* Records which object file the local @symbol belongs to. Several units can each have a local clone
 * of one inline C++ function, so a mangled name belongs to its unit only if it has internal
 * linkage. Where the file is unknown, each local function counts as a unit of its own. */
static void
set_unit (FiresideSymbol *symbol, Unit unit, int index)
{
  if (fireside_is_mangled (symbol->name)
      && (!fireside_has_internal_linkage (symbol->name)
          || (unit.file == NULL && strchr (symbol->name, '.') != NULL)))
    return;

  symbol->file = unit.file;
  symbol->unit = (guint32) (unit.file != NULL ? unit.index : index);
}

static void
read_table (Reader *self, Elf *elf, Elf_Data *data, const GElf_Shdr *header)
{
  gsize n_symbols = data->d_size / gelf_fsize (elf, ELF_T_SYM, 1, EV_CURRENT);
  Unit unit = { NULL, G_MAXINT };
  GElf_Section section_index = SHN_UNDEF;
  GElf_Shdr section = { 0 };

  /* Symbols are added backwards: the last one added wins a tie, and that should be the first of
   * equal aliases. */
  for (int i = (int) MIN (n_symbols, G_MAXINT); i-- > 0;)
    {
      FiresideSymbol added;
      GElf_Sym symbol;

      if (gelf_getsym (data, i, &symbol) == NULL || symbol.st_shndx == SHN_UNDEF)
        continue;

      if (symbol.st_shndx != section_index
          && gelf_getshdr (elf_getscn (elf, symbol.st_shndx), &section) == NULL)
        section.sh_flags = 0;
      section_index = symbol.st_shndx;
      if (!(section.sh_flags & SHF_EXECINSTR)
          || !read_symbol (&section, &symbol, elf_strptr (elf, header->sh_link, symbol.st_name),
                           &added))
        continue;

      if (GELF_ST_BIND (symbol.st_info) == STB_LOCAL)
        {
          unit = i < unit.index ? find_unit (elf, data, header, i) : unit;
          set_unit (&added, unit, i);
        }
      fireside_symbol_table_add (self->table, &added);
    }
}

static gboolean
read_symbols (Reader *self, Elf *elf, GElf_Word type)
{
  gboolean found = FALSE;
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && header.sh_type == type
        && elf_getdata (section, NULL) != NULL)
      {
        read_table (self, elf, elf_getdata (section, NULL), &header);
        found = TRUE;
      }
  return found;
}

static Elf_Data *
find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  return elf_getdata (fireside_elf_find_section (elf, name, header), NULL);
}

/* A slot that the library fills for itself has the address of a function in place of a name. */
static const char *
get_target (Reader *self, const GElf_Shdr *header, const GElf_Rela *relocation)
{
  Elf_Scn *symbols = elf_getscn (self->elf, header->sh_link);
  const FiresideSymbol *own;
  GElf_Shdr symbols_header;
  GElf_Sym symbol;

  if (GELF_R_SYM (relocation->r_info) == 0)
    {
      if (!self->is_sorted)
        fireside_symbol_table_sort (self->table);
      self->is_sorted = TRUE;
      own = fireside_symbol_table_find (self->table, (guint64) relocation->r_addend);
      return own != NULL ? own->name : NULL;
    }

  if (gelf_getshdr (symbols, &symbols_header) == NULL
      || gelf_getsym (elf_getdata (symbols, NULL), (int) GELF_R_SYM (relocation->r_info), &symbol)
             == NULL)
    return NULL;
  return elf_strptr (self->elf, symbols_header.sh_link, symbol.st_name);
}

static void
read_slots (Reader *self, const char *section)
{
  GElf_Shdr header;
  Elf_Data *data = find_section (self->elf, section, &header);
  GElf_Rela relocation;

  for (int i = 0; data != NULL && gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      /* Most of a large program's relocations are of data. */
      if (GELF_R_TYPE (relocation.r_info) == R_X86_64_RELATIVE)
        continue;
      fireside_id_map_set (&self->stub_of_slot, relocation.r_offset, self->stubs->len);
      g_ptr_array_add (self->stubs, (gpointer) get_target (self, &header, &relocation));
    }
}

static void
add_stub (Reader *self, guint64 address, guint64 size, guint32 stub)
{
  g_autofree char *name = stub < self->stubs->len && self->stubs->pdata[stub] != NULL
                              ? g_strconcat (self->stubs->pdata[stub], "@plt", NULL)
                              : NULL;

  fireside_symbol_table_add (
      self->table,
      &(FiresideSymbol){ address, address + size,
                         fireside_symbol_table_keep (self->table, fireside_span (name)) });
}

/* Linkers lay out PLT entries in several ways, but each entry jumps through its slot with the bytes
 * ff 25 and an offset. */
static void
read_x86_stubs (Reader *self, const char *section)
{
  GElf_Shdr header;
  Elf_Data *data = find_section (self->elf, section, &header);
  gsize size = data != NULL && header.sh_entsize == 8 ? 8 : PLT_ENTRY_SIZE;

  for (gsize start = 0; data != NULL && data->d_buf != NULL && start + size <= data->d_size;
       start += size)
    {
      const char *entry = (const char *) data->d_buf + start;
      const char *jump = memmem (entry, size - 4, "\xff\x25", 2);
      gint32 offset;

      if (jump == NULL)
        continue;
      memcpy (&offset, jump + 2, sizeof offset);
      add_stub (self, header.sh_addr + start, size,
                fireside_id_map_get (&self->stub_of_slot,
                                     header.sh_addr + start + (guint64) (jump + 6 - entry)
                                         + (guint64) (gint64) GINT32_FROM_LE (offset)));
    }
}

static void
read_stubs (Reader *self)
{
  GElf_Ehdr header;
  GElf_Shdr plt;

  if (gelf_getehdr (self->elf, &header) == NULL)
    return;

  read_slots (self, ".rela.plt");
  if (header.e_machine == EM_X86_64)
    {
      read_slots (self, ".rela.dyn");
      read_x86_stubs (self, ".plt");
      read_x86_stubs (self, ".plt.sec");
      read_x86_stubs (self, ".plt.got");
    }
  else if (header.e_machine == EM_AARCH64 && find_section (self->elf, ".plt", &plt) != NULL
           && plt.sh_size == AARCH64_PLT_HEADER_SIZE + (guint64) PLT_ENTRY_SIZE * self->stubs->len)
    {
      for (guint32 i = 0; i < self->stubs->len; i++)
        add_stub (self, plt.sh_addr + AARCH64_PLT_HEADER_SIZE + (guint64) PLT_ENTRY_SIZE * i,
                  PLT_ENTRY_SIZE, i);
    }
}

FiresideSymbolTable *
fireside_read_elf_symbols (FiresideBinary *binary)
{
  g_autoptr (GPtrArray) stubs = g_ptr_array_new ();
  Reader self = { fireside_binary_get_elf (binary), fireside_symbol_table_new (), .stubs = stubs };

  if (!read_symbols (&self, fireside_binary_get_debug (binary), SHT_SYMTAB)
      && !read_symbols (&self, self.elf, SHT_SYMTAB))
    {
      read_symbols (&self, self.elf, SHT_DYNSYM);
      read_symbols (&self, fireside_binary_get_debug_data (binary), SHT_SYMTAB);
    }

  read_stubs (&self);
  fireside_symbol_table_sort (self.table);
  fireside_id_map_clear (&self.stub_of_slot);
  return self.table;
}
