/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-view.h"

#include "analysis/trend/fireside-trend.h"

extern const FiresideView fireside_asm_view;
extern const FiresideView fireside_bars_view;
extern const FiresideView fireside_timeline_view;
extern const FiresideView fireside_diff_view;
extern const FiresideView fireside_flame_view;
extern const FiresideView fireside_functions_view;
extern const FiresideView fireside_graph_view;
extern const FiresideView fireside_sandwich_view;
extern const FiresideView fireside_side_by_side_view;
extern const FiresideView fireside_source_view;
extern const FiresideView fireside_tree_view;
extern const FiresideView fireside_trend_view;

/* A flame graph of a report that leaves out this much would be mostly a grey box. */
#define MAX_UNLISTED_SHARE 0.25

static const FiresideView *const views[] = {
  &fireside_trend_view,
  &fireside_flame_view,
  &fireside_side_by_side_view,
  &fireside_diff_view,
  &fireside_bars_view,
  &fireside_timeline_view,
  &fireside_sandwich_view,
  &fireside_tree_view,
  &fireside_functions_view,
  &fireside_graph_view,
  &fireside_source_view,
  &fireside_asm_view,
  NULL,
};

const FiresideView *const *
fireside_view_get_all (void)
{
  return views;
}

const FiresideView *
fireside_view_find (const char *id)
{
  for (guint i = 0; views[i] != NULL; i++)
    if (g_str_equal (views[i]->id, id) || g_strcmp0 (views[i]->alias, id) == 0)
      return views[i];
  return NULL;
}

char *
fireside_view_list_ids (void)
{
  GString *ids = g_string_new (NULL);

  for (guint i = 0; views[i] != NULL; i++)
    g_string_append_printf (ids, "%s%s", i > 0 ? "|" : "", views[i]->id);
  return g_string_free (ids, FALSE);
}

gboolean
fireside_view_is_available (const FiresideView *self, FiresideAnalysis *analysis)
{
  guint n_runs;

  fireside_analysis_get_runs (analysis, &n_runs);
  if (self->runs == FIRESIDE_FOR_A_SERIES)
    return fireside_has_trend (analysis);
  return self->runs != (n_runs > 1 ? FIRESIDE_FOR_ONE_RUN : FIRESIDE_FOR_SEVERAL_RUNS)
         && (self->find_obstacle == NULL || self->find_obstacle (analysis) == NULL);
}

static const FiresideView *
choose_default (FiresideAnalysis *analysis)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  const FiresideRun *last = &runs[n_runs - 1];

  if (fireside_has_trend (analysis))
    return &fireside_trend_view;
  return !fireside_evidence_has_stacks (fireside_analysis_get_evidence (analysis))
                 && fireside_run_get_share (last, last->unlisted) >= MAX_UNLISTED_SHARE
             ? &fireside_bars_view
             : &fireside_flame_view;
}

const FiresideView *
fireside_view_resolve (const FiresideView *view, FiresideAnalysis *analysis)
{
  if (view == NULL)
    view = choose_default (analysis);
  /* The views of flames stand in for each other, and where none will do, the bars stand in for all.
   */
  while (view != NULL && !fireside_view_is_available (view, analysis))
    view = view->gives_way && view->find_obstacle (analysis) != NULL
               ? &fireside_bars_view
               : fireside_view_find (view->stand_in);
  return view;
}

gboolean
fireside_view_has_control (const FiresideView *self, const char *id)
{
  return self->controls != NULL && g_strv_contains (self->controls, id);
}

guint
fireside_view_list_graphs (const FiresideView *self,
                           const FiresideViewState *state,
                           FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS])
{
  guint n_graphs = self->list_graphs != NULL ? self->list_graphs (state, graphs) : 0;

  for (guint i = 0; i < n_graphs; i++)
    {
      graphs[i].is_first = i == 0;
      graphs[i].is_last = i + 1 == n_graphs;
    }
  return n_graphs;
}

gboolean
fireside_view_build (const FiresideView *self,
                     FiresidePresentation *presentation,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GError) failure = NULL;

  for (guint i = 0; self->parts[i] != NULL; i++)
    fireside_presentation_build (presentation, self->parts[i], cancellable,
                                 failure == NULL ? &failure : NULL);
  if (failure == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
fireside_view_is_built (const FiresideView *self, FiresidePresentation *presentation)
{
  for (guint i = 0; self->parts[i] != NULL; i++)
    if (!fireside_presentation_has_tried (presentation, self->parts[i]))
      return FALSE;
  return self->companion == NULL || fireside_presentation_has_tried (presentation, self->companion);
}

void
fireside_rows_clear (FiresideRows *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->omission, g_free);
}
