/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-flames.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-minimap.h"
#include "render/picture/fireside-page.h"
#include "render/text/fireside-describe.h"
#include "views/fireside-parts.h"

/* A picture that is no taller than this is seen whole in a review. */
#define PAGE_HEIGHT 900
#define MIN_ROWS 8

/* Frames that are folded or cut off are still in an SVG, to be read back, within these limits. */
#define MAX_ROWS 200
#define MAX_FRAMES_READ_BACK 30000

/* Spikes that have no room for names rise this many rows above the rest. A row in which they fill
 * this share of the width is more than spikes. */
#define SPIKE_ROWS 2
#define WORTHY_SHARE 0.15

#define PANEL_GAP 14
#define LEGEND_GAP 8

typedef struct
{
  FiresideFlamePainter painter;
  FiresideViewport viewport;
  FiresideFolding *folding;
  FiresideFlameLayout *layout;
  double width;
  gboolean is_zoomed;
  gboolean is_cut; /* frames with names are out of sight */
} Panel;

static gpointer
build_tree (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  return fireside_analysis_make_flame_tree (
      fireside_presentation_get_analysis (presentation),
      fireside_presentation_is_on (presentation, FIRESIDE_INVERTED), cancellable, error);
}

const FiresidePart fireside_flame_tree_part = { build_tree,
                                                (GDestroyNotify) fireside_call_tree_unref,
                                                FIRESIDE_INVERTED };

FiresideFlameGraph
fireside_get_main_graph (const FiresideViewState *state)
{
  return (FiresideFlameGraph){
    .id = "main",
    .tree = &fireside_flame_tree_part,
    .n_panels = 1,
    .hangs = fireside_view_state_is_on (state, FIRESIDE_ICICLE),
    .by_self = fireside_view_state_is_on (state, FIRESIDE_BY_SELF),
  };
}

const char *
fireside_flame_graph_explain_emptiness (const FiresideFlameGraph *graph)
{
  return graph->why_empty != NULL ? graph->why_empty : _ ("There is no cost to draw.");
}

const char *
fireside_explain_inversion (const FiresideCallTree *tree)
{
  return tree->kind == FIRESIDE_TREE_WHOLE && tree->inverted
             ? _ ("Inverted: self costs are next to the root, and their callers beyond them.")
             : NULL;
}

const char *
fireside_find_flame_obstacle (FiresideAnalysis *analysis)
{
  return fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis))
             ? NULL
             : _ ("This report does not say who calls whom.");
}

FiresideFolding *
fireside_fold_flames (FiresidePresentation *presentation,
                      const FiresideViewState *state,
                      FiresideCallTree *tree)
{
  const FiresideComparison *comparison =
      fireside_analysis_get_comparison (fireside_presentation_get_analysis (presentation));
  const GArray *callouts = fireside_presentation_get (presentation, &fireside_callouts_part);
  FiresideFolding *folding =
      fireside_view_state_is_on (state, FIRESIDE_UNFOLD) ? NULL : fireside_folding_new (tree);

  for (guint i = 0; comparison != NULL && i < comparison->causes->len; i++)
    {
      fireside_folding_keep_function (folding,
                                      g_array_index (comparison->causes, FiresideCause, i).entry);
      fireside_folding_keep_function (folding,
                                      g_array_index (comparison->causes, FiresideCause, i).callee);
    }
  for (guint i = 0; callouts != NULL && i < callouts->len; i++)
    fireside_folding_keep_function (folding, g_array_index (callouts, FiresideCallout, i).entry);

  for (guint i = 0; folding != NULL && i < state->open_folds->len; i++)
    {
      const FiresideOpenFold *fold = state->open_folds->pdata[i];
      guint32 node = fireside_named_stack_follow (fold->innermost, tree);

      if (tree->nodes[node].entry
          == fireside_named_stack_find_entry (fold->innermost, tree->catalog))
        fireside_folding_keep_frames (folding, node, fold->n_frames);
    }
  return folding;
}

FiresideFlamePainter
fireside_flame_graph_get_painter (const FiresideFlameGraph *graph,
                                  guint panel,
                                  FiresidePresentation *presentation)
{
  return (FiresideFlamePainter){
    .style = { fireside_presentation_get_analysis (presentation),
               fireside_presentation_get (presentation, graph->tree), graph->sizings[panel],
               graph->by_self, fireside_presentation_get_matches (presentation) },
    .selected = fireside_presentation_get_selected (presentation),
    .callouts = fireside_presentation_get (presentation, &fireside_callouts_part),
  };
}

static guint
count_rows (const FiresideFlameLayout *layout)
{
  return layout->boxes->len > 0
             ? g_array_index (layout->boxes, FiresideBox, layout->boxes->len - 1).row + 1
             : 0;
}

static guint
count_rows_read_back (const FiresideFlameLayout *layout)
{
  guint n_frames = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      n_frames += MAX (g_array_index (layout->boxes, FiresideBox, i).n_folded, 1);
      if (n_frames > MAX_FRAMES_READ_BACK)
        return g_array_index (layout->boxes, FiresideBox, i).row;
    }
  return MAX_ROWS;
}

/* Counts the rows up to the last that has a name on it, and up to the last that is worth its
 * height: one that is well filled, or that holds a cause. */
static void
measure_rows (const Panel *panel, guint *n_named, guint *n_worthy)
{
  double filled = 0;

  *n_named = *n_worthy = 0;
  for (guint i = 0; i < panel->layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (panel->layout->boxes, FiresideBox, i);

      filled = box->width + (i > 0 && box[-1].row == box->row ? filled : 0);
      if (box->width >= FIRESIDE_MIN_LABEL_WIDTH)
        *n_named = box->row + 1;
      if (filled >= WORTHY_SHARE * panel->width
          || (box->width >= FIRESIDE_HAIRLINE && fireside_box_is_frame (box)
              && fireside_flame_find_cause (&panel->painter.style, box->node) != NULL))
        *n_worthy = box->row + 1;
    }
}

/* Chooses the rows to draw, which are all of them if @n_rows is 0. */
static void
choose_rows (Panel *panel, guint n_rows)
{
  FiresideFlamePainter *painter = &panel->painter;
  guint n_named, n_worthy;

  painter->end_row = count_rows (panel->layout);
  if (n_rows == 0)
    return;

  measure_rows (panel, &n_named, &n_worthy);
  painter->end_row = MIN (painter->end_row, MAX (MAX (n_named, n_worthy) + SPIKE_ROWS, MIN_ROWS));
  painter->end_row = MIN (painter->end_row, n_rows);
  panel->is_cut = n_named > painter->end_row;
}

/* Returns the number of panels, which is 0 if there is nothing to draw. */
static guint
lay_out_graph (FiresidePresentation *presentation,
               const FiresideFlameGraph *graph,
               guint n_rows,
               const FiresidePicture *picture,
               Panel *panels)
{
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  FiresideCallTree *tree = fireside_presentation_get (presentation, graph->tree);
  const FiresideZoom *zoom = fireside_view_state_get_zoom (state, graph->id);
  FiresideViewport viewport =
      fireside_zoom_to_viewport (zoom, tree, graph->sizings, graph->n_panels);
  double row_height = fireside_flame_get_row_height (picture->typeface);
  guint n_across = graph->is_stacked ? 1 : graph->n_panels;

  if (!(viewport.span > 0))
    return 0;

  for (guint i = 0; i < graph->n_panels; i++)
    {
      Panel *panel = &panels[i];

      panel->viewport = viewport;
      panel->is_zoomed = fireside_zoom_is_in (zoom);
      panel->width = (fireside_page_get_width (picture) + PANEL_GAP) / n_across - PANEL_GAP;
      panel->painter = fireside_flame_graph_get_painter (graph, i, presentation);
      panel->folding = fireside_fold_flames (presentation, state, tree);
      fireside_folding_keep_function (panel->folding, panel->painter.selected);
      fireside_folding_fit (panel->folding, viewport.anchor, n_rows);
      panel->layout = fireside_flame_layout_new (tree, panel->folding, graph->sizings[i], viewport,
                                                 panel->width, 0, MAX_ROWS);

      panel->painter.row_step = graph->hangs ? row_height : -row_height;
      panel->painter.n_rows_read_back = count_rows_read_back (panel->layout);
      panel->painter.is_partial =
          panel->is_zoomed || count_rows (panel->layout) >= panel->painter.n_rows_read_back;
      choose_rows (panel,
                   fireside_view_state_is_on (state, FIRESIDE_UNFOLD) || state->open_folds->len > 0
                       ? 0
                       : n_rows);
      panel->is_cut |= panel->layout->n_rows > MAX_ROWS;
    }
  return graph->n_panels;
}

/* Draws panels next to each other. */
static void
draw_panels (Panel *panels, guint n_panels, FiresidePicture *picture)
{
  const FiresideFlamePainter *first = &panels->painter;
  double row_height = fabs (first->row_step);
  double heading = fireside_flame_has_heading (first->style.tree, first->style.sizing)
                       ? FIRESIDE_FLAME_HEADING_HEIGHT
                       : 0;
  guint end_row = MAX (first->end_row, panels[n_panels - 1].painter.end_row);
  double height = end_row * row_height;
  double top = fireside_page_take (picture, heading + height) + heading;

  for (guint i = 0; i < n_panels; i++)
    {
      FiresideFlamePainter *painter = &panels[i].painter;

      painter->end_row = end_row;
      painter->width = panels[i].width;
      painter->x = FIRESIDE_PAGE_MARGIN + i * (panels[0].width + PANEL_GAP);
      painter->root_y = top + (painter->row_step > 0 ? 0 : height - row_height);
      fireside_flame_paint_heading (painter, top, panels[i].width, picture);
      fireside_flame_paint (painter, panels[i].layout, picture);
    }
}

static void
draw_minimap (const Panel *panel, FiresidePicture *picture)
{
  const FiresideFlamePainter *painter = &panel->painter;
  FiresideMinimap minimap = {
    &painter->style,  panel->folding,           painter->row_step > 0, panel->viewport, 0,
    painter->end_row, MAX (painter->end_row, 1)
  };
  g_autofree char *anchor = fireside_get_node_label (painter->style.tree, panel->viewport.anchor);
  g_autofree char *words = panel->viewport.anchor != FIRESIDE_ROOT
                               ? g_strdup_printf (_ ("Zoomed in on %s."), anchor)
                               : g_strdup (_ ("Zoomed in on part of the graph."));
  double top = fireside_page_take (picture, LEGEND_GAP) + LEGEND_GAP;

  fireside_minimap_paint (&minimap, FIRESIDE_PAGE_MARGIN, top, picture);
  fireside_page_add_indented (picture, FIRESIDE_MINIMAP_WIDTH + LEGEND_GAP, words,
                              FIRESIDE_FONT_BODY, picture->palette->dim_text);
  picture->height = MAX (picture->height, top + FIRESIDE_MINIMAP_HEIGHT);
}

/* An estimate puts the cost of a function that only arcs mention under its callers. */
static void
note_placed_cost (FiresideCallTree *tree, FiresidePicture *picture)
{
  const FiresideRun *run = &tree->runs[tree->n_runs - 1];
  guint32 node = run->unlisted > 0 && tree->kind == FIRESIDE_TREE_WHOLE
                     ? fireside_call_tree_find_child (tree, FIRESIDE_ROOT,
                                                      fireside_catalog_get_unlisted (tree->catalog))
                     : FIRESIDE_NONE;
  FiresideCost left = node != FIRESIDE_NONE
                          ? fireside_call_tree_get_total (tree, node, tree->n_runs - 1)
                          : run->unlisted;
  g_autofree char *all =
      fireside_format_share (fireside_run_get_share (run, run->unlisted), picture->numbers);
  g_autofree char *placed =
      fireside_format_share (fireside_run_get_share (run, run->unlisted - left), picture->numbers);
  g_autofree char *note = g_strdup_printf (
      _ ("Of the %s in functions that are not listed, %s is drawn above their callers."), all,
      placed);

  fireside_page_add_note (picture, left < run->unlisted ? note : NULL);
}

static void
add_notes (const Panel *panels, guint n_panels, const char *note, FiresidePicture *picture)
{
  const FiresideFlamePainter *first = &panels->painter;

  fireside_page_add_note (picture, fireside_get_flame_caveat (first->style.analysis));
  note_placed_cost (first->style.tree, picture);
  fireside_page_add_note (picture, fireside_explain_inversion (first->style.tree));
  fireside_page_add_note (picture, note);
  for (guint i = 0; i < n_panels; i++)
    fireside_page_add_note (picture,
                            panels[i].is_cut ? _ ("The deepest frames are cut off.") : NULL);
}

/* Returns how many rows each panel may have, if the page is to end at its usual height. */
static guint
share_height (FiresidePresentation *presentation,
              const FiresideFlameGraph *graphs,
              guint n_graphs,
              const FiresidePicture *picture)
{
  const GArray *callouts = fireside_presentation_get (presentation, &fireside_callouts_part);
  guint n_lines = 1 + FIRESIDE_MAX_NOTE_LINES + (callouts != NULL ? callouts->len : 0);
  double room = PAGE_HEIGHT - picture->height - FIRESIDE_PAGE_MARGIN
                - n_lines * fireside_page_get_line_height (picture);
  guint n_down = 0;

  for (guint i = 0; i < n_graphs; i++)
    {
      n_down += graphs[i].is_stacked ? graphs[i].n_panels : 1;
      if (fireside_zoom_is_in (fireside_view_state_get_zoom (
              fireside_presentation_get_state (presentation), graphs[i].id)))
        room -= FIRESIDE_MINIMAP_HEIGHT + LEGEND_GAP;
    }
  room = room / MAX (n_down, 1) - FIRESIDE_FLAME_HEADING_HEIGHT - (n_down > 1 ? PANEL_GAP : 0);
  return (guint) MAX (room / fireside_flame_get_row_height (picture->typeface), MIN_ROWS);
}

void
fireside_draw_flames (FiresidePresentation *presentation, FiresidePicture *picture)
{
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS];
  guint n_graphs = fireside_view_list_graphs (state->view, state, graphs);
  guint n_rows = share_height (presentation, graphs, n_graphs, picture);
  g_autoptr (GArray) legend = fireside_legend_new ();
  Panel panels[FIRESIDE_MAX_GRAPHS * FIRESIDE_MAX_PANELS] = { 0 };
  guint n_panels = 0;

  for (guint i = 0; i < n_graphs; i++)
    {
      guint end =
          n_panels + lay_out_graph (presentation, &graphs[i], n_rows, picture, panels + n_panels);
      guint n_across = graphs[i].is_stacked ? 1 : graphs[i].n_panels;

      for (; n_panels < end; n_panels += n_across)
        {
          fireside_page_take (picture, n_panels > 0 ? PANEL_GAP : 0);
          draw_panels (panels + n_panels, n_across, picture);
          if (n_panels + n_across == end && panels[end - 1].is_zoomed)
            draw_minimap (&panels[end - 1], picture);
        }
    }

  if (n_panels == 0)
    {
      fireside_page_add_remark (picture, "%s", fireside_flame_graph_explain_emptiness (graphs));
      return;
    }

  fireside_flame_explain_colors (&panels[n_panels - 1].painter.style, picture->palette, legend);
  fireside_page_take (picture, LEGEND_GAP);
  fireside_page_add_legend (picture, legend);
  add_notes (panels, n_panels, graphs->note, picture);
  for (guint i = 0; i < n_panels; i++)
    {
      fireside_flame_layout_free (panels[i].layout);
      fireside_folding_free (panels[i].folding);
    }
}
