/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/fireside-binary.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

typedef struct
{
  int descriptor;
  Elf *elf;
  gpointer image; /* of the vdso */
} File;

struct _FiresideBinary
{
  File file;
  File debug;
  gboolean has_sought_debug;
  char *path; /* as it was recorded */
  char *symfs;
  gboolean is_relative;
  GArray *segments; /* GElf_Phdr */
};

char *
fireside_format_build_id (FiresideSpan bytes)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf (text, "%02x", (guchar) bytes.data[i]);
  return g_string_free (text, FALSE);
}

/* NULL unless @build_id is one, so that it cannot lead out of @folder. */
static char *
get_build_id_path (const char *folder, FiresideSpan build_id, const char *suffix)
{
  g_autofree char *id = fireside_span_dup (build_id);

  if (folder == NULL || build_id.length < 4 || strspn (id, "0123456789abcdef") != build_id.length)
    return NULL;
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, id, id + 2, suffix);
}

char *
fireside_get_cache_path (FiresideSpan build_id, const char *name)
{
  g_autofree char *cache = g_build_filename (g_get_home_dir (), ".debug", NULL);
  g_autofree char *suffix = g_strconcat ("/", name, NULL);

  return get_build_id_path (cache, build_id, suffix);
}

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

static void
close_file (File *file)
{
  if (file->elf != NULL)
    elf_end (file->elf);
  if (file->descriptor >= 0)
    close (file->descriptor);
  g_free (file->image);
  *file = (File){ -1 };
}

static gboolean
open_file (File *file, const char *path)
{
  close_file (file);
  file->descriptor = is_regular (path) ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  file->elf = file->descriptor >= 0 ? elf_begin (file->descriptor, ELF_C_READ, NULL) : NULL;
  return file->elf != NULL && elf_kind (file->elf) == ELF_K_ELF;
}

/* The kernel maps the whole file into every process, with its section headers last. */
static gboolean
open_own_vdso (File *file)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) getauxval (AT_SYSINFO_EHDR);
  gsize size;

  close_file (file);
  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return FALSE;

  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  file->image = g_memdup2 (header, size);
  file->elf = elf_memory (file->image, size);
  return file->elf != NULL;
}

static char *
get_build_id (Elf *elf)
{
  const void *bytes = NULL;
  ssize_t length = dwelf_elf_gnu_build_id (elf, &bytes);

  return fireside_format_build_id (length > 0 ? (FiresideSpan){ bytes, (gsize) length }
                                              : FIRESIDE_NO_SPAN);
}

/* Older perf pads a short id with zeros, and cuts one at 20 bytes. */
static gboolean
has_build_id (Elf *elf, FiresideSpan wanted)
{
  g_autofree char *id = get_build_id (elf);

  if (*id == '\0' || (wanted.length == 40 && strncmp (id, wanted.data, 40) == 0))
    return *id != '\0';
  if (!fireside_span_strip_prefix (&wanted, id))
    return FALSE;
  while (fireside_span_strip_prefix (&wanted, "0"))
    continue;
  return wanted.length == 0;
}

/* A rebuilt file often gets its old inode back, but not that inode's generation or its date. */
static gboolean
is_same_file (const File *file, const FiresideModuleInfo *info)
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
  const char *paths[] = { under_symfs, in_symfs, archived, cached,
                          g_path_is_absolute (self->path) ? self->path : NULL };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      if (!open_file (&self->file, paths[i]))
        continue;

      /* Without a build id, only the user can vouch for a file from elsewhere. */
      if (has_id ? has_build_id (self->file.elf, info->build_id)
                 : paths[i] != self->path || is_same_file (&self->file, info))
        return TRUE;
      *differs |= has_id || info->inode != 0;
    }

  return is_vdso && open_own_vdso (&self->file)
         && (has_id ? has_build_id (self->file.elf, info->build_id) : info->is_from_here);
}

FiresideBinary *
fireside_binary_find (const FiresideModuleInfo *info, const char *symfs, gboolean *differs)
{
  static gsize is_ready;
  g_autoptr (FiresideBinary) self = g_new0 (FiresideBinary, 1);
  GElf_Phdr segment;

  if (g_once_init_enter (&is_ready))
    g_once_init_leave (&is_ready, elf_version (EV_CURRENT) + 1);

  self->file = self->debug = (File){ -1 };
  self->path = info->path.length > 0 ? fireside_span_dup (info->path) : g_strdup ("");
  self->symfs = g_strdup (symfs);
  self->is_relative = info->type == FIRESIDE_MODULE_RELATIVE;
  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));

  *differs = FALSE;
  if (!search (self, info, differs))
    return NULL;

  for (int i = 0; gelf_getphdr (self->file.elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (self->segments, segment);
  return g_steal_pointer (&self);
}

void
fireside_binary_free (FiresideBinary *self)
{
  close_file (&self->file);
  close_file (&self->debug);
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

/* The places that GDB looks in, here and under the user's folder. */
static GPtrArray *
list_debug_paths (FiresideBinary *self, FiresideSpan build_id)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_path_get_dirname (self->path);
  const char *roots[] = { "/", self->symfs };
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink (self->file.elf, &checksum);

  g_ptr_array_add (paths, fireside_get_cache_path (build_id, "debug"));
  g_ptr_array_add (paths, get_build_id_path (self->symfs, build_id, ".debug"));
  for (guint i = 0; i < G_N_ELEMENTS (roots) && roots[i] != NULL; i++)
    {
      g_autofree char *debug_folder = g_build_filename (roots[i], DEBUG_FOLDER, NULL);

      g_ptr_array_add (paths, get_build_id_path (debug_folder, build_id, ".debug"));
      if (link == NULL)
        continue;
      g_ptr_array_add (paths, g_build_filename (roots[i], folder, link, NULL));
      g_ptr_array_add (paths, g_build_filename (roots[i], folder, ".debug", link, NULL));
      g_ptr_array_add (paths, g_build_filename (debug_folder, folder, link, NULL));
      g_ptr_array_add (paths, g_build_filename (roots[i], link, NULL));
    }
  return paths;
}

Elf *
fireside_binary_get_debug (FiresideBinary *self)
{
  if (!self->has_sought_debug)
    {
      g_autofree char *id = get_build_id (self->file.elf);
      g_autoptr (GPtrArray) paths = list_debug_paths (self, fireside_span (id));

      for (guint i = 0; i < paths->len && self->debug.elf == NULL; i++)
        if (!open_file (&self->debug, paths->pdata[i])
            || !has_build_id (self->debug.elf, fireside_span (id)))
          close_file (&self->debug);
      self->has_sought_debug = TRUE;
    }
  return self->debug.elf != NULL ? self->debug.elf : self->file.elf;
}

gboolean
fireside_binary_translate (FiresideBinary *self, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (self->is_relative || *address - segment->p_offset < segment->p_filesz)
        {
          *address += segment->p_vaddr - (self->is_relative ? 0 : segment->p_offset);
          return TRUE;
        }
    }
  return FALSE;
}
