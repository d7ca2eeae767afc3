/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-memory-words.h"

#include <glib/gi18n.h>

#include "render/text/fireside-costs.h"

#define MAX_HOLDERS 3
#define LEAST_SHARE 0.02

FiresideMemoryKind
fireside_get_memory_kind (const FiresideMetric *metric)
{
  static const struct
  {
    const char *name;
    FiresideMemoryKind kind;
  } metrics[] = {
    { "peak", FIRESIDE_MEMORY_PEAK },
    { "last", FIRESIDE_MEMORY_IN_USE },
    { "inuse_space", FIRESIDE_MEMORY_IN_USE },
    { "leaked", FIRESIDE_MEMORY_LEAKED },
    { "allocated", FIRESIDE_MEMORY_ALLOCATED },
    { "alloc_space", FIRESIDE_MEMORY_ALLOCATED },
    { "allocations", FIRESIDE_MEMORY_ALLOCATIONS },
    { "alloc_objects", FIRESIDE_MEMORY_ALLOCATIONS },
  };

  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (g_str_equal (metric->name, metrics[i].name)
        && metric->unit
               == (metrics[i].kind == FIRESIDE_MEMORY_ALLOCATIONS ? FIRESIDE_UNIT_COUNT
                                                                  : FIRESIDE_UNIT_BYTES))
      return metrics[i].kind;
  return FIRESIDE_MEMORY_NONE;
}

char *
fireside_describe_memory_total (FiresideMemoryKind kind, const char *ratio)
{
  /* Translators: these take words such as "26% more" or "3 times as much". */
  if (kind == FIRESIDE_MEMORY_PEAK)
    return g_strdup_printf (_ ("%s memory at the peak"), ratio);
  if (kind == FIRESIDE_MEMORY_IN_USE)
    return g_strdup_printf (_ ("%s memory in use"), ratio);
  if (kind == FIRESIDE_MEMORY_LEAKED)
    return g_strdup_printf (_ ("%s memory leaked"), ratio);
  if (kind == FIRESIDE_MEMORY_ALLOCATED)
    return g_strdup_printf (_ ("%s memory allocated"), ratio);
  /* Translators: as in "Allocates 26% more often". */
  return g_strdup_printf (_ ("Allocates %s"), ratio);
}

char *
fireside_describe_memory_change (FiresideMemoryKind kind,
                                 const char *subject,
                                 const char *amount,
                                 gboolean has_grown)
{
  if (kind == FIRESIDE_MEMORY_LEAKED)
    return g_strdup_printf (has_grown ? _ ("%s leaks %s more") : _ ("%s leaks %s less"), subject,
                            amount);
  if (kind == FIRESIDE_MEMORY_ALLOCATED)
    return g_strdup_printf (has_grown ? _ ("%s allocates %s more") : _ ("%s allocates %s less"),
                            subject, amount);
  if (kind == FIRESIDE_MEMORY_ALLOCATIONS)
    return g_strdup_printf (has_grown ? _ ("%s makes %s more allocations")
                                      : _ ("%s makes %s fewer allocations"),
                            subject, amount);
  /* Translators: as in "load holds 2 MB more". */
  return g_strdup_printf (has_grown ? _ ("%s holds %s more") : _ ("%s holds %s less"), subject,
                          amount);
}

/* Adds each stack's cost to the innermost of its functions that is the user's. Returns the cost
 * that such functions have through libraries. */
static double
charge_holders (FiresideCallTree *tree, double *costs)
{
  g_autofree guint32 *holders = g_new (guint32, tree->n_nodes);
  double indirect = 0;

  holders[FIRESIDE_ROOT] = FIRESIDE_NONE;
  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 entry = tree->nodes[node].entry;
      double cost = (double) MAX (fireside_call_tree_get_self (tree, node, 0), 0);
      gboolean is_holder =
          fireside_catalog_get (tree->catalog, entry)->kind < FIRESIDE_KIND_UNKNOWN
          && fireside_catalog_get_owner (tree->catalog, entry) == FIRESIDE_OWNER_USER;

      holders[node] = is_holder ? entry : holders[tree->nodes[node].parent];
      if (holders[node] != FIRESIDE_NONE)
        {
          costs[holders[node]] += cost;
          indirect += is_holder ? 0 : cost;
        }
    }
  return indirect;
}

char *
fireside_describe_holders (FiresideAnalysis *analysis, FiresideNumbers style)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  guint32 n_entries = fireside_catalog_get_n_entries (catalog);
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree double *costs = NULL;
  FiresideCallTree *tree;
  double total;

  if (n_runs > 1 || fireside_get_memory_kind (run->metric) == FIRESIDE_MEMORY_NONE
      || !fireside_evidence_has_stacks (fireside_analysis_get_evidence (analysis)))
    return NULL;

  tree = fireside_analysis_get_tree (analysis);
  total = (double) fireside_call_tree_get_total (tree, FIRESIDE_ROOT, 0);
  costs = g_new0 (double, n_entries);
  if (total <= 0 || charge_holders (tree, costs) <= total / 2)
    return NULL;

  for (guint i = 0; i < MAX_HOLDERS; i++)
    {
      g_autofree char *name = NULL;
      g_autofree char *percent = NULL;
      guint32 most = 0;

      for (guint32 entry = 1; entry < n_entries; entry++)
        most = costs[entry] > costs[most] ? entry : most;
      if (i > 0 && costs[most] < LEAST_SHARE * total)
        break;

      name = fireside_get_name_in_sentence (catalog, most);
      percent = fireside_format_number (100 * costs[most] / total, 0, 0, style);
      g_string_append_printf (list, "%s%s %s%%", i > 0 ? ", " : "", name, percent);
      costs[most] = 0;
    }
  /* Translators: followed by a list, such as "load 56%, parse 21%". */
  return g_strdup_printf (_ ("With what libraries allocate for them: %s"), list->str);
}
