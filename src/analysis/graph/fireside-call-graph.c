/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/graph/fireside-call-graph.h"

/* Edges beyond these tangle the picture. Each node keeps its main way in and out all the same. */
#define EDGES_PER_NODE 1.4
#define SPARE_EDGES 4

/* A weaker detour is drawn only if nothing else leads to its callee. */
#define MIN_DETOUR_STRENGTH 0.005

guint
fireside_call_graph_find (const FiresideCallGraph *self, guint32 entry)
{
  for (guint i = 0; i < self->nodes->len; i++)
    if (fireside_call_graph_get_node (self, i)->entry == entry)
      return i;
  return FIRESIDE_NONE;
}

static int
compare_nodes (gconstpointer a, gconstpointer b, gpointer data)
{
  const double *weights = data;
  double left = weights[((const FiresideGraphNode *) a)->entry];
  double right = weights[((const FiresideGraphNode *) b)->entry];

  return (left < right) - (left > right);
}

static void
add_nodes (FiresideCallGraph *self, const GArray *entries, guint count, guint8 *kept)
{
  for (guint i = 0; i < MIN (entries->len, count); i++)
    {
      FiresideGraphNode node = { g_array_index (entries, guint32, i) };

      if (!kept[node.entry])
        g_array_append_val (self->nodes, node);
      kept[node.entry] = TRUE;
    }
}

static void
number_cycles (FiresideCallGraph *self, const guint32 *cycles)
{
  FiresideGraphNode *nodes = (FiresideGraphNode *) (gpointer) self->nodes->data;
  guint n_cycles = 0;

  for (guint i = 0; i < self->nodes->len; i++)
    {
      guint first = 0;

      while (cycles[nodes[first].entry] != cycles[nodes[i].entry])
        first++;
      if (cycles[nodes[i].entry] != FIRESIDE_NONE)
        nodes[i].cycle = first < i ? nodes[first].cycle : ++n_cycles;
    }
}

static void
clear_edge (gpointer data)
{
  FiresideGraphEdge *edge = data;

  g_free (edge->call.costs);
  g_free (edge->call.calls);
}

/* A call cannot cost more than the function at either end, though an estimate may say so. */
static void
limit_estimate (const FiresideCallGraph *self, FiresideCost *costs, guint32 entry)
{
  guint n_runs;

  fireside_analysis_get_runs (self->analysis, &n_runs);
  for (guint run = 0; run < n_runs; run++)
    {
      FiresideCost most =
          fireside_function_table_get (fireside_analysis_get_table (self->analysis), entry, run)
              ->total_max;

      if (most != FIRESIDE_UNKNOWN)
        costs[run] = MIN (costs[run], most);
    }
}

static void
add_edges (FiresideCallGraph *self,
           const FiresideWholeGraph *whole,
           const FiresideArcs *arcs,
           const guint8 *kept)
{
  gsize n_runs = arcs->n_runs;

  for (guint32 arc = 0; arc < arcs->n_arcs; arc++)
    {
      guint32 caller = arcs->ends[FIRESIDE_CALLER][arc], callee = arcs->ends[FIRESIDE_CALLEE][arc];

      if (kept[caller] && kept[callee])
        {
          double most = whole->weights[fireside_call_graph_get_node (self, 0)->entry];
          FiresideGraphEdge edge = {
            { fireside_call_graph_find (self, caller), fireside_call_graph_find (self, callee) },
            { callee, g_memdup2 (arcs->costs + arc * n_runs, n_runs * sizeof *arcs->costs),
              g_memdup2 (arcs->calls + arc * n_runs, n_runs * sizeof *arcs->calls) },
            arcs != whole->arcs,
            most > 0 ? fireside_whole_graph_weigh (whole, arcs, arc) / most : 0,
          };

          if (edge.is_detour && fireside_analysis_walks_arcs (self->analysis))
            {
              limit_estimate (self, edge.call.costs, caller);
              limit_estimate (self, edge.call.costs, callee);
            }
          g_array_append_val (self->edges, edge);
        }
    }
}

/* Returns the nearest kept function that leads to @entry, or FIRESIDE_NONE. */
static guint32
find_kept_caller (const FiresideArcs *arcs, guint32 entry, const guint8 *kept)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) queue = g_array_new (FALSE, FALSE, sizeof (guint32));

  g_hash_table_add (seen, GUINT_TO_POINTER (entry));
  g_array_append_val (queue, entry);
  for (guint next = 0; next < queue->len; next++)
    {
      guint32 n_arcs, callee = g_array_index (queue, guint32, next);
      const guint32 *ids = fireside_arcs_get (arcs, FIRESIDE_CALLEE, callee, &n_arcs);

      if (next > 0 && kept[callee])
        return callee;
      for (guint32 i = 0; i < n_arcs; i++)
        if (g_hash_table_add (seen, GUINT_TO_POINTER (arcs->ends[FIRESIDE_CALLER][ids[i]])))
          g_array_append_val (queue, arcs->ends[FIRESIDE_CALLER][ids[i]]);
    }
  return FIRESIDE_NONE;
}

/* The stacks that are estimated from arcs lack the calls without cost. A node that only such calls
 * lead to gets a detour without figures, so that it does not pass for a root. */
static void
connect_orphans (FiresideCallGraph *self, const FiresideArcs *arcs, const guint8 *kept)
{
  g_autofree guint8 *is_called = g_new0 (guint8, self->nodes->len + 1);

  for (guint i = 0; i < self->edges->len; i++)
    {
      const guint *ends = fireside_call_graph_get_edge (self, i)->ends;

      is_called[ends[FIRESIDE_CALLEE]] |= ends[FIRESIDE_CALLER] != ends[FIRESIDE_CALLEE];
    }

  for (guint i = 0; i < self->nodes->len; i++)
    {
      guint32 entry = fireside_call_graph_get_node (self, i)->entry;
      guint32 caller = is_called[i] ? FIRESIDE_NONE : find_kept_caller (arcs, entry, kept);
      FiresideGraphEdge edge = { { fireside_call_graph_find (self, caller), i }, { entry }, TRUE };

      if (caller == FIRESIDE_NONE)
        continue;

      edge.call.costs = g_new (FiresideCost, arcs->n_runs);
      edge.call.calls = g_new (gint64, arcs->n_runs);
      for (guint run = 0; run < arcs->n_runs; run++)
        edge.call.costs[run] = edge.call.calls[run] = FIRESIDE_UNKNOWN;
      g_array_append_val (self->edges, edge);
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  double left = ((const FiresideGraphEdge *) a)->strength;
  double right = ((const FiresideGraphEdge *) b)->strength;

  return (left < right) - (left > right);
}

static gboolean
is_faint (const FiresideGraphEdge *edge)
{
  return edge->is_detour && edge->strength < MIN_DETOUR_STRENGTH;
}

/* Keeps the strongest edge out of each node, the strongest into it, and the strongest into each
 * cycle from outside. The room that is left goes to the strongest of the rest. */
static void
prune_edges (FiresideCallGraph *self)
{
  g_autofree guint8 *is_needed = g_new0 (guint8, self->edges->len + 1);
  g_autofree guint8 *has_callee = g_new0 (guint8, self->nodes->len + 1);
  g_autofree guint8 *has_caller = g_new0 (guint8, self->nodes->len + 1);
  g_autofree guint8 *is_entered = g_new0 (guint8, self->nodes->len + 1);
  guint centre = fireside_call_graph_find (self, self->centre);
  int room = (int) (self->nodes->len * EDGES_PER_NODE) + SPARE_EDGES;
  guint n_edges = self->edges->len;

  g_array_sort (self->edges, compare_edges);
  for (guint i = 0; i < n_edges; i++)
    {
      const FiresideGraphEdge *edge = fireside_call_graph_get_edge (self, i);
      guint caller = edge->ends[FIRESIDE_CALLER], callee = edge->ends[FIRESIDE_CALLEE];
      guint cycle = fireside_call_graph_get_node (self, callee)->cycle;
      gboolean enters = cycle > 0 && cycle != fireside_call_graph_get_node (self, caller)->cycle;

      if (is_faint (edge) && has_caller[callee])
        continue;

      is_needed[i] = !edge->is_detour && (caller == centre || callee == centre);
      if (caller != callee)
        {
          is_needed[i] |=
              !has_callee[caller] || !has_caller[callee] || (enters && !is_entered[cycle]);
          has_callee[caller] = has_caller[callee] = TRUE;
          is_entered[cycle] |= enters;
        }
      room -= is_needed[i];
    }

  for (guint i = 0; i < n_edges && room > 0; i++)
    if (!is_needed[i] && !is_faint (fireside_call_graph_get_edge (self, i)))
      {
        room--;
        is_needed[i] = TRUE;
      }
  for (guint i = n_edges; i-- > 0;)
    if (!is_needed[i])
      g_array_remove_index (self->edges, i);
  self->n_omitted_edges = n_edges - self->edges->len;
}

FiresideCallGraph *
fireside_call_graph_new (const FiresideWholeGraph *whole,
                         guint32 centre,
                         guint count,
                         const GArray *wanted)
{
  FiresideCallGraph *self = g_new0 (FiresideCallGraph, 1);
  FiresideCallTree *tree = fireside_analysis_get_tree (whole->analysis);
  g_autofree guint8 *kept = g_new0 (guint8, fireside_catalog_get_n_entries (tree->catalog));
  g_autoptr (GArray) entries = centre != FIRESIDE_NONE
                                   ? fireside_whole_graph_list_around (whole, centre, count)
                                   : g_array_ref (whole->ranking);
  g_autoptr (FiresideArcs) detours = NULL;

  self->analysis = g_object_ref (whole->analysis);
  self->centre = centre;
  self->n_functions = whole->ranking->len;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (FiresideGraphNode));
  self->edges = g_array_new (FALSE, FALSE, sizeof (FiresideGraphEdge));
  g_array_set_clear_func (self->edges, clear_edge);

  add_nodes (self, entries, count, kept);
  if (wanted != NULL)
    add_nodes (self, wanted, FIRESIDE_MAX_GRAPH_NODES, kept);
  g_array_sort_with_data (self->nodes, compare_nodes, whole->weights);
  number_cycles (self, whole->cycles);

  detours = fireside_arcs_new_from_tree (tree, kept);
  add_edges (self, whole, whole->arcs, kept);
  add_edges (self, whole, detours, kept);
  if (fireside_analysis_walks_arcs (whole->analysis))
    connect_orphans (self, whole->arcs, kept);
  prune_edges (self);
  return self;
}

void
fireside_call_graph_free (FiresideCallGraph *self)
{
  g_object_unref (self->analysis);
  g_array_unref (self->nodes);
  g_array_unref (self->edges);
  g_free (self);
}
