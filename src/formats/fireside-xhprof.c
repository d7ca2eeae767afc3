/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the array that PHP's XHProf and Tideways return, saved by json_encode() or serialize():
 * https://www.php.net/manual/en/function.xhprof-disable.php
 *
 *   {"main()==>fib": {"ct": 1, "wt": 70}, "fib==>fib@1": {"ct": 2, "wt": 60}, "main()": {...}}
 *   a:3:{s:12:"main()==>fib";a:2:{s:2:"ct";i:1;s:2:"wt";i:70;}...}
 *
 * Each entry has the inclusive figures of the calls from one function to another, and "fib@1" is
 * fib inside itself. XHGui wraps the array as "profile", and exports a list of such objects. The
 * sampling mode has entries of another kind: "1429660621.200000": "main()==>sleep". */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "io/fireside-json-reader.h"

/* Each run has tables of its own, so a small file must not be able to hold millions. */
#define MAX_RUNS 1000

#define ARROW "==>"

static const struct
{
  const char *key;
  const char *metric;
  FiresideUnit unit;
  gboolean is_signed;
} fields[] = {
  { "ct" },
  { "wt", "wall", FIRESIDE_UNIT_SECONDS },
  { "cpu", "cpu", FIRESIDE_UNIT_SECONDS },
  { "mu", "memory change", FIRESIDE_UNIT_BYTES, TRUE },
  { "pmu", "peak growth", FIRESIDE_UNIT_BYTES },
  { "mem.aa", "allocated", FIRESIDE_UNIT_BYTES },
  { "mem.na", "allocations", FIRESIDE_UNIT_COUNT },
  { "mem.nf", "frees", FIRESIDE_UNIT_COUNT },
};

#define CALLS 0
#define WALL 1
#define N_FIELDS G_N_ELEMENTS (fields)

typedef struct
{
  guint32 caller; /* FIRESIDE_NONE for a root */
  guint32 callee;
  gboolean is_nested; /* the callee was running already */
  FiresideCost figures[N_FIELDS];
} Entry;

typedef struct
{
  FiresideInput *input;
  FiresideBuilder *builder; /* NULL until the run has an entry */
  GArray *entries;
  GString *key;
  guint32 n_functions;
  guint n_runs;
} Reader;

/* What the entries say of one function. */
typedef struct
{
  FiresideCost self, total;
  gboolean is_called;
} Sums;

static gboolean
starts_serialized (FiresideSpan text)
{
  text = fireside_span_trim (text);
  return text.length > 2 && fireside_span_has_prefix (text, "a:") && g_ascii_isdigit (text.data[2]);
}

/* Returns the text from where a serialised array starts, or an empty span. */
static FiresideSpan
find_serialized (FiresideSpan text)
{
  return fireside_span_trim (fireside_skip_preamble (text, starts_serialized));
}

static gboolean
recognize (const FiresideHead *head)
{
  if (!fireside_head_is_json (head) && find_serialized (head->text).length == 0)
    return FALSE;
  return g_regex_match_simple ("(==(>|\\\\u003[eE])[^\"]{1,999}|\"main\\(\\))\"(\\s*:\\s*|;a:\\d+:)"
                               "\\{\\s*(s:\\d:)?\"(ct|wt|cpu)\""
                               "|\"\\d{10}\\.\\d{6}\"(:\\s*|;s:\\d+:)\"main\\(\\)",
                               head->text.data, G_REGEX_RAW, 0);
}

static guint32
add_function (Reader *self, FiresideSpan name, gboolean *is_nested)
{
  const char *at = name.length > 0 ? memrchr (name.data, '@', name.length) : NULL;
  FiresideFunctionInfo info = { name, .kind = FIRESIDE_KIND_JIT };
  guint32 function;
  gint64 level;

  *is_nested = at != NULL
               && fireside_span_to_integer (
                   fireside_span_between (at + 1, fireside_span_end (name)), &level);
  if (*is_nested)
    info.name = fireside_span_between (name.data, at);
  if (self->builder == NULL)
    self->builder = fireside_input_add_run (self->input);

  function = fireside_builder_add_function (self->builder, &info);
  self->n_functions = MAX (self->n_functions, function + 1);
  return function;
}

/* Removes the first name from @rest. */
static FiresideSpan
take_name (FiresideSpan *rest)
{
  const char *end = fireside_span_find (*rest, ARROW) ?: fireside_span_end (*rest);
  FiresideSpan name = fireside_span_between (rest->data, end);

  *rest = fireside_span_between (end, fireside_span_end (*rest));
  fireside_span_strip_prefix (rest, ARROW);
  return name;
}

static Entry
make_entry (void)
{
  Entry entry = { FIRESIDE_NONE };

  for (guint i = 0; i < N_FIELDS; i++)
    entry.figures[i] = FIRESIDE_UNKNOWN;
  return entry;
}

/* Returns where the figure called @key goes, or NULL. */
static FiresideCost *
find_figure (Entry *entry, FiresideSpan key)
{
  for (guint i = 0; i < N_FIELDS; i++)
    if (fireside_span_is (key, fields[i].key))
      return &entry->figures[i];
  return NULL;
}

static void
add_entry (Reader *self, FiresideSpan key, Entry entry)
{
  FiresideSpan first = take_name (&key);

  if ((entry.figures[CALLS] == FIRESIDE_UNKNOWN && entry.figures[WALL] == FIRESIDE_UNKNOWN)
      || !fireside_input_may_hold (self->input, self->entries->len * sizeof entry))
    return;
  if (entry.figures[CALLS] < 0)
    entry.figures[CALLS] = FIRESIDE_UNKNOWN;
  if (key.length > 0 && first.length > 0)
    entry.caller = add_function (self, first, &entry.is_nested);
  entry.callee = add_function (self, key.length > 0 ? key : first, &entry.is_nested);
  g_array_append_val (self->entries, entry);
}

static void
add_sample (Reader *self, FiresideSpan time, FiresideSpan names)
{
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE };
  gboolean is_nested;

  if (names.length == 0 || !fireside_span_to_cost (time, 9, &sample.time) || sample.time < 0)
    return;
  while (names.length > 0)
    {
      guint32 function = add_function (self, take_name (&names), &is_nested);

      sample.stack = fireside_builder_push (self->builder, sample.stack, function, 0);
    }
  if (fireside_builder_get_n_metrics (self->builder) == 0)
    fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, "samples");
  fireside_builder_add_sample (self->builder, 0, sample, &(FiresideCost){ 1 });
}

/* A function's self cost is what goes into it less what goes out, at all levels of recursion. Its
 * total is what goes into the outermost level, which holds the others. */
static void
add_rows (Reader *self, guint field, guint32 metric, const Sums *sums, FiresideCost whole)
{
  double excess = 0;

  for (guint32 i = 0; i < self->n_functions; i++)
    {
      FiresideCost own = sums[i].is_called ? sums[i].self : FIRESIDE_UNKNOWN;

      if (own < 0 && own != FIRESIDE_UNKNOWN && !fields[field].is_signed)
        {
          excess -= (double) own;
          own = 0;
        }
      fireside_builder_add_costs (self->builder, metric, i, own,
                                  sums[i].is_called ? sums[i].total : FIRESIDE_UNKNOWN);
    }

  if (whole > 0)
    fireside_builder_set_total (self->builder, metric, whole, FIRESIDE_TOTAL_EXACT);

  /* Rounding to microseconds explains a small excess. */
  if (excess > (double) whole / 100)
    fireside_builder_add_note (self->builder,
                               _ ("The self costs of “%s” are unsound: some functions cost less "
                                  "than their callees, and are shown with none."),
                               fields[field].metric);
}

static void
add_metric (Reader *self, guint field)
{
  g_autofree Sums *sums = g_new0 (Sums, self->n_functions);
  guint32 metric = fireside_builder_add_metric (
      self->builder, fields[field].metric, fields[field].unit,
      fields[field].unit == FIRESIDE_UNIT_SECONDS ? 6 : 0, FIRESIDE_EVIDENCE_ARCS);
  FiresideCost whole = 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);
      FiresideCost cost = entry->figures[field];
      Sums *callee = &sums[entry->callee];

      callee->self = fireside_cost_add (callee->self, cost);
      callee->total = fireside_cost_add (callee->total, entry->is_nested ? 0 : cost);
      callee->is_called |= !entry->is_nested;
      if (entry->caller == FIRESIDE_NONE)
        {
          whole = fireside_cost_add (whole, cost);
          continue;
        }

      sums[entry->caller].self =
          fireside_cost_add (sums[entry->caller].self, fireside_cost_multiply (cost, -1));

      /* The levels of a recursion overlap, so their costs cannot be added. */
      fireside_builder_add_arc (self->builder, metric,
                                &(FiresideArc){ entry->caller, entry->callee, entry->figures[CALLS],
                                                entry->is_nested ? FIRESIDE_UNKNOWN : cost });
    }
  add_rows (self, field, metric, sums, MAX (whole, 0));
}

static void
finish_run (Reader *self)
{
  gboolean has_field[N_FIELDS] = { FALSE };

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);

      fireside_builder_set_number (
          self->builder,
          fireside_builder_add_column (self->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT),
          entry->callee, fireside_cost_to_double (entry->figures[CALLS], 0));
      for (guint field = 0; field < N_FIELDS; field++)
        has_field[field] |= entry->figures[field] != FIRESIDE_UNKNOWN;
    }
  for (guint field = WALL; field < N_FIELDS; field++)
    if (has_field[field])
      add_metric (self, field);

  self->n_runs += self->builder != NULL;
  self->n_functions = 0;
  g_array_set_size (self->entries, 0);
}

static void
read_json_member (Reader *self, FiresideJsonReader *json, FiresideSpan key)
{
  Entry entry = make_entry ();

  fireside_span_copy (key, self->key);
  if (fireside_json_peek (json) == FIRESIDE_JSON_STRING)
    {
      add_sample (self, fireside_span_of (self->key), fireside_json_read_text (json));
      return;
    }

  fireside_json_foreach_key (json, field)
    {
      FiresideCost *figure = find_figure (&entry, field);

      if (figure != NULL)
        *figure = fireside_json_read_cost (json, 0);
      else
        fireside_json_skip (json);
    }
  add_entry (self, fireside_span_of (self->key), entry);
}

static void
read_json_run (Reader *self, FiresideJsonReader *json)
{
  fireside_json_foreach_key (json, key)
    if (!fireside_span_is (key, "profile"))
      read_json_member (self, json, key);
    else
      {
        /* A function at the top level may be called "profile" too. */
        Entry root = make_entry ();

        fireside_json_foreach_key (json, inner)
          if (find_figure (&root, inner) != NULL)
            {
              FiresideCost *figure = find_figure (&root, inner);

              *figure = fireside_json_read_cost (json, 0);
            }
          else
            read_json_member (self, json, inner);
        add_entry (self, fireside_span ("profile"), root);
      }
  finish_run (self);
}

/* The entries have no order, and one that is missing makes its caller's self cost too high. */
static gboolean
refuse_cut (Reader *self, GError **error)
{
  return fireside_input_fail (self->input, error,
                              _ ("The file is cut off or damaged, and XHProf’s figures cannot be "
                                 "worked out from a part of it"));
}

static gboolean
read_json (Reader *self, GError **error)
{
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (self->input);

  if (fireside_json_peek (json) != FIRESIDE_JSON_ARRAY)
    read_json_run (self, json);
  else
    fireside_json_foreach_item (json)
      {
        if (self->n_runs == MAX_RUNS)
          return fireside_input_fail (self->input, error, _ ("The file holds more than %d runs"),
                                      MAX_RUNS);
        self->builder = NULL;
        read_json_run (self, json);
      }

  if (fireside_json_is_broken (json))
    return refuse_cut (self, error);
  return self->builder == NULL || fireside_json_finish (json, self->builder, error);
}

/* Takes a string, s:2:"ct"; whose length is in bytes, or a number, i:5; or d:0.5; */
static gboolean
take_scalar (FiresideSpan *rest, FiresideSpan *value)
{
  gint64 length;

  if (fireside_span_strip_prefix (rest, "i:") || fireside_span_strip_prefix (rest, "d:"))
    return fireside_span_next (rest, ';', value);
  if (!fireside_span_strip_prefix (rest, "s:") || !fireside_span_next (rest, ':', value)
      || !fireside_span_to_integer (*value, &length) || !fireside_span_strip_prefix (rest, "\"")
      || length < 0 || (guint64) length > rest->length)
    return FALSE;

  *value = (FiresideSpan){ rest->data, (gsize) length };
  *rest = fireside_span_between (rest->data + length, fireside_span_end (*rest));
  return fireside_span_strip_prefix (rest, "\";");
}

static gboolean
enter_array (FiresideSpan *rest)
{
  FiresideSpan count;

  return fireside_span_strip_prefix (rest, "a:") && fireside_span_next (rest, '{', &count);
}

static gboolean
read_serialized_member (Reader *self, FiresideSpan *rest)
{
  Entry entry = make_entry ();
  FiresideSpan key, field, value;

  if (!take_scalar (rest, &key))
    return FALSE;
  if (!enter_array (rest))
    {
      if (!take_scalar (rest, &value))
        return FALSE;
      add_sample (self, key, value);
      return TRUE;
    }

  while (!fireside_span_strip_prefix (rest, "}"))
    {
      FiresideCost *figure;

      if (!take_scalar (rest, &field) || !take_scalar (rest, &value))
        return FALSE;
      figure = find_figure (&entry, field);
      if (figure != NULL && !fireside_span_to_cost (value, 0, figure))
        return FALSE;
    }
  add_entry (self, key, entry);
  return TRUE;
}

static gboolean
read_serialized (Reader *self, GError **error)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  FiresideSpan rest;

  fireside_input_append (self->input, bytes, G_MAXUINT64);
  rest = find_serialized (fireside_span_of (bytes));
  if (!enter_array (&rest))
    return refuse_cut (self, error);
  while (!fireside_span_strip_prefix (&rest, "}"))
    if (!read_serialized_member (self, &rest))
      return refuse_cut (self, error);

  finish_run (self);
  if (self->builder != NULL && find_serialized (rest).length > 0)
    fireside_builder_add_note (self->builder, _ ("Another profile follows, and was not read."));
  return TRUE;
}

static gboolean
read_xhprof (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autoptr (GString) key = g_string_new (NULL);
  Reader self = { input, NULL, entries, key };
  FiresideSpan serialized = find_serialized (fireside_input_get_head (input)->text);

  if (serialized.length == 0)
    return read_json (&self, error);
  fireside_input_skip_to (input, serialized.data);
  return read_serialized (&self, error);
}

const FiresideFormat fireside_xhprof_format = {
  .id = "xhprof",
  .title = N_ ("XHProf profile"),
  .recognize = recognize,
  .read = read_xhprof,
};
