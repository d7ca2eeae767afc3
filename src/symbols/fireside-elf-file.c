/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-elf-file.h"

#include <archive.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <sys/auxv.h>
#include <unistd.h>

#define BLOCK_SIZE (1 << 16)
#define MAX_DEFLATE_RATIO 1032

/* A browser's symbols take a tenth of this. */
#define MAX_DEBUG_DATA_SIZE (1 << 30)

/* Opening a device or a pipe can block, or do worse. */
static gboolean
is_regular (const char *path)
{
  return path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

GBytes *
fireside_read_regular_file (const char *path)
{
  char *text;
  gsize length;

  return is_regular (path) && g_file_get_contents (path, &text, &length, NULL)
             ? g_bytes_new_take (text, length)
             : NULL;
}

void
fireside_elf_file_close (FiresideElfFile *self)
{
  if (self->elf != NULL)
    elf_end (self->elf);
  if (self->elf != NULL && self->image == NULL)
    close (self->descriptor);
  g_clear_pointer (&self->image, g_bytes_unref);
  g_slist_free_full (self->inflated, g_free);
  *self = (FiresideElfFile){ NULL };
}

static void
start_opening (FiresideElfFile *self)
{
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    g_once_init_leave (&is_ready, elf_version (EV_CURRENT) + 1);
  fireside_elf_file_close (self);
}

static gboolean
finish_opening (FiresideElfFile *self)
{
  if (elf_kind (self->elf) != ELF_K_ELF)
    fireside_elf_file_close (self);
  return self->elf != NULL;
}

gboolean
fireside_elf_file_open (FiresideElfFile *self, const char *path)
{
  start_opening (self);
  self->descriptor = is_regular (path) ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (self->descriptor < 0)
    return FALSE;

  self->elf = elf_begin (self->descriptor, ELF_C_READ, NULL);
  if (self->elf == NULL)
    close (self->descriptor);
  return finish_opening (self);
}

/* Opens an ELF file in memory, and takes ownership of @image. */
static gboolean
open_image (FiresideElfFile *self, GBytes *image)
{
  start_opening (self);
  self->image = image;
  self->elf = elf_memory ((char *) g_bytes_get_data (image, NULL), g_bytes_get_size (image));
  return finish_opening (self);
}

/* The kernel maps the whole file into every process, with its section headers last. */
gboolean
fireside_elf_file_open_vdso (FiresideElfFile *self)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) getauxval (AT_SYSINFO_EHDR);

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return open_image (self, g_bytes_new (NULL, 0));
  return open_image (
      self, g_bytes_new (header, header->e_shoff + (gsize) header->e_shnum * header->e_shentsize));
}

/* Returns no bytes if @packed is damaged. Without liblzma, libarchive would run the program xz,
 * which it signals with a warning, so only ARCHIVE_OK is accepted. */
static GBytes *
unpack_xz (const Elf_Data *packed)
{
  struct archive *archive = archive_read_new ();
  GByteArray *bytes = g_byte_array_new ();
  struct archive_entry *entry;
  la_ssize_t length = -1;

  if (archive_read_support_filter_xz (archive) == ARCHIVE_OK
      && archive_read_support_format_raw (archive) == ARCHIVE_OK
      && archive_read_open_memory (archive, packed->d_buf, packed->d_size) == ARCHIVE_OK
      && archive_read_next_header (archive, &entry) == ARCHIVE_OK)
    do
      {
        guint8 block[BLOCK_SIZE];

        length = archive_read_data (archive, block, sizeof block);
        g_byte_array_append (bytes, block, (guint) MAX (length, 0));
      }
    while (length > 0 && bytes->len < MAX_DEBUG_DATA_SIZE);

  archive_read_free (archive);
  return g_byte_array_free_to_bytes (g_byte_array_set_size (bytes, length == 0 ? bytes->len : 0));
}

/* See https://sourceware.org/gdb/current/onlinedocs/gdb.html/MiniDebugInfo.html */
gboolean
fireside_elf_file_open_debug_data (FiresideElfFile *self, Elf *elf)
{
  GElf_Shdr header;
  Elf_Data *packed = elf_getdata (fireside_elf_find_section (elf, ".gnu_debugdata", &header), NULL);

  return open_image (self, packed != NULL && packed->d_buf != NULL ? unpack_xz (packed)
                                                                   : g_bytes_new (NULL, 0));
}

/* Replaces the contents of a section that zlib compressed, in memory. libdw would do so too, but
 * libdeflate takes a third of the time. Distributions and Go compress all of their DWARF. */
static void
inflate_section (FiresideElfFile *self, Elf_Scn *section, GElf_Shdr *header)
{
  gsize start = gelf_fsize (self->elf, ELF_T_CHDR, 1, EV_CURRENT);
  Elf_Data *data = elf_getdata (section, NULL);
  struct libdeflate_decompressor *decompressor;
  g_autofree char *contents = NULL;
  GElf_Chdr packing;

  if (data == NULL || gelf_getchdr (section, &packing) == NULL
      || packing.ch_type != ELFCOMPRESS_ZLIB || packing.ch_size / MAX_DEFLATE_RATIO > data->d_size)
    return;

  contents = g_try_malloc (packing.ch_size);
  decompressor = libdeflate_alloc_decompressor ();
  if (contents != NULL && decompressor != NULL
      && libdeflate_zlib_decompress (decompressor, (char *) data->d_buf + start,
                                     data->d_size - start, contents, packing.ch_size, NULL)
             == LIBDEFLATE_SUCCESS)
    {
      data->d_buf = contents;
      data->d_type = ELF_T_BYTE;
      data->d_size = header->sh_size = packing.ch_size;
      header->sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
      self->inflated = g_slist_prepend (self->inflated, g_steal_pointer (&contents));
    }
  libdeflate_free_decompressor (decompressor);
}

/* The places of variables, the macros and the indexes are large and are never read here. libdw
 * passes over them once they are marked as empty in the headers that are in memory. */
Dwarf *
fireside_elf_file_begin_dwarf (FiresideElfFile *self)
{
  static const char *const unread[] = { ".debug_loc",          ".debug_loclists",
                                        ".debug_macinfo",      ".debug_macro",
                                        ".debug_names",        ".debug_pubnames",
                                        ".debug_pubtypes",     ".debug_gnu_pubnames",
                                        ".debug_gnu_pubtypes", NULL };
  size_t names;

  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    {
      GElf_Shdr header;
      const char *name = gelf_getshdr (section, &header) != NULL
                             ? elf_strptr (self->elf, names, header.sh_name)
                             : NULL;

      if (name == NULL || !g_str_has_prefix (name, ".debug_"))
        continue;

      if (g_strv_contains (unread, name))
        header.sh_type = SHT_NOBITS;
      else if (header.sh_flags & SHF_COMPRESSED)
        inflate_section (self, section, &header);
      gelf_update_shdr (section, &header);
    }
  return dwarf_begin_elf (self->elf, DWARF_C_READ, NULL);
}

gboolean
fireside_elf_file_has_checksum (const FiresideElfFile *self, guint32 checksum)
{
  guint8 block[BLOCK_SIZE];
  guint32 sum = 0;
  ssize_t length;

  for (off_t offset = 0; (length = pread (self->descriptor, block, sizeof block, offset)) > 0;
       offset += length)
    sum = libdeflate_crc32 (sum, block, (gsize) length);
  return length == 0 && sum == checksum;
}

char *
fireside_format_build_id (FiresideSpan bytes)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf (text, "%02x", (guchar) bytes.data[i]);
  return g_string_free (text, FALSE);
}

char *
fireside_elf_get_build_id (Elf *elf)
{
  const void *bytes = NULL;
  ssize_t length = dwelf_elf_gnu_build_id (elf, &bytes);

  return fireside_format_build_id (length > 0 ? (FiresideSpan){ bytes, (gsize) length }
                                              : FIRESIDE_NO_SPAN);
}

Elf_Scn *
fireside_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL
        && g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}
