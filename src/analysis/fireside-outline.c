/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-outline.h"

static double
get_whole_width (const FiresideCallGraph *graph)
{
  double width = fireside_call_graph_get_width (graph, FIRESIDE_ROOT, FIRESIDE_SHAPE_ALL);

  /* The root of a walk along arcs has no width. */
  for (guint run = 0; run < graph->n_runs; run++)
    width = MAX (width, (double) graph->runs[run].total * graph->runs[run].factor);
  return width;
}

static gboolean
is_narrow (const FiresideCallGraph *graph, guint32 node, double min_width)
{
  return fireside_call_graph_get_width (graph, node, FIRESIDE_SHAPE_ALL) < min_width
         && fireside_call_graph_get_total (graph, node, graph->n_runs - 1) != FIRESIDE_UNKNOWN;
}

GArray *
fireside_outline_new (FiresideCallGraph *graph, FiresideOutlineLimits limits)
{
  g_autofree guint8 *is_listed = g_new0 (guint8, fireside_catalog_get_n_entries (graph->catalog));
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FiresideOutlineRow));
  double min_width = limits.min_share * get_whole_width (graph);
  FiresideWalk walk = { graph };
  guint32 n_children;
  guint depth = 0;

  fireside_call_graph_get_children (graph, FIRESIDE_ROOT, &n_children);
  while ((limits.max_rows == 0 || rows->len < limits.max_rows) && fireside_walk_next (&walk))
    {
      guint32 entry = graph->nodes[walk.node].entry;
      FiresideOutlineRow row = { walk.node, depth };

      if (walk.leaving)
        {
          depth--;
          continue;
        }

      walk.leaving = TRUE;
      if (is_narrow (graph, walk.node, min_width))
        continue;

      if (fireside_call_graph_has_children (graph, walk.node) && depth + 1 != limits.max_depth
          && (limits.expanded == NULL
              || g_hash_table_contains (limits.expanded, GUINT_TO_POINTER (walk.node))))
        {
          row.is_repeat = limits.once_per_entry && is_listed[entry];
          walk.leaving = row.is_repeat;
        }
      g_array_append_val (rows, row);

      if (!walk.leaving)
        {
          fireside_call_graph_get_children (graph, walk.node, &n_children);
          is_listed[entry] = TRUE;
          depth++;
        }
    }
  return rows;
}

/* The widest, unless a caller of unknown cost may be wider still. */
static guint32
find_hottest_child (FiresideCallGraph *graph, guint32 node)
{
  guint32 n_children;
  guint32 first = fireside_call_graph_get_children (graph, node, &n_children);

  for (guint32 child = first; node == FIRESIDE_ROOT && child < first + n_children; child++)
    if (fireside_call_graph_get_total (graph, child, graph->n_runs - 1) == FIRESIDE_UNKNOWN
        && fireside_call_graph_has_children (graph, child))
      return child;

  return n_children > 0 ? first : FIRESIDE_NONE;
}

guint32
fireside_call_graph_follow_hot_path (FiresideCallGraph *graph, guint32 node, guint max_levels)
{
  guint run = graph->n_runs - 1;

  for (guint level = 0; level < max_levels; level++)
    {
      guint32 child = find_hottest_child (graph, node);

      if (child == FIRESIDE_NONE
          || (level > 0 && !graph->inverted
              && fireside_call_graph_get_total (graph, child, run)
                     < fireside_call_graph_get_self (graph, node, run)))
        break;
      node = child;
    }
  return node;
}
