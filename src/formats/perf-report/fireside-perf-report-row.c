/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-report/fireside-perf-report-row.h"

static const struct
{
  const char *title;
  FiresideReportColumn column;
} titles[] = {
  { "Overhead", FIRESIDE_REPORT_SELF },
  { "Self", FIRESIDE_REPORT_SELF },
  { "Children", FIRESIDE_REPORT_CHILDREN },
  { "Latency", FIRESIDE_REPORT_OTHER_SHARE },
  { "sys", FIRESIDE_REPORT_OTHER_SHARE },
  { "usr", FIRESIDE_REPORT_OTHER_SHARE },
  { "guest sys", FIRESIDE_REPORT_OTHER_SHARE },
  { "guest usr", FIRESIDE_REPORT_OTHER_SHARE },
  { "Samples", FIRESIDE_REPORT_SAMPLES },
  { "Period", FIRESIDE_REPORT_PERIOD },
  { "Command", FIRESIDE_REPORT_COMMAND },
  { "Pid:Command", FIRESIDE_REPORT_THREAD },
  { "Shared Object", FIRESIDE_REPORT_MODULE },
  { "Source Shared Object", FIRESIDE_REPORT_MODULE },
  { "Symbol", FIRESIDE_REPORT_SYMBOL },
  { "Source Symbol", FIRESIDE_REPORT_SYMBOL },
  { "Source:Line", FIRESIDE_REPORT_SOURCE_LINE },
};

/* Where the field at the start of @text ends: at the separator, a tab or two spaces. */
static const char *
find_field_end (FiresideSpan text, char separator)
{
  const char *end = fireside_span_end (text);
  const char *at = text.data;

  for (; at < end; at++)
    if (separator != '\0'
            ? *at == separator
            : *at == '\t' || (*at == ' ' && at + 1 < end && fireside_is_space (at[1])))
      break;
  return at;
}

static FiresideSpan
take_until (FiresideSpan *rest, const char *stop, char separator)
{
  FiresideSpan field = fireside_span_trim (fireside_span_between (rest->data, stop));

  *rest = fireside_span_trim (fireside_span_between (stop, fireside_span_end (*rest)));
  if (separator != '\0')
    fireside_span_strip_prefix (rest, (char[]){ separator, '\0' });
  *rest = fireside_span_trim (*rest);
  return field;
}

static FiresideReportColumn
take_title (FiresideSpan *line, char *separator)
{
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      FiresideSpan rest = *line;

      if (!fireside_span_strip_prefix (&rest, titles[i].title)
          || (rest.length > 0 && g_ascii_isalnum (*rest.data)))
        continue;

      rest = fireside_span_trim (rest);
      if (rest.length > 0 && g_ascii_ispunct (*rest.data) && *rest.data != '/')
        *separator = *rest.data;
      take_until (line, rest.data, *separator);
      return titles[i].column;
    }

  take_until (line, find_field_end (*line, *separator), *separator);
  return FIRESIDE_REPORT_OTHER_KEY;
}

gboolean
fireside_report_parse_heading (FiresideSpan line, FiresideReportHeading *heading)
{
  FiresideReportHeading parsed = { 0 };

  if (!fireside_span_strip_prefix (&line, "#"))
    return FALSE;

  for (line = fireside_span_trim (line);
       line.length > 0 && parsed.n_columns < FIRESIDE_REPORT_MAX_COLUMNS;)
    {
      FiresideReportColumn column = take_title (&line, &parsed.separator);

      if (parsed.n_columns == 0 && column == FIRESIDE_REPORT_OTHER_KEY)
        return FALSE;
      parsed.columns[parsed.n_columns++] = column;
      parsed.has[column] = TRUE;
    }

  if (parsed.n_columns < 2
      || (!parsed.has[FIRESIDE_REPORT_SELF] && !parsed.has[FIRESIDE_REPORT_CHILDREN]))
    return FALSE;
  *heading = parsed;
  return TRUE;
}

static gboolean
take_figure (FiresideSpan *rest, FiresideReportColumn column, char separator, FiresideCost *figure)
{
  const char *stop = rest->data;
  FiresideSpan text;
  char digits[32];

  while (stop < fireside_span_end (*rest) && !fireside_is_space (*stop) && *stop != separator)
    stop++;
  text = take_until (rest, stop, separator);

  *figure = FIRESIDE_UNKNOWN;
  if (fireside_span_is (text, "N/A"))
    return TRUE;
  if (column >= FIRESIDE_REPORT_SAMPLES)
    return fireside_span_to_integer (text, figure) && *figure >= 0;
  if ((!fireside_span_strip_suffix (&text, "%") && separator == '\0')
      || text.length >= sizeof digits)
    return FALSE;

  /* perf follows the locale. */
  g_strlcpy (digits, text.data, text.length + 1);
  return fireside_span_to_cost (fireside_span (g_strdelimit (digits, ",", '.')),
                                FIRESIDE_REPORT_DECIMALS, figure)
         && *figure >= 0 && *figure < G_MAXINT32;
}

/* "[.] " */
static const char *
find_mode (FiresideSpan text)
{
  for (const char *at = text.data; at + 3 < fireside_span_end (text); at++)
    if (at[0] == '[' && at[2] == ']' && at[3] == ' ' && strchr (".kguH", at[1]) != NULL)
      return at;
  return NULL;
}

/* Pasting may have left single spaces. Only commands and symbols hold any, so the columns between
 * them are one word each. */
static const char *
find_key_end (FiresideSpan rest, const FiresideReportHeading *heading, guint index)
{
  const char *stop = find_field_end (rest, heading->separator);
  const char *mode = find_mode (rest);
  FiresideSpan key = fireside_span_between (rest.data, mode != NULL && mode < stop ? mode : stop);

  if (heading->columns[index] == FIRESIDE_REPORT_SYMBOL)
    return index + 1 == heading->n_columns ? fireside_span_end (rest) : stop;
  if (heading->separator != '\0'
      || (fireside_span_end (key) == stop && stop < fireside_span_end (rest)))
    return stop;

  for (guint i = index + 1; i < heading->n_columns && heading->columns[i] != FIRESIDE_REPORT_SYMBOL;
       i++)
    fireside_span_take_last_word (&key);
  return fireside_span_end (key);
}

gboolean
fireside_report_parse_row (FiresideSpan line,
                           const FiresideReportHeading *heading,
                           guint n_events,
                           FiresideReportRow *row)
{
  FiresideSpan *symbol = &row->keys[FIRESIDE_REPORT_SYMBOL];
  FiresideSpan rest = fireside_span_trim (line);

  /* Without a symbol's mark, only its indentation tells a row from a folded call chain. */
  if (!heading->has[FIRESIDE_REPORT_SYMBOL] && rest.data == line.data
      && memchr (line.data, ';', line.length) != NULL && heading->separator != ';')
    return FALSE;

  for (guint kind = 0; kind < FIRESIDE_REPORT_N_KINDS; kind++)
    row->keys[kind] = FIRESIDE_NO_SPAN;

  for (guint i = 0; i < heading->n_columns; i++)
    {
      FiresideReportColumn column = heading->columns[i];

      if (rest.length == 0 && (i == 0 || column != FIRESIDE_REPORT_OTHER_KEY))
        return FALSE;
      if (column >= FIRESIDE_REPORT_N_FIGURES)
        row->keys[column] = take_until (&rest, find_key_end (rest, heading, i), heading->separator);

      for (guint event = 0; column < FIRESIDE_REPORT_N_FIGURES && event < n_events; event++)
        if (!take_figure (&rest, column, heading->separator, &row->figures[column][event]))
          return FALSE;
    }

  row->mode = '.';
  if (!heading->has[FIRESIDE_REPORT_SYMBOL])
    return TRUE;
  if (find_mode (*symbol) == NULL)
    return FALSE;

  /* With -v, an address comes first. */
  row->mode = find_mode (*symbol)[1];
  *symbol = fireside_span_trim (
      fireside_span_between (find_mode (*symbol) + 4, fireside_span_end (*symbol)));
  return TRUE;
}
