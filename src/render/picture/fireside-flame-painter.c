/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/picture/fireside-flame-painter.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/picture/fireside-svg-figures.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-verdict.h"

#define PADDING 4
#define SHARE_GAP 12

/* A thinner frame would be all outline. */
#define MIN_OUTLINED_WIDTH 6
#define MAX_TAGS 3

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} Rectangle;

double
fireside_flame_get_row_height (FiresideTypeface *typeface)
{
  return ceil (fireside_typeface_get_size (typeface, FIRESIDE_FONT_BODY) * 1.6);
}

double
fireside_flame_get_row (const FiresideFlamePainter *self, double y)
{
  double height = fabs (self->row_step);

  return floor ((self->row_step > 0 ? y - self->root_y : self->root_y + height - y) / height);
}

/* On whole pixels, with a gap to the next frame where there is room for one. */
static Rectangle
get_rectangle (const FiresideFlamePainter *self, const FiresideBox *box)
{
  double left = round (self->x + box->x);
  double width = round (self->x + box->x + box->width) - left;

  return (Rectangle){ left, round (self->root_y + box->row * self->row_step),
                      MAX (width - (width >= 3), 1), fabs (self->row_step) - 1 };
}

static gboolean
is_drawn (const FiresideFlamePainter *self, const FiresideBox *box)
{
  return self->end_row == 0 || (box->row >= self->first_row && box->row < self->end_row);
}

/* The run whose figures a frame shows. */
static guint
get_run (const FiresideFlamePainter *self)
{
  return self->style.sizing == FIRESIDE_SIZE_BY_BASE ? 0 : self->style.tree->n_runs - 1;
}

static void
paint_label (const FiresideFlamePainter *self,
             const FiresideBox *box,
             Rectangle frame,
             FiresidePicture *picture)
{
  FiresideColor color = fireside_flame_get_text_color (&self->style, picture->palette, box);
  FiresideFont font = fireside_flame_find_cause (&self->style, box->node) != NULL
                          ? FIRESIDE_FONT_BOLD
                          : FIRESIDE_FONT_BODY;
  double middle = frame.y + frame.height / 2;
  double room = frame.width - 2 * PADDING;
  g_autofree char *label = fireside_get_node_label (self->style.tree, box->node);
  g_autofree char *name = fireside_typeface_fit_name (picture->typeface, font, label, room);
  g_autofree char *figure = NULL;
  const char *inlining;

  room -=
      fireside_picture_add_text (picture, frame.x + PADDING, middle, name, font, color) + SHARE_GAP;
  if (room < FIRESIDE_MIN_LABEL_WIDTH || box->kind == FIRESIDE_BOX_MERGED)
    return;

  inlining = fireside_get_inlining_label (
      fireside_analysis_get_inlining (self->style.analysis, self->style.tree, box->node));
  if (inlining != NULL
      && fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_BODY, inlining) <= room)
    room -= fireside_picture_add_text (
                picture, frame.x + frame.width - PADDING - room - SHARE_GAP / 2.0, middle, inlining,
                FIRESIDE_FONT_BODY, fireside_color_with_alpha (color, 0xa0))
            + SHARE_GAP / 2.0;

  figure = fireside_flame_get_figure (&self->style, box->node, picture->numbers);
  if (figure != NULL
      && fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_BODY, figure) <= room)
    fireside_picture_add_text_before (picture, frame.x + frame.width - PADDING, middle, figure,
                                      FIRESIDE_FONT_BODY, fireside_color_with_alpha (color, 0xd8));
}

/* The two halves of a sandwich hold the same cost, so only the callees are. */
static gboolean
is_read_back (const FiresideFlamePainter *self, const FiresidePicture *picture)
{
  return picture->is_read_back && !self->is_aside
         && !(fireside_call_tree_is_excerpt (self->style.tree) && self->style.tree->inverted);
}

static void
annotate_frame (const FiresideFlamePainter *self, guint32 node, FiresidePicture *picture)
{
  const FiresideCallTree *tree = self->style.tree;

  if (is_read_back (self, picture))
    fireside_figures_annotate (picture, tree->catalog, tree->nodes[node].entry, node,
                               tree->nodes[node].parent,
                               fireside_call_tree_get_total (tree, node, get_run (self)));
}

/* Adds boxes without a size for what is folded or cut off, callers first. */
static void
add_unseen (const FiresideFlamePainter *self, const FiresideBox *box, FiresidePicture *picture)
{
  guint n_frames = MAX (box->n_folded, 1);
  g_autofree guint32 *nodes = g_new (guint32, n_frames);

  for (guint i = 0; i < n_frames; i++)
    nodes[i] = i > 0 ? self->style.tree->nodes[nodes[i - 1]].parent : box->node;
  while (n_frames-- > 0)
    {
      fireside_picture_add_box (picture, 0, 0, 0, 0, 0);
      if (box->kind == FIRESIDE_BOX_FRAME || box->kind == FIRESIDE_BOX_FOLD)
        annotate_frame (self, nodes[n_frames], picture);
    }
}

static void
open_frame (const FiresideFlamePainter *self, guint32 node, FiresidePicture *picture)
{
  g_autofree char *name = fireside_get_node_tooltip (self->style.tree, node);
  g_autofree char *figures =
      fireside_describe_node (self->style.analysis, self->style.tree, node, picture->numbers);
  g_autofree char *tooltip = g_strjoin ("\n", name, figures, NULL);

  fireside_picture_open_group (picture, tooltip);
}

/* The label leaves @indent free for a badge. */
static void
paint_frame (const FiresideFlamePainter *self,
             const FiresideBox *box,
             double indent,
             FiresidePicture *picture)
{
  Rectangle frame = get_rectangle (self, box);
  gboolean has_tooltip = picture->is_read_back && fireside_box_is_frame (box);

  if (has_tooltip)
    open_frame (self, box->node, picture);
  fireside_picture_add_box (picture, frame.x, frame.y, frame.width, frame.height,
                            fireside_flame_get_color (&self->style, picture->palette, box));
  if (box->kind == FIRESIDE_BOX_FRAME && box->row < self->n_rows_read_back)
    annotate_frame (self, box->node, picture);

  frame.x += indent;
  frame.width -= indent;
  if (fireside_box_is_frame (box) && frame.width >= FIRESIDE_MIN_LABEL_WIDTH)
    paint_label (self, box, frame, picture);
  if (has_tooltip)
    fireside_picture_close_group (picture);
}

static void
paint_fold (const FiresideFlamePainter *self, const FiresideBox *box, FiresidePicture *picture)
{
  Rectangle frame = get_rectangle (self, box);
  double room = frame.width - 2 * PADDING;
  g_autofree char *tooltip =
      picture->is_read_back ? fireside_describe_fold (self->style.tree, box->node, box->n_folded)
                            : NULL;
  g_autofree char *label =
      g_strdup_printf (ngettext ("… %u frame", "… %u frames", box->n_folded), box->n_folded);
  g_autofree char *count = g_strdup_printf ("… %u", box->n_folded);
  const char *const choices[] = { label, count, "…", NULL };
  const char *const *text = choices;

  while (*text != NULL
         && fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_BODY, *text) > room)
    text++;

  fireside_picture_open_group (picture, tooltip);
  fireside_picture_add_box (picture, frame.x, frame.y, frame.width, frame.height,
                            fireside_flame_get_color (&self->style, picture->palette, box));
  fireside_picture_add_text (picture, frame.x + PADDING, frame.y + frame.height / 2, *text,
                             FIRESIDE_FONT_BODY,
                             fireside_flame_get_text_color (&self->style, picture->palette, box));
  fireside_picture_close_group (picture);
}

static void
paint_outlines (const FiresideFlamePainter *self, const FiresideBox *box, FiresidePicture *picture)
{
  const FiresideCause *cause = fireside_flame_find_cause (&self->style, box->node);
  Rectangle frame = get_rectangle (self, box);

  if (cause != NULL && self->style.matches == NULL && frame.width >= MIN_OUTLINED_WIDTH)
    fireside_picture_add_outline (picture, frame.x, frame.y, frame.width, frame.height, 2,
                                  cause->change.verdict == FIRESIDE_WORSE
                                      ? picture->palette->worse
                                      : picture->palette->better);
  if (box->node != FIRESIDE_ROOT && self->style.tree->nodes[box->node].entry == self->selected)
    fireside_flame_outline (self, box, 1, picture);
}

/* Returns the box of @node if that is in sight, or else the widest of @entry; or NULL. */
static const FiresideBox *
find_box (const FiresideFlamePainter *self,
          const FiresideFlameLayout *layout,
          guint32 entry,
          guint32 node)
{
  const FiresideBox *widest = NULL;

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (layout->boxes, FiresideBox, i);

      if (!fireside_box_is_frame (box) || !is_drawn (self, box)
          || self->style.tree->nodes[box->node].entry != entry)
        continue;
      if (box->node == node)
        return box;
      if (widest == NULL || box->width > widest->width)
        widest = box;
    }
  return widest;
}

/* A cause is what the reader looks for, so one whose frames are all too narrow for its name gets a
 * tag beside the widest. */
static void
paint_tag (const FiresideFlamePainter *self,
           const FiresideBox *box,
           const FiresideCause *cause,
           FiresidePicture *picture)
{
  g_autofree char *label = fireside_get_node_label (self->style.tree, box->node);
  g_autofree char *tail = fireside_name_get_tail (label, 1);
  g_autofree char *name =
      fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BOLD, tail, self->width / 3);
  double width =
      name != NULL
          ? fireside_typeface_measure (picture->typeface, FIRESIDE_FONT_BOLD, name) + 2 * PADDING
          : 0;
  Rectangle frame = get_rectangle (self, box);
  double x = frame.x + frame.width + 1;

  if (frame.width >= width * 0.6 || frame.width < FIRESIDE_HAIRLINE)
    return;

  x = round (x + width <= self->x + self->width ? x : frame.x - 1 - width);
  fireside_picture_add_rounded_box (picture, x, frame.y, width, frame.height, PADDING,
                                    picture->palette->background);
  fireside_picture_add_text (
      picture, x + PADDING, frame.y + frame.height / 2, name, FIRESIDE_FONT_BOLD,
      cause->change.verdict == FIRESIDE_WORSE ? picture->palette->worse : picture->palette->better);
}

static void
paint_tags (const FiresideFlamePainter *self,
            const FiresideFlameLayout *layout,
            FiresidePicture *picture)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->style.analysis);

  for (guint i = 0; comparison != NULL && self->style.matches == NULL
                    && i < MIN (comparison->causes->len, MAX_TAGS);
       i++)
    {
      const FiresideCause *cause = &g_array_index (comparison->causes, FiresideCause, i);
      const FiresideBox *box = find_box (self, layout, cause->entry, FIRESIDE_NONE);

      if (box != NULL)
        paint_tag (self, box, cause, picture);
    }
}

static void
paint_badge (const FiresideFlamePainter *self,
             const FiresideBox *box,
             const FiresideCallout *callout,
             FiresidePicture *picture)
{
  Rectangle frame = get_rectangle (self, box);

  fireside_callout_paint_badge (
      callout, frame.x + MIN ((frame.width - FIRESIDE_BADGE_SIZE) / 2, PADDING - 1),
      frame.y + frame.height / 2, picture);
}

/* Paints the frames in the group that is read back, which must hold no other boxes. */
static void
paint_frames (const FiresideFlamePainter *self,
              const FiresideFlameLayout *layout,
              GPtrArray *pinned,
              FiresidePicture *picture)
{
  const FiresideCallTree *tree = self->style.tree;

  if (is_read_back (self, picture))
    fireside_figures_open_run (
        picture, &tree->runs[get_run (self)], fireside_analysis_get_evidence (self->style.analysis),
        (self->is_partial || fireside_call_tree_is_excerpt (tree) ? FIRESIDE_FIGURES_PARTIAL : 0)
            | (tree->inverted ? FIRESIDE_FIGURES_INVERTED : 0));
  else
    fireside_picture_open_group (picture, NULL);

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (layout->boxes, FiresideBox, i);

      if (is_drawn (self, box) && box->kind != FIRESIDE_BOX_FOLD)
        paint_frame (self, box,
                     g_ptr_array_find (pinned, box, NULL) ? FIRESIDE_BADGE_SIZE + PADDING : 0,
                     picture);
      else if (is_read_back (self, picture) && box->row < self->n_rows_read_back)
        add_unseen (self, box, picture);
    }
  fireside_picture_close_group (picture);
}

void
fireside_flame_paint (const FiresideFlamePainter *self,
                      const FiresideFlameLayout *layout,
                      FiresidePicture *picture)
{
  g_autoptr (GPtrArray) pinned = g_ptr_array_new ();

  for (guint i = 0; self->callouts != NULL && i < self->callouts->len; i++)
    {
      const FiresideCallout *callout = &g_array_index (self->callouts, FiresideCallout, i);

      g_ptr_array_add (pinned, (gpointer) find_box (
                                   self, layout, callout->entry,
                                   fireside_named_stack_follow (callout->stack, self->style.tree)));
    }
  paint_frames (self, layout, pinned, picture);

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (layout->boxes, FiresideBox, i);

      if (is_drawn (self, box) && box->kind == FIRESIDE_BOX_FOLD)
        paint_fold (self, box, picture);
      else if (is_drawn (self, box) && fireside_box_is_frame (box))
        paint_outlines (self, box, picture);
    }

  paint_tags (self, layout, picture);
  for (guint i = 0; self->callouts != NULL && i < pinned->len; i++)
    if (pinned->pdata[i] != NULL)
      paint_badge (self, pinned->pdata[i], &g_array_index (self->callouts, FiresideCallout, i),
                   picture);
}

void
fireside_flame_outline (const FiresideFlamePainter *self,
                        const FiresideBox *box,
                        double thickness,
                        FiresidePicture *picture)
{
  Rectangle frame = get_rectangle (self, box);

  fireside_picture_add_outline (picture, frame.x, frame.y, frame.width, frame.height, thickness,
                                picture->palette->text);
}

static void
paint_title (
    const char *name, const char *total, double x, double y, double width, FiresidePicture *picture)
{
  g_autofree char *fitted_name =
      fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BOLD, name, width * 0.6);
  double middle = y - FIRESIDE_FLAME_HEADING_HEIGHT * 0.6;
  double used = fireside_picture_add_text (picture, x, middle, fitted_name, FIRESIDE_FONT_BOLD,
                                           picture->palette->text)
                + 2 * PADDING;
  g_autofree char *fitted_total =
      fireside_typeface_fit (picture->typeface, FIRESIDE_FONT_BODY, total, width - used);

  fireside_picture_add_text (picture, x + used, middle, fitted_total, FIRESIDE_FONT_BODY,
                             picture->palette->dim_text);
  fireside_picture_add_box (picture, x, y - 3, width, 1, picture->palette->rule);
}

void
fireside_flame_paint_heading (const FiresideFlamePainter *self,

                              double y,
                              double width,
                              FiresidePicture *picture)
{
  FiresideSide side =
      self->style.sizing == FIRESIDE_SIZE_BY_BASE ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEW;
  FiresideCallTree *tree = self->style.tree;
  g_autofree char *name = NULL;
  g_autofree char *detail = NULL;

  if (fireside_call_tree_is_excerpt (tree))
    {
      guint32 n_children;
      guint32 centre = fireside_call_tree_get_children (tree, FIRESIDE_ROOT, &n_children);

      detail = n_children > 0 ? fireside_get_node_label (tree, centre) : g_strdup ("");
      paint_title (tree->inverted ? _ ("Callers") : _ ("Callees"), detail, self->x, y, width,
                   picture);
    }
  else if (fireside_flame_has_heading (tree, self->style.sizing))
    {
      name = fireside_get_side_name (self->style.analysis, side);
      detail = fireside_describe_side (self->style.analysis, side, picture->numbers);
      paint_title (name, detail, self->x, y, width, picture);
    }
}
