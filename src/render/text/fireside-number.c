/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-number.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define MINUS "−"

/* Smaller counts are written out. */
#define SCALED_COUNTS 1e7

/* Each name stands for a thousand times the one before. */
typedef struct
{
  double smallest; /* in base units */
  const char *names[7];
} Scale;

static const Scale scales[] = {
  [FIRESIDE_UNIT_COUNT] = { 1e3, { "k", "M", "G", "T", "P" } },
  [FIRESIDE_UNIT_SECONDS] = { 1e-9, { "ns", "µs", "ms", "s" } },
  [FIRESIDE_UNIT_BYTES] = { 1, { "B", "kB", "MB", "GB", "TB", "PB" } },
};

static void
get_separators (FiresideNumbers style, const char **point, const char **group)
{
  *point = style & FIRESIDE_NUMBERS_PLAIN ? "." : nl_langinfo (RADIXCHAR);
  *group = style & FIRESIDE_NUMBERS_PLAIN ? "," : nl_langinfo (THOUSEP);

  /* Long counts are unreadable ungrouped, as the C locale would have them. */
  if (**group == '\0' || !g_utf8_validate (*group, -1, NULL))
    *group = g_str_equal (*point, ".") ? "," : " ";
}

/* Writes what "%.*f" would for @value, which is not negative. printf() is slow at that, so it is
 * left only the values whose rounding a double cannot settle. */
static void
write_digits (char *digits, gsize size, double value, guint decimals)
{
  static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };
  double scaled = decimals < G_N_ELEMENTS (powers) ? value * powers[decimals] : INFINITY;
  char format[16], reversed[16];
  guint length = 0;

  if (scaled >= 1e12 || fabs (scaled - floor (scaled) - 0.5) < 0.001)
    {
      g_snprintf (format, sizeof format, "%%.%uf", decimals);
      g_ascii_formatd (digits, (int) size, format, value);
      return;
    }

  for (guint64 rest = (guint64) (scaled + 0.5); rest > 0 || length <= decimals; rest /= 10)
    reversed[length++] = (char) ('0' + rest % 10);
  while (length-- > 0)
    {
      *digits++ = reversed[length];
      if (length == decimals && decimals > 0)
        *digits++ = '.';
    }
  *digits = '\0';
}

char *
fireside_format_number (double value, guint min_decimals, guint max_decimals, FiresideNumbers style)
{
  char digits[400] = "";
  const char *point, *group;
  gsize n_whole, n_decimals = max_decimals;
  GString *text;

  if (!isfinite (value))
    return g_strdup (FIRESIDE_DASH);

  write_digits (digits, sizeof digits, fabs (value), max_decimals);
  n_whole = strcspn (digits, ".");
  while (n_decimals > min_decimals && digits[n_whole + n_decimals] == '0')
    n_decimals--;

  get_separators (style, &point, &group);
  text = g_string_new (value < 0 ? MINUS : "");
  for (gsize i = 0; i < n_whole; i++)
    {
      if (i > 0 && (n_whole - i) % 3 == 0)
        g_string_append (text, group);
      g_string_append_c (text, digits[i]);
    }
  if (n_decimals > 0)
    g_string_append_len (g_string_append (text, point), digits + n_whole + 1, (gssize) n_decimals);
  return g_string_free (text, FALSE);
}

/* Three significant digits in the unit that suits. */
static char *
format_scaled (double value, const Scale *scale, FiresideNumbers style)
{
  g_autofree char *number = NULL;
  guint unit = 0;
  guint decimals;

  for (value /= scale->smallest; scale->names[unit + 1] != NULL && fabs (value) >= 999.5; unit++)
    value /= 1000;

  decimals = fabs (value) < 9.995 ? 2 : fabs (value) < 99.95;
  number = fireside_format_number (value, unit > 0 ? decimals : 0, decimals, style);
  return g_strconcat (number, " ", scale->names[unit], NULL);
}

static char *
format_seconds (double value, FiresideNumbers style)
{
  g_autofree char *number = NULL;

  if (value != 0 && fabs (value) < 0.9995)
    return format_scaled (value, &scales[FIRESIDE_UNIT_SECONDS], style);

  number = fireside_format_number (value, value != 0 ? 2 : 0, 2, style);
  return g_strconcat (number, " s", NULL);
}

char *
fireside_format_amount (double value, FiresideUnit unit, FiresideNumbers style)
{
  if (!isfinite (value))
    return g_strdup (FIRESIDE_DASH);

  switch (unit)
    {
    case FIRESIDE_UNIT_SECONDS:
      return format_seconds (value, style);
    case FIRESIDE_UNIT_BYTES:
      return format_scaled (value, &scales[unit], style);
    case FIRESIDE_UNIT_PERCENT:
      return fireside_format_share (value / 100, style);
    case FIRESIDE_UNIT_COUNT:
      break;
    }

  if (fabs (value) >= SCALED_COUNTS)
    return format_scaled (value, &scales[unit], style);
  if (value != 0 && fabs (value) < 1e-4)
    return fireside_format_number (value, 0, (guint) MIN (2 - floor (log10 (fabs (value))), 20),
                                   style);
  return fireside_format_number (value, 0, fabs (value) < 1 ? 6 : 2, style);
}

/* The unit leaves @whole two to four digits, and the decimals resolve a thousandth of it or less.
 */
static char *
format_in_column (double value, double whole, const Scale *scale, FiresideNumbers style)
{
  g_autofree char *number = NULL;
  double size = scale->smallest;
  guint unit = 0, decimals;
  gboolean is_tiny;

  for (; scale->names[unit + 1] != NULL && whole / size >= 10000; unit++)
    size *= 1000;

  decimals = whole / size < 100 || g_str_equal (scale->names[unit], "s") ? 2 : whole / size < 1000;
  if (value == 0 || (unit == 0 && scale->smallest <= 1))
    decimals = 0;
  value /= size;
  is_tiny = value != 0 && fabs (value) < pow (10, -(double) decimals) / 2;
  number = fireside_format_number (is_tiny ? pow (10, -(double) decimals) : value, decimals,
                                   decimals, style);
  return g_strconcat (is_tiny && value < 0 ? MINUS : "", is_tiny ? "<" : "", number, " ",
                      scale->names[unit], NULL);
}

char *
fireside_format_amount_of (double value, double whole, FiresideUnit unit, FiresideNumbers style)
{
  g_autofree char *number = NULL;

  if (style & FIRESIDE_NUMBERS_IN_COLUMN && isfinite (value) && unit != FIRESIDE_UNIT_PERCENT
      && fabs (whole) > (unit == FIRESIDE_UNIT_COUNT ? SCALED_COUNTS : 0))
    return format_in_column (value, fabs (whole), &scales[unit], style);

  if (unit != FIRESIDE_UNIT_SECONDS || !(fabs (whole) >= 10) || round (value * 100) == 0
      || fabs (value * 100 - round (value * 100)) > 1e-6)
    return fireside_format_amount (value, unit, style);

  number = fireside_format_number (value, 2, 2, style);
  return g_strconcat (number, " s", NULL);
}

char *
fireside_format_cost (FiresideCost cost, const FiresideMetric *metric, FiresideNumbers style)
{
  return fireside_format_amount_of (fireside_cost_to_double (cost, metric->decimals),
                                    fireside_cost_to_double (metric->total, metric->decimals),
                                    metric->unit, style);
}

char *
fireside_format_time (double seconds, double resolution, FiresideNumbers style)
{
  guint decimals = resolution > 0 ? (guint) CLAMP (ceil (-log10 (resolution) - 1e-9), 0, 9) : 0;
  g_autofree char *number = fireside_format_number (seconds, decimals, decimals, style);

  return g_strconcat (number, " s", NULL);
}

char *
fireside_format_share (double share, FiresideNumbers style)
{
  double percent = share * 100;
  gboolean is_tiny = percent != 0 && fabs (percent) < 0.005;
  guint decimals = percent != 0 && fabs (percent) < 0.995 ? 2 : 1;
  g_autofree char *number = NULL;

  if (!isfinite (share))
    return g_strdup (FIRESIDE_DASH);

  number = fireside_format_number (is_tiny ? 0.01 : percent, percent != 0 ? decimals : 0, decimals,
                                   style);
  return g_strconcat (is_tiny ? "<" : "", number, "%", NULL);
}

char *
fireside_format_range (char *least, char *most)
{
  g_autofree char *low = least;
  g_autofree char *high = most;

  return g_str_equal (low, high) ? g_steal_pointer (&low) : g_strconcat (low, "–", high, NULL);
}

char *
fireside_format_exactly (FiresideCost cost, guint decimals)
{
  GString *text;

  if (cost == FIRESIDE_UNKNOWN)
    return NULL;

  text = g_string_new (NULL);
  g_string_printf (text, "%s%0*" G_GINT64_FORMAT, cost < 0 ? "-" : "", (int) decimals + 1,
                   ABS (cost));
  for (; decimals > 0 && text->str[text->len - 1] == '0'; decimals--)
    g_string_truncate (text, text->len - 1);
  if (decimals > 0)
    g_string_insert_c (text, (gssize) (text->len - decimals), '.');
  return g_string_free (text, FALSE);
}

char *
fireside_format_double (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return isfinite (value) ? g_strdup (g_ascii_formatd (text, sizeof text, "%.15g", value)) : NULL;
}
