/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program's stacks start in one place and end in many. Reversed, they start in many, and one
 * function tops nearly every tower:
 *
 *   hash;work;main      parse;work;main      work;main
 *
 * That alone is not enough. In a profile of waiting, the stacks of many processes end in schedule()
 * too. But the roots of reversed stacks are ordinary functions, so that some are also found further
 * up, as "work" is. Failing that, the function on top must be one that programs start in. */

#include "analysis/query/fireside-reversal.h"

/* A real program has some stacks that start elsewhere: in the loader, or where unwinding failed. */
#define NEARLY_ALL 0.75

/* At least this part of the roots must also be found further up, and at least two of them. */
#define SOME_ROOTS 0.2

/* Every other format says which end of a stack is its root. */
static const char *const reversible_formats[] = { "folded", "flamegraph-svg", NULL };

/* How many towers, which are distinct stacks, start or end in a function, and what they cost. */
typedef struct
{
  double n_towers;
  double cost;
} Share;

static void
add_sample (Share *share, gboolean is_new_tower, double cost)
{
  share->n_towers += is_new_tower;
  share->cost += cost;
}

static gboolean
is_nearly_all (Share part, Share whole)
{
  return part.n_towers >= NEARLY_ALL * whole.n_towers && part.cost >= NEARLY_ALL * whole.cost;
}

static gboolean
is_entry_point (const char *name)
{
  static const char *const names[] = {
    "main",
    "_start",
    "__libc_start_main",
    "__libc_start_call_main",
    "start_thread",
    "clone",
    "clone3",
    "__clone",
    "__clone3",
    "runtime.main",
    "runtime.goexit",
    "<module>",
    "<main>",
    NULL,
  };

  return g_strv_contains (names, name);
}

/* Returns the share of each function, where a stack counts for the one that @functions has for it,
 * and sets @whole to that of all samples. */
static Share *
share_out (FiresideProfile *profile,
           const FiresideMetric *metric,
           const guint32 *functions,
           Share *whole)
{
  guint n_stacks, n_functions;
  g_autofree guint8 *is_tower = NULL;
  Share *shares;

  fireside_profile_get_stacks (profile, &n_stacks);
  fireside_profile_get_functions (profile, &n_functions);
  is_tower = g_new0 (guint8, n_stacks);
  shares = g_new0 (Share, n_functions);
  *whole = (Share){ 0, 0 };

  for (guint i = 0; i < metric->samples->len; i++)
    {
      guint32 stack = g_array_index (metric->samples, FiresideSample, i).stack;
      double cost = fabs ((double) fireside_metric_get_weight (metric, i));

      if (cost == 0 || stack == FIRESIDE_ROOT)
        continue;
      add_sample (&shares[functions[stack]], !is_tower[stack], cost);
      add_sample (whole, !is_tower[stack], cost);
      is_tower[stack] = TRUE;
    }
  return shares;
}

/* Returns the name of the function that tops nearly every tower, or NULL. */
static const char *
find_top (FiresideProfile *profile, const FiresideMetric *metric)
{
  guint n_stacks, n_functions;
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  g_autofree guint32 *leaves = g_new (guint32, n_stacks);
  g_autofree Share *shares = NULL;
  Share whole;

  for (guint32 i = 0; i < n_stacks; i++)
    leaves[i] = stacks[i].function;

  shares = share_out (profile, metric, leaves, &whole);
  for (guint32 i = 0; i < n_functions; i++)
    if (is_nearly_all (shares[i], whole) && functions[i].kind != FIRESIDE_KIND_UNKNOWN)
      return functions[i].name;
  return NULL;
}

gboolean
fireside_looks_reversed (FiresideProfile *profile, const FiresideMetric *metric)
{
  guint n_stacks, n_functions, n_roots = 0, n_called_roots = 0;
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  g_autofree guint32 *roots = NULL;
  g_autofree guint8 *is_called = NULL;
  g_autofree Share *shares = NULL;
  const char *top;
  Share whole;

  if (!g_strv_contains (reversible_formats, fireside_profile_get_format (profile)))
    return FALSE;

  fireside_profile_get_functions (profile, &n_functions);
  roots = g_new0 (guint32, n_stacks);
  is_called = g_new0 (guint8, n_functions);
  for (guint32 i = 1; i < n_stacks; i++)
    {
      roots[i] = stacks[i].parent == FIRESIDE_ROOT ? stacks[i].function : roots[stacks[i].parent];
      is_called[stacks[i].function] |= roots[i] != stacks[i].function;
    }

  shares = share_out (profile, metric, roots, &whole);
  for (guint32 i = 0; i < n_functions; i++)
    {
      if (is_nearly_all (shares[i], whole))
        return FALSE;
      n_roots += shares[i].n_towers > 0;
      n_called_roots += shares[i].n_towers > 0 && is_called[i];
    }

  top = find_top (profile, metric);
  return top != NULL && (is_entry_point (top) || n_called_roots >= MAX (2, SOME_ROOTS * n_roots));
}
