/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One function's source and its instructions, with the cost of each row. */

#include "views/fireside-code-views.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "analysis/fireside-instructions.h"
#include "base/fireside-error.h"
#include "render/fireside-listing-painter.h"
#include "render/picture/fireside-page.h"
#include "views/fireside-asm-listing.h"
#include "views/fireside-source-listing.h"

/* Unless the user asks for a number of rows, an export has all of a function up to this length, and
 * of a longer one the surroundings of so many hot rows. */
#define MAX_WHOLE_ROWS 60
#define DEFAULT_HOT_ROWS 10

static guint32
find_costliest (FiresideAnalysis *analysis, gboolean (*has_code) (FiresideAnalysis *, guint32))
{
  FiresideFunctionTable *table = fireside_analysis_get_table (analysis);
  guint32 best = FIRESIDE_NONE;
  FiresideCost most = 0;
  guint n_runs;

  fireside_analysis_get_runs (analysis, &n_runs);
  for (guint32 entry = 0;
       entry < fireside_catalog_get_n_functions (fireside_analysis_get_catalog (analysis)); entry++)
    {
      FiresideCost cost = fireside_function_table_get (table, entry, n_runs - 1)->self;

      if (cost != FIRESIDE_UNKNOWN && cost > most && has_code (analysis, entry))
        {
          best = entry;
          most = cost;
        }
    }
  return best;
}

static gboolean
prefers_addresses (const FiresideViewState *state)
{
  return state->selection == NULL && state->view == fireside_view_find ("asm");
}

guint32
fireside_find_listed_function (FiresidePresentation *presentation)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  guint32 entry = fireside_presentation_get_selected (presentation);

  if (entry == FIRESIDE_NONE && !prefers_addresses (fireside_presentation_get_state (presentation)))
    entry = find_costliest (analysis, fireside_has_line_costs);
  return entry != FIRESIDE_NONE ? entry : find_costliest (analysis, fireside_has_instructions);
}

static gboolean
has_same_function (const FiresideViewState *state, const FiresideViewState *other)
{
  return fireside_named_stack_equal (state->selection, other->selection)
         && prefers_addresses (state) == prefers_addresses (other);
}

static gboolean
has_same_file (const FiresideViewState *state, const FiresideViewState *other)
{
  return has_same_function (state, other)
         && g_strcmp0 (state->source_file, other->source_file) == 0;
}

static gboolean
has_same_source (const FiresideViewState *state, const FiresideViewState *other)
{
  return has_same_file (state, other) && state->profile_file == other->profile_file
         && (state->source_folders != NULL && other->source_folders != NULL
                 ? g_strv_equal ((const char *const *) state->source_folders,
                                 (const char *const *) other->source_folders)
                 : state->source_folders == other->source_folders);
}

static gpointer
build_line_costs (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  const char *file = fireside_presentation_get_state (presentation)->source_file;
  guint32 entry = fireside_find_listed_function (presentation);
  g_autoptr (FiresideLineCosts) costs = NULL;
  g_autofree char *name = NULL;

  if (entry == FIRESIDE_NONE || !fireside_has_line_costs (analysis, entry))
    {
      g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                           entry == FIRESIDE_NONE
                               ? _ ("The profile has no source lines")
                               : _ ("The profile has no source lines for this function"));
      return NULL;
    }

  costs = fireside_line_costs_new (analysis, entry, file);
  if (file == NULL || g_str_has_suffix (costs->file, file))
    return g_steal_pointer (&costs);

  name = fireside_get_short_label (fireside_analysis_get_catalog (analysis), entry);
  g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY, _ ("“%s” has no code from “%s”"), name,
               file);
  return NULL;
}

const FiresidePart fireside_line_costs_part = { build_line_costs,
                                                (GDestroyNotify) fireside_line_costs_free,
                                                .suits_state = has_same_file };

static gpointer
build_asm (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  FiresideAnalysis *analysis = fireside_presentation_get_analysis (presentation);
  guint32 entry = fireside_find_listed_function (presentation);
  FiresideCodeListing *listing =
      entry != FIRESIDE_NONE && fireside_has_instructions (analysis, entry)
          ? fireside_list_asm (analysis, entry, cancellable)
          : NULL;

  if (listing == NULL && !g_cancellable_set_error_if_cancelled (cancellable, error))
    g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                         entry == FIRESIDE_NONE
                             ? _ ("The profile has no addresses")
                             : _ ("The profile has no addresses for this function"));
  return listing;
}

const FiresidePart fireside_asm_part = { build_asm, (GDestroyNotify) fireside_code_listing_free,
                                         .suits_state = has_same_function };

/* The instruction after a slow one is often of another line, which then seems to be the hot one. */
static void
mark_suspect (FiresideCodeListing *source,
              const FiresideListingRow *slow,
              const FiresideListingRow *next)
{
  guint32 blamed = fireside_code_listing_find_code (source, next);
  guint32 suspect = fireside_code_listing_find_code (source, slow);
  FiresideListingRow *row;

  if (suspect == FIRESIDE_NONE || blamed == FIRESIDE_NONE || suspect == blamed
      || fireside_code_listing_get_row (source, suspect)->is_suspect)
    return;

  row = fireside_code_listing_get_row (source, suspect);
  row->is_suspect = TRUE;
  row->remark = _ ("likely cause");
  fireside_code_listing_add_note (
      source, g_strdup_printf (_ ("Cost on line %s is likely from a slow instruction on line %s."),
                               fireside_code_listing_get_row (source, blamed)->label, row->label));
}

static gpointer
build_source (FiresidePresentation *presentation, GCancellable *cancellable, GError **error)
{
  const FiresideLineCosts *costs =
      fireside_presentation_build (presentation, &fireside_line_costs_part, cancellable, error);
  const FiresideCodeListing *code;
  FiresideCodeListing *source;

  if (costs == NULL)
    return NULL;

  source = fireside_list_source (fireside_presentation_get_analysis (presentation),
                                 fireside_presentation_get_state (presentation),
                                 fireside_find_listed_function (presentation), costs);
  code = fireside_presentation_build (presentation, &fireside_asm_part, cancellable, NULL);
  for (guint32 i = 0; code != NULL && i < code->rows->len; i++)
    if (fireside_code_listing_get_row (code, i)->is_suspect)
      mark_suspect (source, fireside_code_listing_get_row (code, i),
                    fireside_code_listing_get_row (code, i + 1));
  return source;
}

const FiresidePart fireside_source_part = { build_source,
                                            (GDestroyNotify) fireside_code_listing_free,
                                            .suits_state = has_same_source };

const FiresideView *
fireside_choose_code_view (FiresideAnalysis *analysis, guint32 entry)
{
  if (entry == FIRESIDE_NONE)
    return NULL;
  if (fireside_has_line_costs (analysis, entry))
    return fireside_view_find ("source");
  return fireside_has_instructions (analysis, entry) ? fireside_view_find ("asm") : NULL;
}

static gboolean
list_rows (FiresidePresentation *presentation,
           FiresideRowLimit limit,
           FiresideRows *rows,
           GCancellable *cancellable,
           GError **error)
{
  rows->listing = fireside_presentation_build (
      presentation, fireside_presentation_get_state (presentation)->view->parts[0], cancellable,
      error);
  if (rows->listing == NULL)
    return FALSE;

  rows->rows = fireside_code_listing_choose_rows (
      rows->listing, limit.is_default ? MIN (limit.count, DEFAULT_HOT_ROWS) : limit.count,
      limit.is_default ? MAX_WHOLE_ROWS : 0, &rows->omission);
  return TRUE;
}

static void
draw (FiresidePresentation *presentation, FiresideRowLimit limit, FiresidePicture *picture)
{
  g_auto (FiresideRows) rows = { 0 };
  g_autoptr (GArray) legend = fireside_legend_new ();
  g_autofree char *title = NULL;
  FiresideListingPainter painter;

  if (!list_rows (presentation, limit, &rows, NULL, NULL))
    return;

  title = fireside_code_listing_dup_title (rows.listing);
  fireside_page_add_paragraph (picture, title, FIRESIDE_FONT_BOLD, picture->palette->text);
  painter = fireside_listing_painter_start (rows.listing, picture, FIRESIDE_PAGE_MARGIN,
                                            picture->width - FIRESIDE_PAGE_MARGIN);
  fireside_listing_painter_draw_heading (&painter,
                                         fireside_page_take (picture, painter.heading_height));
  fireside_page_take (picture, fireside_listing_painter_draw_rows (
                                   &painter, (const guint32 *) (gpointer) rows.rows->data,
                                   rows.rows->len, picture->height)
                                   + painter.row_height / 2);

  if (rows.listing->n_loop_levels > 0)
    fireside_legend_add (legend, picture->palette->callout, _ ("Loop"));
  fireside_page_add_legend (picture, legend);
  for (guint i = 0; i < rows.listing->notes->len; i++)
    fireside_page_add_note (picture, rows.listing->notes->pdata[i]);
  fireside_page_add_note (picture, rows.omission);
}

static gboolean
is_spare (FiresideAnalysis *analysis)
{
  return TRUE;
}

const FiresideView fireside_source_view = {
  .id = "source",
  .title = N_ ("Source"),
  .is_spare = is_spare,
  .parts = (const FiresidePart *const[]){ &fireside_source_part, NULL },
  .companion = &fireside_asm_part,
  .draw = draw,
  .list_rows = list_rows,
};

const FiresideView fireside_asm_view = {
  .id = "asm",
  .title = N_ ("Assembly"),
  .is_spare = is_spare,
  .parts = (const FiresidePart *const[]){ &fireside_asm_part, NULL },
  .companion = &fireside_source_part,
  .draw = draw,
  .list_rows = list_rows,
};
