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

typedef struct
{
  FiresideFrame frame;
  gboolean is_dropped;
} Frame;

typedef struct
{
  guint32 first_frame; /* innermost first */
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
  GArray *frames;
  GArray *site_frames;   /* FiresideFrame, of one location */
  FiresideIdMap modules; /* by the id of a mapping */
  FiresidePprofNames *names;
  FiresidePprofName *function_names; /* one per function; all zero until it is needed */
};

FiresideSpan
fireside_pprof_tables_get_string (FiresidePprofTables *self, guint64 index)
{
  return index < self->strings->len ? g_array_index (self->strings, FiresideSpan, index)
                                    : FIRESIDE_NO_SPAN;
}

static void
add_message (Table *table, FiresideSpan message)
{
  guint64 values[2];

  fireside_protobuf_read_numbers (message, values, G_N_ELEMENTS (values));
  fireside_id_map_set (&table->ids, values[1], table->messages->len);
  g_array_append_val (table->messages, message);
}

/* A message that is not there reads as all zero. */
static gboolean
look_up (const Table *table, guint64 id, guint64 *values, guint n_values)
{
  guint32 index = fireside_id_map_get (&table->ids, id);

  fireside_protobuf_read_numbers (index != FIRESIDE_NONE
                                      ? g_array_index (table->messages, FiresideSpan, index)
                                      : FIRESIDE_NO_SPAN,
                                  values, n_values);
  return index != FIRESIDE_NONE;
}

/* Many lines share a function, so its name is worked out only once. */
static FiresidePprofName
get_name (FiresidePprofTables *self, const guint64 *function)
{
  FiresidePprofName *name =
      &self->function_names[fireside_id_map_get (&self->functions.ids, function[FUNCTION_ID])];

  if (name->name.data == NULL)
    *name = fireside_pprof_names_describe (
        self->names, fireside_pprof_tables_get_string (self, function[FUNCTION_NAME]),
        fireside_pprof_tables_get_string (self, function[FUNCTION_SYSTEM_NAME]));
  return *name;
}

static Frame
read_line (FiresidePprofTables *self, FiresideSpan message, FiresideSpan module)
{
  guint64 line[N_LINE_FIELDS], function[N_FUNCTION_FIELDS];
  FiresideFunctionInfo info = { .module = module };
  FiresidePprofName name;
  guint32 number;

  fireside_protobuf_read_numbers (message, line, N_LINE_FIELDS);
  if (!look_up (&self->functions, line[LINE_FUNCTION_ID], function, N_FUNCTION_FIELDS))
    return (Frame){ { fireside_add_missing_function (self->builder) } };

  name = get_name (self, function);
  info.name = name.name;
  info.signature = name.signature;
  info.file = fireside_pprof_tables_get_string (self, function[FUNCTION_FILENAME]);
  info.line = fireside_to_line ((gint64) function[FUNCTION_START_LINE]);
  info.kind = fireside_guess_kind (info.name, module);
  number = fireside_to_line ((gint64) line[LINE_LINE]);

  return (Frame){
    { fireside_builder_add_function (self->builder, &info),
      number > 0 ? fireside_builder_add_location (self->builder, info.file, number) : 0 },
    name.is_dropped,
  };
}

static guint32
trace_site (FiresidePprofTables *self, guint32 site)
{
  return site != FIRESIDE_NONE ? fireside_builder_add_leaf_trace (self->builder, site)
                               : FIRESIDE_ROOT;
}

static guint32
add_named_site (FiresidePprofTables *self,
                const Location *location,
                guint32 module,
                guint64 address)
{
  g_array_set_size (self->site_frames, location->n_frames);
  for (guint32 i = 0; i < location->n_frames; i++)
    g_array_index (self->site_frames, FiresideFrame, location->n_frames - 1 - i) =
        g_array_index (self->frames, Frame, location->first_frame + i).frame;
  return fireside_addresses_add_named (self->addresses, module, address,
                                       (const FiresideFrame *) (gpointer) self->site_frames->data,
                                       location->n_frames);
}

static Location
read_location (FiresidePprofTables *self, FiresideSpan bytes)
{
  guint64 values[N_LOCATION_FIELDS], mapping[N_MAPPING_FIELDS];
  Location location = { self->frames->len, 0, FIRESIDE_NONE };
  FiresideCursor message = fireside_cursor (bytes);
  FiresideModuleInfo module = { 0 };
  FiresideProtoField field;
  guint64 address;
  guint32 id;

  fireside_protobuf_read_numbers (bytes, values, N_LOCATION_FIELDS);
  look_up (&self->mappings, values[LOCATION_MAPPING_ID], mapping, N_MAPPING_FIELDS);
  module.path = fireside_pprof_tables_get_string (self, mapping[MAPPING_FILENAME]);
  module.build_id = fireside_pprof_tables_get_string (self, mapping[MAPPING_BUILD_ID]);

  while (fireside_protobuf_next (&message, &field))
    if (field.number == LOCATION_LINE)
      {
        Frame frame = read_line (self, field.bytes, module.path);

        g_array_append_val (self->frames, frame);
        location.n_frames++;
      }

  /* The last line is of the function that all others are inlined into. */
  for (guint32 i = 0; i + 1 < location.n_frames; i++)
    {
      FiresideFrame *frame = &g_array_index (self->frames, Frame, location.first_frame + i).frame;

      frame->location =
          fireside_builder_inline_location (self->builder, frame->location, FIRESIDE_NONE);
    }

  id = fireside_id_map_get (&self->modules, mapping[MAPPING_ID]);
  if (id == FIRESIDE_NONE)
    fireside_id_map_set (&self->modules, mapping[MAPPING_ID],
                         id = fireside_addresses_add_module (self->addresses, &module));

  address = values[LOCATION_ADDRESS] - mapping[MAPPING_MEMORY_START] + mapping[MAPPING_FILE_OFFSET];
  if (location.n_frames == 0)
    location.site = fireside_addresses_add (self->addresses, id, address);
  else if (values[LOCATION_ADDRESS] != 0)
    location.trace = trace_site (self, add_named_site (self, &location, id, address));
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
  for (guint i = location->n_frames; i-- > 0;)
    {
      FiresideSpan name =
          fireside_span (fireside_builder_get_function (self->builder, frames[i].function)->name);
      Frame frame = { frames[i],
                      fireside_pprof_names_describe (self->names, name, name).is_dropped };

      g_array_append_val (self->frames, frame);
    }
}

FiresidePprofTables *
fireside_pprof_tables_new (FiresideInput *input, FiresideBuilder *builder, FiresideSpan profile)
{
  FiresidePprofTables *self = g_new0 (FiresidePprofTables, 1);
  FiresideCursor message = fireside_cursor (profile);
  guint64 values[N_PROFILE_FIELDS];
  FiresideProtoField field;

  self->builder = builder;
  self->addresses = fireside_addresses_new (input, builder, FIRESIDE_UNNAMED_BY_ADDRESS);
  self->strings = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->mappings.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->functions.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->location_messages.messages = g_array_new (FALSE, FALSE, sizeof (FiresideSpan));
  self->locations = g_array_new (FALSE, FALSE, sizeof (Location));
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  self->site_frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));

  while (fireside_protobuf_next (&message, &field))
    if (field.number == PROFILE_STRING_TABLE)
      g_array_append_val (self->strings, field.bytes);
    else if (field.number == PROFILE_MAPPING)
      add_message (&self->mappings, field.bytes);
    else if (field.number == PROFILE_FUNCTION)
      add_message (&self->functions, field.bytes);
    else if (field.number == PROFILE_LOCATION)
      add_message (&self->location_messages, field.bytes);

  fireside_protobuf_read_numbers (profile, values, N_PROFILE_FIELDS);
  self->function_names = g_new0 (FiresidePprofName, self->functions.messages->len);
  self->names = fireside_pprof_names_new (
      fireside_pprof_tables_get_string (self, values[PROFILE_DROP_FRAMES]),
      fireside_pprof_tables_get_string (self, values[PROFILE_KEEP_FRAMES]));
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
  g_array_unref (self->site_frames);
  fireside_id_map_clear (&self->modules);
  fireside_pprof_names_free (self->names);
  g_free (self->function_names);
  g_free (self);
}

static inline void
put_frame (GArray *frames, guint *length, FiresideFrame frame)
{
  if (G_UNLIKELY (*length == frames->len))
    g_array_set_size (frames, *length + 64);
  g_array_index (frames, FiresideFrame, (*length)++) = frame;
}

guint32
fireside_pprof_tables_append_frames (FiresidePprofTables *self, const GArray *ids, GArray *frames)
{
  guint length = frames->len;
  guint limit = length + FIRESIDE_MAX_DEPTH; /* past which the builder refuses the stack */
  gboolean may_cut = FALSE, is_cut = FALSE;
  guint32 trace = FIRESIDE_ROOT;

  for (guint i = ids->len; i-- > 0 && !is_cut && length <= limit;)
    {
      guint32 index =
          fireside_id_map_get (&self->location_messages.ids, g_array_index (ids, guint64, i));
      Location location = { 0 };

      if (index != FIRESIDE_NONE)
        location = g_array_index (self->locations, Location, index);
      else
        put_frame (frames, &length,
                   (FiresideFrame){ fireside_add_missing_function (self->builder) });

      for (guint32 n = location.n_frames; n-- > 0;)
        {
          const Frame *frame = &g_array_index (self->frames, Frame, location.first_frame + n);

          /* Dropped frames at the root of a stack do not cut it. */
          is_cut = frame->is_dropped && may_cut;
          may_cut |= !frame->is_dropped;
          if (is_cut)
            break;
          put_frame (frames, &length, frame->frame);
          trace = location.trace;
        }
    }
  g_array_set_size (frames, length);
  return trace;
}
