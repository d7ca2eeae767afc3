/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/time/fireside-threads.h"

#include <glib/gi18n.h>

#include "base/fireside-span.h"

/* The magnitude of each thread's costs. The last item is for those without a thread. */
static double *
weigh_threads (const FiresideRun *run)
{
  const FiresideMetric *metric = run->metric;
  guint n_threads;
  double *costs;

  fireside_profile_get_threads (run->profile, &n_threads);
  costs = g_new0 (double, n_threads + 1);
  for (guint i = 0; i < metric->samples->len; i++)
    {
      guint32 thread = g_array_index (metric->samples, FiresideSample, i).thread;

      costs[MIN (thread, n_threads)] += fabs ((double) fireside_metric_get_weight (metric, i));
    }

  for (guint i = 0; i < metric->rows->len; i++)
    {
      const FiresideRow *row = &g_array_index (metric->rows, FiresideRow, i);

      costs[MIN (row->thread, n_threads)] +=
          row->self != FIRESIDE_UNKNOWN ? fabs ((double) row->self) : 0;
    }
  return costs;
}

typedef struct
{
  GArray *facets;
  GHashTable *known;
} Facets;

/* Takes both texts. */
static void
add_facet (Facets *self, FiresideFacetKind kind, char *selector, char *title, double share)
{
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (self->known, selector));

  if (index > 0)
    {
      g_array_index (self->facets, FiresideFacet, index - 1).share += share;
      g_free (selector);
      g_free (title);
      return;
    }

  g_array_append_vals (self->facets, &(FiresideFacet){ kind, selector, title, share }, 1);
  g_hash_table_insert (self->known, selector, GUINT_TO_POINTER (self->facets->len));
}

static void
add_thread (
    Facets *self, const FiresideThread *thread, double share, gboolean by_name, gboolean by_process)
{
  FiresideSpan labels = fireside_span (thread->labels), label;

  if (by_name ? thread->name != NULL
              : thread->name != NULL || thread->tid != FIRESIDE_UNKNOWN
                    || thread->pid != FIRESIDE_UNKNOWN)
    {
      char *selector = by_name ? g_strdup (thread->name) : fireside_thread_get_label (thread);

      add_facet (self, FIRESIDE_FACET_THREAD, selector, g_strdup (selector), share);
    }

  if (by_process && thread->pid != FIRESIDE_UNKNOWN)
    add_facet (self, FIRESIDE_FACET_PROCESS, fireside_thread_get_process (thread),
               g_strdup_printf (_ ("Process %lld"), (long long) thread->pid), share);
  while (fireside_span_next (&labels, '\n', &label))
    add_facet (self, FIRESIDE_FACET_LABEL, fireside_span_dup (label), fireside_span_dup (label),
               share);
}

static int
compare_facets (gconstpointer a, gconstpointer b)
{
  const FiresideFacet *left = a;
  const FiresideFacet *right = b;

  if (left->kind != right->kind)
    return left->kind < right->kind ? -1 : 1;
  return (left->share < right->share) - (left->share > right->share);
}

static void
clear_facet (gpointer data)
{
  g_free (((FiresideFacet *) data)->selector);
  g_free (((FiresideFacet *) data)->title);
}

GArray *
fireside_list_facets (FiresideAnalysis *analysis)
{
  guint n_runs, n_threads;
  const FiresideRun *run = fireside_analysis_get_runs (analysis, &n_runs) + n_runs - 1;
  const FiresideThread *threads = fireside_profile_get_threads (run->profile, &n_threads);
  g_autofree double *costs = weigh_threads (run);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  Facets self = { g_array_new (FALSE, FALSE, sizeof (FiresideFacet)), known };
  gboolean has_processes = FALSE, has_shared_process = FALSE;
  double whole = (double) run->metric->unlisted + costs[n_threads];

  for (guint i = 0; i < n_threads; i++)
    {
      whole += costs[i];
      has_processes |= threads[i].pid != threads[0].pid;
      has_shared_process |= threads[i].tid != threads[i].pid && threads[i].tid != FIRESIDE_UNKNOWN;
    }

  for (guint i = 0; i < n_threads; i++)
    if (costs[i] > 0)
      add_thread (&self, &threads[i], costs[i] / whole, n_runs > 1,
                  n_runs == 1 && has_processes && has_shared_process);

  g_array_set_clear_func (self.facets, clear_facet);
  g_array_sort (self.facets, compare_facets);
  return self.facets;
}
