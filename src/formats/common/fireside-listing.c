/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-listing.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "formats/common/fireside-lazy-column.h"

/* How many functions of one name a row is compared with, which keeps joining linear. */
#define MAX_NAMESAKES 64

typedef struct
{
  FiresideListingNode public;
  guint32 id;
  guint32 next; /* the next of the namesakes that have no row yet, or FIRESIDE_NONE */
  guint32 cycle;
  guint is_whole_cycle : 1;
  guint has_entry : 1;
  guint has_row : 1;
} Node;

/* The nodes of one label. Each field is the id of a node, or FIRESIDE_NONE. */
typedef struct
{
  guint32 first;
  guint32 first_without_row;
  guint32 last_without_row;
} Namesakes;

typedef struct
{
  Node *caller;
  Node *callee;
  gint64 calls;
  double cost;
} Arc;

/* A line of the open entry. */
typedef struct
{
  Node *other;
  gint64 calls;
  double cost;
  gboolean is_share;
} Call;

struct _FiresideListing
{
  FiresideStringPool *texts;
  GPtrArray *nodes;
  FiresideIdMap by_index;
  GArray *by_label;   /* Namesakes, by the id of a text */
  GHashTable *cycles; /* the Node of each cycle as a whole */

  GArray *arcs;
  FiresideIndex arc_index;

  Node *entry;   /* NULL above the primary line */
  GArray *calls; /* the calls since the last rule or primary line */
  gint64 n_stray_calls;
  gboolean has_entries;
  gboolean has_split_function;
};

FiresideListing *
fireside_listing_new (void)
{
  FiresideListing *self = g_new0 (FiresideListing, 1);

  self->texts = fireside_string_pool_new ();
  self->nodes = g_ptr_array_new_with_free_func (g_free);
  self->by_label = g_array_new (FALSE, FALSE, sizeof (Namesakes));
  self->cycles = g_hash_table_new (NULL, NULL);
  self->arcs = g_array_new (FALSE, FALSE, sizeof (Arc));
  self->calls = g_array_new (FALSE, FALSE, sizeof (Call));
  fireside_index_init (&self->arc_index);
  return self;
}

void
fireside_listing_free (FiresideListing *self)
{
  fireside_string_pool_free (self->texts);
  g_ptr_array_unref (self->nodes);
  fireside_id_map_clear (&self->by_index);
  g_array_unref (self->by_label);
  g_hash_table_unref (self->cycles);
  g_array_unref (self->arcs);
  g_array_unref (self->calls);
  fireside_index_clear (&self->arc_index);
  g_free (self);
}

gboolean
fireside_listing_check (FiresideListing *self, gsize other_size, GError **error)
{
  return fireside_check_memory (other_size + fireside_string_pool_get_size (self->texts)
                                    + self->nodes->len * (sizeof (Node) + sizeof (Namesakes))
                                    + self->arcs->len * sizeof (Arc)
                                    + self->calls->len * sizeof (Call),
                                error);
}

FiresideSpan
fireside_listing_keep (FiresideListing *self, FiresideSpan text)
{
  return fireside_string_pool_get (self->texts, fireside_string_pool_add (self->texts, text));
}

/* Replaces @label with the listing's copy. The result is valid until the next call. */
static Namesakes *
get_namesakes (FiresideListing *self, FiresideSpan *label)
{
  static const Namesakes none = { FIRESIDE_NONE, FIRESIDE_NONE, FIRESIDE_NONE };
  guint32 text = fireside_string_pool_add (self->texts, *label);

  *label = fireside_string_pool_get (self->texts, text);
  while (self->by_label->len <= text)
    g_array_append_val (self->by_label, none);
  return &g_array_index (self->by_label, Namesakes, text);
}

static Node *
get_by_id (FiresideListing *self, guint32 id)
{
  return id != FIRESIDE_NONE ? self->nodes->pdata[id] : NULL;
}

/* Returns the link to the node that follows @previous, which may be NULL, among those without a
 * row. */
static guint32 *
get_link (Namesakes *namesakes, Node *previous)
{
  return previous != NULL ? &previous->next : &namesakes->first_without_row;
}

static Node *
add_node (FiresideListing *self, Namesakes *namesakes, FiresideSpan label)
{
  Node *node = g_new (Node, 1);

  *node = (Node){ .public = { .label = label,
                              .file = FIRESIDE_NO_SPAN,
                              .costs = { NAN, NAN, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN } },
                  .id = self->nodes->len,
                  .next = FIRESIDE_NONE };
  g_ptr_array_add (self->nodes, node);

  *get_link (namesakes, get_by_id (self, namesakes->last_without_row)) = node->id;
  namesakes->last_without_row = node->id;
  if (namesakes->first == FIRESIDE_NONE)
    namesakes->first = node->id;
  return node;
}

FiresideListingNode *
fireside_listing_find (FiresideListing *self, guint32 index)
{
  return (FiresideListingNode *) get_by_id (self, fireside_id_map_get (&self->by_index, index));
}

/* Static functions can share a name, so the graph goes by index. */
static Node *
get_node (FiresideListing *self, const FiresideListingLine *line)
{
  Node *node = (Node *) fireside_listing_find (self, line->index);

  if (node == NULL)
    {
      FiresideSpan label = line->label;
      Namesakes *namesakes = get_namesakes (self, &label);

      node = add_node (self, namesakes, label);
      node->cycle = line->cycle;
      node->is_whole_cycle = line->is_whole_cycle != FALSE;
      fireside_id_map_set (&self->by_index, line->index, node->id);
    }
  return node;
}

FiresideListingNode *
fireside_listing_ensure (FiresideListing *self, guint32 index, FiresideSpan label)
{
  Node *node = (Node *) fireside_listing_find (self, index);
  Namesakes *namesakes;

  if (node != NULL && !node->is_whole_cycle)
    return &node->public;

  namesakes = get_namesakes (self, &label);
  node = get_by_id (self, namesakes->first);
  return &(node != NULL ? node : add_node (self, namesakes, label))->public;
}

/* A call is printed in the entries of both its caller and its callee. The callee's line wins, so
 * that a function's callers add up to its total. */
static void
add_arc (FiresideListing *self, Arc arc)
{
  FiresideProbe probe = fireside_index_probe (
      &self->arc_index, fireside_hash_add (fireside_hash_add (0, arc.caller->id), arc.callee->id));

  while (fireside_index_next (&self->arc_index, &probe))
    {
      Arc *known = &g_array_index (self->arcs, Arc, probe.id);

      if (known->caller == arc.caller && known->callee == arc.callee)
        {
          if (arc.callee == self->entry)
            *known = arc;
          return;
        }
    }

  fireside_index_insert (&self->arc_index, &probe, self->arcs->len);
  g_array_append_val (self->arcs, arc);
}

static void
settle_calls (FiresideListing *self, gboolean are_callers)
{
  Node *entry = self->entry;

  if (entry == NULL)
    self->n_stray_calls += self->calls->len;

  for (guint i = 0; entry != NULL && i < self->calls->len; i++)
    {
      const Call *call = &g_array_index (self->calls, Call, i);

      /* The entry of a whole cycle only repeats what those of its members say. */
      if (!entry->is_whole_cycle && !call->other->is_whole_cycle)
        add_arc (self, (Arc){ are_callers ? call->other : entry, are_callers ? entry : call->other,
                              call->calls,
                              call->cost * (call->is_share ? entry->public.costs.total : 1) });
    }
  g_array_set_size (self->calls, 0);
}

void
fireside_listing_close_entry (FiresideListing *self)
{
  settle_calls (self, FALSE);
  self->entry = NULL;
}

FiresideListingNode *
fireside_listing_add_entry (FiresideListing *self,
                            const FiresideListingLine *line,
                            FiresideListingCosts costs)
{
  Node *node = get_node (self, line);

  /* With the rule lost, one entry's callees cannot be told from the next one's callers. */
  if (self->entry != NULL)
    {
      self->entry = NULL;
      settle_calls (self, FALSE);
    }
  if (node->has_entry)
    return NULL;

  node->has_entry = self->has_entries = TRUE;
  node->public.costs = costs;
  if (node->is_whole_cycle)
    g_hash_table_insert (self->cycles, GUINT_TO_POINTER (node->cycle), node);

  self->entry = node;
  settle_calls (self, TRUE);
  return &node->public;
}

void
fireside_listing_add_call (FiresideListing *self,
                           const FiresideListingLine *line,
                           gint64 calls,
                           double cost,
                           gboolean is_share)
{
  Call call = { get_node (self, line), calls, cost, is_share };

  g_array_append_val (self->calls, call);
}

gboolean
fireside_listing_has_graph (FiresideListing *self)
{
  return self->has_entries;
}

/* Removes a node from those of @namesakes that have no row, of which there must be one, and returns
 * it. Rows have no index, so the self cost decides. */
static Node *
take_namesake (FiresideListing *self, Namesakes *namesakes, double self_cost)
{
  Node *best = self->nodes->pdata[namesakes->first_without_row], *before_best = NULL;
  Node *previous = best, *node = get_by_id (self, best->next);

  for (guint i = 1; node != NULL && i < MAX_NAMESAKES && best->public.costs.self != self_cost; i++)
    {
      if (node->public.costs.self == self_cost || (best->has_entry && !node->has_entry))
        {
          best = node;
          before_best = previous;
        }
      previous = node;
      node = get_by_id (self, node->next);
    }

  *get_link (namesakes, before_best) = best->next;
  if (best->next == FIRESIDE_NONE)
    namesakes->last_without_row = before_best != NULL ? before_best->id : FIRESIDE_NONE;
  return best;
}

FiresideListingNode *
fireside_listing_join_row (FiresideListing *self,
                           FiresideSpan label,
                           double self_cost,
                           gint64 calls)
{
  Namesakes *namesakes = get_namesakes (self, &label);
  Node *node;

  if (namesakes->first_without_row == FIRESIDE_NONE)
    add_node (self, namesakes, label);
  node = take_namesake (self, namesakes, self_cost);

  node->has_row = TRUE;
  if (!node->has_entry)
    node->public.costs.self = self_cost;
  if (node->public.costs.calls == FIRESIDE_UNKNOWN)
    node->public.costs.calls = calls;
  return &node->public;
}

static guint
count_missing (FiresideListing *self)
{
  guint count = 0;

  for (guint i = 0; i < self->nodes->len; i++)
    {
      const Node *node = self->nodes->pdata[i];

      count += !node->has_entry && !node->has_row && !node->is_whole_cycle;
    }
  return count;
}

gboolean
fireside_listing_is_partial (FiresideListing *self)
{
  return count_missing (self) > 0;
}

static void
set_count (FiresideBuilder *builder, FiresideLazyColumn *column, guint32 function, gint64 count)
{
  if (count != FIRESIDE_UNKNOWN)
    fireside_lazy_column_set (column, builder, function, (double) count);
}

void
fireside_listing_add_functions (FiresideListing *self,
                                FiresideBuilder *builder,
                                FiresideListingDescribe describe)
{
  g_autoptr (GArray) n_uses = g_array_new (FALSE, TRUE, sizeof (guint32));
  FiresideLazyColumn calls = { "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT };
  FiresideLazyColumn recursive_calls = { "recursive-calls", _ ("Recursive Calls"),
                                         FIRESIDE_COLUMN_COUNT };

  for (guint i = 0; i < self->nodes->len; i++)
    {
      FiresideListingNode *node = self->nodes->pdata[i];
      FiresideFunctionInfo info = { .name = node->label, .file = node->file };
      gboolean is_part = describe (&info);

      if (((Node *) node)->is_whole_cycle)
        continue;

      node->function = fireside_builder_add_function (builder, &info);
      g_array_set_size (n_uses, MAX (n_uses->len, node->function + 1));
      info.variant = g_array_index (n_uses, guint32, node->function)++;

      if (info.variant > 0 && is_part)
        self->has_split_function = TRUE;
      else if (info.variant > 0)
        node->function = fireside_builder_add_function (builder, &info);

      set_count (builder, &calls, node->function, node->costs.calls);
      set_count (builder, &recursive_calls, node->function, node->costs.recursive_calls);
    }
}

/* A member of a cycle is not charged for its calls to other members. Its total is at least what is
 * printed, and at most that of the cycle. */
static double
get_largest_total (FiresideListing *self, const Node *node)
{
  const Node *cycle = g_hash_table_lookup (self->cycles, GUINT_TO_POINTER (node->cycle));

  if (node->cycle == 0 || !node->has_entry)
    return node->public.costs.total;
  return cycle != NULL ? fmax (cycle->public.costs.total, node->public.costs.total) : NAN;
}

static void
add_notes (FiresideListing *self, FiresideBuilder *builder)
{
  guint n_missing = count_missing (self);

  if (n_missing > 0 && !self->has_split_function)
    fireside_builder_add_aside (
        builder,
        ngettext ("%u function is named only as a caller or callee, so its cost is unknown.",
                  "%u functions are named only as callers or callees, so their cost is unknown.",
                  n_missing),
        n_missing);

  if (self->n_stray_calls > 0)
    fireside_builder_add_note (
        builder,
        ngettext ("%lld line of the call graph is not part of a whole entry, and was skipped.",
                  "%lld lines of the call graph are not part of a whole entry, and were skipped.",
                  (gulong) self->n_stray_calls),
        (long long) self->n_stray_calls);

  if (self->has_split_function)
    fireside_builder_add_note (builder, _ ("The call graph is by source line, which does not give "
                                           "the totals of functions or the costs of calls."));
  else if (g_hash_table_size (self->cycles) > 0)
    fireside_builder_add_note (builder,
                               _ ("Some functions call each other in a cycle. Their totals "
                                  "are known only as ranges."));
}

void
fireside_listing_add_costs (FiresideListing *self,
                            FiresideBuilder *builder,
                            guint32 metric,
                            double scale)
{
  guint decimals = fireside_builder_get_metric (builder, metric)->decimals;
  double total_scale = self->has_split_function ? NAN : scale;

  for (guint i = 0; i < self->nodes->len; i++)
    {
      const Node *node = self->nodes->pdata[i];
      FiresideRow row = {
        .function = node->public.function,
        .thread = FIRESIDE_NONE,
        .self = fireside_cost_from_double (node->public.costs.self * scale, decimals),
        .total = fireside_cost_from_double (node->public.costs.total * total_scale, decimals),
        .total_max =
            fireside_cost_from_double (get_largest_total (self, node) * total_scale, decimals),
      };

      if ((node->has_entry || node->has_row) && !node->is_whole_cycle)
        fireside_builder_add_row (builder, metric, &row);
    }

  if (!self->has_entries)
    return;

  for (guint i = 0; i < self->arcs->len; i++)
    {
      const Arc *arc = &g_array_index (self->arcs, Arc, i);

      fireside_builder_add_arc (
          builder, metric,
          &(FiresideArc){ arc->caller->public.function, arc->callee->public.function, arc->calls,
                          fireside_cost_from_double (arc->cost * total_scale, decimals) });
    }
  add_notes (self, builder);
}
