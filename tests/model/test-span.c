/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/fireside-span.h"

#define assert_span(span, text) g_assert_cmpmem ((span).data, (span).length, text, strlen (text))

static void
test_words (void)
{
  FiresideSpan rest = fireside_span (" \tone  two three\r\n");
  FiresideSpan first = fireside_span_take_word (&rest);
  FiresideSpan last = fireside_span_take_last_word (&rest);

  assert_span (first, "one");
  assert_span (last, "three");
  assert_span (rest, "two");

  fireside_span_take_word (&rest);
  g_assert_cmpuint (fireside_span_take_word (&rest).length, ==, 0);
  g_assert_cmpuint (fireside_span_take_last_word (&rest).length, ==, 0);
}

static void
test_fields (void)
{
  static const char *const fields[] = { "a", "", "bc" };
  FiresideSpan rest = fireside_span ("a;;bc;");
  FiresideSpan field;

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_assert_true (fireside_span_next (&rest, ';', &field));
      assert_span (field, fields[i]);
    }
  g_assert_false (fireside_span_next (&rest, ';', &field));
}

static void
test_integers (void)
{
  static const char *const bad[] = { "", "-", "+-1", "1.0", "1 ", "0x1", "9223372036854775808" };
  guint64 address;
  gint64 value;

  g_assert_true (fireside_span_to_integer (fireside_span ("9223372036854775807"), &value));
  g_assert_cmpint (value, ==, G_MAXINT64);
  g_assert_true (fireside_span_to_integer ((FiresideSpan){ "-0129", 4 }, &value));
  g_assert_cmpint (value, ==, -12);
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (fireside_span_to_integer (fireside_span (bad[i]), &value));

  g_assert_true (fireside_span_to_hex (fireside_span ("FFFFffff810000a0"), &address));
  g_assert_cmphex (address, ==, G_GUINT64_CONSTANT (0xffffffff810000a0));
  g_assert_false (fireside_span_to_hex (fireside_span ("10000000000000000"), &address));
  g_assert_false (fireside_span_to_hex (fireside_span ("0x10"), &address));
}

static void
test_costs (void)
{
  static const struct
  {
    const char *text;
    guint decimals;
    FiresideCost cost;
  } good[] = {
    { "12", 2, 1200 },
    { ".5", 1, 5 },
    { "5.", 0, 5 },
    { "0.125", 2, 13 },
    { "-0.125", 2, -13 },
    { "0.1249", 2, 12 },
    { "1.5e3", 0, 1500 },
    { "25E-3", 3, 25 },
    { "1700000000.123456789", 9, G_GINT64_CONSTANT (1700000000123456789) },
  };
  static const char *const bad[] = {
    "",
    ".",
    "-",
    "e",
    "1e",
    "1,5",
    "1.2.3",
    "1.25x",
    "nan",
    "inf",
    "0x10",
    "1e999",
    "5000000000000000000",
  };
  FiresideCost cost;

  for (guint i = 0; i < G_N_ELEMENTS (good); i++)
    {
      g_assert_true (fireside_span_to_cost (fireside_span (good[i].text), good[i].decimals, &cost));
      g_assert_cmpint (cost, ==, good[i].cost);
    }
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (fireside_span_to_cost (fireside_span (bad[i]), 1, &cost));
}

static void
test_unknown_costs (void)
{
  g_assert_cmpint (fireside_cost_add (2, -3), ==, -1);
  g_assert_cmpint (fireside_cost_add (FIRESIDE_UNKNOWN, 1), ==, FIRESIDE_UNKNOWN);
  g_assert_cmpint (fireside_cost_add (G_MAXINT64, 2), ==, FIRESIDE_UNKNOWN);
  g_assert_cmpint (fireside_cost_from_double (NAN, 0), ==, FIRESIDE_UNKNOWN);
  g_assert_true (isnan (fireside_cost_to_double (FIRESIDE_UNKNOWN, 0)));
}

static void
test_doubles (void)
{
  static const char *const numbers[] = {
    "0",
    "7.",
    "0.1",
    "0.3",
    "26.2543",
    "999999999999999",
    "0.0000000000001",
    "1234567.8901234",
    "9007199254740993",
    "8.8e-04",
    ".5",
    "-2.5",
  };
  static const char *const others[] = { ".", "1.2.3", "1,5", "12x", "0x10" };
  double value;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      g_assert_true (fireside_span_to_double (fireside_span (numbers[i]), &value));
      g_assert_cmpfloat (value, ==, g_ascii_strtod (numbers[i], NULL));
    }
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (fireside_span_to_double (fireside_span (others[i]), &value));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/span/words", test_words);
  g_test_add_func ("/span/fields", test_fields);
  g_test_add_func ("/span/integers", test_integers);
  g_test_add_func ("/span/doubles", test_doubles);
  g_test_add_func ("/span/costs", test_costs);
  g_test_add_func ("/span/unknown-costs", test_unknown_costs);

  return g_test_run ();
}
