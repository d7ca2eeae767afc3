/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function's total is its self cost plus the cost of its calls, but recursion makes that sum
 * count some cost twice. Say that main calls a, which calls b, which calls a again:
 *
 *   self costs:  a 10, b 20, the inner a 30
 *   arcs:        main -> a 60,  a -> b 50,  b -> a 30
 *
 * The sum for a is 40 + 50 = 90, in a run of 60. Callgrind normally avoids this by calling the
 * inner function "a'2". Only the blocks of plain "a" then count towards the total, which is
 * exact.
 *
 * In a file without such names, a function's calls to itself are left out, and longer cycles are
 * found in the arcs. The total of a cycle's member is then known only as a range: see
 * find_bounds(). Here it is exactly 60 for a, and from 20 to 50 for b. */

#include "formats/callgrind/fireside-callgrind-graph.h"

#include <glib/gi18n.h>

#include "analysis/table/fireside-arcs.h"
#include "base/fireside-id-map.h"

typedef struct
{
  FiresideCost self;

  /* This is the cost of the function's outermost calls. That is its exact total, unless it is in a
   * cycle that the file does not unroll. */
  FiresideCost outermost;
} Sums;

/* One metric's figures. */
typedef struct
{
  GArray *sums;      /* by function */
  GArray *arc_costs; /* by arc */
  GArray *lines;

  /* Xdebug writes a block for each call, so the lines of a function that comes again are merged. */
  FiresideIdMap repeated_lines;

  /* The costs of the current block and of its latest line, which are not in the sums yet. */
  Sums block;
  FiresideCost line_cost;
} Event;

typedef struct
{
  guint32 caller;
  guint32 callee;
  gint64 calls;
  gboolean has_cost;
} Arc;

struct _FiresideCallgrindGraph
{
  FiresideBuilder *builder;
  Event *events;
  guint n_events;
  GArray *arcs;
  FiresideIdMap arc_ids;
  GByteArray *has_block; /* by function */
  gboolean unrolls_recursion;

  FiresideCallgrindNode node;
  gboolean is_repeat;
  guint32 file;
  guint32 line;
  guint n_line_events; /* no later event has a cost on the latest line */
};

FiresideCallgrindGraph *
fireside_callgrind_graph_new (FiresideBuilder *builder)
{
  FiresideCallgrindGraph *self = g_new0 (FiresideCallgrindGraph, 1);

  self->builder = builder;
  self->arcs = g_array_new (FALSE, FALSE, sizeof (Arc));
  self->has_block = g_byte_array_new ();
  self->node.function = FIRESIDE_NONE;
  return self;
}

void
fireside_callgrind_graph_free (FiresideCallgrindGraph *self)
{
  for (guint i = 0; i < self->n_events; i++)
    {
      g_array_unref (self->events[i].sums);
      g_array_unref (self->events[i].arc_costs);
      fireside_id_map_clear (&self->events[i].repeated_lines);
    }
  g_free (self->events);
  g_array_unref (self->arcs);
  fireside_id_map_clear (&self->arc_ids);
  g_byte_array_unref (self->has_block);
  g_free (self);
}

/* A sum that overflows stays at the limit, which the builder refuses. */
static inline void
add (FiresideCost *sum, FiresideCost cost)
{
  if (G_UNLIKELY (*sum == FIRESIDE_COST_LIMIT || __builtin_add_overflow (*sum, cost, sum)
                  || *sum > FIRESIDE_COST_LIMIT || *sum < -FIRESIDE_COST_LIMIT))
    *sum = FIRESIDE_COST_LIMIT;
}

static gpointer
get_item (GArray *array, guint index)
{
  if (index >= array->len)
    g_array_set_size (array, index + 1 + index / 2);
  return array->data + (gsize) index * g_array_get_element_size (array);
}

static inline FiresideCost
get_arc_cost (const Event *event, guint arc)
{
  return arc < event->arc_costs->len ? g_array_index (event->arc_costs, FiresideCost, arc) : 0;
}

static void
add_line (FiresideCallgrindGraph *self, Event *event, const FiresideLineCost *cost)
{
  if (cost->cost == 0 || cost->file == 0 || cost->line == 0)
    return;

  if (self->is_repeat)
    {
      guint64 key = fireside_hash_add (fireside_id_pair (cost->function, cost->file), 0)
                    + fireside_id_pair (cost->is_in_calls, cost->line);
      guint32 index = fireside_id_map_get (&event->repeated_lines, key);
      FiresideLineCost *same =
          index != FIRESIDE_NONE ? &g_array_index (event->lines, FiresideLineCost, index) : NULL;

      if (same != NULL && memcmp (same, cost, G_STRUCT_OFFSET (FiresideLineCost, cost)) == 0)
        {
          add (&same->cost, cost->cost);
          return;
        }
      fireside_id_map_set (&event->repeated_lines, key, event->lines->len);
    }
  g_array_append_vals (event->lines, cost, 1);
}

static void
finish_line (FiresideCallgrindGraph *self)
{
  for (guint i = 0; i < self->n_line_events; i++)
    {
      Event *event = &self->events[i];

      if (event->line_cost == 0)
        continue;
      add (&event->block.self, event->line_cost);
      add_line (self, event,
                &(FiresideLineCost){ self->node.function, self->file, self->line, FALSE,
                                     event->line_cost });
      event->line_cost = 0;
    }
  self->n_line_events = 0;
}

void
fireside_callgrind_graph_leave (FiresideCallgrindGraph *self)
{
  if (self->node.function == FIRESIDE_NONE)
    return;

  finish_line (self);
  for (guint i = 0; i < self->n_events; i++)
    {
      Event *event = &self->events[i];
      Sums *sums;

      if (event->block.self == 0 && event->block.outermost == 0)
        continue;

      sums = get_item (event->sums, self->node.function);
      add (&sums->self, event->block.self);
      if (!self->node.is_deeper)
        {
          add (&sums->outermost, event->block.self);
          add (&sums->outermost, event->block.outermost);
        }
      event->block = (Sums){ 0 };
    }
  self->node.function = FIRESIDE_NONE;
}

static void
follow_metrics (FiresideCallgrindGraph *self)
{
  guint n_metrics = fireside_builder_get_n_metrics (self->builder);

  if (n_metrics > self->n_events)
    self->events = g_renew (Event, self->events, n_metrics);
  for (; self->n_events < n_metrics; self->n_events++)
    self->events[self->n_events] = (Event){
      .sums = g_array_new (FALSE, TRUE, sizeof (Sums)),
      .arc_costs = g_array_new (FALSE, TRUE, sizeof (FiresideCost)),
      .lines = fireside_builder_get_metric (self->builder, self->n_events)->lines,
    };
}

static void
meet (FiresideCallgrindGraph *self, FiresideCallgrindNode node)
{
  while (self->has_block->len <= node.function)
    g_byte_array_append (self->has_block, &(guint8){ FALSE }, 1);
  self->unrolls_recursion |= node.is_deeper;
}

void
fireside_callgrind_graph_enter (FiresideCallgrindGraph *self, FiresideCallgrindNode node)
{
  fireside_callgrind_graph_leave (self);
  follow_metrics (self);
  meet (self, node);
  self->node = node;
  self->is_repeat = self->has_block->data[node.function];
  self->has_block->data[node.function] = TRUE;
}

void
fireside_callgrind_graph_add_cost (FiresideCallgrindGraph *self,
                                   guint32 file,
                                   guint32 line,
                                   FiresideCallgrindCosts costs)
{
  if (file != self->file || line != self->line)
    finish_line (self);

  self->file = file;
  self->line = line;
  self->n_line_events = MAX (self->n_line_events, costs.length);
  for (guint i = 0; i < costs.length; i++)
    add (&self->events[i].line_cost, costs.amounts[i]);
}

void
fireside_callgrind_graph_add_call (FiresideCallgrindGraph *self,
                                   guint32 file,
                                   guint32 line,
                                   FiresideCallgrindNode callee,
                                   gint64 n_calls,
                                   FiresideCallgrindCosts costs)
{
  guint32 caller = self->node.function;
  guint64 key = fireside_id_pair (caller, callee.function);
  guint32 index = fireside_id_map_get (&self->arc_ids, key);

  /* The cost of a recursive call is already part of the outer call's. */
  gboolean recurs = callee.is_deeper || callee.function == caller;
  Arc *arc;

  meet (self, callee);
  if (index == FIRESIDE_NONE)
    {
      fireside_id_map_set (&self->arc_ids, key, index = self->arcs->len);
      g_array_append_vals (self->arcs, &(Arc){ caller, callee.function }, 1);
    }

  arc = &g_array_index (self->arcs, Arc, index);
  arc->calls = fireside_cost_add (arc->calls, n_calls);
  arc->has_cost |= !recurs;

  for (guint i = 0; i < costs.length; i++)
    {
      Event *event = &self->events[i];

      if (callee.is_deeper || !recurs)
        add (&event->block.outermost, costs.amounts[i]);
      if (recurs || costs.amounts[i] == 0)
        continue;
      add (get_item (event->arc_costs, index), costs.amounts[i]);
      add_line (self, event, &(FiresideLineCost){ caller, file, line, TRUE, costs.amounts[i] });
    }
}

static void
add_term (FiresideCallgrindGraph *self, const FiresideCallgrindTerm *term)
{
  const Event *source = &self->events[term->source];
  Event *target = &self->events[term->target];
  guint first_line = target->lines->len;

  for (guint i = 0; i < MIN (source->sums->len, self->has_block->len); i++)
    {
      Sums part = g_array_index (source->sums, Sums, i);
      Sums *sums = get_item (target->sums, i);

      add (&sums->self, fireside_cost_multiply (part.self, term->factor));
      add (&sums->outermost, fireside_cost_multiply (part.outermost, term->factor));
    }

  for (guint i = 0; i < self->arcs->len; i++)
    if (get_arc_cost (source, i) != 0)
      add (get_item (target->arc_costs, i),
           fireside_cost_multiply (get_arc_cost (source, i), term->factor));

  g_array_append_vals (target->lines, source->lines->data, source->lines->len);
  for (guint i = first_line; i < target->lines->len; i++)
    {
      FiresideLineCost *line = &g_array_index (target->lines, FiresideLineCost, i);

      line->cost = fireside_cost_multiply (line->cost, term->factor);
    }
}

/* Returns the cycle of each function. If the file unrolls recursion, totals are exact already, so
 * the arcs are ignored and each function is a cycle of its own. */
static guint32 *
find_cycles (FiresideCallgrindGraph *self)
{
  guint n_arcs = self->unrolls_recursion ? 0 : self->arcs->len;
  guint32 *callers = g_new (guint32, n_arcs);
  guint32 *callees = g_new (guint32, n_arcs);
  g_autoptr (FiresideArcs) arcs = NULL;

  for (guint i = 0; i < n_arcs; i++)
    {
      callers[i] = g_array_index (self->arcs, Arc, i).caller;
      callees[i] = g_array_index (self->arcs, Arc, i).callee;
    }
  arcs = fireside_arcs_new_bare (callers, callees, n_arcs, self->has_block->len);
  return fireside_arcs_find_cycles (arcs, self->has_block->len);
}

typedef struct
{
  FiresideCost entering; /* the cost of the calls to a function from outside its cycle */
  FiresideCost alone;    /* its self cost, and the cost of its calls out of the cycle */
  FiresideCost most;
  gboolean is_in_cycle;
} Bounds;

/* Returns the bounds on each function's total. A member of a cycle costs at least what enters the
 * cycle through it, and at least its self cost plus its calls out of the cycle. It costs at most
 * the whole cycle, and at most its self cost plus all of its calls. */
static Bounds *
find_bounds (FiresideCallgrindGraph *self, Event *event, const guint32 *cycles)
{
  guint n_functions = self->has_block->len;
  g_autofree FiresideCost *cycle_costs = g_new0 (FiresideCost, n_functions + 1);
  Bounds *bounds = g_new0 (Bounds, n_functions + 1);

  for (guint i = 0; i < self->arcs->len; i++)
    {
      const Arc *arc = &g_array_index (self->arcs, Arc, i);
      FiresideCost cost = get_arc_cost (event, i);

      if (cycles[arc->caller] != cycles[arc->callee])
        {
          add (&bounds[arc->callee].entering, cost);
          add (&bounds[arc->caller].alone, cost);
        }
      else
        {
          bounds[arc->caller].is_in_cycle |= arc->caller != arc->callee;
        }
    }

  for (guint i = 0; i < n_functions; i++)
    {
      add (&bounds[i].alone, ((Sums *) get_item (event->sums, i))->self);
      add (&cycle_costs[cycles[i]], bounds[i].alone);
    }
  for (guint i = 0; i < n_functions; i++)
    bounds[i].most = MIN (cycle_costs[cycles[i]], ((Sums *) get_item (event->sums, i))->outermost);
  return bounds;
}

static void
add_figures (FiresideCallgrindGraph *self,
             guint32 metric,
             const guint32 *cycles,
             const guint32 *ids)
{
  Event *event = &self->events[metric];
  g_autofree Bounds *bounds = find_bounds (self, event, cycles);

  for (guint32 i = 0; i < self->has_block->len; i++)
    {
      const Sums *sums = get_item (event->sums, i);
      FiresideRow row = { ids[i], FIRESIDE_NONE, sums->self, sums->outermost, sums->outermost };

      if (self->arcs->len == 0)
        {
          row.total = row.total_max = FIRESIDE_UNKNOWN;
        }
      else if (bounds[i].is_in_cycle)
        {
          row.total = MAX (bounds[i].entering, bounds[i].alone);
          row.total_max = MAX (bounds[i].most, row.total);
        }
      if (self->has_block->data[i])
        fireside_builder_add_row (self->builder, metric, &row);
    }

  for (guint i = 0; i < self->arcs->len; i++)
    {
      const Arc *arc = &g_array_index (self->arcs, Arc, i);
      FiresideCost cost = get_arc_cost (event, i);
      gboolean counts_twice =
          cycles[arc->caller] == cycles[arc->callee] && cost > bounds[arc->callee].most;

      fireside_builder_add_arc (
          self->builder, metric,
          &(FiresideArc){ ids[arc->caller], ids[arc->callee], arc->calls,
                          arc->has_cost && !counts_twice ? cost : FIRESIDE_UNKNOWN });
    }

  for (guint i = 0; i < event->lines->len; i++)
    {
      FiresideLineCost *line = &g_array_index (event->lines, FiresideLineCost, i);

      line->function = ids[line->function];
    }

  if (self->arcs->len == 0)
    fireside_builder_set_evidence (self->builder, metric, FIRESIDE_EVIDENCE_FLAT);
}

gboolean
fireside_callgrind_graph_has_calls (FiresideCallgrindGraph *self)
{
  return self->arcs->len > 0;
}

void
fireside_callgrind_graph_finish (FiresideCallgrindGraph *self,
                                 const GArray *terms,
                                 const guint32 *ids)
{
  g_autofree guint32 *cycles = find_cycles (self);
  guint32 calls =
      fireside_builder_add_column (self->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT);

  fireside_callgrind_graph_leave (self);
  follow_metrics (self);
  for (guint i = 0; i < terms->len; i++)
    add_term (self, &g_array_index (terms, FiresideCallgrindTerm, i));
  for (guint32 metric = 0; metric < self->n_events; metric++)
    add_figures (self, metric, cycles, ids);

  for (guint i = 0; i < self->arcs->len; i++)
    {
      const Arc *arc = &g_array_index (self->arcs, Arc, i);

      fireside_builder_set_number (self->builder, calls, ids[arc->callee],
                                   fireside_cost_to_double (arc->calls, 0));
    }
}
