/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/fireside-digest-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-namesakes.h"
#include "formats/v8/fireside-v8-private.h"

/* What has been read of a node whose object is still open. */
typedef struct
{
  guint32 node;
  gboolean in_children;
  GString *name;
  GString *url;
  gint64 line;
  gint64 column;
  guint32 script;
  GArray *ticks; /* FiresideLineCost */
} Open;

struct _FiresideV8Decoder
{
  FiresideJsonReader *json;
  FiresideBuilder *builder;
  GArray *open; /* an Open per depth; deeper ones are kept for their buffers */

  /* Each distinct call frame is described once. */
  FiresideDigestMap frames;
  GArray *starts; /* a FiresideFunctionStart per call frame */
};

static void
clear_open (gpointer data)
{
  Open *open = data;

  g_string_free (open->name, TRUE);
  g_string_free (open->url, TRUE);
  g_array_unref (open->ticks);
}

FiresideV8Decoder *
fireside_v8_decoder_new (FiresideJsonReader *json, FiresideBuilder *builder)
{
  FiresideV8Decoder *self = g_new0 (FiresideV8Decoder, 1);

  self->json = json;
  self->builder = builder;
  self->open = g_array_new (FALSE, FALSE, sizeof (Open));
  self->starts = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionStart));
  fireside_digest_map_init (&self->frames);
  g_array_set_clear_func (self->open, clear_open);
  return self;
}

void
fireside_v8_decoder_free (FiresideV8Decoder *self)
{
  g_array_unref (self->open);
  fireside_digest_map_clear (&self->frames);
  g_array_unref (self->starts);
  g_free (self);
}

guint32
fireside_v8_add_function (FiresideBuilder *builder,
                          FiresideSpan name,
                          FiresideSpan url,
                          gint64 line)
{
  g_autofree char *path = NULL;
  FiresideFunctionInfo info = {
    .name = name.length > 0 ? name : fireside_span ("(anonymous)"),
    .file = fireside_url_to_path (url, &path),
    .line = fireside_to_line (line),
    .kind = url.length > 0 ? FIRESIDE_KIND_JIT : FIRESIDE_KIND_NATIVE,
  };

  if (fireside_span_is (info.name, "(root)"))
    return FIRESIDE_NONE;
  if (fireside_span_is (info.name, "(idle)") || fireside_span_is (info.name, "(program)"))
    info.kind = FIRESIDE_KIND_GROUP;

  return fireside_builder_add_function (builder, &info);
}

/* Scripts from eval() and its kin have no URL, so their lines coincide. They count as lying side by
 * side, in the order in which they were compiled. */
static gint64
get_column (const Open *open)
{
  gint64 column = CLAMP (open->column, 0, G_MAXINT32);

  return open->url->len == 0 && open->line > 0 ? (gint64) open->script << 31 | column : column;
}

static guint32
get_frame (FiresideV8Decoder *self, const Open *open)
{
  gint64 place[] = { open->line, get_column (open) };
  FiresideDigest digest = { 0 };
  guint32 frame;

  digest = fireside_digest (digest, (FiresideSpan){ (const char *) place, sizeof place });
  digest = fireside_digest (digest, fireside_span_of (open->name));
  digest = fireside_digest (digest, fireside_span_of (open->url));
  if (!fireside_digest_map_find (&self->frames, digest, &frame))
    {
      FiresideFunctionStart start = { fireside_v8_add_function (
                                          self->builder, fireside_span (open->name->str),
                                          fireside_span_of (open->url), open->line),
                                      place[1] };

      frame = self->starts->len;
      g_array_append_val (self->starts, start);
      fireside_digest_map_add (&self->frames, digest, frame);
    }
  return frame;
}

void
fireside_v8_decoder_finish (FiresideV8Decoder *self)
{
  fireside_number_namesakes (self->builder, self->starts);
}

guint32
fireside_v8_decoder_get_function (const FiresideV8Decoder *self, guint32 frame)
{
  return g_array_index (self->starts, FiresideFunctionStart, frame).function;
}

static void
close_node (FiresideV8Decoder *self, FiresideV8Profile *profile, Open *open)
{
  FiresideV8Node *node = &g_array_index (profile->nodes, FiresideV8Node, open->node);
  g_autofree char *path = NULL;
  guint32 file = 0;

  /* Only the old layout counts lines from 1. */
  if (!profile->is_nested || node->hits == FIRESIDE_UNKNOWN)
    open->line = fireside_cost_add (open->line, 1);
  if (fireside_json_is_broken (self->json) && open->name->len == 0)
    g_string_assign (open->name, "[unknown]");

  node->frame = get_frame (self, open);
  if (open->ticks->len > 0 && fireside_v8_decoder_get_function (self, node->frame) != FIRESIDE_NONE)
    file = fireside_builder_add_location (
        self->builder, fireside_url_to_path (fireside_span_of (open->url), &path), 0);

  for (guint i = 0; file != 0 && i < open->ticks->len; i++)
    {
      FiresideLineCost ticks = g_array_index (open->ticks, FiresideLineCost, i);

      ticks.function = node->frame;
      ticks.file = file;
      g_array_append_val (profile->lines, ticks);
    }
}

static Open *
open_node (FiresideV8Decoder *self, FiresideV8Profile *profile, guint depth)
{
  FiresideV8Node node = {
    FIRESIDE_UNKNOWN,
    FIRESIDE_UNKNOWN,
    FIRESIDE_UNKNOWN,
    FIRESIDE_UNKNOWN,
    depth > 0 ? g_array_index (self->open, Open, depth - 1).node : FIRESIDE_NONE,
    FIRESIDE_NONE,
  };
  Open *open;

  if (depth == self->open->len)
    g_array_append_vals (self->open,
                         &(Open){ .name = g_string_new (NULL),
                                  .url = g_string_new (NULL),
                                  .ticks = g_array_new (FALSE, FALSE, sizeof (FiresideLineCost)) },
                         1);

  open = &g_array_index (self->open, Open, depth);
  *open = (Open){ profile->nodes->len,
                  FALSE,
                  g_string_truncate (open->name, 0),
                  g_string_truncate (open->url, 0),
                  FIRESIDE_UNKNOWN,
                  0,
                  0,
                  g_array_set_size (open->ticks, 0) };
  g_array_append_val (profile->nodes, node);
  return open;
}

static void
read_frame_key (FiresideJsonReader *json, Open *open, FiresideSpan key)
{
  if (fireside_span_is (key, "functionName"))
    fireside_json_copy_text (json, open->name);
  else if (fireside_span_is (key, "url"))
    fireside_json_copy_text (json, open->url);
  else if (fireside_span_is (key, "lineNumber"))
    open->line = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "columnNumber"))
    open->column = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "scriptId"))
    open->script = fireside_json_read_index (json);
  else
    fireside_json_skip (json);
}

static void
read_ticks (FiresideJsonReader *json, GArray *lines)
{
  FiresideLineCost ticks = { 0 };

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "line"))
      ticks.line = fireside_to_line (fireside_json_read_integer (json));
    else if (fireside_span_is (key, "ticks"))
      ticks.cost = fireside_json_read_integer (json);
    else
      fireside_json_skip (json);

  if (ticks.line > 0 && ticks.cost > 0)
    g_array_append_val (lines, ticks);
}

static void
read_node_key (FiresideJsonReader *json, FiresideV8Node *node, Open *open, FiresideSpan key)
{
  if (fireside_span_is (key, "id"))
    node->id = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "callFrame"))
    fireside_json_foreach_key (json, inner)
      read_frame_key (json, open, inner);
  else if (fireside_span_is (key, "hitCount"))
    node->hits = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "children"))
    open->in_children = fireside_json_enter_array (json);
  else if (fireside_span_is (key, "parent"))
    node->parent_id = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "selfSize"))
    node->bytes = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "positionTicks"))
    fireside_json_foreach_item (json)
      read_ticks (json, open->ticks);
  else
    read_frame_key (json, open, key);
}

/* Children are ids in the current layout, and whole nodes in the others. */
static void
read_node (FiresideV8Decoder *self, FiresideV8Profile *profile)
{
  FiresideJsonReader *json = self->json;
  guint depth = 0;

  if (fireside_json_enter_object (json))
    open_node (self, profile, depth++);

  while (depth > 0)
    {
      Open *open = &g_array_index (self->open, Open, depth - 1);
      FiresideSpan key;

      if (open->in_children && !fireside_json_next_item (json))
        {
          open->in_children = FALSE;
        }
      else if (open->in_children && fireside_json_peek (json) == FIRESIDE_JSON_OBJECT)
        {
          fireside_json_enter_object (json);
          open_node (self, profile, depth++);
        }
      else if (open->in_children)
        {
          g_array_append_vals (profile->links,
                               &(FiresideV8Link){ open->node, fireside_json_read_integer (json) },
                               1);
        }
      else if (fireside_json_next_key (json, &key))
        {
          read_node_key (json, &g_array_index (profile->nodes, FiresideV8Node, open->node), open,
                         key);
        }
      else
        {
          close_node (self, profile, open);
          depth--;
        }
    }
}

/* A heap's samples are objects, which repeat what its tree says. */
static void
read_numbers (FiresideJsonReader *json, guint decimals, GArray *numbers)
{
  fireside_json_foreach_item (json)
    if (fireside_json_peek (json) == FIRESIDE_JSON_OBJECT)
      fireside_json_skip (json);
    else
      g_array_append_vals (numbers, &(gint64){ fireside_json_read_cost (json, decimals) }, 1);
}

static void
read_key (FiresideV8Decoder *self, FiresideV8Profile *profile, FiresideSpan key)
{
  FiresideJsonReader *json = self->json;

  if (fireside_span_is (key, "nodes"))
    {
      fireside_json_foreach_item (json)
        read_node (self, profile);
    }
  else if (fireside_span_is (key, "head"))
    {
      profile->is_nested = TRUE;
      read_node (self, profile);
    }
  else if (fireside_span_is (key, "samples"))
    read_numbers (json, 0, profile->samples);
  else if (fireside_span_is (key, "timeDeltas"))
    read_numbers (json, 3, profile->deltas);
  else if (fireside_span_is (key, "timestamps"))
    read_numbers (json, 3, profile->timestamps);
  else if (fireside_span_is (key, "startTime"))
    profile->start = fireside_json_read_cost (json, 3);
  else if (fireside_span_is (key, "endTime"))
    profile->end = fireside_json_read_cost (json, 3);
  else
    fireside_json_skip (json);
}

void
fireside_v8_decoder_read (FiresideV8Decoder *self, FiresideV8Profile *profile)
{
  /* Traces wrap a profile once more, and so does the inspector's protocol. */
  fireside_json_foreach_key (self->json, key)
    if (fireside_span_is (key, "cpuProfile") || fireside_span_is (key, "profile"))
      fireside_json_foreach_key (self->json, inner)
        read_key (self, profile, inner);
    else
      read_key (self, profile, key);
}
