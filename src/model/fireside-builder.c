/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

#include "model/fireside-builder-private.h"

/* Reading and merging take turns, so more threads than this only add memory. */
#define MAX_THREADS 8

/* malloc() reserves 64 MB of address space for each further thread, which ulimit counts. */
#define MEMORY_PER_THREAD (64 << 20)

FiresideBuilder *
fireside_builder_new (void)
{
  FiresideBuilder *self = g_new0 (FiresideBuilder, 1);

  self->profile = g_object_new (FIRESIDE_TYPE_PROFILE, NULL);
  self->remarks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  fireside_index_init (&self->function_index);
  fireside_index_init (&self->location_index);
  fireside_index_init (&self->thread_index);
  fireside_index_init (&self->module_index);
  fireside_index_init (&self->site_index);
  return self;
}

void
fireside_builder_free (FiresideBuilder *self)
{
  g_clear_object (&self->profile);
  g_clear_error (&self->error);
  g_hash_table_unref (self->remarks);
  fireside_id_map_clear (&self->first_functions);
  fireside_index_clear (&self->function_index);
  fireside_index_clear (&self->location_index);
  fireside_index_clear (&self->thread_index);
  fireside_index_clear (&self->module_index);
  fireside_index_clear (&self->site_index);
  fireside_id_map_clear (&self->trace_ids);
  fireside_id_map_clear (&self->inlined_locations);
  g_free (self);
}

void
fireside_builder_refuse (FiresideBuilder *self, const char *message)
{
  if (self->error == NULL)
    self->error = g_error_new_literal (FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT, message);
}

/* Returns the id of @text among the profile's strings, or FIRESIDE_NONE if it is empty or refused.
 */
static inline guint32
add_string (FiresideBuilder *self, FiresideSpan text)
{
  FiresideStringPool *strings = self->profile->strings;
  g_autofree char *repaired = NULL;
  guint32 id;

  if (text.length == 0)
    return FIRESIDE_NONE;

  if (text.length > FIRESIDE_MAX_NAME_LENGTH)
    {
      fireside_builder_refuse (self, _ ("A name is longer than the limit of 1 MB"));
      return FIRESIDE_NONE;
    }

  id = fireside_string_pool_find (strings, text);
  if (id != FIRESIDE_NONE)
    return id;

  if (!g_utf8_validate_len (text.data, text.length, NULL))
    {
      repaired = g_utf8_make_valid (text.data, (gssize) text.length);
      text = fireside_span (repaired);
    }
  return fireside_string_pool_add (strings, text);
}

const char *
fireside_builder_intern (FiresideBuilder *self, FiresideSpan text)
{
  guint32 id = add_string (self, text);

  return id != FIRESIDE_NONE ? fireside_string_pool_get (self->profile->strings, id).data : NULL;
}

void
fireside_builder_set_name (FiresideBuilder *self, FiresideSpan name)
{
  self->profile->name = fireside_builder_intern (self, name);
}

void
fireside_builder_set_title (FiresideBuilder *self, FiresideSpan title)
{
  self->profile->title = fireside_builder_intern (self, title);
}

void
fireside_builder_set_duration (FiresideBuilder *self, gint64 nanoseconds)
{
  self->profile->duration = MAX (nanoseconds, 0);
}

void
fireside_builder_add_fact (FiresideBuilder *self, const char *label, FiresideSpan value)
{
  FiresideFact fact = {
    fireside_builder_intern (self, fireside_span (label)),
    fireside_builder_intern (self, value),
  };

  if (fact.label != NULL && fact.value != NULL
      && g_hash_table_add (self->remarks, g_strjoin ("\n", fact.label, fact.value, NULL)))
    g_array_append_val (self->profile->facts, fact);
}

void
fireside_builder_add_note (FiresideBuilder *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  const char *note;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  note = fireside_builder_intern (self, fireside_span (text));
  if (note != NULL && g_hash_table_add (self->remarks, g_steal_pointer (&text)))
    g_ptr_array_add (self->profile->notes, (gpointer) note);
}

void
fireside_builder_add_aside (FiresideBuilder *self, const char *format, ...)
{
  g_autofree char *note = NULL;
  guint n_notes = self->profile->notes->len;
  va_list arguments;

  va_start (arguments, format);
  note = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fireside_builder_add_note (self, "%s", note);
  if (self->profile->notes->len > n_notes)
    g_ptr_array_add (self->profile->asides, self->profile->notes->pdata[n_notes]);
}

void
fireside_builder_note_cut (FiresideBuilder *self, const char *format, ...)
{
  g_autofree char *note = NULL;
  va_list arguments;

  va_start (arguments, format);
  note = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fireside_builder_add_note (self, "%s", note);
  self->profile->is_cut_off = TRUE;
}

void
fireside_builder_ask_for_binaries (FiresideBuilder *self)
{
  self->profile->lacks_binaries = TRUE;
}

void
fireside_builder_mark_one_thread (FiresideBuilder *self, gint64 pid)
{
  self->profile->process = pid;
}

static gboolean
is_function (FiresideBuilder *self, guint32 id, const FiresideFunction *function)
{
  const FiresideFunction *other = fireside_builder_get_function (self, id);

  return other->name == function->name && other->module == function->module
         && other->file == function->file && other->signature == function->signature
         && other->line == function->line && other->variant == function->variant
         && other->kind == function->kind;
}

/* Most functions are the only one of their name, and need no look-up beyond that of the name. */
static guint32
intern_function (FiresideBuilder *self, guint32 name, const FiresideFunction *function)
{
  GArray *functions = self->profile->functions;
  guint32 first = fireside_id_map_get (&self->first_functions, name);
  FiresideProbe probe;
  guint64 hash;

  if (first == FIRESIDE_NONE)
    {
      fireside_id_map_set (&self->first_functions, name, functions->len);
      return g_array_append_vals (functions, function, 1)->len - 1;
    }
  if (is_function (self, first, function))
    return first;

  hash = fireside_hash_add (0, name);
  hash = fireside_hash_add (hash, (guintptr) function->module);
  hash = fireside_hash_add (hash, (guintptr) function->file);
  hash = fireside_hash_add (hash, (guintptr) function->signature);
  hash = fireside_hash_add (hash, (guint64) function->line << 32 | function->variant);

  probe = fireside_index_probe (&self->function_index, hash);
  while (fireside_index_next (&self->function_index, &probe))
    if (is_function (self, probe.id, function))
      return probe.id;

  fireside_index_insert (&self->function_index, &probe, functions->len);
  return g_array_append_vals (functions, function, 1)->len - 1;
}

guint32
fireside_builder_add_function (FiresideBuilder *self, const FiresideFunctionInfo *info)
{
  guint32 name = add_string (self, info->name);
  FiresideFunction function = {
    .module = fireside_builder_intern (self, info->module),
    .file = fireside_builder_intern (self, info->file),
    .signature = fireside_builder_intern (self, info->signature),
    .line = info->line,
    .variant = info->variant,
    .kind = info->kind,
  };

  if (name == FIRESIDE_NONE)
    {
      name = add_string (self, fireside_span ("[unknown]"));
      function.kind = FIRESIDE_KIND_UNKNOWN;
    }
  function.name = fireside_string_pool_get (self->profile->strings, name).data;

  /* Repairing UTF-8 turns every bad byte into U+FFFD, which can make two names equal. The escaped
   * original becomes the signature, to keep the functions apart. */
  if (function.signature == NULL && !fireside_span_is (info->name, function.name)
      && strstr (function.name, "\uFFFD") != NULL)
    {
      g_autofree char *original = fireside_span_dup (info->name);
      g_autofree char *escaped = g_strescape (original, NULL);

      function.signature = fireside_builder_intern (self, fireside_span (escaped));
    }
  return intern_function (self, name, &function);
}

const FiresideThread *
fireside_builder_get_thread (FiresideBuilder *self, guint32 thread)
{
  return &g_array_index (self->profile->threads, FiresideThread, thread);
}

guint
fireside_builder_get_n_functions (FiresideBuilder *self)
{
  return self->profile->functions->len;
}

const FiresideFunction *
fireside_builder_get_function (FiresideBuilder *self, guint32 function)
{
  return &g_array_index (self->profile->functions, FiresideFunction, function);
}

guint32
fireside_builder_add_location (FiresideBuilder *self, FiresideSpan file, guint32 line)
{
  GArray *locations = self->profile->locations;
  FiresideLocation location = { fireside_builder_intern (self, file), line };
  FiresideProbe probe;

  if (location.file == NULL)
    return 0;

  probe = fireside_index_probe (&self->location_index,
                                fireside_hash_add ((guintptr) location.file, (guint64) line << 32));
  while (fireside_index_next (&self->location_index, &probe))
    {
      const FiresideLocation *other = &g_array_index (locations, FiresideLocation, probe.id);

      if (other->file == location.file && other->line == line)
        return probe.id;
    }

  fireside_index_insert (&self->location_index, &probe, locations->len);
  g_array_append_val (locations, location);
  return locations->len - 1;
}

guint32
fireside_builder_inline_location (FiresideBuilder *self, guint32 location, guint32 holder)
{
  GArray *locations = self->profile->locations;
  guint64 key = fireside_id_pair (holder + 1, location);
  guint32 id = fireside_id_map_get (&self->inlined_locations, key);
  FiresideLocation inlined;

  if (id != FIRESIDE_NONE)
    return id;

  inlined = g_array_index (locations, FiresideLocation, location);
  inlined.is_inlined = self->profile->has_inlining = TRUE;
  inlined.holder = holder + 1;
  fireside_id_map_set (&self->inlined_locations, key, locations->len);
  return g_array_append_val (locations, inlined)->len - 1;
}

guint32
fireside_builder_add_thread (FiresideBuilder *self, FiresideSpan name, gint64 pid, gint64 tid)
{
  return fireside_builder_add_labelled_thread (self, name, pid, tid, FIRESIDE_NO_SPAN);
}

guint32
fireside_builder_add_labelled_thread (
    FiresideBuilder *self, FiresideSpan name, gint64 pid, gint64 tid, FiresideSpan labels)
{
  return fireside_builder_intern_thread (
      self, (FiresideThread){ fireside_builder_intern (self, name), pid, tid,
                              fireside_builder_intern (self, labels), FIRESIDE_NONE });
}

guint32
fireside_builder_intern_thread (FiresideBuilder *self, FiresideThread thread)
{
  GArray *threads = self->profile->threads;
  guint64 hash = fireside_hash_add ((guintptr) thread.name, (guint64) thread.pid);
  FiresideProbe probe;

  hash = fireside_hash_add (hash, (guint64) thread.tid);
  hash = fireside_hash_add (hash, (guintptr) thread.labels);
  probe = fireside_index_probe (&self->thread_index, fireside_hash_add (hash, thread.member));
  while (fireside_index_next (&self->thread_index, &probe))
    {
      const FiresideThread *other = &g_array_index (threads, FiresideThread, probe.id);

      if (other->name == thread.name && other->pid == thread.pid && other->tid == thread.tid
          && other->labels == thread.labels && other->member == thread.member)
        return probe.id;
    }

  fireside_index_insert (&self->thread_index, &probe, threads->len);
  g_array_append_val (threads, thread);
  return threads->len - 1;
}

FiresideStackTree *
fireside_builder_get_stacks (FiresideBuilder *self)
{
  return &self->profile->tree;
}

guint32
fireside_builder_push (FiresideBuilder *self, guint32 stack, guint32 function, guint32 location)
{
  return function != FIRESIDE_NONE
             ? fireside_stack_tree_push (&self->profile->tree, stack, function, location)
             : stack;
}

/* Returns the bytes of address space that are in use, as by the libraries, or 0 if that is not
 * known. */
static gsize
measure_address_space (void)
{
  g_autofree char *pages = NULL;

  return g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL)
             ? g_ascii_strtoull (pages, NULL, 10) * (gsize) sysconf (_SC_PAGESIZE)
             : 0;
}

gsize
fireside_get_memory_limit (void)
{
  static gsize limit;

  if (g_once_init_enter (&limit))
    {
      gsize machine = (gsize) sysconf (_SC_PHYS_PAGES) * (gsize) sysconf (_SC_PAGESIZE);
      struct rlimit data = { RLIM_INFINITY }, space = { RLIM_INFINITY };
      gsize taken;

      /* Resource limits also count the spare room that arrays keep for growing, so they are halved
       * once more than the machine's memory is. */
      (void) getrlimit (RLIMIT_DATA, &data);
      (void) getrlimit (RLIMIT_AS, &space);
      taken = measure_address_space ();
      space.rlim_cur -= MIN (taken, space.rlim_cur);
      g_once_init_leave (&limit, MIN (machine, MIN (data.rlim_cur, space.rlim_cur) / 2) / 2 ?: 1);
    }
  return limit;
}

guint
fireside_get_thread_limit (void)
{
  guint most = (guint) CLAMP (fireside_get_memory_limit () / MEMORY_PER_THREAD, 1, MAX_THREADS);

  return MIN (g_get_num_processors (), most);
}

gboolean
fireside_check_memory (gsize size, GError **error)
{
  g_autofree char *limit = NULL;

  if (size <= fireside_get_memory_limit ())
    return TRUE;

  limit = g_format_size (fireside_get_memory_limit ());
  g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
               _ ("The profile needs more memory than the limit of %s, which follows from this "
                  "computer’s memory and from “ulimit”"),
               limit);
  return FALSE;
}

gsize
fireside_builder_get_size (FiresideBuilder *self)
{
  return fireside_profile_get_size (self->profile);
}

gboolean
fireside_builder_check (FiresideBuilder *self, GError **error)
{
  if (self->error == NULL)
    return fireside_check_memory (fireside_builder_get_size (self), error);

  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}

static void
check_depth (FiresideBuilder *self)
{
  const FiresideStackTree *tree = &self->profile->tree;
  g_autofree guint32 *depths = NULL;

  if (tree->n_stacks <= FIRESIDE_MAX_DEPTH)
    return;

  depths = g_new0 (guint32, tree->n_stacks);
  for (guint32 id = 1; id < tree->n_stacks; id++)
    {
      depths[id] = depths[tree->stacks[id].parent] + 1;
      if (depths[id] > FIRESIDE_MAX_DEPTH)
        {
          fireside_builder_refuse (self, _ ("A stack is deeper than the limit of 100,000 frames"));
          return;
        }
    }
}

/* Gives each function that has no file the file of the first line that it was seen to run. */
static void
take_files_from_lines (FiresideProfile *profile)
{
  for (guint32 id = 1; profile->locations->len > 1 && id < profile->tree.n_stacks; id++)
    {
      const FiresideStack *stack = &profile->tree.stacks[id];
      FiresideFunction *function =
          &g_array_index (profile->functions, FiresideFunction, stack->function);

      if (function->file == NULL)
        function->file = g_array_index (profile->locations, FiresideLocation, stack->location).file;
    }
}

FiresideProfile *
fireside_builder_finish (FiresideBuilder *self,
                         const char *format,
                         const char *file_name,
                         GError **error)
{
  FiresideProfile *profile = self->profile;

  if (profile->metrics->len == 0 && self->error == NULL)
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_INVALID,
                           _ ("The report holds no figures"));
      return NULL;
    }

  /* A saved run keeps the format and the file that it first came from. */
  profile->format = profile->format ?: fireside_builder_intern (self, fireside_span (format));
  profile->file_name =
      profile->file_name ?: fireside_builder_intern (self, fireside_span (file_name));
  profile->has_unique_names = self->function_index.n_used == 0;
  fireside_stack_tree_seal (&profile->tree);
  check_depth (self);
  take_files_from_lines (profile);
  fireside_builder_finish_metrics (self);
  fireside_builder_finish_columns (self);
  fireside_builder_finish_tracks (self);

  if (!fireside_builder_check (self, error))
    return NULL;

  fireside_string_pool_seal (profile->strings);
  return g_steal_pointer (&self->profile);
}
