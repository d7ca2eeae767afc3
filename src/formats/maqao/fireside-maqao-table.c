/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/maqao/fireside-maqao-table.h"

#include <xxhash.h>

/* A line with more cells is not taken for a heading, which bounds the searches through columns. */
#define MAX_COLUMNS 1024

static void
clear_column (gpointer data)
{
  g_free (((FiresideMaqaoColumn *) data)->title);
}

static void
clear_row (gpointer data)
{
  g_clear_pointer (&((FiresideMaqaoRow *) data)->cells, g_free);
}

static GArray *
columns_new (void)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (FiresideMaqaoColumn));

  g_array_set_clear_func (columns, clear_column);
  return columns;
}

static FiresideMaqaoColumn *
get_column (const FiresideMaqaoTable *self, guint index)
{
  return &g_array_index (self->columns, FiresideMaqaoColumn, index);
}

static void
append_column (GArray *columns, const FiresideMaqaoColumn *model, guint run)
{
  FiresideMaqaoColumn column = { g_strdup (model->title), model->field, run };

  g_array_append_val (columns, column);
}

static guint
find_run (FiresideMaqaoTable *self, FiresideSpan name)
{
  for (guint run = 0; run < self->runs->len; run++)
    if (fireside_span_is (name, self->runs->pdata[run]))
      return run;
  return FIRESIDE_NONE;
}

static void
add_column (FiresideMaqaoTable *self, const char *heading)
{
  FiresideSpan title = fireside_span (heading);
  FiresideSpan run;
  FiresideMaqaoColumn column = { .field = fireside_maqao_parse_heading (heading, &run) };

  column.run = run.length > 0 ? find_run (self, run) : FIRESIDE_NONE;

  /* The "Lost" of "Time Lost (s)" is not a run, so the column is not the time. */
  if (fireside_maqao_field_is_number (column.field) && run.length > 0
      && column.run == FIRESIDE_NONE)
    column.field = FIRESIDE_MAQAO_OTHER;

  if (column.field == FIRESIDE_MAQAO_OTHER)
    {
      FiresideSpan rest = title;

      column.run = find_run (self, fireside_span_take_last_word (&rest));
      if (column.run != FIRESIDE_NONE)
        title = rest;
    }

  column.title = fireside_span_dup (title);
  g_array_append_val (self->columns, column);
}

/* A heading, and the words in it that may be the name of a run. */
typedef struct
{
  FiresideMaqaoField field;
  FiresideSpan run;
} Label;

/* Returns whether @name is certainly that of a run: it is MAQAO's default name, or it has a second
 * kind of figure. An empty name, from a coverage that names no run, is certain too. */
static gboolean
is_certain_run (FiresideSpan name, const Label *labels, guint n_labels)
{
  FiresideSpan digits = name;
  gint64 number;

  for (guint i = 0; i < n_labels; i++)
    if (labels[i].field != FIRESIDE_MAQAO_COVERAGE
        && fireside_maqao_field_is_number (labels[i].field)
        && fireside_span_equal (labels[i].run, name))
      return TRUE;
  return name.length == 0
         || (fireside_span_strip_prefix (&digits, "run_")
             && fireside_span_to_integer (digits, &number));
}

/* Returns whether @name is some words and then another run's name, as "per Thread gcc" is beside
 * "gcc". */
static gboolean
qualifies_another (FiresideSpan name, const Label *labels, guint n_labels)
{
  FiresideSpan last = fireside_span_take_last_word (&name);

  for (guint i = 0; name.length > 0 && i < n_labels; i++)
    if (labels[i].field == FIRESIDE_MAQAO_COVERAGE && fireside_span_equal (labels[i].run, last))
      return TRUE;
  return FALSE;
}

/* Every run has a "Coverage NAME (%)", but any new kind of coverage has a heading of that shape
 * too. So a name without proof counts only if no name has any, as in a table of nothing but
 * coverages. */
static void
find_runs (FiresideMaqaoTable *self, GPtrArray *heading)
{
  g_autofree Label *labels = g_new0 (Label, heading->len);

  for (guint i = 0; i < heading->len; i++)
    labels[i].field = fireside_maqao_parse_heading (heading->pdata[i], &labels[i].run);

  for (int needs_proof = TRUE; needs_proof >= FALSE && self->runs->len == 0; needs_proof--)
    for (guint i = 0; i < heading->len; i++)
      if (labels[i].field == FIRESIDE_MAQAO_COVERAGE
          && find_run (self, labels[i].run) == FIRESIDE_NONE
          && !qualifies_another (labels[i].run, labels, heading->len)
          && (!needs_proof || is_certain_run (labels[i].run, labels, heading->len)))
        g_ptr_array_add (self->runs, fireside_span_dup (labels[i].run));
}

/* Tables of test coverage have a name, a module and a percentage too, but no other figure. */
static gboolean
is_function_table (FiresideMaqaoTable *self)
{
  guint n_numbers = 0;

  if (self->runs->len == 0 || self->name_column == FIRESIDE_NONE
      || self->module_column == FIRESIDE_NONE)
    return FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    {
      const FiresideMaqaoColumn *column = get_column (self, i);

      /* LProf's loop table names a function on every row. */
      if (g_ascii_strncasecmp (column->title, "loop", 4) == 0 && i < self->name_column)
        return FALSE;
      n_numbers += fireside_maqao_field_is_number (column->field);
    }
  return n_numbers > 1 || *(const char *) self->runs->pdata[0] != '\0';
}

FiresideMaqaoTable *
fireside_maqao_table_new (GPtrArray *heading)
{
  g_autoptr (FiresideMaqaoTable) self = NULL;

  if (heading->len > MAX_COLUMNS)
    return NULL;

  self = g_new0 (FiresideMaqaoTable, 1);
  self->columns = columns_new ();
  self->runs = g_ptr_array_new_with_free_func (g_free);
  self->rows = g_array_new (FALSE, FALSE, sizeof (FiresideMaqaoRow));
  fireside_index_init (&self->namesakes);
  g_array_set_clear_func (self->rows, clear_row);

  find_runs (self, heading);
  for (guint i = 0; i < heading->len; i++)
    add_column (self, heading->pdata[i]);

  self->name_column = fireside_maqao_table_find (self, FIRESIDE_MAQAO_NAME, 0);
  self->module_column = fireside_maqao_table_find (self, FIRESIDE_MAQAO_MODULE, 0);
  return is_function_table (self) ? g_steal_pointer (&self) : NULL;
}

void
fireside_maqao_context_clear (FiresideMaqaoContext *context)
{
  g_free (context->title);
  g_free (context->thread);
  g_clear_pointer (&context->facts, g_ptr_array_unref);
  *context = (FiresideMaqaoContext){ 0 };
}

void
fireside_maqao_table_free (FiresideMaqaoTable *self)
{
  g_array_unref (self->columns);
  g_ptr_array_unref (self->runs);
  g_array_unref (self->rows);
  fireside_index_clear (&self->namesakes);
  fireside_maqao_context_clear (&self->context);
  g_free (self);
}

guint
fireside_maqao_table_find (const FiresideMaqaoTable *self, FiresideMaqaoField field, guint run)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const FiresideMaqaoColumn *column = get_column (self, i);

      if (column->field == field && (column->run == run || column->run == FIRESIDE_NONE))
        return i;
    }
  return FIRESIDE_NONE;
}

/* A copy of a comparison pads the cells that spanned several with empty ones, or repeats them, or
 * does neither. So both heading lines are taken without their padding. */
static GPtrArray *
list_metrics (FiresideMaqaoTable *self, guint first)
{
  GPtrArray *metrics = g_ptr_array_new ();
  const char *previous = "";

  for (guint i = first; i < self->columns->len; i++)
    {
      FiresideMaqaoColumn *column = get_column (self, i);

      if (*column->title != '\0' && !g_str_equal (column->title, previous))
        g_ptr_array_add (metrics, column);
      previous = column->title;
    }
  return metrics;
}

/* Returns the number of runs if @names are the same names once per metric, and otherwise 0. */
static guint
count_runs (GPtrArray *names, guint n_metrics)
{
  guint n_runs;

  if (n_metrics < 2 || names->len % n_metrics != 0 || names->len > MAX_COLUMNS)
    return 0;

  n_runs = names->len / n_metrics;
  for (guint i = n_runs; i < names->len; i++)
    if (!g_str_equal (names->pdata[i], names->pdata[i - n_runs]))
      return 0;
  return n_runs;
}

gboolean
fireside_maqao_table_split_runs (FiresideMaqaoTable *self, GPtrArray *cells)
{
  guint first = MAX (self->name_column, self->module_column) + 1;
  g_autoptr (GPtrArray) metrics = NULL;
  g_autoptr (GPtrArray) names = NULL;
  GArray *columns;
  guint n_runs;

  if (self->rows->len > 0)
    return FALSE;

  metrics = list_metrics (self, first);
  names = g_ptr_array_new ();
  for (guint i = 0; i < cells->len; i++)
    if (*(const char *) cells->pdata[i] != '\0')
      g_ptr_array_add (names, cells->pdata[i]);

  n_runs = count_runs (names, metrics->len);
  if (n_runs == 0)
    return FALSE;

  g_ptr_array_set_size (self->runs, 0);
  for (guint run = 0; run < n_runs; run++)
    g_ptr_array_add (self->runs, g_strdup (names->pdata[run]));

  columns = columns_new ();
  for (guint i = 0; i < first; i++)
    append_column (columns, get_column (self, i), FIRESIDE_NONE);
  for (guint i = 0; i < metrics->len; i++)
    for (guint run = 0; run < n_runs; run++)
      append_column (columns, metrics->pdata[i], run);

  g_array_unref (self->columns);
  self->columns = columns;
  return TRUE;
}

/* Editors and spreadsheets add and drop empty cells at the end of a line. A row may be short only
 * where that cannot have cost it a figure. */
static gboolean
fits_heading (FiresideMaqaoTable *self, GPtrArray *cells)
{
  for (guint i = self->columns->len; i < cells->len; i++)
    if (*(const char *) cells->pdata[i] != '\0')
      return FALSE;

  for (guint i = cells->len; i < self->columns->len; i++)
    if (get_column (self, i)->field < FIRESIDE_MAQAO_OTHER)
      return FALSE;
  return TRUE;
}

/* A table copied from a browser has the page's buttons in its names: an arrow before and a sign
 * after a function that has loops, and a circle before any other row. */
static FiresideSpan
strip_buttons (FiresideSpan name)
{
  if (fireside_span_strip_prefix (&name, "►") || fireside_span_strip_prefix (&name, "▼"))
    {
      if (!fireside_span_strip_suffix (&name, "+") && !fireside_span_strip_suffix (&name, "-"))
        fireside_span_strip_suffix (&name, "–");
    }
  else
    {
      fireside_span_strip_prefix (&name, "○");
    }
  return fireside_span_trim (name);
}

static gboolean
repeats_time (FiresideSpan name, const char *module)
{
  return *module == '\0'
         && (name.length == 0 || fireside_span_has_prefix (name, "Loop ")
             || (name.length == strlen ("total")
                 && g_ascii_strncasecmp (name.data, "total", name.length) == 0));
}

/* Returns the variant of @row, which is about to be added. */
static guint32
count_namesakes (FiresideMaqaoTable *self, const FiresideMaqaoRow *row)
{
  const char *name = fireside_maqao_row_get (row, self->name_column);
  const char *module = fireside_maqao_row_get (row, self->module_column);
  FiresideProbe probe = fireside_index_probe (
      &self->namesakes, fireside_hash_add (XXH3_64bits (name, strlen (name)), g_str_hash (module)));

  while (fireside_index_next (&self->namesakes, &probe))
    {
      FiresideMaqaoRow *first = &g_array_index (self->rows, FiresideMaqaoRow, probe.id);

      if (g_str_equal (fireside_maqao_row_get (first, self->name_column), name)
          && g_str_equal (fireside_maqao_row_get (first, self->module_column), module))
        return ++first->n_repeats;
    }

  fireside_index_insert (&self->namesakes, &probe, self->rows->len);
  return 0;
}

/* Returns the block for a row of @cells, whose name is replaced with @name. */
static guint32 *
pack_cells (FiresideMaqaoTable *self, GPtrArray *cells, FiresideSpan name)
{
  /* The second heading line of a comparison may bring as many columns as the first. */
  FiresideSpan texts[2 * MAX_COLUMNS];
  guint n_columns = self->columns->len;
  gsize offset = n_columns * sizeof (guint32), size = offset;
  guint32 *block;

  for (guint i = 0; i < n_columns; i++)
    {
      gboolean is_kept = i < cells->len && get_column (self, i)->field != FIRESIDE_MAQAO_IGNORED;

      texts[i] = i == self->name_column ? name : fireside_span (is_kept ? cells->pdata[i] : NULL);
      size += texts[i].length + 1;
    }

  block = g_malloc (size);
  for (guint i = 0; i < n_columns; i++)
    {
      block[i] = (guint32) offset;
      *(char *) mempcpy ((char *) block + offset, texts[i].data, texts[i].length) = '\0';
      offset += texts[i].length + 1;
    }
  self->size += size;
  return block;
}

/* Coverage is at most 100, so a mark in it cannot be one that groups thousands. */
static void
learn_decimal_mark (FiresideMaqaoTable *self, const FiresideMaqaoRow *row)
{
  for (guint i = 0; self->decimal_mark == '\0' && i < self->columns->len; i++)
    if (get_column (self, i)->field == FIRESIDE_MAQAO_COVERAGE)
      {
        const char *cell = fireside_maqao_row_get (row, i);
        const char *mark = cell + strspn (cell, "0123456789");

        if (*mark == '.' || *mark == ',')
          self->decimal_mark = *mark;
      }
}

void
fireside_maqao_table_add_row (FiresideMaqaoTable *self,
                              FiresideInput *input,
                              GPtrArray *cells,
                              gint64 line)
{
  FiresideMaqaoRow row = { .line = line };
  GError *error = NULL;

  if (cells != NULL && fits_heading (self, cells))
    {
      FiresideSpan name = strip_buttons (fireside_span (cells->pdata[self->name_column]));

      if (repeats_time (name, cells->pdata[self->module_column]))
        return;

      row.cells = pack_cells (self, cells, name);
      row.variant = count_namesakes (self, &row);
      learn_decimal_mark (self, &row);
    }

  g_array_append_val (self->rows, row);
  self->size += sizeof row;
  if (!fireside_check_memory (self->size, &error))
    fireside_input_stop (input, error);
}

void
fireside_maqao_table_distrust_last_row (FiresideMaqaoTable *self)
{
  if (self->rows->len > 0)
    clear_row (&g_array_index (self->rows, FiresideMaqaoRow, self->rows->len - 1));
}

/* Returns whether @text starts with a mark between thousands: exactly three digits follow it. */
static gboolean
is_group_mark (const char *text)
{
  return strchr (".,' ", *text) != NULL && strspn (text + 1, "0123456789") == 3;
}

gboolean
fireside_maqao_table_parse_number (const FiresideMaqaoTable *self, const char *cell, double *number)
{
  FiresideSpan text = fireside_span (cell);
  const char *marks = self->decimal_mark == '\0' ? ".," : self->decimal_mark == ',' ? "," : ".";
  gboolean in_fraction = FALSE;
  char plain[64];
  gsize length = 0;

  *number = NAN;
  if (*cell == '\0' || g_str_equal (cell, "NA"))
    return TRUE;
  if (self->decimal_mark != ',' && fireside_span_to_double (text, number))
    return TRUE;

  /* LProf follows a time with the thread that had it: "1.25 [4021]". */
  text = fireside_span_trim (fireside_span_between (cell, strchrnul (cell, '[')));
  if (!fireside_span_strip_suffix (&text, "%"))
    fireside_span_strip_suffix (&text, " s");
  text = fireside_span_trim (text);
  if (text.length > sizeof plain)
    return FALSE;

  for (const char *at = text.data; at < fireside_span_end (text); at++)
    if (strchr (marks, *at) != NULL)
      {
        plain[length++] = '.';
        in_fraction = TRUE;
      }
    else if (in_fraction || *text.data == '0' || !is_group_mark (at))
      {
        /* A point where the table has commas is as wrong as a comma where it has points. */
        if (*at == '.')
          return FALSE;
        plain[length++] = *at;
      }

  return fireside_span_to_double ((FiresideSpan){ plain, length }, number);
}
