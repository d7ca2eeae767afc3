/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One walk over the call tree notes, for each node, which candidates its self cost belongs to and
 * which ones all of its subtree does. A recursive function or call counts at its outermost node
 * only. After that, adding up the candidates is one pass over an array, however often cost is taken
 * out. Frames that are no suspects count alike under one suspect, so they share a node. */

#include "analysis/compare/fireside-candidates.h"

#include "base/fireside-id-map.h"

#define KINDS_PER_SUSPECT 3

/* With less than this share in or under the user's code, a program has none to speak of. */
#define MIN_OUTERMOST_SHARE 0.05

/* A client that leads all others together by half of the cost has three quarters of it. */
#define MIN_CLIENT_LEAD 0.5

/* Estimated stacks are trusted where they are within this of the report's own figure. */
#define MAX_ESTIMATE_ERROR 0.1

/* The candidates that a node of the call tree counts towards. Each may be FIRESIDE_NONE. */
typedef struct
{
  guint32 parent;
  guint32 self;
  guint32 owns[2]; /* the own costs of the nearest user function, and of a package's below it */
  guint32 total;
  guint32 call;
  guint32 rest; /* the node of its callees that are no suspects, which may be itself */
} Node;

static const FiresideSuspect *
get_suspect (const FiresideCandidates *self, guint32 suspect)
{
  return &g_array_index (self->suspects, FiresideSuspect, suspect);
}

const FiresideSuspect *
fireside_candidates_get_suspect (const FiresideCandidates *self, guint32 entry)
{
  guint32 suspect = entry != FIRESIDE_NONE ? self->suspect_of_entry[entry] : FIRESIDE_NONE;

  return suspect != FIRESIDE_NONE ? get_suspect (self, suspect) : NULL;
}

guint32
fireside_candidates_find (const FiresideCandidates *self, FiresideCauseKind kind, guint32 entry)
{
  guint32 suspect = entry != FIRESIDE_NONE ? self->suspect_of_entry[entry] : FIRESIDE_NONE;

  return suspect != FIRESIDE_NONE ? suspect * KINDS_PER_SUSPECT + kind : FIRESIDE_NONE;
}

static double
get_largest_share (FiresideFunctionTable *table,
                   const FiresideRun *runs,
                   guint n_runs,
                   guint32 entry)
{
  double share = 0;

  for (guint run = 0; run < n_runs; run++)
    {
      const FiresideFigures *figures = fireside_function_table_get (table, entry, run);

      share =
          fmax (share, fireside_run_get_share (&runs[run], MAX (figures->self, figures->total)));
    }
  return share;
}

static void
find_suspects (FiresideCandidates *self,
               FiresideFunctionTable *table,
               const FiresideRun *runs,
               double min_share)
{
  FiresideCatalog *catalog = fireside_function_table_get_catalog (table);
  double shares[FIRESIDE_N_OWNERS] = { 0 };
  FiresideOwner outermost = FIRESIDE_OWNER_USER;

  self->suspect_of_entry = g_new0 (guint32, fireside_catalog_get_n_entries (catalog));
  for (guint32 entry = 0; entry < fireside_catalog_get_n_entries (catalog); entry++)
    {
      const FiresideFunction *function = fireside_catalog_get (catalog, entry);
      double share = get_largest_share (table, runs, self->n_runs, entry);
      FiresideSuspect suspect = { entry };

      self->suspect_of_entry[entry] = FIRESIDE_NONE;
      if (!(share >= min_share) || function->kind == FIRESIDE_KIND_GROUP)
        continue;

      /* Code without a name is blamed only where nothing else can be. */
      suspect.owner = function->kind == FIRESIDE_KIND_UNKNOWN
                          ? FIRESIDE_OWNER_SYSTEM
                          : fireside_catalog_get_owner (catalog, entry);
      suspect.is_closure = fireside_is_closure (function);
      shares[suspect.owner] += share;
      self->suspect_of_entry[entry] = self->suspects->len;
      g_array_append_val (self->suspects, suspect);
      for (FiresideCauseKind kind = 0; kind < KINDS_PER_SUSPECT; kind++)
        g_array_append_vals (self->candidates, &(FiresideCandidate){ kind, entry, FIRESIDE_NONE },
                             1);
    }

  /* Someone who profiles little but the kernel, or a package, is working on that. */
  while (outermost < FIRESIDE_OWNER_SYSTEM && shares[outermost] < MIN_OUTERMOST_SHARE)
    outermost++;
  for (guint i = 0; i < self->suspects->len; i++)
    {
      FiresideOwner *owner = &g_array_index (self->suspects, FiresideSuspect, i).owner;

      *owner = *owner <= outermost ? FIRESIDE_OWNER_USER : *owner;
    }
}

static Node *
get_node (const FiresideCandidates *self, guint32 node)
{
  return &g_array_index (self->nodes, Node, node);
}

static double *
get_self_costs (const FiresideCandidates *self, guint32 node)
{
  return (double *) (gpointer) self->self_costs->data + (gsize) node * self->n_runs;
}

/* Adds a node that counts towards the same own costs as @parent, and as yet nothing else. */
static guint32
add_node (FiresideCandidates *self, guint32 parent)
{
  const guint32 *owns = get_node (self, parent)->owns;
  Node node = { parent,        FIRESIDE_NONE, { owns[0], owns[1] },
                FIRESIDE_NONE, FIRESIDE_NONE, FIRESIDE_NONE };

  g_array_set_size (self->self_costs, self->self_costs->len + 1);
  return g_array_append_val (self->nodes, node)->len - 1;
}

/* Adds to a node's self cost, and returns FALSE if @cost is negative. */
static gboolean
add_self_cost (FiresideCandidates *self, guint32 node, guint run, FiresideCost cost)
{
  get_self_costs (self, node)[run] += cost != FIRESIDE_UNKNOWN ? (double) cost : 0;
  return cost >= 0 || cost == FIRESIDE_UNKNOWN;
}

static gboolean
add_rows (FiresideCandidates *self, FiresideFunctionTable *table)
{
  guint n_entries = fireside_catalog_get_n_entries (fireside_function_table_get_catalog (table));
  gboolean is_sound = TRUE;

  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      guint32 candidate = fireside_candidates_find (self, FIRESIDE_CAUSE_SELF, entry);
      guint32 node = candidate != FIRESIDE_NONE ? add_node (self, FIRESIDE_ROOT) : FIRESIDE_ROOT;

      get_node (self, node)->self = candidate;
      for (guint run = 0; run < self->n_runs; run++)
        is_sound &=
            add_self_cost (self, node, run, fireside_function_table_get (table, entry, run)->self);
    }
  return is_sound;
}

/* What a walk knows of the path to the current node. */
typedef struct
{
  FiresideIdMap calls; /* the candidate of each pair of entries */
  GArray *is_open;     /* for each candidate, whether it starts at a node of the path */
} Walker;

static guint32
find_call (FiresideCandidates *self, Walker *walker, guint32 caller, guint32 callee)
{
  guint32 call;

  if (caller == callee || fireside_candidates_get_suspect (self, caller) == NULL
      || fireside_candidates_get_suspect (self, callee) == NULL)
    return FIRESIDE_NONE;

  call = fireside_id_map_get (&walker->calls, fireside_id_pair (caller + 1, callee));
  if (call == FIRESIDE_NONE)
    {
      call = self->candidates->len;
      fireside_id_map_set (&walker->calls, fireside_id_pair (caller + 1, callee), call);
      g_array_append_vals (self->candidates,
                           &(FiresideCandidate){ FIRESIDE_CAUSE_CALL, caller, callee }, 1);
      g_array_set_size (walker->is_open, call + 1);
    }
  return call;
}

/* Returns @candidate, or FIRESIDE_NONE if the path has it already. */
static guint32
open_candidate (Walker *walker, guint32 candidate)
{
  if (candidate == FIRESIDE_NONE || g_array_index (walker->is_open, guint8, candidate))
    return FIRESIDE_NONE;

  g_array_index (walker->is_open, guint8, candidate) = TRUE;
  return candidate;
}

static void
close_candidate (Walker *walker, guint32 candidate)
{
  if (candidate != FIRESIDE_NONE)
    g_array_index (walker->is_open, guint8, candidate) = FALSE;
}

static guint32
get_rest (FiresideCandidates *self, guint32 parent)
{
  if (get_node (self, parent)->rest == FIRESIDE_NONE)
    {
      guint32 rest = add_node (self, parent);

      get_node (self, parent)->rest = get_node (self, rest)->rest = rest;
    }
  return get_node (self, parent)->rest;
}

/* Returns the node for a call of @entry by @caller, whose node is @parent. */
static guint32
enter_node (FiresideCandidates *self, Walker *walker, guint32 parent, guint32 caller, guint32 entry)
{
  const FiresideSuspect *suspect = fireside_candidates_get_suspect (self, entry);
  guint32 id;
  Node *node;

  if (suspect == NULL)
    return get_rest (self, parent);

  id = add_node (self, parent);
  node = get_node (self, id);
  node->self = fireside_candidates_find (self, FIRESIDE_CAUSE_SELF, entry);
  node->total =
      open_candidate (walker, fireside_candidates_find (self, FIRESIDE_CAUSE_TOTAL, entry));
  node->call = open_candidate (walker, find_call (self, walker, caller, entry));

  if (suspect->owner != FIRESIDE_OWNER_SYSTEM && !suspect->is_closure)
    {
      node->owns[FIRESIDE_OWNER_PACKAGE] = FIRESIDE_NONE;
      node->owns[suspect->owner] = fireside_candidates_find (self, FIRESIDE_CAUSE_OWN, entry);
    }
  return id;
}

/* Fills in @nodes, which has the node of each of the tree's. */
static gboolean
add_tree (FiresideCandidates *self, const FiresideCallTree *tree, guint32 *nodes)
{
  g_autoptr (GArray) is_open = g_array_new (FALSE, TRUE, sizeof (guint8));
  Walker walker = { .is_open = g_array_set_size (is_open, self->candidates->len) };
  FiresideWalk walk = { tree };
  gboolean is_sound = TRUE;

  while (fireside_walk_next (&walk))
    {
      const FiresideNode *frame = &tree->nodes[walk.node];

      if (!walk.leaving)
        {
          nodes[walk.node] = enter_node (self, &walker, nodes[frame->parent],
                                         tree->nodes[frame->parent].entry, frame->entry);
          continue;
        }
      close_candidate (&walker, get_node (self, nodes[walk.node])->total);
      close_candidate (&walker, get_node (self, nodes[walk.node])->call);
    }
  fireside_id_map_clear (&walker.calls);

  for (guint32 id = 0; id < tree->n_nodes; id++)
    for (guint run = 0; run < self->n_runs; run++)
      is_sound &= add_self_cost (self, nodes[id], run, fireside_call_tree_get_self (tree, id, run));
  return is_sound;
}

/* Finds the library functions that have one main client: the user's or a package's function on
 * whose behalf they run. This is Boyer and Moore's majority vote, weighted by cost. The winner's
 * final lead is at least its cost minus that of all other clients. */
static void
find_clients (FiresideCandidates *self, const FiresideCallTree *tree, const guint32 *nodes)
{
  typedef struct
  {
    guint32 client;
    double lead;
    double cost;
  } Vote;
  g_autofree Vote *votes = g_new0 (Vote, self->suspects->len);

  for (guint32 id = 1; id < tree->n_nodes; id++)
    {
      const Node *node = get_node (self, nodes[id]);
      guint32 client = node->owns[node->owns[FIRESIDE_OWNER_PACKAGE] != FIRESIDE_NONE];
      double cost = fireside_call_tree_get_width (tree, id, FIRESIDE_SIZE_BY_ALL);
      Vote *vote = node->total != FIRESIDE_NONE ? &votes[node->total / KINDS_PER_SUSPECT] : NULL;

      if (vote == NULL)
        continue;
      vote->cost += cost;
      vote->lead += vote->client == client ? cost : -cost;
      if (vote->lead < 0)
        *vote = (Vote){ client, -vote->lead, vote->cost };
    }

  for (guint i = 0; i < self->suspects->len; i++)
    {
      FiresideSuspect *suspect = &g_array_index (self->suspects, FiresideSuspect, i);

      suspect->has_one_client = suspect->owner == FIRESIDE_OWNER_SYSTEM
                                && votes[i].client != FIRESIDE_NONE
                                && votes[i].lead > MIN_CLIENT_LEAD * votes[i].cost;
    }
}

static inline void
add_costs (double *sums, guint32 index, const double *costs, gsize n_runs)
{
  for (gsize run = 0; index != FIRESIDE_NONE && run < n_runs; run++)
    sums[index * n_runs + run] += costs[run];
}

static void
add_up (FiresideCandidates *self)
{
  gsize n_runs = self->n_runs;
  g_autofree double *totals =
      g_memdup2 (self->self_costs->data, self->nodes->len * n_runs * sizeof (double));

  g_free (self->costs);
  self->costs = g_new0 (double, self->candidates->len *n_runs);
  for (guint32 id = self->nodes->len; id-- > 1;)
    {
      const Node *node = get_node (self, id);
      const double *own = get_self_costs (self, id), *total = totals + id * n_runs;

      add_costs (totals, node->parent, total, n_runs);
      add_costs (self->costs, node->total, total, n_runs);
      add_costs (self->costs, node->call, total, n_runs);
      add_costs (self->costs, node->self, own, n_runs);
      add_costs (self->costs, node->owns[0], own, n_runs);
      add_costs (self->costs, node->owns[1], own, n_runs);
    }
  memcpy (self->wholes, totals, n_runs * sizeof (double));
}

FiresideCandidates *
fireside_candidates_new (FiresideFunctionTable *table,
                         const FiresideCallTree *tree,
                         const FiresideRun *runs,
                         guint n_runs,
                         double min_share)
{
  static const Node root = { FIRESIDE_ROOT, FIRESIDE_NONE, { FIRESIDE_NONE, FIRESIDE_NONE },
                             FIRESIDE_NONE, FIRESIDE_NONE, FIRESIDE_ROOT };
  g_autoptr (FiresideCandidates) self = g_new0 (FiresideCandidates, 1);
  g_autofree guint32 *nodes = tree != NULL ? g_new0 (guint32, tree->n_nodes) : NULL;

  self->n_runs = n_runs;
  self->wholes = g_new (double, n_runs);
  self->candidates = g_array_new (FALSE, FALSE, sizeof (FiresideCandidate));
  self->suspects = g_array_new (FALSE, FALSE, sizeof (FiresideSuspect));
  self->nodes = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (Node)), &root, 1);
  self->self_costs = g_array_set_size (g_array_new (FALSE, TRUE, n_runs * sizeof (double)), 1);

  find_suspects (self, table, runs, min_share);
  if (!(tree != NULL ? add_tree (self, tree, nodes) : add_rows (self, table)))
    return NULL;

  if (tree != NULL)
    find_clients (self, tree, nodes);
  add_up (self);
  return g_steal_pointer (&self);
}

void
fireside_candidates_free (FiresideCandidates *self)
{
  g_array_unref (self->candidates);
  g_array_unref (self->suspects);
  g_array_unref (self->nodes);
  g_free (self->suspect_of_entry);
  g_array_unref (self->self_costs);
  g_free (self->costs);
  g_free (self->wholes);
  g_free (self);
}

static FiresideCost
get_arc_cost (const FiresideArcs *arcs, const FiresideCandidate *call, guint run)
{
  guint32 n_arcs;
  const guint32 *ids = fireside_arcs_get (arcs, FIRESIDE_CALLER, call->entry, &n_arcs);

  for (guint32 i = 0; i < n_arcs; i++)
    if (arcs->ends[FIRESIDE_CALLEE][ids[i]] == call->callee)
      return arcs->costs[(gsize) ids[i] * arcs->n_runs + run];
  return 0;
}

void
fireside_candidates_check (FiresideCandidates *self,
                           FiresideFunctionTable *table,
                           const FiresideArcs *arcs)
{
  for (guint32 id = 0; id < self->candidates->len; id++)
    {
      FiresideCandidate *candidate = &g_array_index (self->candidates, FiresideCandidate, id);

      for (guint run = 0; candidate->kind >= FIRESIDE_CAUSE_TOTAL && run < self->n_runs; run++)
        {
          double stated = fireside_cost_to_double (
              candidate->kind == FIRESIDE_CAUSE_CALL
                  ? get_arc_cost (arcs, candidate, run)
                  : fireside_function_table_get (table, candidate->entry, run)->total,
              0);

          candidate->is_doubtful |= !(fabs (fireside_candidates_get_costs (self, id)[run] - stated)
                                      <= MAX_ESTIMATE_ERROR * stated + self->wholes[run] / 1000);
        }
    }
}

void
fireside_candidates_take_out (FiresideCandidates *self, guint32 candidate)
{
  g_autofree guint8 *is_under = g_new0 (guint8, self->nodes->len);

  for (guint32 id = 1; id < self->nodes->len; id++)
    {
      const Node *node = get_node (self, id);

      is_under[id] = is_under[node->parent] || node->total == candidate || node->call == candidate;
      if (is_under[id] || node->self == candidate || node->owns[0] == candidate
          || node->owns[1] == candidate)
        memset (get_self_costs (self, id), 0, self->n_runs * sizeof (double));
    }
  add_up (self);
}
