/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/fireside-sort.h"

typedef struct
{
  guint64 place; /* before sorting */
  guint64 key;
} Item;

static int
compare_items (gconstpointer a, gconstpointer b)
{
  const Item *left = a;
  const Item *right = b;

  return (left->key > right->key) - (left->key < right->key);
}

/* GLib's sort is stable too. Few distinct keys give many ties, and a sorted start stays in place.
 */
static void
test_against_glib (void)
{
  for (guint length = 0; length < 300; length++)
    {
      g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
      g_autoptr (GArray) expected = NULL;
      guint n_sorted = (guint) g_test_rand_int_range (0, (gint32) length + 1);

      for (guint i = 0; i < length; i++)
        {
          Item item = { i, i < n_sorted ? i / 3 : (guint64) g_test_rand_int_range (-20, 40) };

          g_array_append_val (items, item);
        }

      expected = g_array_copy (items);
      g_array_sort (expected, compare_items);
      fireside_sort_by_key (items, offsetof (Item, key));
      g_assert_cmpmem (items->data, items->len * sizeof (Item), expected->data,
                       length * sizeof (Item));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/sort/against-glib", test_against_glib);

  return g_test_run ();
}
