/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/sysprof/fireside-sysprof-names.h"

#include "formats/common/fireside-frame-name.h"
#include "symbols/fireside-symbol-table.h"

#define PATH_SIZE 256
#define MAX_ANCESTORS 16

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  gint64 time;
  const char *path;
  guint32 module;
} Map;

typedef struct
{
  GArray *maps;
  FiresideSymbolTable *symbols;
  gint32 parent;
} Process;

typedef struct
{
  FiresideSysprofFrame key;
  gint64 time; /* when it was first seen */
  guint32 function;
  guint32 site;       /* if it has no function */
  guint32 named_site; /* the builder's, if it has a function; or FIRESIDE_NONE */
} Frame;

struct _FiresideSysprofNames
{
  FiresideInput *input;
  FiresideBuilder *builder;
  FiresideAddresses *addresses;
  GHashTable *processes;
  GArray *frames;
  FiresideIndex frame_index;
  FiresideSymbolTable *jit;
  FiresideSymbolTable *kernel;
  GString *symbols_file;
  GString *kallsyms_file;
};

static void
free_process (gpointer data)
{
  Process *process = data;

  g_array_unref (process->maps);
  fireside_symbol_table_free (process->symbols);
  g_free (process);
}

FiresideSysprofNames *
fireside_sysprof_names_new (FiresideInput *input, FiresideBuilder *builder)
{
  FiresideSysprofNames *self = g_new0 (FiresideSysprofNames, 1);

  self->input = input;
  self->builder = builder;
  self->addresses = fireside_addresses_new (input, builder, FIRESIDE_UNNAMED_BY_MODULE);
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, free_process);
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  self->jit = fireside_symbol_table_new ();
  self->kernel = fireside_symbol_table_new ();
  self->symbols_file = g_string_new (NULL);
  self->kallsyms_file = g_string_new (NULL);
  fireside_index_init (&self->frame_index);
  return self;
}

void
fireside_sysprof_names_free (FiresideSysprofNames *self)
{
  fireside_addresses_free (self->addresses);
  g_hash_table_unref (self->processes);
  g_array_unref (self->frames);
  fireside_index_clear (&self->frame_index);
  fireside_symbol_table_free (self->jit);
  fireside_symbol_table_free (self->kernel);
  g_string_free (self->symbols_file, TRUE);
  g_string_free (self->kallsyms_file, TRUE);
  g_free (self);
}

static Process *
get_process (FiresideSysprofNames *self, gint32 pid)
{
  Process *process = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));

  if (process == NULL)
    {
      process = g_new (Process, 1);
      *process =
          (Process){ g_array_new (FALSE, FALSE, sizeof (Map)), fireside_symbol_table_new (), -1 };
      g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
    }
  return process;
}

void
fireside_sysprof_names_read_map (FiresideSysprofNames *self,
                                 FiresideCursor body,
                                 gint32 pid,
                                 gint64 time)
{
  FiresideModuleInfo module = { .build_id = FIRESIDE_NO_SPAN };
  Map map = { .time = time };

  map.start = fireside_cursor_read (&body, 8);
  map.end = fireside_cursor_read (&body, 8);
  map.offset = fireside_cursor_read (&body, 8);
  module.inode = fireside_cursor_read (&body, 8);
  module.path = fireside_cursor_read_string (&body);
  if (fireside_span_strip_prefix (&body.rest, "@"))
    module.build_id = fireside_cursor_read_string (&body);

  map.path = fireside_symbol_table_keep (self->jit, module.path);
  map.module = fireside_addresses_add_module (self->addresses, &module);
  g_array_append_val (get_process (self, pid)->maps, map);
}

void
fireside_sysprof_names_read_jit_map (FiresideSysprofNames *self, FiresideCursor body)
{
  for (guint64 n = fireside_cursor_read (&body, 4); n > 0 && !body.failed; n--)
    {
      guint64 token = fireside_cursor_read (&body, 8);

      fireside_symbol_table_add (
          self->jit, &(FiresideSymbol){ token, token + 1,
                                        fireside_symbol_table_keep (
                                            self->jit, fireside_cursor_read_string (&body)) });
    }
}

void
fireside_sysprof_names_read_chunk (FiresideSysprofNames *self, FiresideCursor body)
{
  FiresideSpan path, data;
  guint64 length;

  fireside_cursor_take (&body, 2);
  length = fireside_cursor_read (&body, 2);
  path = fireside_cursor_read_text (&body, PATH_SIZE);
  data = fireside_cursor_take (&body, length);

  fireside_span_strip_suffix (&path, ".gz");
  if (fireside_span_is (path, "__symbols__"))
    g_string_append_len (self->symbols_file, data.data, (gssize) data.length);
  else if (fireside_span_is (path, "/proc/kallsyms"))
    g_string_append_len (self->kallsyms_file, data.data, (gssize) data.length);
}

void
fireside_sysprof_names_add_fork (FiresideSysprofNames *self, gint32 parent, gint32 child)
{
  if (child != parent)
    get_process (self, child)->parent = parent;
}

guint32
fireside_sysprof_names_add_frame (FiresideSysprofNames *self,
                                  FiresideSysprofFrame frame,
                                  gint64 time)
{
  FiresideProbe probe = fireside_index_probe (
      &self->frame_index,
      fireside_hash_add (fireside_hash_add (0, frame.address), (guint32) frame.pid));

  while (fireside_index_next (&self->frame_index, &probe))
    if (memcmp (&g_array_index (self->frames, Frame, probe.id).key, &frame, sizeof frame) == 0)
      return probe.id;

  fireside_index_insert (&self->frame_index, &probe, self->frames->len);
  return g_array_append_vals (self->frames, &(Frame){ frame, time }, 1)->len - 1;
}

/* Decompresses an embedded file in place. Newer versions of Sysprof compress what they embed. */
static void
inflate (FiresideSysprofNames *self, GString **file)
{
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (*file);
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (FiresideInput) nested = fireside_input_new_nested (self->input, stream);

  *file = g_string_new (NULL);
  if (nested != NULL)
    fireside_input_append (nested, *file, G_MAXUINT64);
}

static void
read_symbols (FiresideSysprofNames *self, gboolean big_endian)
{
  const GString *file = self->symbols_file;
  FiresideCursor entries = { fireside_span_of (file), big_endian };

  for (;;)
    {
      guint64 start = fireside_cursor_read (&entries, 8);
      guint64 end = fireside_cursor_read (&entries, 8);
      gint32 pid = (gint32) fireside_cursor_read (&entries, 4);
      guint64 name = fireside_cursor_read (&entries, 4);
      FiresideSymbol symbol = { start, end,
                                name > 0 && name < file->len ? file->str + name : NULL };

      fireside_cursor_take (&entries, 8);
      if (entries.failed || (start == 0 && end == 0 && name == 0))
        return;

      /* As a symbol's end, Sysprof 3.46 gives the last address that it saw, and later versions give
       * the first address past it. */
      if (end > start)
        fireside_symbol_table_add (get_process (self, pid)->symbols, &symbol);
      fireside_symbol_table_add (
          get_process (self, pid)->symbols,
          &(FiresideSymbol){ end, end + 1, symbol.name, NULL, end > start ? -1 : 0 });
    }
}

/* Returns the map that held the frame's address at its time, or NULL. An exec maps the same
 * addresses anew, and a child inherits its parent's maps. */
static const Map *
find_map (FiresideSysprofNames *self, const Frame *frame)
{
  const Process *process = get_process (self, frame->key.pid);
  const Map *best = NULL;

  for (guint depth = 0; best == NULL && process != NULL && depth < MAX_ANCESTORS; depth++)
    {
      for (guint i = 0; i < process->maps->len; i++)
        {
          const Map *map = &g_array_index (process->maps, Map, i);

          if (frame->key.address >= map->start && frame->key.address < map->end
              && (best == NULL
                  || (map->time <= frame->time
                      && (best->time > frame->time || map->time >= best->time))))
            best = map;
        }
      process = g_hash_table_lookup (self->processes, GINT_TO_POINTER (process->parent));
    }
  return best;
}

static void
name_frame (FiresideSysprofNames *self, Frame *frame)
{
  guint64 address = frame->key.address;
  const Map *map = frame->key.is_kernel ? NULL : find_map (self, frame);
  const FiresideSymbol *token = fireside_symbol_table_find (self->jit, address);
  const FiresideSymbol *symbol =
      token != NULL
          ? token
          : fireside_symbol_table_find (get_process (self, frame->key.pid)->symbols, address);
  FiresideFunctionInfo info = { .module = fireside_span (map != NULL ? map->path : NULL) };

  if (frame->key.is_kernel)
    {
      info.module = fireside_span ("[kernel.kallsyms]");
      symbol = symbol != NULL ? symbol : fireside_symbol_table_find (self->kernel, address);
    }

  /* "In file" stands for any address that had no name. */
  if (symbol != NULL && !g_str_has_prefix (symbol->name, "In file ")
      && !g_str_has_prefix (symbol->name, "In File "))
    {
      info.name = fireside_span (symbol->name);
      info.variant = symbol->variant;
    }

  frame->site = frame->named_site = FIRESIDE_NONE;
  info.kind = token != NULL ? FIRESIDE_KIND_JIT : fireside_guess_kind (info.name, info.module);
  if (map != NULL)
    address = address - map->start + map->offset - frame->key.is_return;
  if (info.name.length == 0 && map != NULL)
    {
      frame->site = fireside_addresses_add (self->addresses, map->module, address);
      return;
    }

  frame->function = fireside_builder_add_function (self->builder, &info);
  if (map != NULL && token == NULL)
    frame->named_site = fireside_addresses_add_named (self->addresses, map->module, address,
                                                      &(FiresideFrame){ frame->function }, 1);
}

static void
number_kernel_namesakes (FiresideSysprofNames *self)
{
  g_autoptr (GPtrArray) symbols = g_ptr_array_new ();

  for (guint i = 0; i < self->frames->len; i++)
    {
      const FiresideSysprofFrame *frame = &g_array_index (self->frames, Frame, i).key;

      if (frame->is_kernel)
        g_ptr_array_add (symbols,
                         (gpointer) fireside_symbol_table_find (self->kernel, frame->address));
    }
  fireside_symbol_table_number_namesakes (self->kernel, symbols);
}

void
fireside_sysprof_names_resolve (FiresideSysprofNames *self, gboolean big_endian)
{
  GHashTableIter iter;
  gpointer process;

  inflate (self, &self->symbols_file);
  inflate (self, &self->kallsyms_file);
  read_symbols (self, big_endian);
  fireside_symbol_table_add_kallsyms (self->kernel, fireside_span_of (self->kallsyms_file));

  fireside_symbol_table_sort (self->kernel);
  fireside_symbol_table_sort (self->jit);
  for (g_hash_table_iter_init (&iter, self->processes);
       g_hash_table_iter_next (&iter, NULL, &process);)
    fireside_symbol_table_sort (((Process *) process)->symbols);

  number_kernel_namesakes (self);
  for (guint i = 0; i < self->frames->len; i++)
    name_frame (self, &g_array_index (self->frames, Frame, i));
  fireside_addresses_resolve (self->addresses);
}

guint32
fireside_sysprof_names_push (gpointer names, guint32 stack, guint32 frame)
{
  FiresideSysprofNames *self = names;
  const Frame *named = &g_array_index (self->frames, Frame, frame);

  if (named->site != FIRESIDE_NONE)
    return fireside_addresses_push (self->addresses, stack, named->site);
  return fireside_builder_push (self->builder, stack, named->function, 0);
}

guint32
fireside_sysprof_names_trace (gpointer names, guint32 trace, guint32 frame)
{
  FiresideSysprofNames *self = names;
  const Frame *named = &g_array_index (self->frames, Frame, frame);

  return fireside_builder_add_trace (
      self->builder, trace,
      named->site != FIRESIDE_NONE ? fireside_addresses_get_site (self->addresses, named->site)
                                   : named->named_site);
}
