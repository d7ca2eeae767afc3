/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What Python's cProfile and profile save: one dictionary in marshal's encoding.
 *
 *   (file, line, name): (primitive calls, calls, own seconds, cumulative seconds, callers)
 *
 * "callers" has the same keys, and the callee's figures under each, with the two counts swapped. */

#include <glib/gi18n.h>

#include "formats/fireside-cursor.h"
#include "formats/fireside-format.h"
#include "formats/fireside-frame-name.h"

#define FLAG_REFERENCED 0x80
#define DECIMALS 9

typedef enum
{
  VALUE_OTHER,
  VALUE_NUMBER,
  VALUE_TEXT,
  VALUE_FUNCTION,
  VALUE_FIGURES,
} ValueType;

/* The few kinds of object that a profile holds, boiled down. */
typedef struct
{
  ValueType type;
  guint32 function;
  FiresideSpan text;
  double numbers[4];
} Value;

typedef struct
{
  FiresideBuilder *builder;
  FiresideCursor cursor;
  GArray *referenced; /* Value */
  GArray *interned;   /* Value; only Python 2 refers to these */
  GArray *rows;
  GArray *arcs;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  const guint8 *bytes = (const guint8 *) head->bytes.data;

  if (head->bytes.length < 2 || (bytes[0] & ~FLAG_REFERENCED) != '{')
    return FALSE;
  if (head->bytes.length == 2)
    return bytes[1] == '0';
  return ((bytes[1] & ~FLAG_REFERENCED) == ')' || (bytes[1] & ~FLAG_REFERENCED) == '(')
         && bytes[2] == 3;
}

/* An object takes its place among the references before its children do. */
static char
read_type (Reader *self, guint32 *slot)
{
  guint byte = (guint) fireside_cursor_read (&self->cursor, 1);

  *slot = byte & FLAG_REFERENCED ? self->referenced->len : FIRESIDE_NONE;
  if (*slot != FIRESIDE_NONE)
    g_array_set_size (self->referenced, *slot + 1);
  return (char) (byte & ~FLAG_REFERENCED);
}

static Value
remember (Reader *self, guint32 slot, Value value)
{
  if (slot != FIRESIDE_NONE)
    g_array_index (self->referenced, Value, slot) = value;
  return value;
}

static Value
fail (Reader *self)
{
  fireside_cursor_fail (&self->cursor);
  return (Value){ VALUE_OTHER };
}

static Value
recall (Reader *self, GArray *values)
{
  guint64 index = fireside_cursor_read (&self->cursor, 4);

  return index < values->len ? g_array_index (values, Value, index) : fail (self);
}

static Value
make_number (double number)
{
  return (Value){ VALUE_NUMBER, .numbers = { number } };
}

static Value
read_text (Reader *self, gsize length_size)
{
  guint64 length = fireside_cursor_read (&self->cursor, length_size);

  return (Value){ VALUE_TEXT, .text = fireside_cursor_take (&self->cursor, length) };
}

/* In digits of 15 bits, lowest first. */
static Value
read_long (Reader *self)
{
  gint64 n_digits = (gint32) fireside_cursor_read (&self->cursor, 4);
  double number = 0;

  for (gint64 i = 0; i < ABS (n_digits) && !self->cursor.failed; i++)
    number += ldexp ((double) fireside_cursor_read (&self->cursor, 2), 15 * (int) MIN (i, 60));
  return make_number (n_digits < 0 ? -number : number);
}

static Value
read_scalar (Reader *self, char type)
{
  double number;
  Value value;

  switch (type)
    {
    case 'i':
      return make_number ((gint32) fireside_cursor_read (&self->cursor, 4));
    case 'I':
      return make_number ((double) (gint64) fireside_cursor_read (&self->cursor, 8));
    case 'l':
      return read_long (self);
    case 'g':
      return make_number (fireside_cursor_read_double (&self->cursor));
    case 'f':
      return fireside_span_to_double (read_text (self, 1).text, &number) ? make_number (number)
                                                                         : fail (self);
    case 'z':
    case 'Z':
      return read_text (self, 1);
    case 'a':
    case 'A':
    case 'u':
    case 's':
      return read_text (self, 4);
    case 't':
      value = read_text (self, 4);
      g_array_append_val (self->interned, value);
      return value;
    case 'r':
      return recall (self, self->referenced);
    case 'R':
      return recall (self, self->interned);
    case 'N':
      return (Value){ VALUE_OTHER };
    default:
      return fail (self);
    }
}

static Value
read_item (Reader *self)
{
  guint32 slot;
  char type = read_type (self, &slot);

  return remember (self, slot, read_scalar (self, type));
}

/* 0 unless @type starts a tuple. */
static guint64
read_length (Reader *self, char type)
{
  if (type != ')' && type != '(' && type != '[')
    return 0;
  return fireside_cursor_read (&self->cursor, type == ')' ? 1 : 4);
}

static Value
read_function (Reader *self)
{
  Value file = read_item (self), line = read_item (self), name = read_item (self);
  FiresideFunctionInfo info = { .name = name.text };

  if (file.type != VALUE_TEXT || name.type != VALUE_TEXT || self->cursor.failed)
    return fail (self);

  /* Each writer has its own mark for built-ins. */
  if (file.text.length > 0 && !fireside_span_is (file.text, "~")
      && !fireside_span_is (file.text, "<built-in>"))
    info = (FiresideFunctionInfo){ name.text, .file = file.text,
                                   .line = fireside_to_line (
                                       fireside_cost_from_double (line.numbers[0], 0)),
                                   .kind = FIRESIDE_KIND_JIT };
  return (Value){ VALUE_FUNCTION, fireside_builder_add_function (self->builder, &info) };
}

static Value
read_figures (Reader *self)
{
  Value figures = { VALUE_FIGURES };

  for (guint i = 0; i < G_N_ELEMENTS (figures.numbers); i++)
    {
      Value item = read_item (self);

      figures.numbers[i] = item.type == VALUE_NUMBER ? item.numbers[0] : NAN;
    }
  return figures;
}

static Value
read_value (Reader *self)
{
  guint32 slot;
  char type = read_type (self, &slot);
  guint64 length = read_length (self, type);

  if (length == 3)
    return remember (self, slot, read_function (self));
  return remember (self, slot, length == 4 ? read_figures (self) : read_scalar (self, type));
}

/* Returns FALSE at the end of a dictionary. */
static gboolean
read_key (Reader *self, guint32 *function)
{
  Value key;

  if (fireside_span_strip_prefix (&self->cursor.rest, "0"))
    return FALSE;

  key = read_value (self);
  if (key.type != VALUE_FUNCTION)
    fail (self);
  *function = key.function;
  return !self->cursor.failed;
}

/* pyinstrument counts no calls, and writes -1. */
static gint64
to_calls (double number)
{
  return number >= 0 ? fireside_cost_from_double (number, 0) : FIRESIDE_UNKNOWN;
}

static void
read_callers (Reader *self, guint32 callee)
{
  FiresideArc arc = { .callee = callee };
  guint32 slot;

  if (read_type (self, &slot) != '{')
    fail (self);

  while (read_key (self, &arc.caller))
    {
      /* The module "profile" has only a count here. */
      Value value = read_value (self);

      arc.calls = to_calls (value.numbers[0]);
      arc.cost = value.type == VALUE_FIGURES
                     ? fireside_cost_from_double (value.numbers[3], DECIMALS)
                     : FIRESIDE_UNKNOWN;
      if (!self->cursor.failed)
        g_array_append_val (self->arcs, arc);
    }
}

static void
set_count (Reader *self, const char *id, const char *title, guint32 function, double count)
{
  if (count >= 0)
    fireside_builder_set_number (
        self->builder,
        fireside_builder_add_column (self->builder, id, title, FIRESIDE_COLUMN_COUNT), function,
        count);
}

static void
read_entry (Reader *self, guint32 function)
{
  FiresideRow row = { function, FIRESIDE_NONE };
  guint32 slot;
  Value figures;

  if (read_length (self, read_type (self, &slot)) != 5)
    fail (self);

  figures = read_figures (self);
  if (self->cursor.failed)
    return;

  row.self = fireside_cost_from_double (figures.numbers[2], DECIMALS);
  row.total = row.total_max = fireside_cost_from_double (figures.numbers[3], DECIMALS);
  g_array_append_val (self->rows, row);
  set_count (self, "calls", _ ("Calls"), function, figures.numbers[1]);
  set_count (self, "primitive_calls", _ ("Primitive Calls"), function, figures.numbers[0]);
  read_callers (self, function);
}

static void
add_figures (Reader *self)
{
  guint32 metric = fireside_builder_add_metric (self->builder, "time", FIRESIDE_UNIT_SECONDS,
                                                DECIMALS, FIRESIDE_EVIDENCE_ARCS);
  FiresideCost whole = self->cursor.failed ? FIRESIDE_UNKNOWN : 0;

  for (guint i = 0; i < self->rows->len; i++)
    whole = fireside_cost_add (whole, g_array_index (self->rows, FiresideRow, i).self);

  for (guint i = 0; i < self->rows->len; i++)
    {
      FiresideRow row = g_array_index (self->rows, FiresideRow, i);

      /* pyinstrument counts recursion again and again, which leaves only bounds. */
      if (whole != FIRESIDE_UNKNOWN && row.total > whole)
        {
          row.total = (double) row.total > (double) whole * 1.001 ? row.self : whole;
          row.total_max = whole;
        }
      fireside_builder_add_row (self->builder, metric, &row);
    }

  for (guint i = 0; i < self->arcs->len; i++)
    {
      FiresideArc arc = g_array_index (self->arcs, FiresideArc, i);

      if (whole != FIRESIDE_UNKNOWN && arc.cost > whole)
        arc.cost = (double) arc.cost > (double) whole * 1.001 ? FIRESIDE_UNKNOWN : whole;
      fireside_builder_add_arc (self->builder, metric, &arc);
    }
}

static gboolean
read_pstats (FiresideInput *input, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GArray) referenced = g_array_new (FALSE, TRUE, sizeof (Value));
  g_autoptr (GArray) interned = g_array_new (FALSE, FALSE, sizeof (Value));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (FiresideRow));
  g_autoptr (GArray) arcs = g_array_new (FALSE, FALSE, sizeof (FiresideArc));
  Reader self = {
    fireside_input_add_run (input), { FIRESIDE_NO_SPAN }, referenced, interned, rows, arcs
  };
  guint32 slot, function;

  fireside_input_append (input, bytes, G_MAXUINT64);
  self.cursor = fireside_cursor (fireside_span_of (bytes));
  if (read_type (&self, &slot) != '{')
    fail (&self);
  while (read_key (&self, &function))
    read_entry (&self, function);

  if (rows->len == 0)
    return !self.cursor.failed
           || fireside_input_fail (input, error,
                                   _ ("The file is cut off before its first figures"));
  if (self.cursor.failed)
    fireside_builder_add_note (self.builder,
                               _ ("The file is cut off or damaged. Only its first part was read."));
  add_figures (&self);
  return TRUE;
}

const FiresideFormat fireside_pstats_format = {
  .id = "pstats",
  .title = N_ ("Python profile"),
  .recognize = recognize,
  .read = read_pstats,
};
