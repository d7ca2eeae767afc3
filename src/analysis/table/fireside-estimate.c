/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Arcs are turned into stacks from the leaves up. Cycles are broken first, by ranking the functions
 * so that each has only callers of a lower rank. Each function is then linked to those callers,
 * with the share of its cost that is due to each. Finally its self cost travels along the links to
 * the root, splitting at each step, and every path that it takes becomes a stack.
 *
 * For example, if f has a self cost of 8, and its arcs from a and b cost 30 and 10, then the stack
 * a;f gets 6 and b;f gets 2. The 6 is split again among the callers of a. This assumes that what a
 * function does is the same whoever called it, which the report cannot confirm; only each
 * function's self cost is exact. */

#include "analysis/table/fireside-estimate.h"

/* The paths through a call graph can be exponential in number. A share smaller than this part of
 * the total is not split any further, but follows the largest callers. */
#define SMALLEST_SPLIT (1.0 / 20000)

typedef struct
{
  guint32 caller; /* FIRESIDE_NONE for the root */
  double share;
} Link;

typedef struct
{
  guint32 first_link;
  guint32 n_links; /* the link with the largest share is first */
  guint32 likeliest_stack;
  gboolean has_one_stack;
} Function;

/* A parcel is cost on its way up from a function: it has come through @depth frames to @entry.
 * Those frames are the first @depth of the estimate's path, leaf first. */
typedef struct
{
  guint32 entry;
  guint32 depth;
  FiresideCost cost;
} Parcel;

typedef struct
{
  FiresideFunctionTable *table;
  guint run;
  guint n_functions;
  FiresideArcs *arcs;
  guint32 *cycles;
  guint32 *levels;

  Function *functions;
  GArray *links;
  FiresideStackTree tree;
  GArray *costs;
  GArray *parcels;
  guint32 *path;
} Estimate;

static const FiresideFigures *
get_figures (Estimate *self, guint32 entry)
{
  return fireside_function_table_get (self->table, entry, self->run);
}

/* Adds up the known costs of the arcs at one @end of @entry, and counts the arcs in @n_outside.
 * Arcs that stay in its cycle are left out. */
static double
add_up_arcs (Estimate *self, FiresideEnd end, guint32 entry, guint *n_outside)
{
  guint32 n_arcs;
  const guint32 *arcs = fireside_arcs_get (self->arcs, end, entry, &n_arcs);
  double sum = 0;

  *n_outside = 0;
  for (guint32 i = 0; i < n_arcs; i++)
    {
      FiresideCost cost = self->arcs->costs[arcs[i]];
      guint32 other = self->arcs->ends[!end][arcs[i]];

      if (self->cycles[other] == self->cycles[entry])
        continue;

      (*n_outside)++;
      sum += (double) MAX (cost, 0);
    }
  return sum;
}

static int
compare_totals (gconstpointer a, gconstpointer b, gpointer data)
{
  FiresideCost left = get_figures (data, *(const guint32 *) a)->total;
  FiresideCost right = get_figures (data, *(const guint32 *) b)->total;

  return (left < right) - (left > right);
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer data)
{
  const Estimate *self = data;
  guint32 left = *(const guint32 *) a;
  guint32 right = *(const guint32 *) b;

  if (self->cycles[left] != self->cycles[right])
    return self->cycles[left] < self->cycles[right] ? -1 : 1;
  return (self->levels[left] > self->levels[right]) - (self->levels[left] < self->levels[right]);
}

/* Gives each member of a cycle its distance from where the cycle is entered, counting from 1, and
 * returns the functions with callers first. Arcs that run against that order are then ignored. */
static guint32 *
rank_functions (Estimate *self)
{
  guint n_functions = self->n_functions;
  g_autofree guint32 *by_total = g_new (guint32, n_functions);
  guint32 *queue = g_new0 (guint32, n_functions);
  guint n_queued = 0;
  guint n_tried = 0;

  for (guint32 entry = 0; entry < n_functions; entry++)
    {
      guint n_outside;

      by_total[entry] = entry;
      add_up_arcs (self, FIRESIDE_CALLEE, entry, &n_outside);
      if (n_outside > 0)
        self->levels[queue[n_queued++] = entry] = 1;
    }
  g_qsort_with_data (by_total, (int) n_functions, sizeof (guint32), compare_totals, self);

  for (guint next = 0; next < n_functions; next++)
    {
      const guint32 *arcs;
      guint32 n_arcs;

      /* A cycle that nothing enters starts at its costliest member. */
      for (; next == n_queued; n_tried++)
        if (self->levels[by_total[n_tried]] == 0)
          self->levels[queue[n_queued++] = by_total[n_tried]] = 1;

      arcs = fireside_arcs_get (self->arcs, FIRESIDE_CALLER, queue[next], &n_arcs);
      for (guint32 i = 0; i < n_arcs; i++)
        {
          guint32 callee = self->arcs->ends[FIRESIDE_CALLEE][arcs[i]];

          if (self->levels[callee] == 0)
            self->levels[queue[n_queued++] = callee] = self->levels[queue[next]] + 1;
        }
    }

  g_qsort_with_data (queue, (int) n_functions, sizeof (guint32), compare_ranks, self);
  return queue;
}

/* Adds a link from @entry to each caller of a lower rank whose arc has a positive weight, and
 * returns the sum of those weights. Without @weights, each arc counts 1. */
static double
link_callers (Estimate *self, guint32 entry, const gint64 *weights)
{
  guint32 n_arcs;
  const guint32 *arcs = fireside_arcs_get (self->arcs, FIRESIDE_CALLEE, entry, &n_arcs);
  double sum = 0;

  for (guint32 i = 0; i < n_arcs; i++)
    {
      Link link = { self->arcs->ends[FIRESIDE_CALLER][arcs[i]],
                    weights != NULL ? (double) weights[arcs[i]] : 1 };

      if (link.share > 0 && compare_ranks (&link.caller, &entry, self) < 0)
        {
          g_array_append_val (self->links, link);
          sum += link.share;
        }
    }
  return sum;
}

static int
compare_links (gconstpointer a, gconstpointer b, gpointer data)
{
  const Link *left = a;
  const Link *right = b;

  return (left->share < right->share) - (left->share > right->share);
}

/* Links @entry to its callers, which must have been linked already. Their shares go by the arcs'
 * costs, or failing that by calls, or else are equal. The likeliest stack follows the largest link
 * at every step. */
static void
link_function (Estimate *self, guint32 entry)
{
  Function *function = &self->functions[entry];
  FiresideCost uncalled =
      fireside_arcs_get_uncalled_cost (self->arcs, entry, 0, get_figures (self, entry)->total);
  Link *links;
  double sum;

  function->first_link = self->links->len;
  sum = link_callers (self, entry, self->arcs->costs);
  if (sum == 0 && uncalled == 0)
    sum = link_callers (self, entry, self->arcs->calls);
  if (sum == 0 && uncalled == 0)
    sum = link_callers (self, entry, NULL);

  if (sum == 0 || uncalled > 0)
    {
      Link root = { FIRESIDE_NONE, (double) MAX (uncalled, 1) };

      g_array_append_val (self->links, root);
      sum += root.share;
    }

  function->n_links = self->links->len - function->first_link;
  links = &g_array_index (self->links, Link, function->first_link);
  for (guint32 i = 0; i < function->n_links; i++)
    links[i].share /= sum;
  g_qsort_with_data (links, (int) function->n_links, sizeof *links, compare_links, NULL);

  if (links->caller == FIRESIDE_NONE)
    {
      function->likeliest_stack = fireside_stack_tree_push (&self->tree, FIRESIDE_ROOT, entry, 0);
      function->has_one_stack = function->n_links == 1;
    }
  else
    {
      const Function *caller = &self->functions[links->caller];

      function->likeliest_stack =
          fireside_stack_tree_push (&self->tree, caller->likeliest_stack, entry, 0);
      function->has_one_stack = function->n_links == 1 && caller->has_one_stack;
    }
}

/* Ends a parcel's way: its cost goes to the likeliest stack of its entry, extended by the frames
 * that the parcel has come through. */
static void
deliver (Estimate *self, Parcel parcel)
{
  guint32 stack =
      parcel.entry != FIRESIDE_NONE ? self->functions[parcel.entry].likeliest_stack : FIRESIDE_ROOT;

  for (guint32 depth = parcel.depth; depth-- > 0;)
    stack = fireside_stack_tree_push (&self->tree, stack, self->path[depth], 0);

  g_array_set_size (self->costs, self->tree.n_stacks);
  g_array_index (self->costs, FiresideCost, stack) += parcel.cost;
}

/* Splits a parcel among the callers of its entry. The largest caller takes what rounding leaves,
 * and the shares that are too small to follow. */
static void
split (Estimate *self, Parcel parcel, double smallest)
{
  const Function *function = &self->functions[parcel.entry];
  const Link *links = &g_array_index (self->links, Link, function->first_link);
  Parcel largest = { links[0].caller, parcel.depth + 1, parcel.cost };

  self->path[parcel.depth] = parcel.entry;
  for (guint32 i = 1; i < function->n_links; i++)
    {
      Parcel part = { links[i].caller, parcel.depth + 1,
                      llround ((double) parcel.cost * links[i].share) };

      if (part.cost == 0 || ABS (part.cost) > ABS (largest.cost)
          || fabs ((double) part.cost) < smallest / 16)
        break;
      largest.cost -= part.cost;
      g_array_append_val (self->parcels, part);
    }
  g_array_append_val (self->parcels, largest);
}

static void
share_out (Estimate *self, guint32 entry, FiresideCost cost, double smallest)
{
  g_array_append_vals (self->parcels, &(Parcel){ entry, 0, cost }, 1);

  while (self->parcels->len > 0)
    {
      Parcel parcel = g_array_index (self->parcels, Parcel, self->parcels->len - 1);

      g_array_set_size (self->parcels, self->parcels->len - 1);
      if (parcel.entry == FIRESIDE_NONE || self->functions[parcel.entry].has_one_stack
          || fabs ((double) parcel.cost) <= smallest)
        deliver (self, parcel);
      else
        split (self, parcel, smallest);
    }
}

/* Estimates the self cost of a function that is known only from arcs, as what flows in and does not
 * flow out again. That cost is taken out of @unlisted. */
static FiresideCost
estimate_self (Estimate *self, guint32 entry, FiresideCost *unlisted)
{
  guint n_outside;
  double kept = add_up_arcs (self, FIRESIDE_CALLEE, entry, &n_outside)
                - add_up_arcs (self, FIRESIDE_CALLER, entry, &n_outside);
  FiresideCost cost = MIN ((FiresideCost) CLAMP (kept, 0, (double) *unlisted), *unlisted);

  *unlisted -= cost;
  return cost;
}

FiresideStackSet *
fireside_estimate_stacks (FiresideFunctionTable *table, const FiresideRun *runs, guint run)
{
  FiresideCatalog *catalog = fireside_function_table_get_catalog (table);
  guint n_functions = fireside_catalog_get_n_functions (catalog);
  g_autoptr (FiresideArcs) arcs = fireside_arcs_new (catalog, runs, run, 1);
  g_autofree guint32 *cycles = fireside_arcs_find_cycles (arcs, n_functions);
  g_autofree guint32 *levels = g_new0 (guint32, n_functions);
  g_autofree guint32 *path = g_new (guint32, n_functions);
  g_autofree Function *functions = g_new0 (Function, n_functions);
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GArray) costs = g_array_new (FALSE, TRUE, sizeof (FiresideCost));
  g_autoptr (GArray) parcels = g_array_new (FALSE, FALSE, sizeof (Parcel));
  Estimate self = { table,       run,       n_functions, arcs,           cycles,
                    levels,      functions, links,       .costs = costs, .parcels = parcels,
                    .path = path };
  g_autofree guint32 *order = rank_functions (&self);
  FiresideCost unlisted = runs[run].members == NULL ? runs[run].metric->unlisted : 0;
  double magnitude = 0;
  FiresideStackSet *set;

  fireside_stack_tree_init (&self.tree);
  for (guint i = 0; i < n_functions; i++)
    {
      link_function (&self, order[i]);
      if (get_figures (&self, i)->self != FIRESIDE_UNKNOWN)
        magnitude += fabs ((double) get_figures (&self, i)->self);
    }

  for (guint32 entry = 0; entry < n_functions; entry++)
    {
      FiresideCost cost = get_figures (&self, entry)->self;

      if (cost == FIRESIDE_UNKNOWN)
        cost = estimate_self (&self, entry, &unlisted);
      if (cost != 0)
        share_out (&self, entry, cost,
                   MAX (magnitude, (double) runs[run].metric->total) * SMALLEST_SPLIT);
    }

  set = fireside_stack_set_new (self.tree.n_stacks);
  g_array_set_size (costs, self.tree.n_stacks);
  for (guint32 frame = 1; frame < set->n_frames; frame++)
    {
      set->parents[frame] = self.tree.stacks[frame].parent;
      set->entries[frame] = self.tree.stacks[frame].function;
      set->costs[frame] = g_array_index (costs, FiresideCost, frame);
    }
  fireside_stack_set_add_unlisted (set, catalog, unlisted);

  fireside_stack_tree_clear (&self.tree);
  return set;
}

FiresideStackSet *
fireside_stack_by_module (FiresideFunctionTable *table, const FiresideRun *runs, guint run)
{
  FiresideCatalog *catalog = fireside_function_table_get_catalog (table);
  guint n_functions = fireside_catalog_get_n_functions (catalog);
  FiresideStackSet *set = fireside_stack_set_new (1 + 2 * n_functions);
  FiresideCost rest = runs[run].total;

  for (guint32 entry = 0; entry < n_functions; entry++)
    {
      guint32 module = fireside_catalog_get_group (catalog, entry, FIRESIDE_BY_MODULE);
      FiresideCost cost = fireside_function_table_get (table, entry, run)->self;
      guint32 frame = 1 + 2 * entry;

      set->entries[frame] =
          fireside_catalog_has_groups (catalog, FIRESIDE_BY_MODULE) ? module : FIRESIDE_NONE;
      set->entries[frame + 1] = entry;
      set->parents[frame + 1] = frame;
      set->costs[frame + 1] = cost != FIRESIDE_UNKNOWN ? cost : 0;
      rest -= set->costs[frame + 1];
    }

  fireside_stack_set_add_unlisted (set, catalog, rest);
  return set;
}
