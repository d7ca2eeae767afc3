/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/fireside-perf-tasks.h"

#include <linux/perf_event.h>

#include "symbols/fireside-binary.h"

#define KERNEL "[kernel.kallsyms]"
#define BUILD_ID_SIZE 20

typedef struct
{
  char *name;
  gint32 pid;
  guint32 id; /* its place among the sampled threads, or FIRESIDE_NONE until it has a sample */
} Thread;

struct _FiresidePerfTasks
{
  FiresidePerfFile *header;
  FiresideAddresses *addresses;
  GHashTable *threads;
  GArray *sampled; /* FiresideThread */
  GHashTable *spaces;
  guint32 n_versions;
  guint32 kernel;
};

static void
free_thread (gpointer data)
{
  g_free (((Thread *) data)->name);
  g_free (data);
}

static void
clear_sampled (gpointer data)
{
  g_free ((char *) ((FiresideThread *) data)->name);
}

static void
free_space (gpointer data)
{
  g_array_unref (((FiresidePerfSpace *) data)->maps);
  g_free (data);
}

FiresidePerfTasks *
fireside_perf_tasks_new (FiresidePerfFile *header, FiresideAddresses *addresses)
{
  FiresidePerfTasks *self = g_new0 (FiresidePerfTasks, 1);

  self->header = header;
  self->addresses = addresses;
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, free_thread);
  self->spaces = g_hash_table_new_full (NULL, NULL, NULL, free_space);
  self->sampled = g_array_new (FALSE, FALSE, sizeof (FiresideThread));
  self->kernel = FIRESIDE_NONE;
  g_array_set_clear_func (self->sampled, clear_sampled);
  return self;
}

void
fireside_perf_tasks_free (FiresidePerfTasks *self)
{
  g_hash_table_unref (self->threads);
  g_array_unref (self->sampled);
  g_hash_table_unref (self->spaces);
  g_free (self);
}

/* Starts or renames a thread, and takes ownership of @name. */
static Thread *
set_thread (FiresidePerfTasks *self, gint32 pid, gint32 tid, char *name)
{
  Thread *thread = g_new (Thread, 1);

  thread->name = name;
  thread->pid = pid;
  thread->id = FIRESIDE_NONE;
  g_hash_table_insert (self->threads, GINT_TO_POINTER (tid), thread);
  return thread;
}

guint32
fireside_perf_tasks_get_thread (FiresidePerfTasks *self, gint64 pid, gint64 tid)
{
  Thread *thread;

  if (tid < 0)
    return FIRESIDE_NONE;

  thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));
  if (thread == NULL)
    thread = set_thread (self, (gint32) pid, (gint32) tid, g_strdup (tid == 0 ? "swapper" : NULL));
  if (thread->id == FIRESIDE_NONE)
    {
      FiresideThread sampled = { g_strdup (thread->name), thread->pid, tid };

      thread->id = self->sampled->len;
      g_array_append_val (self->sampled, sampled);
    }
  return thread->id;
}

const FiresideThread *
fireside_perf_tasks_describe_thread (FiresidePerfTasks *self, guint32 thread)
{
  return &g_array_index (self->sampled, FiresideThread, thread);
}

gboolean
fireside_perf_tasks_has_thread (FiresidePerfTasks *self, gint64 pid, gint64 tid)
{
  const Thread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (tid));

  return thread != NULL && thread->pid == pid;
}

static FiresidePerfSpace *
get_space (FiresidePerfTasks *self, gint32 pid)
{
  FiresidePerfSpace *space = g_hash_table_lookup (self->spaces, GINT_TO_POINTER (pid));

  if (space == NULL)
    {
      space = g_new (FiresidePerfSpace, 1);
      *space = (FiresidePerfSpace){ g_array_new (FALSE, FALSE, sizeof (FiresidePerfMap)),
                                    ++self->n_versions };
      g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), space);
    }
  return space;
}

const FiresidePerfSpace *
fireside_perf_tasks_get_space (FiresidePerfTasks *self, gint64 pid)
{
  return get_space (self, (gint32) MAX (pid, -1));
}

/* Returns the index of the first map that ends past @address. */
static guint
search (const GArray *maps, guint64 address)
{
  guint low = 0, high = maps->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (maps, FiresidePerfMap, middle).end <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const FiresidePerfMap *
fireside_perf_space_find (const FiresidePerfSpace *self, guint64 address)
{
  guint index = search (self->maps, address);

  if (index == self->maps->len
      || g_array_index (self->maps, FiresidePerfMap, index).start > address)
    return NULL;
  return &g_array_index (self->maps, FiresidePerfMap, index);
}

/* Unmapping is not recorded, so a map replaces whatever it overlaps. */
static void
insert_map (GArray *maps, FiresidePerfMap map)
{
  guint first = search (maps, map.start), last = first;
  FiresidePerfMap pieces[3];
  guint n_pieces = 0;

  while (last < maps->len && g_array_index (maps, FiresidePerfMap, last).start < map.end)
    last++;

  if (last > first && g_array_index (maps, FiresidePerfMap, first).start < map.start)
    {
      pieces[n_pieces] = g_array_index (maps, FiresidePerfMap, first);
      pieces[n_pieces++].end = map.start;
    }
  pieces[n_pieces++] = map;
  if (last > first && g_array_index (maps, FiresidePerfMap, last - 1).end > map.end)
    {
      pieces[n_pieces] = g_array_index (maps, FiresidePerfMap, last - 1);
      pieces[n_pieces++].start = map.end;
    }

  if (last > first)
    g_array_remove_range (maps, first, last - first);
  g_array_insert_vals (maps, first, pieces, n_pieces);
}

static guint32
add_module (FiresidePerfTasks *self, FiresideModuleInfo info)
{
  g_autofree char *path = fireside_span_dup (info.path);

  if (info.build_id.length == 0)
    info.build_id = fireside_span (g_hash_table_lookup (self->header->build_ids, path));
  info.is_from_here =
      self->header->is_from_this_host
      && (self->header->is_from_this_release || !fireside_span_has_prefix (info.path, "["));
  return fireside_addresses_add_module (self->addresses, &info);
}

guint32
fireside_perf_tasks_get_kernel (FiresidePerfTasks *self)
{
  if (self->kernel == FIRESIDE_NONE)
    self->kernel = add_module (
        self, (FiresideModuleInfo){ fireside_span (KERNEL), .type = FIRESIDE_MODULE_KERNEL });
  return self->kernel;
}

static gboolean
is_anonymous (FiresideSpan path)
{
  static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/memfd:",
                                          "/SYSV",  "[anon",     "[heap]",         "[stack" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (fireside_span_has_prefix (path, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* Returns the build id, if that is what the record has. */
static char *
read_identity (FiresideCursor *body, guint misc, FiresideModuleInfo *info)
{
  FiresideCursor identity = fireside_cursor_split (body, 24);
  guint64 size;

  fireside_cursor_take (body, 8);
  if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
    {
      size = fireside_cursor_read (&identity, 1);
      fireside_cursor_take (&identity, 3);
      return fireside_format_build_id (fireside_cursor_take (&identity, MIN (size, BUILD_ID_SIZE)));
    }

  fireside_cursor_take (&identity, 8);
  info->inode = fireside_cursor_read (&identity, 8);
  info->generation = fireside_cursor_read (&identity, 8);
  return NULL;
}

static void
replay_map (FiresidePerfTasks *self,
            const FiresidePerfRecord *record,
            gint32 pid,
            FiresideCursor body)
{
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  FiresideModuleInfo info = { 0 };
  g_autofree char *build_id = NULL;
  g_autofree char *jit_map = NULL;
  FiresidePerfMap map;
  guint64 offset;

  fireside_cursor_take (&body, 4);
  map.start = fireside_cursor_read (&body, 8);
  map.end = map.start + fireside_cursor_read (&body, 8);
  offset = fireside_cursor_read (&body, 8);
  build_id = record->type == PERF_RECORD_MMAP2 ? read_identity (&body, record->misc, &info) : NULL;
  info.build_id = fireside_span (build_id);
  info.path = fireside_cursor_read_string (&body);

  /* The kernel's map is called "[kernel.kallsyms]_text", and has the address of that symbol as its
   * offset. */
  if (mode == PERF_RECORD_MISC_KERNEL && fireside_span_strip_prefix (&info.path, KERNEL))
    self->kernel = add_module (
        self, (FiresideModuleInfo){ fireside_span (KERNEL), info.build_id, FIRESIDE_MODULE_KERNEL,
                                    .anchor = info.path, .anchor_address = offset });
  if (mode != PERF_RECORD_MISC_USER || body.failed || map.end <= map.start)
    return;

  map.bias = map.start - offset;
  if (is_anonymous (info.path))
    {
      jit_map = g_strdup_printf ("/tmp/perf-%d.map", pid);
      info = (FiresideModuleInfo){ fireside_span (jit_map), .type = FIRESIDE_MODULE_JIT };
      map.bias = 0;
    }
  else if (fireside_span_is (info.path, "[vdso]"))
    {
      map.bias = map.start;
    }

  map.module = add_module (self, info);
  insert_map (get_space (self, pid)->maps, map);
  get_space (self, pid)->version = ++self->n_versions;
}

static void
replay_fork (FiresidePerfTasks *self,
             const FiresidePerfRecord *record,
             gint32 pid,
             FiresideCursor body)
{
  gint32 parent_pid = (gint32) fireside_cursor_read (&body, 4);
  gint32 tid = (gint32) fireside_cursor_read (&body, 4);
  const Thread *parent = g_hash_table_lookup (
      self->threads, GINT_TO_POINTER ((gint32) fireside_cursor_read (&body, 4)));
  const GArray *inherited = get_space (self, parent_pid)->maps;

  set_thread (self, pid, tid, parent != NULL ? g_strdup (parent->name) : NULL);
  if (pid == parent_pid)
    return;

  /* For a process that was running already, perf makes up a fork and then lists its maps. */
  g_hash_table_remove (self->spaces, GINT_TO_POINTER (pid));
  if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC))
    g_array_append_vals (get_space (self, pid)->maps, inherited->data, inherited->len);
}

static void
replay_name (FiresidePerfTasks *self,
             const FiresidePerfRecord *record,
             gint32 pid,
             FiresideCursor body)
{
  gint32 tid = (gint32) fireside_cursor_read (&body, 4);

  set_thread (self, pid, tid, fireside_span_dup (fireside_cursor_read_string (&body)));
  if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
    g_hash_table_remove (self->spaces, GINT_TO_POINTER (pid));
}

void
fireside_perf_tasks_replay (FiresidePerfTasks *self, const FiresidePerfRecord *record)
{
  FiresideCursor body = record->body;
  gint32 pid = (gint32) fireside_cursor_read (&body, 4);

  if ((record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
      && !(record->misc & PERF_RECORD_MISC_MMAP_DATA))
    replay_map (self, record, pid, body);
  else if (record->type == PERF_RECORD_FORK)
    replay_fork (self, record, pid, body);
  else if (record->type == PERF_RECORD_COMM)
    replay_name (self, record, pid, body);
}
