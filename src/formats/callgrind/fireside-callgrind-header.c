/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/callgrind/fireside-callgrind-header.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-units.h"

#define MAX_TERMS 256

/* Collects the lines "event: DB : Definitely lost Bytes". A formula may follow the short name. */
static GHashTable *
find_long_names (FiresideSpan text)
{
  GHashTable *long_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  FiresideSpan line, definition, name;

  while (fireside_span_next (&text, '\n', &line))
    {
      line = fireside_span_trim (line);
      if (fireside_span_strip_prefix (&line, "event:")
          && fireside_span_next (&line, ':', &definition)
          && fireside_span_next (&definition, '=', &name))
        g_hash_table_insert (long_names, fireside_span_dup (fireside_span_trim (name)),
                             fireside_span_dup (fireside_span_trim (line)));
    }
  return long_names;
}

void
fireside_callgrind_header_init (FiresideCallgrindHeader *self,
                                FiresideBuilder *builder,
                                FiresideSpan head)
{
  *self = (FiresideCallgrindHeader){
    .builder = builder,
    .n_positions = 1,
    .address_position = FIRESIDE_NONE,
    .columns = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .terms = g_array_new (FALSE, FALSE, sizeof (FiresideCallgrindTerm)),
    .stated_total = FIRESIDE_UNKNOWN,
    .formulas = g_ptr_array_new_with_free_func (g_free),
    .long_names = find_long_names (head),
  };
}

void
fireside_callgrind_header_clear (FiresideCallgrindHeader *self)
{
  g_array_unref (self->columns);
  g_array_unref (self->terms);
  g_ptr_array_unref (self->formulas);
  g_hash_table_unref (self->long_names);
}

/* Finds the unit in a short name: "Time_(10ns)" from Xdebug 3, "Time" from Xdebug 2, "wall_time"
 * from ruby-prof, or "ns". */
static FiresideScale
scale_by_name (FiresideCallgrindHeader *self, FiresideSpan event)
{
  const char *bracket = memchr (event.data, '(', event.length);

  if (bracket != NULL && fireside_span_strip_suffix (&event, ")"))
    return fireside_parse_unit (fireside_span_between (bracket + 1, fireside_span_end (event)));
  if (fireside_span_is (event, "wall_time") || fireside_span_is (event, "process_time")
      || (self->creator == FIRESIDE_CREATOR_XDEBUG && fireside_span_is (event, "Time")))
    return fireside_parse_unit (fireside_span ("us"));
  if (fireside_span_is (event, "Memory") || fireside_span_is (event, "memory"))
    return fireside_parse_unit (fireside_span ("bytes"));
  return fireside_parse_unit (event.length > 1 ? event : FIRESIDE_NO_SPAN);
}

/* Finds the unit among the words of a long name, such as "Reachable Bytes" or "Time (ms)". */
static FiresideScale
scale_by_long_name (FiresideSpan long_name)
{
  FiresideScale scale = fireside_parse_unit (FIRESIDE_NO_SPAN);

  while (long_name.length > 0 && scale.unit == FIRESIDE_UNIT_COUNT)
    {
      FiresideSpan word = fireside_span_take_word (&long_name);

      fireside_span_strip_prefix (&word, "(");
      fireside_span_strip_suffix (&word, ")");
      if (word.length > 1)
        scale = fireside_parse_unit (word);
    }
  return scale;
}

/* Valgrind counts these events on its simulated machine, so they are exact. Other tools put times
 * and samples in this format. */
static const struct
{
  const char *name;
  const char *title;
} simulated_events[] = {
  { "Ir", N_ ("Instructions") },
  { "Dr", N_ ("Data reads") },
  { "Dw", N_ ("Data writes") },
  { "I1mr", N_ ("L1 instruction misses") },
  { "D1mr", N_ ("L1 read misses") },
  { "D1mw", N_ ("L1 write misses") },
  { "ILmr", N_ ("Last-level instruction misses") },
  { "DLmr", N_ ("Last-level read misses") },
  { "DLmw", N_ ("Last-level write misses") },
  { "Bc", N_ ("Conditional branches") },
  { "Bcm", N_ ("Mispredicted conditional branches") },
  { "Bi", N_ ("Indirect branches") },
  { "Bim", N_ ("Mispredicted indirect branches") },
  { "Ge", N_ ("Global bus events") },
};

/* These are KCachegrind's derived events. Its estimate of cycles leaves out the terms that were not
 * recorded; here it needs at least the simulation of the caches. */
static const struct
{
  const char *name;
  const char *title;
  const char *terms;
  const char *optional_terms[2];
} derived_events[] = {
  { "L1m", N_ ("L1 misses"), "I1mr + D1mr + D1mw" },
  { "LLm", N_ ("Last-level misses"), "ILmr + DLmr + DLmw" },
  { "Bm", N_ ("Mispredicted branches"), "Bcm + Bim" },
  { "CEst", N_ ("Estimated cycles"), "Ir + 10 L1m + 100 LLm", { "10 Bm", "20 Ge" } },
};

static guint32
add_event (FiresideCallgrindHeader *self, FiresideSpan event)
{
  g_autofree char *name = fireside_span_dup (event);
  FiresideSpan title = fireside_span (g_hash_table_lookup (self->long_names, name));
  FiresideScale scale = scale_by_name (self, event);
  guint32 metric;

  if (scale.unit == FIRESIDE_UNIT_COUNT)
    scale = scale_by_long_name (title);
  metric = fireside_builder_add_metric (self->builder, name,
                                        scale.factor == 1 ? scale.unit : FIRESIDE_UNIT_COUNT,
                                        scale.decimals, FIRESIDE_EVIDENCE_ARCS);
  for (guint i = 0; i < G_N_ELEMENTS (simulated_events); i++)
    if (g_str_equal (simulated_events[i].name, name))
      {
        fireside_builder_mark_exact (self->builder, metric);
        title = title.length > 0 ? title : fireside_span (_ (simulated_events[i].title));
      }
  fireside_builder_describe_metric (self->builder, metric, title, FALSE);
  return metric;
}

static guint32
find_event (FiresideCallgrindHeader *self, FiresideSpan name)
{
  for (guint32 i = 0; i < fireside_builder_get_n_metrics (self->builder); i++)
    if (fireside_span_is (name, fireside_builder_get_metric (self->builder, i)->name))
      return i;
  return FIRESIDE_NONE;
}

/* Parses "Ir", "10 Bcm" or "100 * DLmr". The source is FIRESIDE_NONE if the event is unknown. */
static FiresideCallgrindTerm
parse_term (FiresideCallgrindHeader *self, FiresideSpan text)
{
  FiresideCallgrindTerm term = { .factor = 1 };
  const char *end = (text = fireside_span_trim (text)).data;

  while (end < fireside_span_end (text) && g_ascii_isdigit (*end))
    end++;
  fireside_span_to_integer (fireside_span_between (text.data, end), &term.factor);
  text = fireside_span_trim (fireside_span_between (end, fireside_span_end (text)));
  fireside_span_strip_prefix (&text, "*");
  term.source = find_event (self, fireside_span_trim (text));
  return term;
}

/* Appends @term to @terms, spelt out in recorded events if its own is derived. */
static gboolean
expand_term (FiresideCallgrindHeader *self, FiresideCallgrindTerm term, GArray *terms)
{
  if (term.source == FIRESIDE_NONE)
    return FALSE;
  if (!fireside_builder_get_metric (self->builder, term.source)->is_derived)
    g_array_append_val (terms, term);

  for (guint i = 0; i < self->terms->len; i++)
    {
      FiresideCallgrindTerm part = g_array_index (self->terms, FiresideCallgrindTerm, i);

      if (part.target != term.source)
        continue;
      if (__builtin_mul_overflow (part.factor, term.factor, &part.factor))
        return FALSE;
      g_array_append_val (terms, part);
    }
  return self->terms->len + terms->len <= MAX_TERMS;
}

/* Adds the metric of a @sum such as "Ir + 10 Bcm + 100 * DLmr", unless that names an unknown
 * event. */
static void
derive_event (FiresideCallgrindHeader *self,
              FiresideSpan name,
              FiresideSpan sum,
              FiresideSpan title)
{
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (FiresideCallgrindTerm));
  gboolean is_exact = TRUE;
  FiresideSpan text;
  guint32 target;

  if (sum.length == 0 || find_event (self, name) != FIRESIDE_NONE)
    return;
  for (FiresideSpan rest = sum; fireside_span_next (&rest, '+', &text);)
    if (!expand_term (self, parse_term (self, text), terms))
      return;

  target = add_event (self, name);
  for (guint i = 0; i < terms->len; i++)
    {
      FiresideCallgrindTerm *term = &g_array_index (terms, FiresideCallgrindTerm, i);

      term->target = target;
      is_exact &= fireside_builder_get_metric (self->builder, term->source)->is_exact;
    }
  g_array_append_vals (self->terms, terms->data, terms->len);

  if (is_exact)
    fireside_builder_mark_exact (self->builder, target);
  fireside_builder_describe_metric (self->builder, target, title, TRUE);
  fireside_builder_add_fact (self->builder,
                             fireside_builder_get_metric (self->builder, target)->name, sum);
}

/* Reads "Cycles = Ir + 10 Bcm : A long name". */
static void
add_formula (FiresideCallgrindHeader *self, const char *formula)
{
  FiresideSpan title = fireside_span (formula), name, sum;

  if (fireside_span_next (&title, ':', &sum) && fireside_span_next (&sum, '=', &name))
    derive_event (self, fireside_span_trim (name), fireside_span_trim (sum),
                  fireside_span_trim (title));
}

/* A file's own definition of one of these names wins. */
static void
add_derived_events (FiresideCallgrindHeader *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (derived_events); i++)
    {
      g_autoptr (GString) sum = g_string_new (derived_events[i].terms);

      for (guint n = 0; n < G_N_ELEMENTS (derived_events[i].optional_terms); n++)
        {
          const char *term = derived_events[i].optional_terms[n];

          if (term != NULL && parse_term (self, fireside_span (term)).source != FIRESIDE_NONE)
            g_string_append_printf (sum, " + %s", term);
        }
      if (!g_hash_table_contains (self->long_names, derived_events[i].name))
        derive_event (self, fireside_span (derived_events[i].name), fireside_span_of (sum),
                      fireside_span (_ (derived_events[i].title)));
    }
}

static void
add_formulas (FiresideCallgrindHeader *self)
{
  if (self->columns->len == 0)
    return;

  for (guint i = 0; i < self->formulas->len; i++)
    add_formula (self, self->formulas->pdata[i]);
  g_ptr_array_set_size (self->formulas, 0);
}

static void
read_events (FiresideCallgrindHeader *self, FiresideSpan names)
{
  g_array_set_size (self->columns, 0);
  while (names.length > 0 && fireside_builder_check (self->builder, NULL))
    g_array_append_vals (self->columns,
                         &(guint32){ add_event (self, fireside_span_take_word (&names)) }, 1);
  add_derived_events (self);
  self->has_ended = FALSE;
}

static void
read_positions (FiresideCallgrindHeader *self, FiresideSpan names)
{
  self->line_position = self->address_position = FIRESIDE_NONE;
  for (self->n_positions = 0;
       names.length > 0 && self->n_positions < FIRESIDE_CALLGRIND_MAX_POSITIONS;
       self->n_positions++)
    {
      FiresideSpan name = fireside_span_take_word (&names);

      if (fireside_span_is (name, "line"))
        self->line_position = self->n_positions;
      else if (fireside_span_is (name, "instr"))
        self->address_position = self->n_positions;
    }
}

static void
read_totals (FiresideCallgrindHeader *self, FiresideSpan totals)
{
  gint64 total;

  if (fireside_span_to_integer (fireside_span_take_word (&totals), &total))
    self->stated_total = self->stated_total == FIRESIDE_UNKNOWN
                             ? total
                             : fireside_cost_add (self->stated_total, total);
  self->has_ended = TRUE;
}

static FiresideCallgrindCreator
parse_creator (FiresideSpan name)
{
  if (fireside_span_has_prefix (name, "callgrind-"))
    return FIRESIDE_CREATOR_CALLGRIND;
  if (fireside_span_has_prefix (name, "xtree-"))
    return FIRESIDE_CREATOR_XTREE;
  return fireside_span_has_prefix (name, "xdebug") ? FIRESIDE_CREATOR_XDEBUG
                                                   : FIRESIDE_CREATOR_OTHER;
}

gboolean
fireside_callgrind_header_read (FiresideCallgrindHeader *self, FiresideSpan line)
{
  gsize length = 0;
  FiresideSpan key, value;

  while (length < line.length && g_ascii_islower (line.data[length]))
    length++;
  if (length == 0 || length == line.length || line.data[length] != ':')
    return FALSE;

  key = (FiresideSpan){ line.data, length };
  value =
      fireside_span_trim (fireside_span_between (line.data + length + 1, fireside_span_end (line)));

  if (fireside_span_is (key, "events"))
    read_events (self, value);
  else if (fireside_span_is (key, "event"))
    g_ptr_array_add (self->formulas, fireside_span_dup (value));
  else if (fireside_span_is (key, "positions"))
    read_positions (self, value);
  else if (fireside_span_is (key, "totals"))
    read_totals (self, value);
  else if (fireside_span_is (key, "version"))
    fireside_span_to_cost (value, 0, &self->version);
  else if (fireside_span_is (key, "pid"))
    fireside_span_to_integer (value, &self->pid);
  else if (fireside_span_is (key, "thread"))
    fireside_builder_mark_one_thread (self->builder, self->pid);
  else if (fireside_span_is (key, "cmd"))
    {
      self->has_command = TRUE;
      fireside_builder_add_fact (self->builder, _ ("Command"), value);
    }
  else if (fireside_span_is (key, "creator"))
    {
      self->creator = parse_creator (value);
      fireside_builder_add_fact (self->builder, _ ("Written by"), value);
    }

  add_formulas (self);
  return TRUE;
}

static gboolean
has_cost (const FiresideMetric *metric)
{
  for (guint i = 0; i < metric->rows->len; i++)
    if (g_array_index (metric->rows, FiresideRow, i).self != 0)
      return TRUE;
  return FALSE;
}

void
fireside_callgrind_header_finish (FiresideCallgrindHeader *self)
{
  gboolean has_default = FALSE;

  for (guint32 i = 0; i < fireside_builder_get_n_metrics (self->builder); i++)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (self->builder, i);

      if (!has_cost (metric))
        continue;

      /* A leak report starts with memory that is still reachable, but is about what is lost. */
      if (!has_default
          || (self->creator == FIRESIDE_CREATOR_XTREE && g_str_equal (metric->name, "DB")))
        fireside_builder_set_default_metric (self->builder, i);
      has_default = TRUE;
    }
}
