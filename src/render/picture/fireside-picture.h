/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "render/picture/fireside-palette.h"
#include "render/picture/fireside-typeface.h"
#include "render/text/fireside-number.h"

/* A display list of boxes, paths and text, in pixels from the top left. GtkSnapshot, Cairo and the
 * SVG writer each draw it as it is. The fields may be read directly. It belongs to one thread. */

typedef enum
{
  FIRESIDE_ITEM_BOX,
  FIRESIDE_ITEM_TEXT,
  FIRESIDE_ITEM_PATH,
  FIRESIDE_ITEM_GROUP, /* only SVG has groups; the others pass over these two */
  FIRESIDE_ITEM_GROUP_END,
} FiresideItemKind;

typedef struct
{
  float x;
  float y;
} FiresidePoint;

typedef enum
{
  FIRESIDE_PATH_LINES = 0,
  FIRESIDE_PATH_CURVES = 1 << 0, /* each three points after the first give a cubic Bézier curve */
  FIRESIDE_PATH_DASHED = 1 << 1,
  FIRESIDE_PATH_FILLED = 1 << 2, /* and not stroked */
} FiresidePathStyle;

typedef struct
{
  FiresidePathStyle style;
  float thickness;
  guint n_points;
  FiresidePoint points[];
} FiresideShape;

#define FIRESIDE_DASH_LENGTH 4

typedef struct
{
  FiresideItemKind kind;
  FiresideColor color;
  FiresideFont font;
  gboolean align_end;
  float x; /* where text starts, or ends */
  float y; /* its baseline */
  float width;
  float height;
  float radius;               /* of a box's corners */
  const char *text;           /* of a group, the tooltip; may be NULL there */
  const char *attributes;     /* for SVG, escaped; or NULL */
  const FiresideShape *shape; /* of a path, which the four figures above enclose */
} FiresideItem;

/* A place in a picture that can be clicked in the window. It stands for an entry of the catalog,
 * or with FIRESIDE_NONE for none. */
typedef struct
{
  guint32 entry;
  float x;
  float y;
  float width;
  float height;
  const char *words;   /* for a screen reader */
  const char *tooltip; /* or NULL */
  guint step;          /* if not 0, the step of a trend that it opens, counted from 1 */
} FiresideSpot;

typedef struct
{
  double width;
  double height;
  const char *title; /* or NULL */
  GArray *items;
  GArray *spots;
  GPtrArray *notes; /* sentences that wait to be written; see fireside-page.h */
  FiresideNumbers numbers;
  gboolean
      is_read_back; /* it is an export, and holds the figures by which an SVG is opened again */
  FiresideTypeface *typeface;
  const FiresidePalette *palette;

  /*< private >*/
  GStringChunk *strings;
  GPtrArray *shapes;
} FiresidePicture;

/* @typeface must outlive the picture. Its numbers start out plain. */
FiresidePicture *fireside_picture_new (FiresideTypeface *typeface, const FiresidePalette *palette);
void fireside_picture_free (FiresidePicture *self);

/* All text is copied, and must be printable (see fireside-name.h). */

void fireside_picture_set_title (FiresidePicture *self, const char *title);
void fireside_picture_add_box (
    FiresidePicture *self, double x, double y, double width, double height, FiresideColor color);

void fireside_picture_add_rounded_box (FiresidePicture *self,
                                       double x,
                                       double y,
                                       double width,
                                       double height,
                                       double radius,
                                       FiresideColor color);

/* A line of the given @thickness along the inside of a box. */
void fireside_picture_add_outline (FiresidePicture *self,
                                   double x,
                                   double y,
                                   double width,
                                   double height,
                                   double thickness,
                                   FiresideColor color);

/* Adds a path through at least two @points. */
void fireside_picture_add_path (FiresidePicture *self,
                                const FiresidePoint *points,
                                guint n_points,
                                FiresidePathStyle style,
                                double thickness,
                                FiresideColor color);

/* Adds the head of an arrow, as a triangle of the given @width whose base has its middle at @base.
 */
void fireside_picture_add_arrowhead (FiresidePicture *self,
                                     FiresidePoint base,
                                     FiresidePoint tip,
                                     double width,
                                     FiresideColor color);

/* Adds a line of text, whose middle is at @y. Returns its width. NULL adds nothing. */
double fireside_picture_add_text (FiresidePicture *self,
                                  double x,
                                  double y,
                                  const char *text,
                                  FiresideFont font,
                                  FiresideColor color);
double fireside_picture_add_text_before (FiresidePicture *self,
                                         double x,
                                         double y,
                                         const char *text,
                                         FiresideFont font,
                                         FiresideColor color);

void fireside_picture_add_spot (FiresidePicture *self, FiresideSpot spot);

void fireside_picture_open_group (FiresidePicture *self, const char *tooltip);
void fireside_picture_close_group (FiresidePicture *self);

/* Gives the last item an attribute in SVG. NULL adds none. */
void fireside_picture_annotate (FiresidePicture *self, const char *name, const char *value);
void fireside_picture_annotate_number (FiresidePicture *self, const char *name, gint64 value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresidePicture, fireside_picture_free)
