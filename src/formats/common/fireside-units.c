/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-units.h"

#define MAX_DIGITS 40
#define HOUR G_GINT64_CONSTANT (3600)
#define POWER_OF_1024(exponent) (G_GINT64_CONSTANT (1) << (10 * (exponent)))

/* The table includes every unit of internal/measurement/measurement.go in
 * https://github.com/google/pprof, old and new, with the values that it gives them. */
static const struct
{
  const char *words[4];
  FiresideScale scale;
} units[] = {
  { { "ns", "nanosecond" }, { FIRESIDE_UNIT_SECONDS, 9, 1 } },
  { { "10ns" }, { FIRESIDE_UNIT_SECONDS, 8, 1 } },
  { { "us", "µs", "μs", "microsecond" }, { FIRESIDE_UNIT_SECONDS, 6, 1 } },
  { { "ms", "millisecond" }, { FIRESIDE_UNIT_SECONDS, 3, 1 } },
  { { "s", "sec", "second" }, { FIRESIDE_UNIT_SECONDS, 0, 1 } },
  { { "min", "minute" }, { FIRESIDE_UNIT_SECONDS, 0, 60 } },
  { { "hr", "hour" }, { FIRESIDE_UNIT_SECONDS, 0, HOUR } },
  { { "day" }, { FIRESIDE_UNIT_SECONDS, 0, 24 * HOUR } },
  { { "wk", "week" }, { FIRESIDE_UNIT_SECONDS, 0, 24 * HOUR * 7 } },
  { { "yr", "year" }, { FIRESIDE_UNIT_SECONDS, 0, 24 * HOUR * 365 } },

  { { "b", "byte" }, { FIRESIDE_UNIT_BYTES, 0, 1 } },
  { { "kb", "kbyte", "kilobyte" }, { FIRESIDE_UNIT_BYTES, 0, POWER_OF_1024 (1) } },
  { { "mb", "mbyte", "megabyte" }, { FIRESIDE_UNIT_BYTES, 0, POWER_OF_1024 (2) } },
  { { "gb", "gbyte", "gigabyte" }, { FIRESIDE_UNIT_BYTES, 0, POWER_OF_1024 (3) } },
  { { "tb", "tbyte", "terabyte" }, { FIRESIDE_UNIT_BYTES, 0, POWER_OF_1024 (4) } },
  { { "pb", "pbyte", "petabyte" }, { FIRESIDE_UNIT_BYTES, 0, POWER_OF_1024 (5) } },

  /* Instruments counts cycles in these. */
  { { "c", "cycle" }, { FIRESIDE_UNIT_COUNT, 0, 1 } },
  { { "kc" }, { FIRESIDE_UNIT_COUNT, 0, 1000 } },
  { { "mc" }, { FIRESIDE_UNIT_COUNT, 0, 1000000 } },
  { { "gc" }, { FIRESIDE_UNIT_COUNT, 0, 1000000000 } },

  /* Google's compute units are counted in whole units, whatever their prefix. */
  { { "nanogcu" }, { FIRESIDE_UNIT_COUNT, 9, 1 } },
  { { "microgcu" }, { FIRESIDE_UNIT_COUNT, 6, 1 } },
  { { "milligcu" }, { FIRESIDE_UNIT_COUNT, 3, 1 } },
  { { "kilogcu" }, { FIRESIDE_UNIT_COUNT, 0, 1000 } },
  { { "megagcu" }, { FIRESIDE_UNIT_COUNT, 0, 1000000 } },
  { { "gigagcu" }, { FIRESIDE_UNIT_COUNT, 0, 1000000000 } },
  { { "teragcu" }, { FIRESIDE_UNIT_COUNT, 0, 1000000000000 } },
  { { "petagcu" }, { FIRESIDE_UNIT_COUNT, 0, 1000000000000000 } },
};

static const FiresideScale *
find_unit (FiresideSpan word)
{
  g_autofree char *lower = g_ascii_strdown (word.length > 0 ? word.data : "", (gssize) word.length);
  FiresideSpan singular = fireside_span (lower);

  /* A symbol of two letters, such as "bs", is not a plural. */
  if (singular.length > 2)
    fireside_span_strip_suffix (&singular, "s");

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    for (guint n = 0; n < G_N_ELEMENTS (units[i].words) && units[i].words[n] != NULL; n++)
      if (g_str_equal (lower, units[i].words[n]) || fireside_span_is (singular, units[i].words[n]))
        return &units[i].scale;
  return NULL;
}

FiresideScale
fireside_parse_unit (FiresideSpan word)
{
  const FiresideScale *scale = find_unit (word);

  return scale != NULL ? *scale : (FiresideScale){ FIRESIDE_UNIT_COUNT, 0, 1 };
}

/* Copies the number at the start of @text without the commas between its thousands, and takes it
 * off. Returns how many decimals it has. */
static int
take_number (FiresideSpan *text, char digits[MAX_DIGITS])
{
  const char *at = text->data, *end = fireside_span_end (*text), *point = NULL;
  guint length = 0;
  gint64 exponent = 0;
  int decimals;

  for (; at < end && length + 1 < MAX_DIGITS; at++)
    {
      if (*at == ',' && point == NULL && length > 0 && end - at > 3 && g_ascii_isdigit (at[1])
          && g_ascii_isdigit (at[2]) && g_ascii_isdigit (at[3]))
        continue;
      if (*at == '.' && point == NULL)
        point = at;
      else if (!g_ascii_isdigit (*at) && !(*at == '-' && length == 0))
        break;
      digits[length++] = *at;
    }

  decimals = point != NULL ? (int) (at - point - 1) : 0;

  /* An exponent as printf() writes it has a sign and two digits. */
  if (end - at >= 4 && length + 4 < MAX_DIGITS && g_ascii_tolower (*at) == 'e'
      && fireside_span_to_integer ((FiresideSpan){ at + 1, 3 }, &exponent))
    for (guint i = 0; i < 4; i++)
      digits[length++] = *at++;

  digits[length] = '\0';
  *text = fireside_span_between (at, end);
  return decimals - (int) exponent;
}

gboolean
fireside_parse_figure (FiresideSpan text, FiresideFigure *figure)
{
  static const FiresideScale bare = { FIRESIDE_UNIT_COUNT, 0, 1 };
  static const FiresideScale percent = { FIRESIDE_UNIT_PERCENT, 0, 1 };
  const FiresideScale *scale = &bare;
  char digits[MAX_DIGITS];
  int decimals;
  double step;

  text = fireside_span_trim (text);
  decimals = take_number (&text, digits);
  text = fireside_span_trim (text);
  if (!fireside_span_to_double (fireside_span (digits), &figure->value))
    return FALSE;
  if (text.length > 0)
    scale = fireside_span_is (text, "%") ? &percent : find_unit (text);
  if (scale == NULL)
    return FALSE;

  step = (double) scale->factor / exp10 (scale->decimals);
  *figure = (FiresideFigure){ figure->value * step, step / exp10 (decimals) / 2, scale->unit,
                              text.length > 0 };
  return TRUE;
}

gboolean
fireside_take_percentage (FiresideSpan *rest, double *percent)
{
  FiresideSpan after = *rest, word = fireside_span_take_word (&after);

  if (!fireside_span_strip_suffix (&word, "%") || !fireside_span_to_double (word, percent))
    return FALSE;
  *rest = after;
  return TRUE;
}
