/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/compare/fireside-blame.h"

/* One thing explains another if it accounts for more than half of it. */
#define MOST 0.5

/* A function whose cost comes from one caller to this extent has no others to be judged by. */
#define NEARLY_ALL 0.85

/* Compilers inline a few levels at a time, so moved cost is sought INLINING_DEPTH calls away. Blame
 * is passed up through at most MAX_STEPS callers. */
#define INLINING_DEPTH 3
#define MAX_STEPS 50

static double
get_side (const FiresideBlame *self, guint32 candidate, FiresideSide side)
{
  const double *costs = fireside_candidates_get_costs (self->candidates, candidate);
  double sum = 0;

  for (guint run = 0; run < self->candidates->n_runs; run++)
    sum += self->runs[run].side == side ? costs[run] * self->runs[run].factor : 0;
  return sum;
}

static double
get_excess (const FiresideBlame *self, guint32 candidate, double drift)
{
  return get_side (self, candidate, FIRESIDE_SIDE_NEW)
         - get_side (self, candidate, FIRESIDE_SIDE_BASE) * drift;
}

static const FiresideCandidate *
get (const FiresideBlame *self, guint32 candidate)
{
  return fireside_candidates_get (self->candidates, candidate);
}

static guint32
find (const FiresideBlame *self, FiresideCauseKind kind, guint32 entry)
{
  return fireside_candidates_find (self->candidates, kind, entry);
}

void
fireside_blame_count_calls (const FiresideBlame *self, guint32 candidate, double calls[2])
{
  const FiresideCandidate *part = get (self, candidate);
  gboolean is_call = part->kind == FIRESIDE_CAUSE_CALL;
  guint32 n_arcs = 0;
  const guint32 *arcs = self->arcs != NULL
                            ? fireside_arcs_get (self->arcs, FIRESIDE_CALLEE,
                                                 is_call ? part->callee : part->entry, &n_arcs)
                            : NULL;
  double n_runs[FIRESIDE_SIDE_NEITHER + 1] = { 0 }, sums[FIRESIDE_SIDE_NEITHER + 1] = { 0 };

  for (guint run = 0; run < self->candidates->n_runs; run++)
    {
      n_runs[self->runs[run].side] += self->runs[run].n_batched;
      for (guint32 i = 0; i < n_arcs; i++)
        {
          guint32 caller = self->arcs->ends[FIRESIDE_CALLER][arcs[i]];

          if (is_call ? caller == part->entry : caller != part->entry)
            sums[self->runs[run].side] += fireside_cost_to_double (
                self->arcs->calls[(gsize) arcs[i] * self->arcs->n_runs + run], 0);
        }
    }

  for (FiresideSide side = 0; side < FIRESIDE_SIDE_NEITHER; side++)
    calls[side] =
        sums[FIRESIDE_SIDE_BASE] + sums[FIRESIDE_SIDE_NEW] > 0 ? sums[side] / n_runs[side] : NAN;
}

/* Tells whether the number of a candidate's calls explains a change by @log_ratio. Returns 1 if so,
 * 0 if not, and -1 if the calls are not counted. */
static int
is_called_more (const FiresideBlame *self, guint32 candidate, double log_ratio)
{
  double calls[2];

  fireside_blame_count_calls (self, candidate, calls);
  if (isnan (calls[0]))
    return -1;
  return calls[0] == 0 || calls[1] == 0
         || log (calls[FIRESIDE_SIDE_NEW] / calls[FIRESIDE_SIDE_BASE]) / log_ratio > MOST;
}

/* Returns the call to @entry that changed most in the direction of @sign, or FIRESIDE_NONE. */
static guint32
find_main_call (const FiresideBlame *self, guint32 entry, double sign)
{
  guint32 best = FIRESIDE_NONE;
  double most = 0;

  for (guint32 id = 0; id < self->candidates->candidates->len; id++)
    if (get (self, id)->callee == entry && sign * get_excess (self, id, 1) > most)
      {
        best = id;
        most = sign * get_excess (self, id, 1);
      }
  return best;
}

static gboolean
has_come_or_gone (const FiresideBlame *self, guint32 entry)
{
  double base = get_side (self, find (self, FIRESIDE_CAUSE_TOTAL, entry), FIRESIDE_SIDE_BASE);
  double new = get_side (self, find (self, FIRESIDE_CAUSE_TOTAL, entry), FIRESIDE_SIDE_NEW);

  return base == 0 || new == 0;
}

static gboolean
is_editable (const FiresideBlame *self, guint32 entry)
{
  const FiresideSuspect *suspect = fireside_candidates_get_suspect (self->candidates, entry);

  return suspect->owner != FIRESIDE_OWNER_SYSTEM && !suspect->is_closure;
}

/* Returns the call that passes the blame for @current on to a caller, or FIRESIDE_NONE. */
static guint32
pass_up (const FiresideBlame *self, guint32 current, double excess, double log_ratio)
{
  guint32 entry = get (self, current)->entry;
  int is_busier = is_called_more (self, find (self, FIRESIDE_CAUSE_TOTAL, entry), log_ratio);
  guint32 call;

  if (is_busier != 1 && is_editable (self, entry)
      && (is_busier == 0 || !has_come_or_gone (self, entry)))
    return FIRESIDE_NONE;

  call = find_main_call (self, entry, excess);
  return call != FIRESIDE_NONE && get_excess (self, call, 1) / excess > MOST ? call : FIRESIDE_NONE;
}

/* Returns whether the change in @call is its callee's fault. A call that is made as often as before
 * has a slower callee. Without counts, the callee is the likelier place of an edit, unless its
 * other callers show that it is unchanged. */
static gboolean
points_to_callee (const FiresideBlame *self, guint32 call, double log_ratio)
{
  guint32 callee = get (self, call)->callee;
  guint32 total = find (self, FIRESIDE_CAUSE_TOTAL, callee);
  int is_busier = is_called_more (self, call, log_ratio);
  double others = 0, own = 0;

  for (FiresideSide side = 0; side < FIRESIDE_SIDE_NEITHER; side++)
    {
      own += get_side (self, call, side);
      others += get_side (self, total, side) - get_side (self, call, side);
    }
  return is_editable (self, callee)
         && (is_busier == 0 || (is_busier == -1 && own > NEARLY_ALL * (own + others)));
}

guint32
fireside_blame_find_culprit (const FiresideBlame *self, guint32 changed, double log_ratio)
{
  double excess = get_excess (self, changed, 1);
  guint32 culprit = changed, current = changed;

  if (get (self, changed)->kind == FIRESIDE_CAUSE_CALL
      && points_to_callee (self, changed, log_ratio))
    culprit = current = find (self, FIRESIDE_CAUSE_TOTAL, get (self, changed)->callee);

  for (guint step = 0; step < MAX_STEPS; step++)
    {
      current = pass_up (self, current, excess, log_ratio);
      if (current == FIRESIDE_NONE)
        break;
      if (is_editable (self, get (self, current)->entry))
        culprit = current;
    }
  return culprit;
}

/* Returns the self cost that the callers of @entry, or its callees, have gained, up to
 * INLINING_DEPTH calls away. */
static double
get_excess_around (const FiresideBlame *self, guint32 entry, FiresideEnd end, double drift)
{
  guint n_candidates = self->candidates->candidates->len;
  g_autofree guint8 *levels = g_new0 (guint8, n_candidates);
  double excess = 0;

  levels[find (self, FIRESIDE_CAUSE_SELF, entry)] = 1;
  for (guint8 level = 1; level <= INLINING_DEPTH; level++)
    for (guint32 id = 0; id < n_candidates; id++)
      {
        const FiresideCandidate *call = get (self, id);
        guint32 ends[] = { [FIRESIDE_CALLER] = find (self, FIRESIDE_CAUSE_SELF, call->entry),
                           [FIRESIDE_CALLEE] = find (self, FIRESIDE_CAUSE_SELF, call->callee) };

        if (call->kind == FIRESIDE_CAUSE_CALL && levels[ends[end]] == 0
            && levels[ends[!end]] == level)
          {
            levels[ends[end]] = level + 1;
            excess += get_excess (self, ends[end], drift);
          }
      }
  return excess;
}

static double
get_system_excess (const FiresideBlame *self, double drift)
{
  GArray *suspects = self->candidates->suspects;
  double excess = 0;

  for (guint i = 0; i < suspects->len; i++)
    if (g_array_index (suspects, FiresideSuspect, i).owner == FIRESIDE_OWNER_SYSTEM)
      excess += get_excess (
          self,
          find (self, FIRESIDE_CAUSE_SELF, g_array_index (suspects, FiresideSuspect, i).entry),
          drift);
  return excess;
}

gboolean
fireside_blame_has_only_moved (const FiresideBlame *self, guint32 candidate, double drift)
{
  guint32 entry = get (self, candidate)->entry;
  guint32 total = find (self, FIRESIDE_CAUSE_TOTAL, entry);
  double excess = get_excess (self, candidate, drift);
  double total_excess = get_excess (self, total, drift);

  /* Without callers there are no totals, and nowhere for cost to move to. */
  if (get_side (self, total, FIRESIDE_SIDE_BASE) + get_side (self, total, FIRESIDE_SIDE_NEW) == 0)
    return FALSE;

  /* A library's functions trade cost among themselves. */
  if (fireside_candidates_get_suspect (self->candidates, entry)->owner == FIRESIDE_OWNER_SYSTEM
      && get_system_excess (self, drift) / excess < MOST)
    return TRUE;

  return total_excess / excess < MOST
         || get_excess_around (self, entry, FIRESIDE_CALLER, drift) / excess < -MOST
         || (get (self, candidate)->kind <= FIRESIDE_CAUSE_OWN
             && get_excess_around (self, entry, FIRESIDE_CALLEE, drift) / excess < -MOST);
}
