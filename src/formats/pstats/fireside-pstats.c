/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads what Python's cProfile and profile save. There is no specification; the layout is defined
 * by https://github.com/python/cpython/blob/main/Lib/pstats.py
 *
 * The file is one dictionary in marshal's encoding:
 *
 *   (file, line, name): (primitive calls, calls, self seconds, total seconds, callers)
 *
 * "callers" is a dictionary with the same kind of key. Each value has the part of the callee's
 * figures that is due to that caller, with the two counts swapped. A primitive call is one that is
 * not recursive. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/fireside-format.h"
#include "formats/pstats/fireside-marshal.h"
#include "formats/pstats/fireside-pstats-table.h"

typedef struct
{
  FiresideMarshal marshal;
  FiresidePstatsTable table;
  GStringChunk *names;
  gboolean is_sampled;
} Reader;

/* The top bit of an object's first byte only says that it may be referred to. */
static gboolean
starts_profile (FiresideSpan bytes)
{
  if (bytes.length < 2 || (bytes.data[0] & 0x7f) != '{')
    return FALSE;
  if (bytes.length == 2)
    return bytes.data[1] == '0';
  return ((bytes.data[1] & 0x7f) == ')' || (bytes.data[1] & 0x7f) == '(') && bytes.data[2] == 3;
}

static gboolean
recognize (const FiresideHead *head)
{
  return starts_profile (head->bytes);
}

/* "python -m profile" names its outermost frame by the script's code object. */
static FiresideSpan
get_name (Reader *self, FiresideMarshalValue name)
{
  g_autofree char *text = NULL;

  if (name.type != FIRESIDE_MARSHAL_CODE)
    return name.text;

  text =
      g_strdup_printf ("<code object %.*s>", (int) MIN (name.text.length, FIRESIDE_MAX_NAME_LENGTH),
                       name.text.length > 0 ? name.text.data : "");
  return fireside_span (g_string_chunk_insert_const (self->names, text));
}

FiresideFunctionInfo
fireside_pstats_describe (FiresideSpan file, gint64 line, FiresideSpan name)
{
  /* Each writer has its own mark for built-ins. */
  if (file.length == 0 || fireside_span_is (file, "~") || fireside_span_is (file, "<built-in>"))
    return (FiresideFunctionInfo){ .name = name };
  return (FiresideFunctionInfo){
    .name = name, .file = file, .line = fireside_to_line (line), .kind = FIRESIDE_KIND_JIT
  };
}

static FiresideMarshalValue
read_function (Reader *self)
{
  FiresideMarshalValue file = fireside_marshal_read (&self->marshal);
  FiresideMarshalValue line = fireside_marshal_read (&self->marshal);
  FiresideMarshalValue name = fireside_marshal_read (&self->marshal);
  FiresideFunctionInfo info = fireside_pstats_describe (
      file.text, fireside_cost_from_double (line.numbers[0], 0), get_name (self, name));

  if (file.type != FIRESIDE_MARSHAL_TEXT || self->marshal.cursor.failed
      || (name.type != FIRESIDE_MARSHAL_TEXT && name.type != FIRESIDE_MARSHAL_CODE))
    return (FiresideMarshalValue){ FIRESIDE_MARSHAL_OTHER };

  g_array_append_val (self->table.keys, info);
  return (FiresideMarshalValue){ FIRESIDE_MARSHAL_KEY, self->table.keys->len - 1 };
}

static FiresideMarshalValue
read_figures (Reader *self)
{
  FiresideMarshalValue figures = { FIRESIDE_MARSHAL_FIGURES };

  for (guint i = 0; i < G_N_ELEMENTS (figures.numbers); i++)
    {
      FiresideMarshalValue item = fireside_marshal_read (&self->marshal);

      figures.numbers[i] = item.type == FIRESIDE_MARSHAL_NUMBER ? item.numbers[0] : NAN;
    }
  return figures;
}

/* A tuple of three is a function, and one of four is a caller's figures. A tuple of one stands for
 * its item. */
static FiresideMarshalValue
read_value (Reader *self)
{
  FiresideMarshal *marshal = &self->marshal;
  FiresideMarshalHeader header = fireside_marshal_open (marshal);

  if (header.length == 1)
    return fireside_marshal_remember (marshal, header, fireside_marshal_read (marshal));
  if (header.length == 3)
    return fireside_marshal_remember (marshal, header, read_function (self));
  if (header.length == 4)
    return fireside_marshal_remember (marshal, header, read_figures (self));
  return fireside_marshal_finish (marshal, header);
}

/* Returns FALSE at the end of a dictionary. The sampling profiler marks its files with the entry
 * ("__sampled__",): True, which is passed over. */
static gboolean
read_key (Reader *self, guint32 *key)
{
  while (fireside_marshal_has_key (&self->marshal))
    {
      FiresideMarshalValue value = read_value (self);

      *key = value.key;
      if (value.type == FIRESIDE_MARSHAL_KEY)
        return TRUE;

      if (value.type == FIRESIDE_MARSHAL_TEXT && fireside_span_is (value.text, "__sampled__"))
        self->is_sampled = TRUE;
      else
        fireside_cursor_fail (&self->marshal.cursor);
      fireside_marshal_read (&self->marshal);
    }
  return FALSE;
}

static void
read_callers (Reader *self, const FiresidePstatsEntry *entry)
{
  FiresidePstatsCall call = { .callee = entry->key };

  if (fireside_marshal_open (&self->marshal).code != '{')
    fireside_cursor_fail (&self->marshal.cursor);

  while (read_key (self, &call.caller))
    {
      /* The module "profile" and the sampling profiler have only a count here. */
      FiresideMarshalValue value = read_value (self);
      gboolean has_figures = value.type == FIRESIDE_MARSHAL_FIGURES;

      call.calls = value.numbers[0];
      call.cumulative_seconds = has_figures ? value.numbers[3] : NAN;
      if (self->marshal.cursor.failed)
        return;
      g_array_append_val (self->table.calls, call);

      /* The sampling profiler's mark is lost when pstats saves the file again. But no profiler of
       * calls sees a function that returned, yet never took time and was never called afresh. */
      self->is_sampled |= !has_figures && entry->calls > 0 && entry->primitive_calls == 0
                          && entry->own_seconds == 0 && entry->cumulative_seconds > 0;
    }
}

static void
read_entry (Reader *self, guint32 key)
{
  FiresideMarshalValue figures;
  FiresidePstatsEntry entry;

  if (fireside_marshal_open (&self->marshal).length != 5)
    fireside_cursor_fail (&self->marshal.cursor);

  figures = read_figures (self);
  if (self->marshal.cursor.failed)
    return;

  entry = (FiresidePstatsEntry){ key, figures.numbers[0], figures.numbers[1], figures.numbers[2],
                                 figures.numbers[3] };
  g_array_append_val (self->table.entries, entry);
  read_callers (self, &entry);
}

static FiresideCost
to_cost (double seconds)
{
  return fireside_cost_from_double (seconds, FIRESIDE_PSTATS_DECIMALS);
}

/* pyinstrument counts no calls, and writes -1. */
static void
set_count (
    FiresideBuilder *builder, const char *id, const char *title, guint32 function, double count)
{
  if (count >= 0)
    fireside_builder_set_number (
        builder, fireside_builder_add_column (builder, id, title, FIRESIDE_COLUMN_COUNT), function,
        count);
}

/* pyinstrument counts a recursive function once for each of its frames, so a cost can exceed the
 * @whole. Returns @cost, or @whole if rounding explains the excess, or else @if_repeated. */
static FiresideCost
cap (FiresideCost cost, FiresideCost whole, FiresideCost if_repeated)
{
  if (whole == FIRESIDE_UNKNOWN || cost <= whole)
    return cost;
  return (double) cost > (double) whole * 1.001 ? if_repeated : whole;
}

void
fireside_pstats_add_calls (const FiresidePstatsTable *table, FiresideBuilder *builder)
{
  guint32 metric = fireside_builder_add_metric (builder, "time", FIRESIDE_UNIT_SECONDS,
                                                FIRESIDE_PSTATS_DECIMALS, FIRESIDE_EVIDENCE_ARCS);
  g_autofree guint32 *functions = g_new (guint32, table->keys->len);
  FiresideCost whole = table->is_whole ? 0 : FIRESIDE_UNKNOWN;

  for (guint i = 0; i < table->keys->len; i++)
    functions[i] = fireside_builder_add_function (
        builder, &g_array_index (table->keys, FiresideFunctionInfo, i));
  for (guint i = 0; i < table->entries->len; i++)
    whole = fireside_cost_add (
        whole, to_cost (g_array_index (table->entries, FiresidePstatsEntry, i).own_seconds));

  for (guint i = 0; i < table->entries->len; i++)
    {
      const FiresidePstatsEntry *entry = &g_array_index (table->entries, FiresidePstatsEntry, i);
      FiresideCost own = to_cost (entry->own_seconds), total = to_cost (entry->cumulative_seconds);
      FiresideRow row = { functions[entry->key], FIRESIDE_NONE, own, cap (total, whole, own),
                          cap (total, whole, whole) };

      fireside_builder_add_row (builder, metric, &row);
      set_count (builder, "calls", _ ("Calls"), row.function, entry->calls);
      set_count (builder, "primitive_calls", _ ("Primitive Calls"), row.function,
                 entry->primitive_calls);
    }

  for (guint i = 0; i < table->calls->len; i++)
    {
      const FiresidePstatsCall *call = &g_array_index (table->calls, FiresidePstatsCall, i);
      FiresideArc arc = {
        functions[call->caller],
        functions[call->callee],
        call->calls >= 0 ? fireside_cost_from_double (call->calls, 0) : FIRESIDE_UNKNOWN,
        cap (to_cost (call->cumulative_seconds), whole, FIRESIDE_UNKNOWN),
      };

      fireside_builder_add_arc (builder, metric, &arc);
    }
}

/* Reads the profile at the start of @file, and leaves the cursor after it. Returns NULL if it has
 * no figures. */
static FiresideBuilder *
read_run (FiresideInput *input, FiresideCursor *file)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionInfo));
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (FiresidePstatsEntry));
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FiresidePstatsCall));
  g_autoptr (GStringChunk) names = g_string_chunk_new (64);
  Reader self = { fireside_marshal_make (file->rest), { keys, entries, calls }, names };
  FiresideBuilder *builder;
  guint32 key;

  if (fireside_marshal_open (&self.marshal).code != '{')
    fireside_cursor_fail (&self.marshal.cursor);
  while (read_key (&self, &key))
    read_entry (&self, key);

  *file = self.marshal.cursor;
  self.table.is_whole = !file->failed;
  fireside_marshal_clear (&self.marshal);
  if (entries->len == 0)
    return NULL;

  builder = fireside_input_add_run (input);
  if (self.is_sampled)
    fireside_pstats_add_samples (&self.table, builder);
  else
    fireside_pstats_add_calls (&self.table, builder);
  return builder;
}

/* Profiles that were joined with "cat" are a run each. */
static gboolean
read_pstats (FiresideInput *input, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  FiresideBuilder *last = NULL;
  FiresideCursor file;
  guint n_runs = 0;

  fireside_input_append (input, bytes, G_MAXUINT64);
  file = fireside_cursor (fireside_span_of (bytes));
  do
    {
      FiresideBuilder *builder = read_run (input, &file);
      g_autofree char *name = g_strdup_printf ("profile %u", ++n_runs);

      if (builder != NULL && (n_runs > 1 || starts_profile (file.rest)))
        fireside_builder_set_name (builder, fireside_span (name));
      last = builder != NULL ? builder : last;
    }
  while (starts_profile (file.rest) && fireside_input_check (input, NULL));

  if (last == NULL)
    return !file.failed
           || fireside_input_fail (input, error,
                                   _ ("The file is cut off before its first figures"));
  if (file.failed || fireside_span_trim (file.rest).length > 0)
    fireside_builder_note_cut (last,
                               _ ("The file is cut off or damaged. Only its first part was read."));
  return TRUE;
}

const FiresideFormat fireside_pstats_format = {
  .id = "pstats",
  .title = N_ ("Python profile"),
  .recognize = recognize,
  .read = read_pstats,
};
