/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-units.h"

FiresideScale
fireside_parse_unit (FiresideSpan word)
{
  static const struct
  {
    const char *symbol;
    const char *name;
    FiresideScale scale;
  } units[] = {
    { "ns", "nanosecond", { FIRESIDE_UNIT_SECONDS, 9, 1 } },
    { "10ns", "10ns", { FIRESIDE_UNIT_SECONDS, 8, 1 } },
    { "us", "microsecond", { FIRESIDE_UNIT_SECONDS, 6, 1 } },
    { "µs", "μs", { FIRESIDE_UNIT_SECONDS, 6, 1 } },
    { "ms", "millisecond", { FIRESIDE_UNIT_SECONDS, 3, 1 } },
    { "s", "second", { FIRESIDE_UNIT_SECONDS, 0, 1 } },
    { "b", "byte", { FIRESIDE_UNIT_BYTES, 0, 1 } },
    { "kb", "kilobyte", { FIRESIDE_UNIT_BYTES, 0, 1 << 10 } },
    { "mb", "megabyte", { FIRESIDE_UNIT_BYTES, 0, 1 << 20 } },
    { "gb", "gigabyte", { FIRESIDE_UNIT_BYTES, 0, 1 << 30 } },
  };
  g_autofree char *lower = g_ascii_strdown (word.length > 0 ? word.data : "", (gssize) word.length);
  FiresideSpan singular = fireside_span (lower);

  fireside_span_strip_suffix (&singular, "s");
  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (lower, units[i].symbol) || g_str_equal (lower, units[i].name)
        || fireside_span_is (singular, units[i].name))
      return units[i].scale;
  return (FiresideScale){ FIRESIDE_UNIT_COUNT, 0, 1 };
}
