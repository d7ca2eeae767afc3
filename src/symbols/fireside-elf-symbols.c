/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-elf-symbols.h"

#include "model/fireside-id-map.h"

#define AARCH64_PLT_HEADER_SIZE 32
#define PLT_ENTRY_SIZE 16

typedef struct
{
  Elf *elf;
  FiresideSymbolTable *table;

  /* The entries of the PLT, and where each one's target is stored. */
  GPtrArray *stubs;
  FiresideIdMap stub_of_slot;
} Reader;

static gboolean
is_code (const GElf_Sym *symbol, const char *name)
{
  int type = GELF_ST_TYPE (symbol->st_info);

  /* Assembly has plain labels, some of which only mark where code and data begin. */
  if (type == STT_NOTYPE)
    return name[0] != '$' && name[0] != '.';
  return type == STT_FUNC || type == STT_GNU_IFUNC;
}

/* Chooses among aliases as perf does. */
static int
rank (const GElf_Sym *symbol, const char *name)
{
  int binding = GELF_ST_BIND (symbol->st_info);
  int n_underscores = (int) MIN (strspn (name, "_"), 15);

  return (symbol->st_size > 0) << 22 | (binding != STB_WEAK) << 21 | (binding == STB_GLOBAL) << 20
         | (15 - n_underscores) << 16 | (int) strnlen (name, 0xffff);
}

static void
add_symbol (Reader *self, Elf *elf, const GElf_Sym *symbol, const char *name)
{

  FiresideSymbol added = { symbol->st_value, symbol->st_value + symbol->st_size, name };
  GElf_Shdr section;

  if (name == NULL || symbol->st_shndx == SHN_UNDEF || !is_code (symbol, name)
      || gelf_getshdr (elf_getscn (elf, symbol->st_shndx), &section) == NULL
      || !(section.sh_flags & SHF_EXECINSTR))
    return;

  added.is_open_ended = symbol->st_size == 0;
  if (added.is_open_ended)
    added.end = section.sh_addr + section.sh_size;
  added.rank = rank (symbol, name);
  fireside_symbol_table_add (self->table, &added);
}

static gboolean
read_symbols (Reader *self, Elf *elf, GElf_Word type)
{
  gboolean found = FALSE;
  GElf_Shdr header;
  GElf_Sym symbol;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      Elf_Data *data = gelf_getshdr (section, &header) != NULL && header.sh_type == type
                           ? elf_getdata (section, NULL)
                           : NULL;

      /* Backwards, so that the first of equal aliases stands. */
      for (gsize i = data != NULL ? data->d_size / gelf_fsize (elf, ELF_T_SYM, 1, EV_CURRENT) : 0;
           i-- > 0;)
        if (gelf_getsym (data, (int) i, &symbol) != NULL)
          add_symbol (self, elf, &symbol, elf_strptr (elf, header.sh_link, symbol.st_name));
      found |= data != NULL;
    }
  return found;
}

static Elf_Data *
find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL
        && g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return elf_getdata (section, NULL);
  return NULL;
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

/* Linkers lay these out in several ways, but each entry jumps through its slot: ff 25 offset. */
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
  Reader self = { fireside_binary_get_elf (binary), fireside_symbol_table_new (), stubs };

  if (!read_symbols (&self, fireside_binary_get_debug (binary), SHT_SYMTAB)
      && !read_symbols (&self, self.elf, SHT_SYMTAB))
    read_symbols (&self, self.elf, SHT_DYNSYM);
  fireside_symbol_table_sort (self.table);

  read_stubs (&self);
  fireside_symbol_table_sort (self.table);
  fireside_id_map_clear (&self.stub_of_slot);
  return self.table;
}
