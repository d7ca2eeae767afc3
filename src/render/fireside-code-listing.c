/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/fireside-code-listing.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/fireside-text-table.h"

#define MAX_RUN_NAME 17

/* How many rows an excerpt has before and after a hot one. */
#define CONTEXT 2

FiresideCodeListing *
fireside_code_listing_new (void)
{
  FiresideCodeListing *self = g_new0 (FiresideCodeListing, 1);

  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->rows = g_array_new (FALSE, FALSE, sizeof (FiresideListingRow));
  self->hottest = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->strings = g_string_chunk_new (16384);
  return self;
}

void
fireside_code_listing_free (FiresideCodeListing *self)
{
  g_ptr_array_unref (self->notes);
  g_array_unref (self->rows);
  g_array_unref (self->hottest);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const char *
fireside_code_listing_keep (FiresideCodeListing *self, char *text)
{
  g_autofree char *taken = text;

  return taken != NULL ? g_string_chunk_insert (self->strings, taken) : NULL;
}

FiresidePlace
fireside_code_listing_keep_place (FiresideCodeListing *self, const char *file, guint32 line)
{
  return (FiresidePlace){ file != NULL ? g_string_chunk_insert_const (self->strings, file) : NULL,
                          line };
}

guint
fireside_find_opposite_run (const FiresideRun *runs, guint n_runs)
{
  for (guint i = n_runs - 1; i-- > 0;)
    if (runs[i].side != runs[n_runs - 1].side && runs[i].side != FIRESIDE_SIDE_NEITHER)
      return i;
  return FIRESIDE_NONE;
}

void
fireside_code_listing_add_note (FiresideCodeListing *self, char *text)
{
  if (text != NULL)
    g_ptr_array_add (self->notes, fireside_name_limit (text));
  g_free (text);
}

void
fireside_code_listing_add_column (FiresideCodeListing *self,
                                  const FiresideRun *run,
                                  const FiresideMetric *metric,
                                  gboolean is_total,
                                  gboolean is_unfiltered,
                                  gboolean names_run)
{
  FiresideRun measured = *run;

  g_return_if_fail (self->n_columns < FIRESIDE_MAX_LISTING_COLUMNS);

  measured.metric = metric;
  if (is_unfiltered)
    measured.total = metric->total;
  else if (metric != run->metric)
    measured.total = run->n_samples;

  self->columns[self->n_columns++] = (FiresideListingColumn){
    .title = is_total ? _ ("Total") : _ ("Self"),
    .run_name = fireside_code_listing_keep (
        self, names_run ? fireside_name_abridge (run->name, MAX_RUN_NAME) : NULL),
    .metric = metric,
    .is_total = is_total,
    .whole = 1 / fireside_run_get_share (&measured, 1),
  };
}

FiresideListingRow *
fireside_code_listing_add_row (FiresideCodeListing *self, char *label, const char *text)
{
  FiresideListingRow row = { fireside_code_listing_keep (self, label),
                             g_string_chunk_insert (self->strings, text), .target = FIRESIDE_NONE };

  g_array_append_val (self->rows, row);
  return fireside_code_listing_get_row (self, self->rows->len - 1);
}

static int
compare_heat (gconstpointer a, gconstpointer b, gpointer self)
{
  double left = fireside_code_listing_get_row (self, *(const guint32 *) a)->heat;
  double right = fireside_code_listing_get_row (self, *(const guint32 *) b)->heat;

  return (left < right) - (left > right);
}

void
fireside_code_listing_finish (FiresideCodeListing *self)
{
  double most = 0;

  for (guint32 i = 0; i < self->rows->len; i++)
    {
      const FiresideListingRow *row = fireside_code_listing_get_row (self, i);

      for (guint c = 0; c < self->n_columns; c++)
        if (row->costs[c] != FIRESIDE_UNKNOWN)
          self->columns[c].most = fmax (self->columns[c].most, fabs ((double) row->costs[c]));
      if (row->is_own)
        most = fmax (most, row->heat);
      /* A suspect is shown for the row after it, and so has no turn of its own. */
      if (row->is_own && row->heat > 0 && !row->is_suspect)
        g_array_append_val (self->hottest, i);
      if (row->target != FIRESIDE_NONE)
        self->n_lanes = MAX (self->n_lanes, row->lane + 1);
      self->n_loop_levels = MAX (self->n_loop_levels, row->loop_depth);
      self->label_length = MAX (self->label_length, (guint) strlen (row->label));
      self->text_length = MAX (self->text_length, (guint) g_utf8_strlen (row->text, -1));
    }

  /* The other functions of a file keep their figures, but take no heat from this one. */
  for (guint32 i = 0; i < self->rows->len; i++)
    {
      FiresideListingRow *row = fireside_code_listing_get_row (self, i);

      row->heat = row->is_own && most > 0 ? row->heat / most : 0;
    }
  g_array_sort_with_data (self->hottest, compare_heat, self);
}

static gboolean
is_same_place (FiresidePlace a, FiresidePlace b)
{
  return a.line == b.line && a.line != 0 && a.file != NULL && g_strcmp0 (a.file, b.file) == 0;
}

gboolean
fireside_listing_row_is_at (const FiresideListingRow *row, FiresidePlace place)
{
  return is_same_place (row->place, place) || is_same_place (row->call_site, place);
}

guint32
fireside_code_listing_find_code (const FiresideCodeListing *self,
                                 const FiresideListingRow *instruction)
{
  guint32 call_site = FIRESIDE_NONE;

  for (guint32 i = 0; i < self->rows->len; i++)
    if (is_same_place (fireside_code_listing_get_row (self, i)->place, instruction->place))
      return i;
    else if (is_same_place (fireside_code_listing_get_row (self, i)->place, instruction->call_site))
      call_site = i;
  return call_site;
}

guint32
fireside_code_listing_get_hot_row (const FiresideCodeListing *self, guint rank)
{
  guint32 row = g_array_index (self->hottest, guint32, rank);

  return self->has_addresses && row > 0 && fireside_code_listing_get_row (self, row - 1)->is_suspect
             ? row - 1
             : row;
}

char *
fireside_code_listing_format_cost (const FiresideListingColumn *column,
                                   FiresideCost cost,
                                   FiresideNumbers style)
{
  return cost != 0 ? fireside_format_cost (cost, column->metric, style) : g_strdup ("");
}

char *
fireside_code_listing_format_share (const FiresideListingColumn *column,
                                    FiresideCost cost,
                                    FiresideNumbers style)
{
  return cost != 0 && cost != FIRESIDE_UNKNOWN && !isnan (column->whole)
             ? fireside_format_share ((double) cost / column->whole, style)
             : g_strdup ("");
}

char *
fireside_code_listing_dup_subtitle (const FiresideCodeListing *self)
{
  g_autofree char *metric = fireside_name_shorten (self->columns[self->n_columns - 1].metric->name);

  return g_strjoin (" · ", self->subject, metric, NULL);
}

char *
fireside_code_listing_dup_title (const FiresideCodeListing *self)
{
  g_autofree char *subtitle = fireside_code_listing_dup_subtitle (self);

  return g_strjoin (" · ", self->function, subtitle, NULL);
}

char *
fireside_code_listing_describe_row (const FiresideCodeListing *self, guint32 index)
{
  const FiresideListingRow *row = fireside_code_listing_get_row (self, index);
  GString *words = g_string_new (NULL);

  g_string_printf (words, "%s: %s", row->label, row->text + strspn (row->text, " "));
  for (guint i = 0; i < self->n_columns; i++)
    {
      const FiresideListingColumn *column = &self->columns[i];
      g_autofree char *title = g_strjoin (" ", column->title, column->run_name, NULL);
      g_autofree char *cost =
          fireside_code_listing_format_cost (column, row->costs[i], FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *share =
          fireside_code_listing_format_share (column, row->costs[i], FIRESIDE_NUMBERS_LOCAL);

      if (*cost != '\0')
        g_string_append_printf (words, "\n%s %s  %s", title, cost, share);
    }
  if (row->loop_depth > 0)
    g_string_append_printf (g_string_append_c (words, '\n'),
                            ngettext ("In %u loop", "In %u loops", row->loop_depth),
                            row->loop_depth);
  if (row->remark != NULL)
    g_string_append_printf (words, "\n%s", row->remark);
  return g_string_free (words, FALSE);
}

static void
take_around (guint8 *is_taken, guint n_rows, guint32 first, guint32 last)
{
  first -= MIN (first, CONTEXT);
  memset (is_taken + first, TRUE, MIN (last + CONTEXT + 1, n_rows) - first);
}

GArray *
fireside_code_listing_choose_rows (const FiresideCodeListing *self,
                                   guint count,
                                   guint whole_up_to,
                                   char **omission)
{
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_rows = self->rows->len;
  g_autofree guint8 *is_taken = g_new0 (guint8, n_rows + 1);
  guint32 first = n_rows, last = 0;
  guint n_left_out = 0;

  for (guint32 i = 0; i < n_rows; i++)
    if (self->has_addresses || fireside_code_listing_get_row (self, i)->is_own)
      {
        first = MIN (first, i);
        last = i;
      }

  if (first <= last && (count == 0 || last - first < whole_up_to))
    take_around (is_taken, n_rows, first, last);
  for (guint rank = 0; rank < MIN (count, self->hottest->len); rank++)
    take_around (is_taken, n_rows, fireside_code_listing_get_hot_row (self, rank),
                 g_array_index (self->hottest, guint32, rank));

  for (guint32 i = 0; i < n_rows; i++)
    if (is_taken[i] || fireside_code_listing_get_row (self, i)->is_suspect)
      g_array_append_val (chosen, i);
    else
      n_left_out += i >= first && i <= last;

  *omission = n_left_out > 0
                  ? g_strdup_printf (ngettext ("%u row that costs less is left out.",
                                               "%u rows that cost less are left out.", n_left_out),
                                     n_left_out)
                  : NULL;
  return chosen;
}

static void
add_text_row (const FiresideCodeListing *self,
              const FiresideListingRow *row,
              FiresideNumbers style,
              FiresideTextTable *table)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->n_columns; i++)
    {
      fireside_text_table_add_cell (
          table, fireside_code_listing_format_cost (&self->columns[i], row->costs[i], style));
      fireside_text_table_add_cell (
          table, fireside_code_listing_format_share (&self->columns[i], row->costs[i], style));
    }

  for (guint level = 0; level < MIN (self->n_loop_levels, FIRESIDE_MAX_LOOP_MARKS); level++)
    g_string_append (text, level < row->loop_depth ? "│ " : "  ");
  g_string_append (text, row->text);
  if (row->remark != NULL)
    g_string_append_printf (text, "   ← %s", row->remark);
  fireside_text_table_add_cell (table, g_strdup (row->label));
  fireside_text_table_add_cell (table, g_string_free (text, FALSE));
}

char *
fireside_code_listing_to_string (const FiresideCodeListing *self,
                                 const GArray *rows,
                                 FiresideNumbers style)
{
  g_autoptr (FiresideTextTable) table = fireside_text_table_new ();

  for (guint i = 0; i < self->n_columns; i++)
    {
      g_autofree char *title =
          g_strjoin (" ", self->columns[i].title, self->columns[i].run_name, NULL);

      fireside_text_table_add_column (table, title, TRUE);
      fireside_text_table_add_column (table, "%", TRUE);
    }
  fireside_text_table_add_column (table, self->has_addresses ? _ ("Address") : _ ("Line"), TRUE);
  fireside_text_table_add_column (table, self->has_addresses ? _ ("Instruction") : _ ("Source"),
                                  FALSE);

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);

      if (i > 0 && row != g_array_index (rows, guint32, i - 1) + 1)
        add_text_row (self, &(FiresideListingRow){ "⋮", "" }, style, table);
      add_text_row (self, fireside_code_listing_get_row (self, row), style, table);
    }
  return fireside_text_table_to_string (table);
}
