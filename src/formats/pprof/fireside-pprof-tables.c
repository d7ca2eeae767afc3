/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/pprof/fireside-pprof-tables.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-addresses.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/pprof/fireside-pprof-names.h"
#include "formats/pprof/fireside-protobuf.h"

/* Messages of one kind, which can be looked up by the id in their first field. */
typedef struct
{
  GArray *messages; /* FiresideSpan */
  FiresideIdMap ids;
} Table;

/* Many lines share a function, so it is worked out only once for the module that it was last in. */
typedef struct
{
  FiresidePprofName name; /* all zero until it is needed */
  FiresideSpan file;
  const char *module;
  guint32 id; /* in the builder */
} Function;

typedef struct
{
  guint64 id;
  guint64 bias; /* an address minus its offset in the file */
  FiresideSpan path;
  guint32 module;
} Mapping;

typedef struct
{
  guint32 first_frame; /* outermost first */
  guint32 n_frames;
  guint32 site; /* the address to be named, if there are no lines */
  guint32 trace;
} Location;

struct _FiresidePprofTables
{
  FiresideBuilder *builder;
  FiresideAddresses *addresses;
  GArray *strings;
  Table mappings;
  Table functions;
  Table location_messages;
  GArray *locations;
  Location missing;
  GArray *lines;         /* FiresideSpan; it starts with those of the location being read */
  GArray *frames;        /* FiresideFrame */
  FiresideIdMap dropped; /* the indexes of the frames that the profile asks to drop */
  FiresideIdMap modules; /* by the id of a mapping */
  Mapping mapping;       /* that of the latest location, which the next one mostly shares */
  FiresidePprofNames *names;
  Function *known_functions; /* one per message */
  guint64 values[N_PROFILE_FIELDS];
};

FiresideSpan
fireside_pprof_tables_get_string (FiresidePprofTables *self, guint64 index)
{
  return index < self->strings->len ? g_array_index (self->strings, FiresideSpan, index)
                                    : FIRESIDE_NO_SPAN;
}

guint64
fireside_pprof_tables_get_value (FiresidePprofTables *self, guint field)
{
  return self->values[field];
}

static void
add_message (Table *table, FiresideSpan message)
{
  guint64 values[2];

  fireside_protobuf_read_numbers (message, values, G_N_ELEMENTS (values));
  fireside_id_map_set (&table->ids, values[1], table->messages->len);
  g_array_append_val (table->messages, message);
}

/* A message that is not there, at FIRESIDE_NONE, reads as all zero. */
static void
read_message (const Table *table, guint32 index, guint64 *values, guint n_values)
{
  fireside_protobuf_read_numbers (index != FIRESIDE_NONE
                                      ? g_array_index (table->messages, FiresideSpan, index)
                                      : FIRESIDE_NO_SPAN,
                                  values, n_values);
}

static const Function *
get_function (FiresidePprofTables *self, guint32 index, FiresideSpan module)
{
  Function *function = &self->known_functions[index];
  FiresideFunctionInfo info = { .module = module };
  guint64 values[N_FUNCTION_FIELDS];

  if (function->name.name.data != NULL && function->module == module.data)
    return function;

  read_message (&self->functions, index, values, N_FUNCTION_FIELDS);
  if (function->name.name.data == NULL)
    function->name = fireside_pprof_names_describe (
        self->names, fireside_pprof_tables_get_string (self, values[FUNCTION_NAME]),
        fireside_pprof_tables_get_string (self, values[FUNCTION_SYSTEM_NAME]));

  info.name = function->name.name;
  info.signature = function->name.signature;
  info.file = function->file = fireside_pprof_tables_get_string (self, values[FUNCTION_FILENAME]);
  info.line = fireside_to_line ((gint64) values[FUNCTION_START_LINE]);
  info.kind = fireside_guess_kind (info.name, module);
  function->module = module.data;
  function->id = fireside_builder_add_function (self->builder, &info);
  return function;
}

static void
set_frame (FiresidePprofTables *self, guint32 index, FiresideFrame frame, gboolean is_dropped)
{
  if (is_dropped)
    fireside_id_map_set (&self->dropped, index, TRUE);
  if (index >= self->frames->len)
    g_array_set_size (self->frames, index + 1);
  g_array_index (self->frames, FiresideFrame, index) = frame;
}

static void
read_line (FiresidePprofTables *self, FiresideSpan message, guint32 place, gboolean is_inlined)
{
  guint64 line[N_LINE_FIELDS];
  const Function *function = NULL;
  FiresideFrame frame = { 0 };
  guint32 index, number;

  fireside_protobuf_read_numbers (message, line, N_LINE_FIELDS);
  index = fireside_id_map_get (&self->functions.ids, line[LINE_FUNCTION_ID]);
  number = fireside_to_line ((gint64) line[LINE_LINE]);
  if (index != FIRESIDE_NONE)
    function = get_function (self, index, self->mapping.path);

  frame.function = function != NULL ? function->id : fireside_add_missing_function (self->builder);
  if (function != NULL && number > 0)
    frame.location = fireside_builder_add_location (self->builder, function->file, number);
  if (is_inlined)
    frame.location =
        fireside_builder_inline_location (self->builder, frame.location, FIRESIDE_NONE);
  set_frame (self, place, frame, function != NULL && function->name.is_dropped);
}

static guint32
trace_site (FiresidePprofTables *self, guint32 site)
{
  return site != FIRESIDE_NONE ? fireside_builder_add_leaf_trace (self->builder, site)
                               : FIRESIDE_ROOT;
}

static Mapping
read_mapping (FiresidePprofTables *self, guint64 id)
{
  guint64 values[N_MAPPING_FIELDS];
  FiresideModuleInfo info = { 0 };
  guint32 module;

  read_message (&self->mappings, fireside_id_map_get (&self->mappings.ids, id), values,
                N_MAPPING_FIELDS);
  info.path = fireside_pprof_tables_get_string (self, values[MAPPING_FILENAME]);
  info.build_id = fireside_pprof_tables_get_string (self, values[MAPPING_BUILD_ID]);

  module = fireside_id_map_get (&self->modules, values[MAPPING_ID]);
  if (module == FIRESIDE_NONE)
    fireside_id_map_set (&self->modules, values[MAPPING_ID],
                         module = fireside_addresses_add_module (self->addresses, &info));
  return (Mapping){ id, values[MAPPING_MEMORY_START] - values[MAPPING_FILE_OFFSET], info.path,
                    module };
}

static Location
read_location (FiresidePprofTables *self, FiresideSpan bytes)
{
  Location location = { self->frames->len, 0, FIRESIDE_NONE };
  FiresideCursor message = fireside_cursor (bytes);
  guint64 values[N_LOCATION_FIELDS] = { 0 };
  FiresideProtoField field;
  guint64 offset;

  while (fireside_protobuf_next (&message, &field))
    if (field.number != LOCATION_LINE)
      fireside_protobuf_keep_number (&field, values, N_LOCATION_FIELDS);
    else if (location.n_frames++ < self->lines->len)
      g_array_index (self->lines, FiresideSpan, location.n_frames - 1) = field.bytes;
    else
      g_array_append_val (self->lines, field.bytes);

  if (self->mapping.id != values[LOCATION_MAPPING_ID])
    self->mapping = read_mapping (self, values[LOCATION_MAPPING_ID]);

  /* The last line is of the function that all others are inlined into. */
  for (guint32 i = 0; i < location.n_frames; i++)
    read_line (self, g_array_index (self->lines, FiresideSpan, i),
               location.first_frame + location.n_frames - 1 - i, i + 1 < location.n_frames);

  offset = values[LOCATION_ADDRESS] - self->mapping.bias;
  if (location.n_frames == 0)
    location.site = fireside_addresses_add (self->addresses, self->mapping.module, offset);
  else if (values[LOCATION_ADDRESS] != 0)
    location.trace =
        trace_site (self, fireside_addresses_add_named (
                              self->addresses, self->mapping.module, offset,
                              &g_array_index (self->frames, FiresideFrame, location.first_frame),
                              location.n_frames));
  return location;
}

static void
add_site_frames (FiresidePprofTables *self, Location *location)
{
  const FiresideFrame *frames =
      fireside_addresses_get_frames (self->addresses, location->site, &location->n_frames);

  location->first_frame = self->frames->len;
  location->trace =
      trace_site (self, fireside_addresses_get_site (self->addresses, location->site));
  for (guint i = 0; i < location->n_frames; i++)
    {
      FiresideSpan name =
          fireside_span (fireside_builder_get_function (self->builder, frames[i].function)->name);

      set_frame (self, self->frames->len, frames[i],
                 fireside_pprof_names_describe (self->names, name, name).is_dropped);
    }
}

FiresidePprofTables *
fireside_pprof_tables_new (FiresideInput *input, FiresideBuilder *builder, FiresideSpan profile)
{
  FiresidePprofTables *self = g_new0 (FiresidePprofTables, 1);
  FiresideCursor message = fireside_cursor (profile);
  FiresideProtoField field;

  self->builder = builder;
  self->addresses = fireside_addresses_new (input, builder, FIRESIDE_UNNAMED_BY_ADDRESS);
  self->strings = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->mappings.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->functions.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->location_messages.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->locations = g_array_new (FALSE, FALSE, sizeof (Location));
  self->frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  self->lines = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));

  while (fireside_protobuf_next (&message, &field))
    if (field.number == PROFILE_STRING_TABLE)
      g_array_append_val (self->strings, field.bytes);
    else if (field.number == PROFILE_MAPPING)
      add_message (&self->mappings, field.bytes);
    else if (field.number == PROFILE_FUNCTION)
      add_message (&self->functions, field.bytes);
    else if (field.number == PROFILE_LOCATION)
      add_message (&self->location_messages, field.bytes);
    else
      fireside_protobuf_keep_number (&field, self->values, N_PROFILE_FIELDS);

  self->mapping = read_mapping (self, 0);
  self->known_functions = g_new0 (Function, self->functions.messages->len);
  self->names = fireside_pprof_names_new (
      fireside_pprof_tables_get_string (self, self->values[PROFILE_DROP_FRAMES]),
      fireside_pprof_tables_get_string (self, self->values[PROFILE_KEEP_FRAMES]));
  if (fireside_pprof_names_has_bad_rule (self->names))
    fireside_builder_add_note (
        builder, _ ("The profile’s rule for dropping frames makes no sense, and was ignored."));

  for (guint i = 0; i < self->location_messages.messages->len; i++)
    {
      Location location =
          read_location (self, g_array_index (self->location_messages.messages, FiresideSpan, i));

      g_array_append_val (self->locations, location);
    }

  fireside_addresses_resolve (self->addresses);
  for (guint i = 0; i < self->locations->len; i++)
    if (g_array_index (self->locations, Location, i).site != FIRESIDE_NONE)
      add_site_frames (self, &g_array_index (self->locations, Location, i));
  return self;
}

void
fireside_pprof_tables_free (FiresidePprofTables *self)
{
  Table *tables[] = { &self->mappings, &self->functions, &self->location_messages };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_array_unref (tables[i]->messages);
      fireside_id_map_clear (&tables[i]->ids);
    }
  fireside_addresses_free (self->addresses);
  g_array_unref (self->strings);
  g_array_unref (self->locations);
  g_array_unref (self->frames);
  g_array_unref (self->lines);
  fireside_id_map_clear (&self->dropped);
  fireside_id_map_clear (&self->modules);
  fireside_pprof_names_free (self->names);
  g_free (self->known_functions);
  g_free (self);
}

/* Returns how many of the frames of @location come before the stack is cut. Dropped frames at the
 * root of a stack do not cut it, so @may_cut says whether any frame has been kept. */
static guint32
count_kept (FiresidePprofTables *self, Location location, gboolean *may_cut)
{
  for (guint32 i = 0; i < location.n_frames; i++)
    if (fireside_id_map_get (&self->dropped, location.first_frame + i) == FIRESIDE_NONE)
      *may_cut = TRUE;
    else if (*may_cut)
      return i;
  return location.n_frames;
}

/* Returns a stand-in for a location that the profile lacks. */
static Location
get_missing (FiresidePprofTables *self)
{
  if (self->missing.n_frames == 0)
    {
      self->missing = (Location){ self->frames->len, 1 };
      set_frame (self, self->frames->len,
                 (FiresideFrame){ fireside_add_missing_function (self->builder) }, FALSE);
    }
  return self->missing;
}

guint32
fireside_pprof_tables_put_frames (FiresidePprofTables *self,
                                  const GArray *ids,
                                  GArray *frames,
                                  guint *end)
{
  const guint64 *numbers = (const guint64 *) (gpointer) ids->data;
  guint length = *end;
  guint limit = length + FIRESIDE_MAX_DEPTH; /* past which the builder refuses the stack */
  gboolean may_cut = FALSE;
  guint32 trace = FIRESIDE_ROOT;

  for (guint i = ids->len; i-- > 0 && length <= limit;)
    {
      guint32 index = fireside_id_map_get (&self->location_messages.ids, numbers[i]);
      gboolean is_known = index != FIRESIDE_NONE;
      Location location =
          is_known ? g_array_index (self->locations, Location, index) : get_missing (self);
      guint32 n_kept = self->dropped.n_set > 0 && is_known ? count_kept (self, location, &may_cut)
                                                           : location.n_frames;

      if (G_UNLIKELY (length + n_kept > frames->len))
        g_array_set_size (frames, length + n_kept);
      for (guint32 n = 0; n < n_kept; n++)
        g_array_index (frames, FiresideFrame, length++) =
            g_array_index (self->frames, FiresideFrame, location.first_frame + n);

      trace = n_kept > 0 && is_known ? location.trace : trace;
      if (n_kept < location.n_frames)
        break;
    }
  *end = length;
  return trace;
}
