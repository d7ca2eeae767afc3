/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When one thread sleeps for longer, so many others wait for longer too: for the lock that it
 * holds, for its end, or for the next tick of a timer that runs as long as the program does. Their
 * waits often change by more than the sleep. So size only decides which waits could be the cause,
 * and among those the kind of wait decides. */

#include "analysis/compare/fireside-waits.h"

#include "analysis/catalog/fireside-ownership.h"

/* A wait could be the cause if it changed by this part of the change in elapsed time. */
#define MIN_OF_CHANGE 0.3

/* A wait that takes this part of both sides' runs may only be waiting for their end. */
#define NEARLY_ALL 0.9

/* Where a stack waits. */
typedef struct
{
  guint32 entry;
  FiresideWaitKind kind;
} Site;

static FiresideWaitKind
get_kind (const char *name)
{
  static const struct
  {
    const char *part;
    FiresideWaitKind kind;
  } marks[] = {
    { "lock_wait", FIRESIDE_WAIT_LOCK },     { "mutex", FIRESIDE_WAIT_LOCK },
    { "rwlock", FIRESIDE_WAIT_LOCK },        { "Lock.lock", FIRESIDE_WAIT_LOCK },
    { "futex", FIRESIDE_WAIT_THREAD },       { "pthread_cond", FIRESIDE_WAIT_THREAD },
    { "join", FIRESIDE_WAIT_THREAD },        { "wait4", FIRESIDE_WAIT_THREAD },
    { "waitid", FIRESIDE_WAIT_THREAD },      { ".park", FIRESIDE_WAIT_THREAD },
    { "Object.wait", FIRESIDE_WAIT_THREAD }, { "sleep", FIRESIDE_WAIT_SLEEP },
  };

  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strstr (name, marks[i].part) != NULL)
      return marks[i].kind;
  return FIRESIDE_WAIT_OTHER;
}

/* Returns a site for each stack of the run. The outermost system function that tells a kind decides
 * it, since a lock and a sleep may both be built on a futex. */
static Site *
find_sites (FiresideProfile *profile, FiresideCatalog *catalog, guint run)
{
  guint n_stacks, n_functions;
  const FiresideStack *stacks = fireside_profile_get_stacks (profile, &n_stacks);
  const FiresideFunction *functions = fireside_profile_get_functions (profile, &n_functions);
  const guint32 *entries = fireside_catalog_get_entries_of_run (catalog, run);
  g_autofree FiresideWaitKind *kinds = g_new0 (FiresideWaitKind, n_functions);
  Site *sites = g_new0 (Site, n_stacks);

  for (guint i = 0; i < n_functions; i++)
    kinds[i] = get_kind (functions[i].name);

  sites[FIRESIDE_ROOT].entry = FIRESIDE_NONE;
  for (guint32 i = 1; i < n_stacks; i++)
    {
      const FiresideFunction *function = &functions[stacks[i].function];
      guint32 entry = entries[stacks[i].function];
      Site *site = &sites[i];

      *site = sites[stacks[i].parent];
      if (function->kind == FIRESIDE_KIND_GROUP && g_str_equal (function->name, "[preempted]"))
        site->entry = FIRESIDE_NONE;
      if (fireside_is_likelier_waiter (catalog, entry, site->entry))
        site->entry = entry;

      if (site->entry == entry
          && fireside_catalog_get_owner (catalog, entry) != FIRESIDE_OWNER_SYSTEM)
        site->kind = FIRESIDE_WAIT_OTHER;
      else if (site->kind == FIRESIDE_WAIT_OTHER && function->kind != FIRESIDE_KIND_GROUP)
        site->kind = kinds[stacks[i].function];
    }
  return sites;
}

/* The mean seconds that each side waited at one site. */
typedef struct
{
  double sides[2];
} Tally;

static void
add_run (Tally *tallies,
         const FiresideComparison *comparison,
         FiresideCatalog *catalog,
         guint index)
{
  const FiresideRun *run = &comparison->runs[index];
  const FiresideMetric *metric = fireside_find_waits (run->profile);
  g_autofree Site *sites = find_sites (run->profile, catalog, index);
  double scale = fireside_cost_to_double (1, metric->decimals) / comparison->n_on_side[run->side];

  for (guint i = 0; i < metric->samples->len; i++)
    {
      const Site *site = &sites[g_array_index (metric->samples, FiresideSample, i).stack];

      if (site->entry != FIRESIDE_NONE)
        tallies[(gsize) site->entry * FIRESIDE_N_WAIT_KINDS + site->kind].sides[run->side] +=
            (double) fireside_metric_get_weight (metric, i) * scale;
    }
}

/* Returns 0 for the likeliest cause, and G_MAXUINT for what is none. */
static guint
get_rank (const FiresideWait *wait, const FiresideChange *elapsed, gboolean is_stall)
{
  static const guint ranks[][2] = {
    [FIRESIDE_WAIT_SLEEP] = { 0, 2 },
    [FIRESIDE_WAIT_OTHER] = { 1, 3 },
    [FIRESIDE_WAIT_LOCK] = { 4, 5 },
    [FIRESIDE_WAIT_THREAD] = { 6, 7 },
  };
  gboolean fills_run = wait->change.base >= NEARLY_ALL * elapsed->base
                       && wait->change.new >= NEARLY_ALL * elapsed->new;

  return fills_run && !is_stall ? G_MAXUINT : ranks[wait->kind][fills_run];
}

FiresideWait
fireside_find_wait (const FiresideComparison *comparison,
                    FiresideCatalog *catalog,
                    double change,
                    gboolean is_stall)
{
  gsize n_tallies = (gsize) fireside_catalog_get_n_entries (catalog) * FIRESIDE_N_WAIT_KINDS;
  g_autofree Tally *tallies = NULL;
  FiresideWait best = { FIRESIDE_NONE };
  guint best_rank = G_MAXUINT;

  if (!comparison->elapsed.has_waits)
    return best;

  tallies = g_new0 (Tally, n_tallies);
  for (guint run = 0; run < comparison->n_runs; run++)
    if (comparison->runs[run].side != FIRESIDE_SIDE_NEITHER)
      add_run (tallies, comparison, catalog, run);

  for (gsize i = 0; i < n_tallies; i++)
    {
      double base = tallies[i].sides[FIRESIDE_SIDE_BASE], new = tallies[i].sides[FIRESIDE_SIDE_NEW];
      FiresideWait wait = { (guint32) (i / FIRESIDE_N_WAIT_KINDS),
                            i % FIRESIDE_N_WAIT_KINDS,
                            { base, new, new - base, TRUE,
                              change > 0 ? FIRESIDE_WORSE : FIRESIDE_BETTER } };
      guint rank = get_rank (&wait, &comparison->elapsed.change, is_stall);

      if (rank == G_MAXUINT || !((new - base) / change >= MIN_OF_CHANGE))
        continue;
      if (rank < best_rank || (rank == best_rank && fabs (new - base) > fabs (best.change.certain)))
        {
          best = wait;
          best_rank = rank;
        }
    }
  return best;
}
