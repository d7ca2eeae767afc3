/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-ownership.h"
#include "analysis/compare/fireside-comparison.h"
#include "analysis/table/fireside-arcs.h"

/* The parts of a program's cost that could be the cause of a change, each with its cost in each
 * run. Parts overlap: a function's total holds its self cost and its calls. A set of candidates
 * belongs to the thread that makes it, and its fields may be read directly. */

typedef struct
{
  FiresideCauseKind kind;
  guint32 entry;
  guint32 callee;       /* for a call; else FIRESIDE_NONE */
  gboolean is_doubtful; /* its costs come from estimated stacks, and disagree with the report */
} FiresideCandidate;

/* A function that is costly enough to have candidates. */
typedef struct
{
  guint32 entry;
  FiresideOwner owner; /* as seen from the program's outermost code, which is always the user's */
  gboolean is_closure;
  /* A library function whose cost is nearly all on behalf of one function. */
  gboolean has_one_client;
} FiresideSuspect;

typedef struct
{
  GArray *candidates; /* FiresideCandidate: self, own and total of each suspect, and then calls */
  GArray *suspects;   /* FiresideSuspect */
  guint n_runs;
  double *costs;  /* n_runs for each candidate, in the units of the runs' metrics */
  double *wholes; /* for each run, all that has not been taken out */

  /*< private >*/
  guint32 *suspect_of_entry;
  GArray *nodes;
  GArray *self_costs; /* n_runs for each node */
} FiresideCandidates;

/* Makes the candidates from @tree, which is top-down. Without a tree, only the self costs of @table
 * are candidates. Functions whose total is under @min_share in every run have none. Returns NULL if
 * a cost is negative. */
FiresideCandidates *fireside_candidates_new (FiresideFunctionTable *table,
                                             const FiresideCallTree *tree,
                                             const FiresideRun *runs,
                                             guint n_runs,
                                             double min_share);
void fireside_candidates_free (FiresideCandidates *self);

/* Marks as doubtful the candidates that a tree estimated from @arcs gets wrong. */
void fireside_candidates_check (FiresideCandidates *self,
                                FiresideFunctionTable *table,
                                const FiresideArcs *arcs);

/* Takes the cost of a candidate out of all others, and out of the wholes. */
void fireside_candidates_take_out (FiresideCandidates *self, guint32 candidate);

/* For an entry that is not a suspect, the first function returns NULL and the second FIRESIDE_NONE.
 * @kind must not be FIRESIDE_CAUSE_CALL. */
const FiresideSuspect *fireside_candidates_get_suspect (const FiresideCandidates *self,
                                                        guint32 entry);
guint32 fireside_candidates_find (const FiresideCandidates *self,
                                  FiresideCauseKind kind,
                                  guint32 entry);

static inline const FiresideCandidate *
fireside_candidates_get (const FiresideCandidates *self, guint32 candidate)
{
  return &g_array_index (self->candidates, FiresideCandidate, candidate);
}

static inline const double *
fireside_candidates_get_costs (const FiresideCandidates *self, guint32 candidate)
{
  return self->costs + (gsize) candidate * self->n_runs;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCandidates, fireside_candidates_free)
