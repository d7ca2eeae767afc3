/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-graph-view.h"

#include <glib/gi18n.h>

#include "base/fireside-error.h"
#include "render/picture/fireside-page.h"
#include "render/text/fireside-graph-words.h"
#include "views/fireside-parts.h"

/* Unless the user gives a number, the graph has as many nodes within these bounds as fit the width
 * of a default export, with its text at full size. */
#define MOST_NODES 20
#define FEWEST_NODES 8
#define FITTING_WIDTH (900 - 2 * FIRESIDE_PAGE_MARGIN)

/* The nodes of a row may take this times the square root of their number, which keeps the shape. */
#define ROW_WIDTH_PER_ROOT 120

#define MAX_WANTED_MATCHES 5
#define GAP 10

static const char *
find_obstacle (FiresideAnalysis *analysis)
{
  return fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis))
             ? NULL
             : _ ("This report does not say who calls whom.");
}

static gpointer
build_whole (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);

  if (find_obstacle (analysis) == NULL)
    return fireside_whole_graph_new (analysis);
  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, find_obstacle (analysis));
  return NULL;
}

static const FiresidePart whole_part = { build_whole, (GDestroyNotify) fireside_whole_graph_free };

static gboolean
can_be_node (FiresidePresentation *presentation, guint32 entry)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);

  return entry < fireside_catalog_get_n_functions (fireside_analysis_get_catalog (analysis))
         && fireside_function_table_has (fireside_analysis_get_table (analysis), entry);
}

/* The whole graph has been built. */
static FiresideCallGraph *
make_graph (FiresidePresentation *presentation, guint count, const GArray *wanted)
{
  const FiresideWholeGraph *whole = fireside_presentation_get (presentation, &whole_part);
  guint32 centre =
      fireside_named_stack_find_entry (fireside_presentation_get_state (presentation)->centre,
                                       fireside_analysis_get_catalog (whole->analysis));

  if (!fireside_presentation_is_on (presentation, FIRESIDE_AROUND)
      || !can_be_node (presentation, centre))
    centre = FIRESIDE_NONE;
  return fireside_call_graph_new (whole, centre, count, wanted);
}

static guint
get_count (FiresidePresentation *presentation)
{
  guint count = fireside_presentation_get_state (presentation)->n_graph_nodes;

  return count > 0 ? MIN (count, FIRESIDE_MAX_GRAPH_NODES) : MOST_NODES;
}

static FiresideGraphDrawing *
lay_out (FiresidePresentation *presentation,
         guint count,
         const GArray *wanted,
         GCancellable *cancellable,
         GError **error)
{
  g_autoptr (FiresideTypeface) typeface = fireside_typeface_new_for_export ();
  double row_width = ROW_WIDTH_PER_ROOT * sqrt (MAX (count, MOST_NODES));

  for (;;)
    {
      FiresideGraphDrawing *drawing = fireside_graph_drawing_new (
          make_graph (presentation, count, wanted), typeface, row_width, cancellable, error);

      if (drawing == NULL || drawing->layout.width <= FITTING_WIDTH || count <= FEWEST_NODES
          || fireside_presentation_get_state (presentation)->n_graph_nodes > 0)
        return drawing;

      /* Width follows the count only loosely, so a step takes off no more than a fifth. */
      count = (guint) fmax (count * CLAMP (FITTING_WIDTH / drawing->layout.width, 0.8, 0.9),
                            FEWEST_NODES);
      fireside_graph_drawing_unref (drawing);
    }
}

static gpointer
build_plain (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  if (fireside_presentation_build (presentation, &whole_part, cancellable, error) == NULL)
    return NULL;
  return lay_out (presentation, get_count (presentation), NULL, cancellable, error);
}

static gboolean
has_same_extent (const FiresideViewState *state, const FiresideViewState *other)
{
  return state->n_graph_nodes == other->n_graph_nodes
         && (!fireside_view_state_is_on (state, FIRESIDE_AROUND)
             || fireside_named_stack_equal (state->centre, other->centre));
}

/* The graph without regard to what the user has marked, so that a click in it moves nothing. */
static const FiresidePart plain_part = { build_plain, (GDestroyNotify) fireside_graph_drawing_unref,
                                         FIRESIDE_AROUND, has_same_extent };

/* Lists the selection, the functions with notes, and the first matches of the search. */
static GArray *
list_marked (FiresidePresentation *presentation, GCancellable *cancellable)
{
  const FiresideWholeGraph *whole = fireside_presentation_get (presentation, &whole_part);
  const guint8 *matches =
      fireside_presentation_build (presentation, &fireside_matches_part, cancellable, NULL);
  const GArray *callouts =
      fireside_presentation_build (presentation, &fireside_callouts_part, cancellable, NULL);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_matches = 0;

  for (guint i = 0; i < whole->ranking->len; i++)
    {
      guint32 entry = g_array_index (whole->ranking, guint32, i);

      if ((matches != NULL && matches[entry] && n_matches++ < MAX_WANTED_MATCHES)
          || entry == fireside_presentation_get_selected (presentation)
          || fireside_callouts_find (callouts, entry) != NULL)
        g_array_append_val (entries, entry);
    }
  return entries;
}

static gpointer
build_drawing (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideGraphDrawing *plain =
      fireside_presentation_build (presentation, &plain_part, cancellable, error);
  g_autoptr (GArray) marked = NULL;

  if (plain == NULL)
    return NULL;

  marked = list_marked (presentation, cancellable);
  for (guint i = 0; i < marked->len; i++)
    if (fireside_call_graph_find (plain->graph, g_array_index (marked, guint32, i))
        == FIRESIDE_NONE)
      return lay_out (presentation, plain->graph->nodes->len, marked, cancellable, error);
  return fireside_graph_drawing_ref (plain);
}

static gboolean
has_same_marks (const FiresideViewState *state, const FiresideViewState *other)
{
  return has_same_extent (state, other) && fireside_has_same_search (state, other)
         && state->pins == other->pins
         && fireside_named_stack_equal (state->selection, other->selection);
}

const FiresidePart fireside_graph_part = { build_drawing,
                                           (GDestroyNotify) fireside_graph_drawing_unref,
                                           FIRESIDE_AROUND | FIRESIDE_SEARCH_SWITCHES,
                                           has_same_marks };

FiresideGraphStyle
fireside_get_graph_style (FiresidePresentation *presentation)
{
  return (FiresideGraphStyle){ fireside_presentation_get_selected (presentation),
                               fireside_presentation_get_matches (presentation),
                               fireside_presentation_get (presentation, &fireside_callouts_part),
                               fireside_presentation_is_on (presentation, FIRESIDE_BY_SELF) };
}

/* A graph that is too wide widens the page, since smaller text could not be read. */
static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  const FiresideGraphDrawing *drawing =
      fireside_presentation_get (presentation, &fireside_graph_part);
  FiresideGraphStyle style = fireside_get_graph_style (presentation);
  g_autofree char *extent = fireside_describe_graph_extent (drawing->graph, picture->numbers);
  g_autofree char *marks = fireside_explain_graph_marks (drawing->graph);
  g_autoptr (GArray) legend = fireside_legend_new ();
  double top = fireside_page_take (picture, drawing->layout.height + 2 * GAP) + GAP;

  picture->width = MAX (picture->width, drawing->layout.width + 2 * FIRESIDE_PAGE_MARGIN);
  fireside_graph_drawing_paint (
      drawing, &style,
      (FiresidePoint){ (float) (picture->width - drawing->layout.width) / 2, (float) top },
      picture);
  fireside_graph_drawing_explain_colors (drawing, &style, picture->palette, legend);
  fireside_page_add_legend (picture, legend);
  fireside_page_add_remark (picture, "%s %s", extent, marks);
}

static gpointer
build_sheet (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);

  return fireside_sheet_new_for_table (analysis, fireside_analysis_get_table (analysis));
}

static const FiresidePart sheet_part = { build_sheet, g_object_unref };

/* The rows are the nodes. They need no layout, and so no Graphviz. */
static gboolean
list_rows (FiresidePresentation *presentation,
           FiresideRowLimit limit,
           FiresideRows *rows,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (FiresideCallGraph) graph = NULL;
  g_autoptr (GArray) marked = NULL;

  if (fireside_presentation_build (presentation, &whole_part, cancellable, error) == NULL)
    return FALSE;

  marked = list_marked (presentation, cancellable);
  graph = make_graph (presentation,
                      limit.is_default || limit.count == 0
                          ? get_count (presentation)
                          : MIN (limit.count, get_count (presentation)),
                      marked);
  rows->sheet = fireside_presentation_build (presentation, &sheet_part, cancellable, NULL);
  rows->rows = g_array_new (FALSE, FALSE, sizeof (FiresideOutlineRow));
  rows->omission = fireside_describe_graph_extent (graph, FIRESIDE_NUMBERS_PLAIN);
  for (guint i = 0; i < graph->nodes->len; i++)
    {
      FiresideOutlineRow row = { fireside_call_graph_get_node (graph, i)->entry };

      g_array_append_val (rows->rows, row);
    }
  return TRUE;
}

const FiresideView fireside_graph_view = {
  .id = "graph",
  .title = N_ ("Call Graph"),
  .icon_name = "fireside-graph-symbolic",
  .key = "<Control>9",
  .controls = (const char *const[]){ "around", NULL },
  .find_obstacle = find_obstacle,
  .stand_in = "functions",
  .parts = (const FiresidePart *const[]){ &fireside_graph_part, NULL },
  .draw = draw,
  .list_rows = list_rows,
};
