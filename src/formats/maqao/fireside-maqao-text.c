/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "formats/maqao/fireside-maqao-layouts.h"

/* Even a comparison of hundreds of runs has a shorter heading. */
#define MAX_HEADING_LENGTH (1 << 16)

/* This separator stands for two or more spaces, which is what a terminal or an editor makes of a
 * tab. */
#define SPACES ' '

/* How the lines of a table are cut into cells. Its heading decides. */
typedef struct
{
  char separator;
  char border;        /* starts each line: "#" in LProf's box, "|" in Markdown; or NUL */
  gboolean is_closed; /* each line ends in a separator or a border */
} Dialect;

/* The cells of one line. Their room is reused for the next. */
typedef struct
{
  GPtrArray *list; /* strings that lie in the text */
  GString *text;
} Cells;

typedef struct
{
  FiresideInput *input;
  GPtrArray *tables;
  FiresideMaqaoContext context; /* for the next table */

  FiresideMaqaoTable *table; /* the open table, or NULL */
  Dialect dialect;
  char *heading;
  Cells cells;
  gint64 stray_line; /* text that is damage if more rows follow, and else a footer; or 0 */
} Parser;

static Cells
cells_make (void)
{
  return (Cells){ g_ptr_array_new (), g_string_new (NULL) };
}

static void
cells_clear (Cells *cells)
{
  g_ptr_array_unref (cells->list);
  g_string_free (cells->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cells, cells_clear)

static gboolean
is_separator (FiresideSpan text, char separator)
{
  return separator == SPACES ? fireside_span_has_prefix (text, "  ") : *text.data == separator;
}

static char
take_character (FiresideSpan *text)
{
  text->length--;
  return *text->data++;
}

/* Takes a cell off @rest, up to its separator. The first @n_inner separators are part of it. */
static void
take_cell (FiresideSpan *rest, const Dialect *dialect, guint n_inner, Cells *cells)
{
  gboolean is_markdown = dialect->border == '|';
  char *start = cells->text->str + cells->text->len, *end;
  FiresideSpan text;

  while (fireside_span_strip_prefix (rest, " "))
    continue;
  fireside_span_take_quoted (rest, cells->text);

  end = cells->text->str + cells->text->len;
  for (text = *rest;
       text.length > 0 && (!is_separator (text, dialect->separator) || n_inner-- > 0);)
    {
      if (is_markdown && text.length > 1 && *text.data == '\\' && g_ascii_ispunct (text.data[1]))
        take_character (&text);
      *end++ = take_character (&text);
    }
  *rest = text;
  *end = '\0';
  g_string_set_size (cells->text, (gsize) (end + 1 - cells->text->str));

  text = fireside_span_trim (fireside_span (start));
  if (is_markdown && fireside_span_strip_prefix (&text, "**"))
    fireside_span_strip_suffix (&text, "**");
  if (is_markdown && fireside_span_strip_prefix (&text, "`"))
    fireside_span_strip_suffix (&text, "`");
  start[fireside_span_end (text) - start] = '\0';
  g_ptr_array_add (cells->list, (char *) text.data);
}

static gboolean
is_closed (FiresideSpan line, const Dialect *dialect)
{
  line = fireside_span_trim_end (line);
  return line.length > 0
         && line.data[line.length - 1]
                == (dialect->border != '\0' ? dialect->border : dialect->separator);
}

static FiresideSpan
strip_borders (FiresideSpan line, const Dialect *dialect)
{
  if (dialect->separator != '|')
    return line;

  line = fireside_span_trim (line);
  line.length -= is_closed (line, dialect);
  if (line.length > 0 && *line.data == dialect->border)
    take_character (&line);
  return line;
}

/* Splits @line into cells. The cell at @wide_column keeps @n_inner separators as part of its
 * text. */
static void
split (FiresideSpan line, const Dialect *dialect, guint wide_column, guint n_inner, Cells *cells)
{
  /* The text gets all its room now, because cells point into it. Each NUL but the last takes the
   * place of a separator. */
  g_string_set_size (cells->text, line.length + 1);
  g_string_truncate (cells->text, 0);
  g_ptr_array_set_size (cells->list, 0);

  for (line = strip_borders (line, dialect);; take_character (&line))
    {
      take_cell (&line, dialect, cells->list->len == wide_column ? n_inner : 0, cells);
      if (line.length == 0)
        return;
    }
}

static gboolean
may_be_heading (FiresideSpan line)
{
  return line.length <= MAX_HEADING_LENGTH
         && (fireside_span_find (line, "odule") != NULL
             || fireside_span_find (line, "MODULE") != NULL)
         && (memchr (line.data, '%', line.length) != NULL
             || fireside_span_find (line, "ime") != NULL
             || fireside_span_find (line, "IME") != NULL);
}

static FiresideMaqaoTable *
parse_heading (FiresideSpan line, Dialect *result)
{
  static const char separators[] = { '|', '\t', ';', ',', SPACES };
  char first;

  if (!may_be_heading (line))
    return NULL;

  first = *fireside_span_trim (line).data;
  for (guint i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      Dialect dialect = { .separator = separators[i] };
      g_auto (Cells) cells = cells_make ();
      FiresideMaqaoTable *table;

      if (memchr (line.data, dialect.separator, line.length) == NULL)
        continue;
      if (dialect.separator == '|' && (first == '|' || first == '#'))
        dialect.border = first;
      dialect.is_closed = is_closed (line, &dialect);

      split (line, &dialect, 0, 0, &cells);
      table = cells.list->len >= 3 ? fireside_maqao_table_new (cells.list) : NULL;
      if (table != NULL)
        {
          *result = dialect;
          return table;
        }
    }
  return NULL;
}

gboolean
fireside_maqao_text_recognize (const FiresideHead *head)
{
  FiresideSpan text = head->text;
  FiresideSpan line;

  while (fireside_span_next (&text, '\n', &line))
    {
      Dialect dialect;
      g_autoptr (FiresideMaqaoTable) table = parse_heading (line, &dialect);

      if (table != NULL)
        return TRUE;
    }
  return FALSE;
}

/* Reads a line of the summary at the top of ONE View's text report. */
static void
read_fact (FiresideMaqaoContext *context, FiresideSpan line)
{
  static const struct
  {
    const char *key;
    const char *label;
  } facts[] = {
    { "Application:", N_ ("Application") },
    { "Timestamp:", N_ ("Recorded") },
    { "Experiment Type:", N_ ("Experiment") },
    { "Machine:", N_ ("Machine") },
    { "Architecture:", N_ ("Architecture") },
    { "Micro Architecture:", N_ ("Microarchitecture") },
    { "Model Name:", N_ ("Processor") },
    { "Number of Cores:", N_ ("Cores") },
    { "OS Version:", N_ ("System") },
    { "Number of processes observed:", N_ ("Processes") },
    { "Number of threads observed:", N_ ("Threads") },
    { "MAQAO version:", N_ ("MAQAO Version") },
    { "Total Time:", N_ ("Total Time") },
  };

  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      FiresideSpan value = line;
      double number;

      if (!fireside_span_strip_prefix (&value, facts[i].key))
        continue;

      if (context->facts == NULL)
        context->facts = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_add (context->facts, g_strdup (_ (facts[i].label)));
      g_ptr_array_add (context->facts, fireside_span_dup (fireside_span_trim (value)));

      if (!fireside_span_to_double (fireside_span_take_word (&value), &number))
        return;
      if (g_str_has_suffix (facts[i].key, "observed:"))
        context->is_parallel |= number > 1;
      else if (g_str_equal (facts[i].key, "Total Time:") && fireside_span_is (value, "s"))
        context->total_time = number;
    }
}

/* LProf can print a table per thread, each under "Thread #4021 - 1.25 second(s)". */
static gboolean
read_thread (FiresideMaqaoContext *context, FiresideSpan line)
{
  const char *dash;

  if (!fireside_span_has_prefix (line, "Thread #")
      || !fireside_span_strip_suffix (&line, " second(s)"))
    return FALSE;

  dash = fireside_span_find (line, " - ");
  if (dash == NULL)
    return FALSE;

  g_free (context->thread);
  context->thread = fireside_span_dup (fireside_span_between (line.data, dash));
  fireside_span_to_double (fireside_span_take_last_word (&line), &context->total_time);
  return TRUE;
}

static gboolean
has_words (FiresideSpan line)
{
  for (gsize i = 0; i < line.length; i++)
    if (g_ascii_isalnum (line.data[i]))
      return TRUE;
  return FALSE;
}

/* The loop tables that follow have rows much like a function's, and count the same time again. */
static gboolean
starts_section (FiresideSpan line)
{
  return (fireside_span_has_prefix (line, "+ ") && fireside_span_has_suffix (line, " +"))
         || fireside_span_find (line, "Loop Id") != NULL
         || fireside_span_find (line, "Loop ID") != NULL;
}

/* LProf lists the ways to the function above as "#   62.50% : main --> solve". */
static gboolean
is_call_chain (Parser *parser, FiresideSpan line)
{
  return parser->dialect.border == '#' && fireside_span_find (line, "% : ") != NULL;
}

static gboolean
open_table (Parser *parser, FiresideSpan line)
{
  FiresideMaqaoTable *table;

  /* The heading may come again at the top of a page. */
  if (parser->table != NULL && fireside_span_is (line, parser->heading))
    return TRUE;

  table = parse_heading (line, &parser->dialect);
  if (table == NULL)
    return FALSE;

  table->context = parser->context;
  parser->context = (FiresideMaqaoContext){ 0 };
  parser->table = table;
  parser->stray_line = 0;
  g_free (parser->heading);
  parser->heading = fireside_span_dup (line);
  g_ptr_array_add (parser->tables, table);
  return TRUE;
}

static guint
count_operator_bars (FiresideSpan line)
{
  guint count = 0;
  const char *found;

  while ((found = fireside_span_find (line, "operator|")) != NULL)
    {
      line = fireside_span_between (found + strlen ("operator"), fireside_span_end (line));
      while (fireside_span_strip_prefix (&line, "|"))
        count++;
    }
  return count;
}

/* Nothing quotes the bar of "operator|", so the cells that are too many belong to the name. */
static void
rejoin_operator (Parser *parser, FiresideSpan line)
{
  FiresideMaqaoTable *table = parser->table;
  guint n_cells = parser->cells.list->len;

  if (parser->dialect.separator == '|' && n_cells > table->columns->len
      && n_cells - table->columns->len <= count_operator_bars (line))
    split (line, &parser->dialect, table->name_column, n_cells - table->columns->len,
           &parser->cells);
}

/* Only a bar is sure to close a line: a heading may end in a comma because it is padded. */
static gboolean
looks_cut (Parser *parser, FiresideSpan line, GPtrArray *cells)
{
  return parser->dialect.is_closed && !is_closed (line, &parser->dialect)
         && (parser->dialect.separator == '|' || cells->len < parser->table->columns->len);
}

/* Returns whether the line became a row that seems to lack its end. */
static gboolean
read_row (Parser *parser, FiresideSpan line)
{
  gint64 number = fireside_input_get_line_number (parser->input);
  GPtrArray *cells = parser->cells.list;
  guint n_rows;

  split (line, &parser->dialect, 0, 0, &parser->cells);
  if (cells->len == 1)
    {
      if (parser->stray_line == 0)
        parser->stray_line = number;
      return FALSE;
    }
  if (fireside_maqao_table_split_runs (parser->table, cells))
    return FALSE;

  if (parser->stray_line != 0)
    fireside_maqao_table_add_row (parser->table, parser->input, NULL, parser->stray_line);
  parser->stray_line = 0;

  n_rows = parser->table->rows->len;
  rejoin_operator (parser, line);
  fireside_maqao_table_add_row (parser->table, parser->input, cells, number);
  return parser->table->rows->len > n_rows && looks_cut (parser, line, cells);
}

void
fireside_maqao_text_read (FiresideInput *input, GPtrArray *tables)
{
  Parser parser = { .input = input, .tables = tables, .cells = cells_make () };
  gboolean ends_mid_row = FALSE;
  FiresideSpan line;

  while (fireside_input_next_line (input, &line))
    {
      FiresideSpan text = fireside_span_trim (line);

      ends_mid_row = FALSE;
      if (!has_words (text) || open_table (&parser, line))
        continue;

      if (read_thread (&parser.context, text) || starts_section (text))
        parser.table = NULL;
      else if (parser.table == NULL)
        read_fact (&parser.context, text);
      else if (is_call_chain (&parser, text))
        parser.table->context.has_call_chains = TRUE;
      else
        ends_mid_row = read_row (&parser, line);
    }

  /* The last number of a row that was cut may have lost digits. */
  if (ends_mid_row)
    fireside_maqao_table_distrust_last_row (parser.table);
  else if (parser.table != NULL)
    fireside_input_doubt_last_figure (input);

  fireside_maqao_context_clear (&parser.context);
  cells_clear (&parser.cells);
  g_free (parser.heading);
}
