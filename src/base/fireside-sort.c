/* SPDX-License-Identifier: GPL-3.0-or-later */

/* This is a natural merge sort: each pass merges neighbouring stretches that are in order already.
 * Only the keys take part, and each element is moved once, at the end. */

#include "base/fireside-sort.h"

#include <string.h>

typedef struct
{
  guint64 key;
  guint index;
} Item;

static void
merge (const Item *left, const Item *middle, const Item *end, Item *to)
{
  const Item *right = middle;

  while (left < middle && right < end)
    {
      gboolean is_right = right->key < left->key;

      *to++ = *(is_right ? right : left);
      right += is_right;
      left += !is_right;
    }
  memcpy (to, left, (gsize) (middle - left) * sizeof *to);
  memcpy (to + (middle - left), right, (gsize) (end - right) * sizeof *to);
}

/* Stretch i is the items from @starts[i] to @starts[i + 1]. Returns whichever of @items and @spare
 * ends up with the result. */
static const Item *
merge_all (Item *items, Item *spare, guint *starts, guint n_stretches)
{
  for (; n_stretches > 1; n_stretches = (n_stretches + 1) / 2)
    {
      Item *merged = spare;

      for (guint i = 0; i < n_stretches; i += 2)
        {
          merge (items + starts[i], items + starts[i + 1], items + starts[MIN (i + 2, n_stretches)],
                 merged + starts[i]);
          starts[i / 2] = starts[i];
        }
      starts[(n_stretches + 1) / 2] = starts[n_stretches];
      spare = items;
      items = merged;
    }
  return items;
}

static void
arrange (GArray *array, const Item *order)
{
  gsize size = g_array_get_element_size (array);
  g_autofree char *old = NULL;
  guint first = 0;

  /* What stays in place at the start need not be copied. */
  while (order[first].index == first)
    first++;

  old = g_memdup2 (array->data + first * size, (array->len - first) * size);
  for (guint i = first; i < array->len; i++)
    memcpy (array->data + i * size, old + (order[i].index - first) * size, size);
}

void
fireside_sort_by_key (GArray *array, gsize key_offset)
{
  gsize size = g_array_get_element_size (array);
  g_autofree Item *items = g_new (Item, 2 * (gsize) array->len);
  g_autofree guint *starts = g_new (guint, (gsize) array->len + 1);
  guint n_stretches = 0;

  for (guint i = 0; i < array->len; i++)
    {
      memcpy (&items[i].key, array->data + i * size + key_offset, sizeof items[i].key);
      items[i].index = i;
      starts[n_stretches] = i;
      n_stretches += i == 0 || items[i].key < items[i - 1].key;
    }
  starts[n_stretches] = array->len;

  if (n_stretches > 1)
    arrange (array, merge_all (items, items + array->len, starts, n_stretches));
}
