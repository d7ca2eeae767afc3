/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/fireside-firefox-frames.h"

#include "formats/common/fireside-addresses.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-namesakes.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/firefox/fireside-samply-symbols.h"

#define MAX_INLINED 64

/* A frame has either a function and a location, or a site. */
typedef struct
{
  guint32 start; /* where its function is in the linker's starts */
  guint32 location;
  guint32 site;

  /* A frame with a function may have an address too. */
  gboolean has_address;
  guint32 module;
  guint64 address;
} Frame;

typedef struct
{
  FiresideBuilder *builder;
  FiresideAddresses *addresses;
  FiresideSamplySymbols *symbols;
  GArray *starts; /* FiresideFunctionStart */
  FiresideIdMap *idle_stacks;

  /* The fields below belong to the scope whose stacks are being linked. */
  const FirefoxScope *scope;
  GArray *frames;
  FiresideIdMap sites; /* the builder's, by a frame and the site that it is inlined at */
} Linker;

static gboolean
parse_address (FiresideSpan name, guint64 *address)
{
  return fireside_span_strip_prefix (&name, "0x") && fireside_span_to_hex (name, address);
}

static FiresideSpan
get_path (const FirefoxLibrary *library)
{
  return fireside_span (library->path != NULL ? library->path : library->name);
}

static guint32
add_start (Linker *self, guint32 function, guint32 column)
{
  g_array_append_vals (self->starts, &(FiresideFunctionStart){ function, column }, 1);
  return self->starts->len - 1;
}

/* @column is where the function starts, and @line is the one that was running. Either may be 0. */
static Frame
add_frame (Linker *self, FiresideFunctionInfo info, guint32 column, guint32 line)
{
  g_autofree char *path = NULL;

  info.file = fireside_url_to_path (info.file, &path);
  if (info.kind != FIRESIDE_KIND_JIT)
    info.kind = fireside_span_is (info.name, "(root)")
                    ? FIRESIDE_KIND_GROUP
                    : fireside_guess_kind (info.name, info.module);
  return (Frame){ add_start (self, fireside_builder_add_function (self->builder, &info), column),
                  line > 0 ? fireside_builder_add_location (self->builder, info.file, line) : 0,
                  FIRESIDE_NONE };
}

static guint32
get_line (const FirefoxScope *scope, FirefoxTable table, FirefoxColumn column, guint32 row)
{
  return fireside_to_line (
      fireside_cost_from_double (fireside_firefox_get (scope, table, column, row), 0));
}

/* Parses "url:line" or "url:line:column", where the url may be a chain "a -> b". */
static gboolean
parse_script (FiresideSpan text, FiresideFunctionInfo *info, guint32 *column)
{
  const char *arrow;
  guint32 last_number;

  if (!fireside_split_file_line (text, &info->file, &last_number))
    return FALSE;

  if (fireside_split_file_line (info->file, &info->file, &info->line))
    *column = last_number;
  else
    info->line = last_number;
  while ((arrow = fireside_span_find (info->file, " -> ")) != NULL)
    info->file = fireside_span_between (arrow + 4, fireside_span_end (info->file));
  info->kind = FIRESIDE_KIND_JIT;
  return TRUE;
}

static const char *
find_last (FiresideSpan text, const char *needle)
{
  return g_strrstr_len (text.data, (gssize) text.length, needle);
}

/* Parses "name (in library) (file:line)", "name (url:line:column)[3]", "url:line", or just a label.
 */
static FiresideFunctionInfo
parse_location (FiresideSpan text, guint32 *column)
{
  FiresideFunctionInfo info = { .name = text };
  const char *mark = find_last (text, " (in ");
  const char *end;

  if (mark != NULL && (end = memchr (mark, ')', (gsize) (fireside_span_end (text) - mark))) != NULL)
    return (FiresideFunctionInfo){ fireside_span_between (text.data, mark),
                                   fireside_span_between (mark + 5, end) };

  if (fireside_span_has_suffix (text, "]") && (end = find_last (text, ")[")) != NULL)
    text = fireside_span_between (text.data, end + 1);

  mark = find_last (text, " (");
  if (mark != NULL && fireside_span_has_suffix (text, ")")
      && parse_script (fireside_span_between (mark + 2, fireside_span_end (text) - 1), &info,
                       column))
    info.name = fireside_span_between (text.data, mark);
  else if (memchr (text.data, ' ', text.length) == NULL)
    parse_script (text, &info, column);
  return info;
}

static Frame
read_gecko_frame (Linker *self, const FirefoxScope *scope, guint32 row)
{
  guint32 column = 0;
  FiresideFunctionInfo info = parse_location (
      fireside_firefox_get_text (scope, FIREFOX_FRAMES, FIREFOX_LOCATION, row), &column);
  const GArray *libraries = fireside_firefox_get_libraries (scope);
  guint64 address;

  for (guint i = 0; i < libraries->len && parse_address (info.name, &address); i++)
    {
      const FirefoxLibrary *library = &g_array_index (libraries, FirefoxLibrary, i);

      if ((double) address >= library->start && (double) address < library->end)
        info.module = get_path (library);
    }
  return add_frame (self, info, column, get_line (scope, FIREFOX_FRAMES, FIREFOX_LINE, row));
}

static Frame
place_frame (Linker *self, Frame frame, const FirefoxLibrary *library, guint64 address)
{
  FiresideModuleInfo module = { get_path (library), fireside_span (library->code_id),
                                FIRESIDE_MODULE_RELATIVE };

  frame.has_address = TRUE;
  frame.module = fireside_addresses_add_module (self->addresses, &module);
  frame.address = address;
  return frame;
}

static Frame
add_address (Linker *self, const FirefoxLibrary *library, guint64 address)
{
  const char *name =
      fireside_samply_symbols_find (self->symbols, library->debug_name, library->code_id, address);
  Frame frame = { 0 };

  if (name != NULL)
    frame =
        add_frame (self, (FiresideFunctionInfo){ fireside_span (name), get_path (library) }, 0, 0);
  frame = place_frame (self, frame, library, address);
  if (name == NULL)
    frame.site = fireside_addresses_add (self->addresses, frame.module, address);
  return frame;
}

/* From version 71 on, a frame without an address has only its resource's name for its library. It
 * must get the same module as the frames of its function that have an address. */
static FiresideSpan
find_module (const GArray *libraries, FiresideSpan resource)
{
  for (guint i = 0; resource.length > 0 && i < libraries->len; i++)
    if (fireside_span_is (resource, g_array_index (libraries, FirefoxLibrary, i).name))
      return get_path (&g_array_index (libraries, FirefoxLibrary, i));
  return resource;
}

static Frame
read_processed_frame (Linker *self, const FirefoxScope *scope, guint32 row)
{
  double recorded = fireside_firefox_get (scope, FIREFOX_FRAMES, FIREFOX_ADDRESS, row);
  const GArray *libraries = fireside_firefox_get_libraries (scope);
  guint32 function = fireside_firefox_get_index (scope, FIREFOX_FRAMES, FIREFOX_FUNCTION, row);
  guint32 resource =
      fireside_firefox_get_index (scope, FIREFOX_FUNCTIONS, FIREFOX_RESOURCE, function);
  guint32 library =
      MIN (fireside_firefox_get_index (scope, FIREFOX_FRAMES, FIREFOX_LIBRARY, row),
           fireside_firefox_get_index (scope, FIREFOX_RESOURCES, FIREFOX_LIBRARY, resource));
  FiresideFunctionInfo info = {
    .name = fireside_firefox_get_text (scope, FIREFOX_FUNCTIONS, FIREFOX_NAME, function),
    .file = fireside_firefox_get_text (scope, FIREFOX_FUNCTIONS, FIREFOX_FILE, function),
    .line = get_line (scope, FIREFOX_FUNCTIONS, FIREFOX_FIRST_LINE, function),
  };
  guint64 address;
  Frame frame;

  if (function >= fireside_firefox_count (scope, FIREFOX_FUNCTIONS, FIREFOX_NAME))
    return (Frame){ add_start (self, fireside_add_missing_function (self->builder), 0), 0,
                    FIRESIDE_NONE };

  if (info.file.length == 0)
    info.file = fireside_firefox_get_text (
        scope, FIREFOX_SOURCES, FIREFOX_SOURCE_FILE,
        fireside_firefox_get_index (scope, FIREFOX_FUNCTIONS, FIREFOX_SOURCE, function));

  if (fireside_firefox_get (scope, FIREFOX_FUNCTIONS, FIREFOX_IS_JS, function) == 1)
    info.kind = FIRESIDE_KIND_JIT;
  else if (library >= libraries->len)
    info.module = find_module (
        libraries, fireside_firefox_get_text (scope, FIREFOX_RESOURCES, FIREFOX_NAME, resource));
  else if (parse_address (info.name, &address)
           && (double) address
                  == fireside_firefox_get (scope, FIREFOX_FRAMES, FIREFOX_ADDRESS, row))
    return add_address (self, &g_array_index (libraries, FirefoxLibrary, library), address);
  else
    info.module = get_path (&g_array_index (libraries, FirefoxLibrary, library));

  frame =
      add_frame (self, info, get_line (scope, FIREFOX_FUNCTIONS, FIREFOX_FIRST_COLUMN, function),
                 get_line (scope, FIREFOX_FRAMES, FIREFOX_LINE, row));
  if (info.module.length > 0 && library < libraries->len && recorded >= 0 && recorded < 0x1p64)
    return place_frame (self, frame, &g_array_index (libraries, FirefoxLibrary, library),
                        (guint64) recorded);
  return frame;
}

static GArray *
read_frames (Linker *self, const FirefoxScope *scope)
{
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  guint32 n_processed = fireside_firefox_count (scope, FIREFOX_FRAMES, FIREFOX_FUNCTION);
  guint32 n_frames =
      MAX (n_processed, fireside_firefox_count (scope, FIREFOX_FRAMES, FIREFOX_LOCATION));

  for (guint32 row = 0; scope->columns[FIREFOX_STACKS][FIREFOX_FRAME] != NULL && row < n_frames;
       row++)
    {
      Frame frame = n_processed > 0 ? read_processed_frame (self, scope, row)
                                    : read_gecko_frame (self, scope, row);

      if (fireside_firefox_get (scope, FIREFOX_FRAMES, FIREFOX_INLINE_DEPTH, row) > 0)
        frame.location =
            fireside_builder_inline_location (self->builder, frame.location, FIRESIDE_NONE);
      g_array_append_val (frames, frame);
    }
  return frames;
}

static guint32
push_frame (Linker *self, guint32 stack, guint32 index)
{
  const Frame *frame =
      index < self->frames->len ? &g_array_index (self->frames, Frame, index) : NULL;

  if (frame == NULL)
    return fireside_builder_push (self->builder, stack,
                                  fireside_add_missing_function (self->builder), 0);
  if (frame->site != FIRESIDE_NONE)
    return fireside_addresses_push (self->addresses, stack, frame->site);
  return fireside_builder_push (
      self->builder, stack,
      g_array_index (self->starts, FiresideFunctionStart, frame->start).function, frame->location);
}

/* A frame without a category has that of its caller. */
static gboolean
is_idle (Linker *self, guint32 caller, guint32 frame)
{
  const FirefoxScope *process = self->scope->process != NULL ? self->scope->process : self->scope;
  guint32 category;

  if (process->idle_category == FIRESIDE_NONE)
    return FALSE;

  category = fireside_firefox_get_index (self->scope, FIREFOX_FRAMES, FIREFOX_CATEGORY, frame);
  return category != FIRESIDE_NONE
             ? category == process->idle_category
             : fireside_id_map_get (self->idle_stacks, caller) != FIRESIDE_NONE;
}

static guint32
push_row (gpointer data, guint32 caller, guint32 row)
{
  Linker *self = data;
  guint32 frame = fireside_firefox_get_index (self->scope, FIREFOX_STACKS, FIREFOX_FRAME, row);
  guint32 stack = push_frame (self, caller, frame);

  if (is_idle (self, caller, frame))
    fireside_id_map_set (self->idle_stacks, stack, TRUE);
  return stack;
}

/* Inlined code follows its host as another function at the same address. Returns the site of
 * @caller if that is how @frame follows it, or else FIRESIDE_NONE. */
static guint32
find_host (Linker *self, guint32 caller, const Frame *frame, guint32 function)
{
  const FiresideAddressTable *table = fireside_builder_get_addresses (self->builder);
  guint32 id = caller != FIRESIDE_ROOT ? g_array_index (table->traces, FiresideTrace, caller).site
                                       : FIRESIDE_NONE;
  const FiresideSite *site =
      id != FIRESIDE_NONE ? &g_array_index (table->sites, FiresideSite, id) : NULL;

  return site != NULL && site->address == frame->address && site->n_frames < MAX_INLINED
                 && g_array_index (table->frames, FiresideFrame, site->first_frame).function
                        != function
             ? id
             : FIRESIDE_NONE;
}

static guint32
get_named_site (Linker *self, guint32 caller, guint32 index)
{
  const FiresideAddressTable *table = fireside_builder_get_addresses (self->builder);
  const Frame *frame = &g_array_index (self->frames, Frame, index);
  guint32 function = g_array_index (self->starts, FiresideFunctionStart, frame->start).function;
  guint32 host = find_host (self, caller, frame, function);
  guint64 key = fireside_id_pair (host + 1, index);
  guint32 site = fireside_id_map_get (&self->sites, key);
  FiresideFrame frames[MAX_INLINED];
  guint n_frames = 0;

  if (site != FIRESIDE_NONE)
    return site;

  if (host != FIRESIDE_NONE)
    {
      const FiresideSite *outer = &g_array_index (table->sites, FiresideSite, host);

      n_frames = outer->n_frames;
      memcpy (frames, &g_array_index (table->frames, FiresideFrame, outer->first_frame),
              n_frames * sizeof *frames);
    }
  frames[n_frames++] = (FiresideFrame){ function, frame->location };
  site = fireside_addresses_add_named (self->addresses, frame->module, frame->address, frames,
                                       n_frames);
  if (site != FIRESIDE_NONE)
    fireside_id_map_set (&self->sites, key, site);
  return site;
}

static guint32
trace_row (gpointer data, guint32 caller, guint32 row)
{
  Linker *self = data;
  guint32 index = fireside_firefox_get_index (self->scope, FIREFOX_STACKS, FIREFOX_FRAME, row);
  const Frame *frame =
      index < self->frames->len ? &g_array_index (self->frames, Frame, index) : NULL;
  guint32 site = FIRESIDE_NONE;

  if (frame != NULL && frame->site != FIRESIDE_NONE)
    site = fireside_addresses_get_site (self->addresses, frame->site);
  else if (frame != NULL && frame->has_address)
    site = get_named_site (self, caller, index);
  return site != FIRESIDE_NONE || caller != FIRESIDE_ROOT
             ? fireside_builder_add_trace (self->builder, caller, site)
             : FIRESIDE_ROOT;
}

static void
free_links (gpointer data)
{
  FirefoxLinks *links = data;

  g_free (links->stacks);
  g_free (links->traces);
  g_free (links);
}

static FirefoxLinks *
link_scope (Linker *self)
{
  const GArray *rows = self->scope->columns[FIREFOX_STACKS][FIREFOX_FRAME];
  guint32 n_rows = rows != NULL ? rows->len : 0;
  g_autofree guint32 *parents = g_new (guint32, n_rows);
  FirefoxLinks *links = g_new (FirefoxLinks, 1);

  for (guint32 row = 0; row < n_rows; row++)
    {
      guint32 offset =
          fireside_firefox_get_index (self->scope, FIREFOX_STACKS, FIREFOX_PREFIX_OFFSET, row);

      if (offset == FIRESIDE_NONE)
        parents[row] =
            fireside_firefox_get_index (self->scope, FIREFOX_STACKS, FIREFOX_PREFIX, row);
      else if (offset == 0)
        parents[row] = FIRESIDE_NONE;
      else
        parents[row] = offset <= row ? row - offset : n_rows;
    }

  links->stacks = fireside_link_stacks (self->builder, parents, n_rows, push_row, self);
  links->traces = fireside_link_stacks (self->builder, parents, n_rows, trace_row, self);
  fireside_id_map_clear (&self->sites);
  return links;
}

GPtrArray *
fireside_firefox_link_stacks (FiresideInput *input,
                              FiresideBuilder *builder,
                              GPtrArray *scopes,
                              FiresideIdMap *idle_stacks)
{
  g_autoptr (FiresideAddresses) addresses =
      fireside_addresses_new (input, builder, FIRESIDE_UNNAMED_BY_ADDRESS);
  g_autoptr (FiresideSamplySymbols) symbols = fireside_samply_symbols_new (input);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  GPtrArray *stacks = g_ptr_array_new_with_free_func (free_links);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionStart));
  Linker self = { builder, addresses, symbols, starts, idle_stacks };

  for (guint i = 0; i < scopes->len; i++)
    g_ptr_array_add (frames, read_frames (&self, scopes->pdata[i]));
  fireside_number_namesakes (builder, starts);
  fireside_addresses_resolve (addresses);

  for (guint i = 0; i < scopes->len; i++)
    {
      self.scope = scopes->pdata[i];
      self.frames = frames->pdata[i];
      g_ptr_array_add (stacks, link_scope (&self));
    }
  return stacks;
}
