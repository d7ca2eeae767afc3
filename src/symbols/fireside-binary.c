/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-binary.h"

#include <elfutils/libdwelf.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#define DEBUG_FOLDER "/usr/lib/debug"

struct _FiresideBinary
{
  FiresideElfFile file;
  struct timespec modified; /* when it was opened */
  FiresideElfFile debug;
  FiresideElfFile debug_data;
  FiresideElfFile supplement; /* the DWARF that dwz has moved out of several debug files */
  gboolean has_sought_debug;
  gboolean has_sought_dwarf;
  Dwarf *dwarf;
  Dwarf *supplement_dwarf;
  char *path; /* as it was recorded */
  char *symfs;
  FiresideModuleType type;
  GArray *segments; /* GElf_Phdr */
};

/* A build id comes from a stranger's file, and must not be able to lead out of a folder. */
static gboolean
is_build_id (const char *text)
{
  return text != NULL && strlen (text) >= 4 && text[strspn (text, "0123456789abcdef")] == '\0';
}

static char *
get_build_id_path (const char *folder, FiresideSpan build_id, const char *suffix)
{
  g_autofree char *id = fireside_span_dup (build_id);

  if (folder == NULL || !is_build_id (id))
    return NULL;
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, id, id + 2, suffix);
}

/* Returns where debuginfod's client has put the file called @name, if GDB or perf has fetched it.
 * The folders are those of debuginfod-client-config(7). */
static char *
get_debuginfod_path (FiresideSpan build_id, const char *name)
{
  g_autofree char *id = fireside_span_dup (build_id);
  g_autofree char *old = g_build_filename (g_get_home_dir (), ".debuginfod_client_cache", NULL);
  g_autofree char *usual = g_build_filename (g_get_user_cache_dir (), "debuginfod_client", NULL);
  const char *cache = g_getenv ("DEBUGINFOD_CACHE_PATH");

  if (cache == NULL)
    cache = g_file_test (old, G_FILE_TEST_IS_DIR) ? old : usual;
  return is_build_id (id) ? g_build_filename (cache, id, name, NULL) : NULL;
}

char *
fireside_get_cache_folder (void)
{
  return g_build_filename (g_get_home_dir (), ".debug", NULL);
}

char *
fireside_get_cache_path (FiresideSpan build_id, const char *name)
{
  g_autofree char *cache = fireside_get_cache_folder ();
  g_autofree char *suffix = g_strconcat ("/", name, NULL);

  return get_build_id_path (cache, build_id, suffix);
}

/* Older perf pads a short id with zeros, and cuts one at 20 bytes. */
static gboolean
has_build_id (Elf *elf, FiresideSpan wanted)
{
  g_autofree char *id = fireside_elf_get_build_id (elf);

  if (*id == '\0' || (wanted.length == 40 && strncmp (id, wanted.data, 40) == 0))
    return *id != '\0';
  if (!fireside_span_strip_prefix (&wanted, id))
    return FALSE;
  while (fireside_span_strip_prefix (&wanted, "0"))
    continue;
  return wanted.length == 0;
}

/* Returns whether @file is the one that was recorded, where no build id can tell. A rebuilt file
 * often gets its old inode back, but not that inode's generation or its date. */
static gboolean
is_same_file (const FiresideElfFile *file, const FiresideModuleInfo *info)
{
  struct stat status;
  long generation = 0;

  if (fstat (file->descriptor, &status) != 0
      || (info->recorded > 0 && status.st_mtime > info->recorded))
    return FALSE;
  if (info->inode == 0)
    return info->is_from_here && info->recorded > 0;
  return status.st_ino == info->inode
         && (info->generation == 0 || ioctl (file->descriptor, FS_IOC_GETVERSION, &generation) != 0
             || (guint32) generation == (guint32) info->generation);
}

static gboolean
search (FiresideBinary *self, const FiresideModuleInfo *info, gboolean *differs)
{
  gboolean is_vdso = g_str_equal (self->path, "[vdso]");
  gboolean has_id = info->build_id.length > 0;
  g_autofree char *name = g_path_get_basename (self->path);
  g_autofree char *under_symfs =
      self->symfs != NULL ? g_build_filename (self->symfs, self->path, NULL) : NULL;
  g_autofree char *in_symfs =
      self->symfs != NULL ? g_build_filename (self->symfs, name, NULL) : NULL;
  g_autofree char *archived =
      get_build_id_path (self->symfs, info->build_id, is_vdso ? "/vdso" : "/elf");
  g_autofree char *cached = fireside_get_cache_path (info->build_id, is_vdso ? "vdso" : "elf");
  g_autofree char *fetched = get_debuginfod_path (info->build_id, "executable");
  const char *paths[] = {
    under_symfs, in_symfs, archived,
    cached,      fetched,  g_path_is_absolute (self->path) ? self->path : NULL
  };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      if (!fireside_elf_file_open (&self->file, paths[i]))
        continue;

      /* Without a build id, only the user can vouch for a file from elsewhere. */
      if (has_id ? has_build_id (self->file.elf, info->build_id)
                 : paths[i] != self->path || is_same_file (&self->file, info))
        return TRUE;
      *differs |= has_id || info->inode != 0 || (info->is_from_here && info->recorded > 0);
    }

  return is_vdso && fireside_elf_file_open_vdso (&self->file)
         && (has_id ? has_build_id (self->file.elf, info->build_id) : info->is_from_here);
}

static struct timespec
get_modified (FiresideBinary *self)
{
  struct stat status;

  return self->file.image == NULL && fstat (self->file.descriptor, &status) == 0
             ? status.st_ctim
             : (struct timespec){ 0 };
}

gboolean
fireside_binary_is_unchanged (FiresideBinary *self)
{
  struct timespec now = get_modified (self);

  return now.tv_sec == self->modified.tv_sec && now.tv_nsec == self->modified.tv_nsec;
}

FiresideBinary *
fireside_binary_find (const FiresideModuleInfo *info, const char *symfs, gboolean *differs)
{
  g_autoptr (FiresideBinary) self = g_new0 (FiresideBinary, 1);
  GElf_Phdr segment;

  self->path = info->path.length > 0 ? fireside_span_dup (info->path) : g_strdup ("");
  self->symfs = g_strdup (symfs);
  self->type = info->type;
  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));

  *differs = FALSE;
  if (!search (self, info, differs))
    return NULL;

  self->modified = get_modified (self);
  for (int i = 0; gelf_getphdr (self->file.elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (self->segments, segment);
  return g_steal_pointer (&self);
}

void
fireside_binary_free (FiresideBinary *self)
{
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->supplement_dwarf, dwarf_end);
  fireside_elf_file_close (&self->file);
  fireside_elf_file_close (&self->debug);
  fireside_elf_file_close (&self->debug_data);
  fireside_elf_file_close (&self->supplement);
  g_free (self->path);
  g_free (self->symfs);
  g_array_unref (self->segments);
  g_free (self);
}

Elf *
fireside_binary_get_elf (FiresideBinary *self)
{
  return self->file.elf;
}

/* Opens the debug file that has @build_id, from the places that GDB and perf look in. */
static gboolean
open_by_build_id (FiresideBinary *self, FiresideElfFile *file, FiresideSpan build_id)
{
  g_autofree char *other_folder =
      self->symfs != NULL ? g_build_filename (self->symfs, DEBUG_FOLDER, NULL) : NULL;
  char *paths[] = {
    fireside_get_cache_path (build_id, "debug"),
    get_build_id_path (self->symfs, build_id, ".debug"),
    get_build_id_path (DEBUG_FOLDER, build_id, ".debug"),
    get_build_id_path (other_folder, build_id, ".debug"),
    get_debuginfod_path (build_id, "debuginfo"),
  };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      if (file->elf == NULL && fireside_elf_file_open (file, paths[i])
          && !has_build_id (file->elf, build_id))
        fireside_elf_file_close (file);
      g_free (paths[i]);
    }
  return file->elf != NULL;
}

/* Returns whether the open debug file is the one that .gnu_debuglink means. A link may have the
 * binary's own name, and then the first place to look in holds the binary itself. */
static gboolean
is_linked_file (FiresideBinary *self, const char *build_id, guint32 checksum)
{
  g_autofree char *its_id = fireside_elf_get_build_id (self->debug.elf);
  GElf_Shdr header;

  if (*build_id == '\0' || *its_id == '\0')
    return fireside_elf_file_has_checksum (&self->debug, checksum);
  return g_str_equal (its_id, build_id)
         && (fireside_elf_find_section (self->debug.elf, ".debug_info", &header) != NULL
             || dwelf_elf_gnu_debuglink (self->debug.elf, &checksum) == NULL);
}

/* See https://sourceware.org/gdb/current/onlinedocs/gdb.html/Separate-Debug-Files.html */
static void
open_by_link (FiresideBinary *self, const char *build_id)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_path_get_dirname (self->path);
  const char *roots[] = { "/", self->symfs };
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (self->file.elf, &checksum);

  for (guint i = 0; link != NULL && i < G_N_ELEMENTS (roots) && roots[i] != NULL; i++)
    {
      g_ptr_array_add (paths, g_build_filename (roots[i], folder, link, NULL));
      g_ptr_array_add (paths, g_build_filename (roots[i], folder, ".debug", link, NULL));
      g_ptr_array_add (paths, g_build_filename (roots[i], DEBUG_FOLDER, folder, link, NULL));
      g_ptr_array_add (paths, g_build_filename (roots[i], link, NULL));
    }

  for (guint i = 0; i < paths->len && self->debug.elf == NULL; i++)
    if (fireside_elf_file_open (&self->debug, paths->pdata[i])
        && !is_linked_file (self, build_id, checksum))
      fireside_elf_file_close (&self->debug);
}

Elf *
fireside_binary_get_debug (FiresideBinary *self)
{
  if (!self->has_sought_debug)
    {
      g_autofree char *id = fireside_elf_get_build_id (self->file.elf);

      if (!open_by_build_id (self, &self->debug, fireside_span (id)))
        open_by_link (self, id);
      self->has_sought_debug = TRUE;
    }
  return self->debug.elf != NULL ? self->debug.elf : self->file.elf;
}

/* libdw finds a supplement by itself only under /usr/lib/debug, or beside the debug file. */
static void
attach_supplement (FiresideBinary *self)
{
  const char *name;
  const void *bytes;
  ssize_t length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &name, &bytes);
  g_autofree char *id =
      length > 0 ? fireside_format_build_id ((FiresideSpan){ bytes, (gsize) length }) : NULL;

  if (id != NULL && open_by_build_id (self, &self->supplement, fireside_span (id)))
    self->supplement_dwarf = fireside_elf_file_begin_dwarf (&self->supplement);
  if (self->supplement_dwarf != NULL)
    dwarf_setalt (self->dwarf, self->supplement_dwarf);
}

Dwarf *
fireside_binary_get_dwarf (FiresideBinary *self)
{
  if (!self->has_sought_dwarf)
    {
      gboolean is_separate = fireside_binary_get_debug (self) != self->file.elf;

      self->dwarf = fireside_elf_file_begin_dwarf (is_separate ? &self->debug : &self->file);
      if (self->dwarf != NULL)
        attach_supplement (self);
      self->has_sought_dwarf = TRUE;
    }
  return self->dwarf;
}

Elf *
fireside_binary_get_debug_data (FiresideBinary *self)
{
  if (self->debug_data.elf == NULL)
    fireside_elf_file_open_debug_data (&self->debug_data, self->file.elf);
  return self->debug_data.elf;
}

gboolean
fireside_binary_translate (FiresideBinary *self, guint64 *address)
{
  gboolean is_relative = self->type == FIRESIDE_MODULE_RELATIVE;

  if (self->type == FIRESIDE_MODULE_LINKED)
    return TRUE;

  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (is_relative || *address - segment->p_offset < segment->p_filesz)
        {
          *address += segment->p_vaddr - (is_relative ? 0 : segment->p_offset);
          return TRUE;
        }
    }
  return FALSE;
}

GBytes *
fireside_binary_read (FiresideBinary *self, guint64 start, guint64 end)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);
      Elf_Data *data;

      if (start < segment->p_vaddr || end <= start || end - segment->p_vaddr > segment->p_filesz)
        continue;

      data = elf_getdata_rawchunk (self->file.elf,
                                   (gint64) (start - segment->p_vaddr + segment->p_offset),
                                   end - start, ELF_T_BYTE);
      return data != NULL ? g_bytes_new (data->d_buf, data->d_size) : NULL;
    }
  return NULL;
}
