/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads what Python's pstats prints, as https://github.com/python/cpython/blob/main/Lib/pstats.py
 * lays it out:
 *
 *         1179 function calls (423 primitive calls) in 0.834 seconds
 *   ncalls  tottime  percall  cumtime  percall filename:lineno(function)
 *    635/1    0.227    0.000    0.227    0.227 app.py:2(fib)
 *
 *   Function          called...
 *   app.py:15(main)   ->       1    0.001    0.227  app.py:2(fib)
 *                              3    0.027    0.069  {built-in method builtins.sorted}
 *
 * The tables of one run repeat each other, so each function and each pair counts once. */

#include <glib/gi18n.h>

#include "formats/fireside-format.h"
#include "formats/pstats/fireside-pstats-table.h"

#define HEADING "ncalls tottime percall cumtime percall filename:lineno(function)"
#define CALLERS_HEADING "Function was called by..."
#define CALLEES_HEADING "Function called..."

typedef enum
{
  PART_NONE,
  PART_ROWS,
  PART_CALLERS,
  PART_CALLEES,
} Part;

typedef struct
{
  double calls;
  double seconds; /* NaN if there is no header */
} Header;

typedef struct
{
  FiresideInput *input;
  FiresidePstatsTable table;
  GHashTable *keys; /* from a function's text to its key plus one */
  GHashTable *seen; /* the rows and pairs of the run */
  GStringChunk *texts;
  Header header;
  gboolean is_header_fresh; /* no table has followed it yet */
  Part part;
  guint32 subject; /* the function whose callers or callees are being listed */
  guint n_subjects;
  guint n_runs;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_head_has_words (head, HEADING) || fireside_head_has_words (head, CALLERS_HEADING)
         || fireside_head_has_words (head, CALLEES_HEADING);
}

static gboolean
take_number (FiresideSpan *rest, double *number)
{
  return fireside_span_to_double (fireside_span_take_word (rest), number);
}

/* Takes "635" or "635/1". */
static gboolean
take_calls (FiresideSpan *rest, FiresidePstatsEntry *entry)
{
  FiresideSpan word = fireside_span_take_word (rest), all;

  return fireside_span_next (&word, '/', &all) && fireside_span_to_double (all, &entry->calls)
         && fireside_span_to_double (word.length > 0 ? word : all, &entry->primitive_calls);
}

/* Whatever precedes the header on its line, such as a logger's prefix, is passed over. */
static gboolean
parse_header (FiresideSpan line, Header *header)
{
  const char *words = fireside_span_find (line, " function calls ");
  FiresideSpan before = fireside_span_between (line.data, words != NULL ? words : line.data);

  if (words == NULL || !fireside_span_strip_suffix (&line, " seconds"))
    return FALSE;
  fireside_span_strip_suffix (&line, " CPU");
  return fireside_span_to_double (fireside_span_take_last_word (&line), &header->seconds)
         && fireside_span_to_double (fireside_span_take_last_word (&before), &header->calls);
}

/* @text belongs to the reader. The binary form has a built-in's name in angle brackets. */
static gboolean
describe (char *text, FiresideFunctionInfo *info)
{
  FiresideSpan whole = fireside_span (text);

  if (text[0] == '{' && fireside_span_has_suffix (whole, "}"))
    {
      text[0] = '<';
      text[whole.length - 1] = '>';
      *info = fireside_pstats_describe (FIRESIDE_NO_SPAN, 0, whole);
      return TRUE;
    }

  for (gsize colon = fireside_span_has_suffix (whole, ")") ? whole.length : 0; colon-- > 0;)
    if (text[colon] == ':')
      {
        FiresideSpan digits = { text + colon + 1, strspn (text + colon + 1, "0123456789") };
        const char *open = digits.data + digits.length;
        gint64 line;

        if (*open != '(' || !fireside_span_to_integer (digits, &line))
          continue;
        *info =
            fireside_pstats_describe ((FiresideSpan){ text, colon }, line,
                                      fireside_span_between (open + 1, text + whole.length - 1));
        return TRUE;
      }
  return FALSE;
}

/* Returns FIRESIDE_NONE if @name is not that of a function. */
static guint32
find_key (Reader *self, FiresideSpan name)
{
  g_autofree char *text = fireside_span_dup (fireside_span_trim (name));
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (self->keys, text));
  FiresideFunctionInfo info;

  if (known > 0)
    return known - 1;
  if (!describe (g_string_chunk_insert (self->texts, text), &info))
    return FIRESIDE_NONE;

  g_array_append_val (self->table.keys, info);
  g_hash_table_insert (self->keys, g_steal_pointer (&text),
                       GUINT_TO_POINTER (self->table.keys->len));
  return self->table.keys->len - 1;
}

/* A row counts as a pair without a caller. */
static gboolean
is_new (Reader *self, guint32 caller, guint32 callee)
{
  return g_hash_table_add (self->seen, g_strdup_printf ("%u %u", caller, callee));
}

/* A time per call is blank where there are no calls to divide by. */
static void
read_row (Reader *self, FiresideSpan line)
{
  FiresidePstatsEntry entry;
  double per_call;

  if (!take_calls (&line, &entry) || !take_number (&line, &entry.own_seconds))
    return;

  if ((entry.calls != 0 && !take_number (&line, &per_call))
      || !take_number (&line, &entry.cumulative_seconds)
      || (entry.primitive_calls != 0 && !take_number (&line, &per_call))
      || (entry.key = find_key (self, line)) == FIRESIDE_NONE)
    fireside_input_skip_line (self->input);
  else if (is_new (self, FIRESIDE_NONE, entry.key))
    g_array_append_val (self->table.entries, entry);
}

/* The module "profile" has no figures for a pair. It prints "name(calls) seconds", and those
 * seconds are the partner's whole total. */
static guint32
parse_partner (Reader *self, FiresideSpan text, FiresidePstatsEntry *figures)
{
  FiresideSpan rest = text;
  const char *open;

  if (take_calls (&rest, figures) && take_number (&rest, &figures->own_seconds)
      && take_number (&rest, &figures->cumulative_seconds))
    return find_key (self, rest);

  figures->cumulative_seconds = NAN;
  fireside_span_take_last_word (&text);
  open = memrchr (text.data, '(', text.length);
  if (open == NULL || !fireside_span_strip_suffix (&text, ")")
      || !fireside_span_to_double (fireside_span_between (open + 1, fireside_span_end (text)),
                                   &figures->calls))
    return FIRESIDE_NONE;
  return find_key (self, fireside_span_between (text.data, open));
}

static void
read_pair (Reader *self, FiresideSpan line)
{
  gboolean is_caller = self->part == PART_CALLERS;
  const char *arrow = fireside_span_find (line, is_caller ? " <-" : " ->");
  FiresidePstatsEntry figures;
  FiresidePstatsCall call;
  guint32 partner;

  if (arrow != NULL)
    {
      self->subject = find_key (self, fireside_span_between (line.data, arrow));
      self->n_subjects++;
      line = fireside_span_between (arrow + strlen (" ->"), fireside_span_end (line));
    }
  if (self->subject == FIRESIDE_NONE || line.length == 0)
    return;

  partner = parse_partner (self, line, &figures);
  if (partner == FIRESIDE_NONE)
    {
      if (arrow != NULL || g_ascii_isdigit (line.data[0]))
        fireside_input_skip_line (self->input);
      return;
    }

  call = (FiresidePstatsCall){ is_caller ? partner : self->subject,
                               is_caller ? self->subject : partner, figures.calls,
                               figures.cumulative_seconds };
  if (is_new (self, call.caller, call.callee))
    g_array_append_val (self->table.calls, call);
}

/* The counts of calls are exact, so they tell whether rows are missing where the times cannot. */
static void
add_run (Reader *self)
{
  FiresideBuilder *builder = fireside_input_add_run (self->input);
  double calls = 0, listed = 0, largest = 0, total = self->header.seconds;
  FiresideTotalFlags flags;

  for (guint i = 0; i < self->table.entries->len; i++)
    {
      const FiresidePstatsEntry *entry =
          &g_array_index (self->table.entries, FiresidePstatsEntry, i);

      calls += entry->calls;
      listed += entry->own_seconds;
      largest = MAX (largest, entry->cumulative_seconds);
    }

  fireside_pstats_add_calls (&self->table, builder);
  if (self->table.calls->len == 0)
    fireside_builder_set_evidence (builder, 0, FIRESIDE_EVIDENCE_FLAT);
  else if (self->n_subjects < self->table.entries->len)
    fireside_builder_add_note (builder, _ ("The report lists the calls of only some functions."));

  flags = calls < self->header.calls ? FIRESIDE_TOTAL_CUT : FIRESIDE_TOTAL_EXACT;
  if (isnan (total))
    {
      total = MAX (listed, largest);
      flags = FIRESIDE_TOTAL_ESTIMATED;
      fireside_builder_add_note (builder,
                                 _ ("The line that gives the total is missing. The run took "
                                    "at least as long as is shown."));
    }
  fireside_builder_set_total (builder, 0,
                              fireside_cost_from_double (total, FIRESIDE_PSTATS_DECIMALS), flags);
  self->n_runs++;
}

/* Calls that were printed before any rows wait for them. */
static void
finish_run (Reader *self)
{
  if (self->table.entries->len == 0)
    return;

  add_run (self);
  g_array_set_size (self->table.keys, 0);
  g_array_set_size (self->table.entries, 0);
  g_array_set_size (self->table.calls, 0);
  g_hash_table_remove_all (self->keys);
  g_hash_table_remove_all (self->seen);
  g_string_chunk_clear (self->texts);
  self->header = (Header){ NAN, NAN };
  self->n_subjects = 0;
}

static void
read_line (Reader *self, FiresideSpan line)
{
  gboolean starts_callers = fireside_span_is_words (line, CALLERS_HEADING);
  Header header;

  if (parse_header (line, &header))
    {
      /* A header that repeats is that of the same run, sorted in another way. */
      if (header.calls != self->header.calls || header.seconds != self->header.seconds)
        finish_run (self);
      self->header = header;
      self->is_header_fresh = TRUE;
      self->part = PART_NONE;
    }
  else if (fireside_span_is_words (line, HEADING))
    {
      if (!self->is_header_fresh)
        finish_run (self);
      self->is_header_fresh = FALSE;
      self->part = PART_ROWS;
    }
  else if (starts_callers || fireside_span_is_words (line, CALLEES_HEADING))
    {
      self->part = starts_callers ? PART_CALLERS : PART_CALLEES;
      self->subject = FIRESIDE_NONE;
    }
  else if (self->part == PART_ROWS)
    read_row (self, line);
  else if (self->part != PART_NONE)
    read_pair (self, line);
}

static gboolean
read_pstats_text (FiresideInput *input, GError **error)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (FiresideFunctionInfo));
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (FiresidePstatsEntry));
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (FiresidePstatsCall));
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  Reader self = { input, { keys, entries, calls }, known, seen, texts, { NAN, NAN } };
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    read_line (&self, fireside_span_trim (line));
  finish_run (&self);

  return self.n_runs > 0
         || fireside_input_fail (input, error,
                                 _ ("The report lacks the rows that print_stats() prints"));
}

const FiresideFormat fireside_pstats_text_format = {
  .id = "pstats-text",
  .title = N_ ("Python profile as text"),
  .recognize = recognize,
  .read = read_pstats_text,
};
