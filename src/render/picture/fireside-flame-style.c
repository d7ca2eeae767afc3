/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-flame-style.h"

#include <glib/gi18n.h>

#include "analysis/tree/fireside-flame-layout.h"
#include "render/picture/fireside-page.h"
#include "render/text/fireside-verdict.h"

/* How strongly a cause is tinted, and the calls that its cost includes. */
#define CAUSE_STRENGTH 0.8
#define CALLEE_STRENGTH 0.08

/* The legend explains the colours of the frames that a graph of this size shows. */
#define LEGEND_WIDTH 150
#define LEGEND_ROWS 100

/* One graph of several runs is coloured by how its frames changed. */
static gboolean
shows_changes (const FiresideFlameStyle *self)
{
  return self->tree->n_runs > 1
         && (self->sizing == FIRESIDE_SIZE_BY_ALL || self->sizing == FIRESIDE_SIZE_BY_CHANGES);
}

/* The graph of one side is muted but for the causes, if there are any. */
static gboolean
shows_causes (const FiresideFlameStyle *self)
{
  return self->tree->n_runs > 1 && !shows_changes (self)
         && fireside_analysis_get_comparison (self->analysis)->causes->len > 0;
}

static FiresideChange
get_change (const FiresideFlameStyle *self, guint32 node, gboolean of_self)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  guint32 entry = self->tree->nodes[node].entry;

  if (node == FIRESIDE_ROOT && !of_self)
    return comparison->total;

  if (entry == fireside_catalog_get_unlisted (self->tree->catalog))
    return comparison->changes[entry];
  return fireside_comparison_judge (comparison,
                                    (of_self ? self->tree->self_costs : self->tree->totals)
                                        + (gsize) node * self->tree->n_runs);
}

FiresideColor
fireside_get_change_color (const FiresidePalette *palette, FiresideChange change)
{
  if (change.verdict == FIRESIDE_SAME)
    return palette->neutral_frame;
  return fireside_palette_get_change (palette, change.certain
                                                   / fmax (fabs (change.base), fabs (change.new)));
}

const FiresideCause *
fireside_flame_find_cause (const FiresideFlameStyle *self, guint32 node)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  guint index = comparison != NULL && node != FIRESIDE_ROOT
                    ? fireside_comparison_find_cause (comparison, self->tree->nodes[node].entry)
                    : FIRESIDE_NONE;

  return index != FIRESIDE_NONE ? &g_array_index (comparison->causes, FiresideCause, index) : NULL;
}

static gboolean
includes_call (const FiresideFlameStyle *self, const FiresideCause *cause, guint32 callee)
{
  switch (cause->kind)
    {
    case FIRESIDE_CAUSE_SELF:
      return FALSE;
    case FIRESIDE_CAUSE_OWN:
      return fireside_catalog_get_owner (self->tree->catalog, callee)
                 > fireside_catalog_get_owner (self->tree->catalog, cause->entry)
             || fireside_is_closure (fireside_catalog_get (self->tree->catalog, callee));
    case FIRESIDE_CAUSE_CALL:
      return callee == cause->callee;
    case FIRESIDE_CAUSE_TOTAL:
      break;
    }
  return TRUE;
}

static FiresideColor
tint (const FiresidePalette *palette, const FiresideCause *cause, double strength)
{
  return fireside_palette_get_change (palette, cause->change.verdict == FIRESIDE_WORSE ? strength
                                                                                       : -strength);
}

static FiresideColor
get_cause_color (const FiresideFlameStyle *self, const FiresidePalette *palette, guint32 node)
{
  const FiresideCause *cause = fireside_flame_find_cause (self, node);

  if (cause != NULL)
    return tint (palette, cause, CAUSE_STRENGTH);

  for (; !self->tree->inverted && node != FIRESIDE_ROOT; node = self->tree->nodes[node].parent)
    {
      cause = fireside_flame_find_cause (self, self->tree->nodes[node].parent);
      if (cause != NULL && includes_call (self, cause, self->tree->nodes[node].entry))
        return tint (palette, cause, CALLEE_STRENGTH);
    }
  return palette->muted_frame;
}

static gboolean
holds_match (const FiresideFlameStyle *self, const FiresideBox *box)
{
  guint32 node = box->node;

  for (guint i = 0; i < MAX (box->n_folded, 1); i++, node = self->tree->nodes[node].parent)
    if (self->matches[self->tree->nodes[node].entry])
      return TRUE;
  return FALSE;
}

FiresideColor
fireside_flame_get_color (const FiresideFlameStyle *self,
                          const FiresidePalette *palette,
                          const FiresideBox *box)
{
  if (box->kind == FIRESIDE_BOX_THIN_FRAMES)
    return palette->faded_frame;
  if (self->matches != NULL && box->node != FIRESIDE_ROOT)
    return holds_match (self, box) ? palette->match : palette->faded_frame;
  if (box->kind == FIRESIDE_BOX_FOLD)
    return palette->faded_frame;
  if (shows_changes (self) && self->matches == NULL)
    return fireside_get_change_color (palette, get_change (self, box->node, self->by_self));
  if (shows_causes (self))
    return get_cause_color (self, palette, box->node);
  if (box->node == FIRESIDE_ROOT)
    return palette->neutral_frame;
  return fireside_palette_get_frame (palette, self->tree->catalog,
                                     self->tree->nodes[box->node].entry);
}

FiresideColor
fireside_flame_get_text_color (const FiresideFlameStyle *self,
                               const FiresidePalette *palette,
                               const FiresideBox *box)
{
  FiresideColor color = fireside_flame_get_color (self, palette, box);

  return color == palette->faded_frame || color == palette->muted_frame ? palette->dim_text
                                                                        : palette->text;
}

static char *
get_compared_figure (const FiresideFlameStyle *self, guint32 node, FiresideNumbers numbers)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  FiresideChange change = get_change (self, node, self->by_self && shows_changes (self));

  if (!shows_changes (self))
    return fireside_format_side (comparison,
                                 fireside_call_tree_get_side (self->tree, node,
                                                              self->sizing == FIRESIDE_SIZE_BY_BASE
                                                                  ? FIRESIDE_SIDE_BASE
                                                                  : FIRESIDE_SIDE_NEW),
                                 numbers);
  if (change.verdict == FIRESIDE_SAME)
    return NULL;
  if (change.presence == FIRESIDE_GONE && !self->by_self)
    {
      g_autofree char *difference = fireside_format_difference (comparison, &change, numbers);

      return g_strdup_printf (_ ("gone, %s"), difference);
    }
  return fireside_format_difference (comparison, &change, numbers);
}

char *
fireside_flame_get_figure (const FiresideFlameStyle *self, guint32 node, FiresideNumbers numbers)
{
  const FiresideRun *run = self->tree->runs;
  gboolean is_estimated = fireside_analysis_get_evidence (self->analysis) == FIRESIDE_EVIDENCE_ARCS
                          && node != FIRESIDE_ROOT;
  g_autofree char *figure = NULL;

  if (self->tree->n_runs > 1)
    figure = get_compared_figure (self, node, numbers);
  else if (node == FIRESIDE_ROOT || self->tree->kind == FIRESIDE_TREE_CHART)
    figure = fireside_format_cost (
        node == FIRESIDE_ROOT ? run->total : fireside_call_tree_get_total (self->tree, node, 0),
        run->metric, numbers);
  else
    figure = fireside_format_share (
        fireside_run_get_share (run, fireside_call_tree_get_total (self->tree, node, 0)), numbers);

  return figure != NULL ? g_strconcat (is_estimated ? "≈" : "", figure, NULL) : NULL;
}

static void
explain_changes (const FiresideFlameStyle *self, const FiresidePalette *palette, GArray *legend)
{
  g_autofree char *name = fireside_get_side_name (self->analysis, FIRESIDE_SIDE_NEW);
  g_autofree char *more = g_strdup_printf (
      self->by_self ? _ ("+ more self cost in %s") : _ ("+ more total cost in %s"), name);

  fireside_legend_add (legend, fireside_palette_get_change (palette, 0.7), more);
  fireside_legend_add (legend, fireside_palette_get_change (palette, -0.7), _ ("− less, or gone"));
  fireside_legend_add (
      legend, palette->neutral_frame,
      fireside_get_no_change_label (fireside_analysis_get_comparison (self->analysis)));
}

static void
explain_causes (const FiresideFlameStyle *self, const FiresidePalette *palette, GArray *legend)
{
  const GArray *causes = fireside_analysis_get_comparison (self->analysis)->causes;
  const FiresideCause *with_calls = NULL;
  gboolean is_explained[2] = { FALSE, FALSE };

  for (guint i = 0; i < causes->len; i++)
    {
      const FiresideCause *cause = &g_array_index (causes, FiresideCause, i);
      gboolean is_worse = cause->change.verdict == FIRESIDE_WORSE;

      if (!is_explained[is_worse])
        fireside_legend_add (legend, tint (palette, cause, CAUSE_STRENGTH),
                             is_worse ? _ ("+ a cause that costs more")
                                      : _ ("− a cause that costs less"));
      is_explained[is_worse] = TRUE;
      if (with_calls == NULL && cause->kind != FIRESIDE_CAUSE_SELF)
        with_calls = cause;
    }

  if (with_calls != NULL && !self->tree->inverted)
    fireside_legend_add (legend, tint (palette, with_calls, CALLEE_STRENGTH),
                         _ ("the calls behind that"));
  fireside_legend_add (legend, palette->muted_frame, _ ("the rest"));
}

static void
explain_owners (const FiresideFlameStyle *self, const FiresidePalette *palette, GArray *legend)
{
  FiresideCallTree *tree = self->tree;
  g_autoptr (FiresideFlameLayout) layout = fireside_flame_layout_new (
      tree, NULL, FIRESIDE_SIZE_BY_ALL,
      (FiresideViewport){
          .span = fireside_call_tree_get_width (tree, FIRESIDE_ROOT, FIRESIDE_SIZE_BY_ALL) },
      LEGEND_WIDTH, 0, LEGEND_ROWS);
  guint hues = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      guint32 node = g_array_index (layout->boxes, FiresideBox, i).node;

      if (node != FIRESIDE_ROOT)
        hues |= 1U << fireside_get_hue (tree->catalog, tree->nodes[node].entry);
    }
  fireside_legend_add_hues (legend, palette, tree->catalog, hues);
}

void
fireside_flame_explain_colors (const FiresideFlameStyle *self,
                               const FiresidePalette *palette,
                               GArray *legend)
{
  if (self->matches != NULL)
    fireside_legend_add (legend, palette->match, _ ("matches the search"));
  else if (shows_changes (self))
    explain_changes (self, palette, legend);
  else if (shows_causes (self))
    explain_causes (self, palette, legend);
  else
    explain_owners (self, palette, legend);
}
