/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "render/fireside-look.h"

/* One view of an analysis as it stands, with all that it takes to draw it again with no display.
 * Change only a new scene or a copy; after that, any thread may export it. */

typedef enum
{
  FIRESIDE_EXPORT_PNG,
  FIRESIDE_EXPORT_SVG,
  FIRESIDE_N_EXPORT_FORMATS,
} FiresideExportFormat;

#define FIRESIDE_MIN_PICTURE_WIDTH 320
#define FIRESIDE_MAX_PICTURE_WIDTH 8000
#define FIRESIDE_MAX_PICTURE_SCALE 4

typedef struct
{
  FiresideAnalysis *analysis;
  FiresideLook look;
  gboolean inverted;
  char *search;     /* a regular expression, or NULL */
  guint32 selected; /* an entry, or FIRESIDE_NONE */

  char *title; /* NULL for the report's own, or else its name */
  int width;
  double scale; /* of a PNG */
  gboolean dark;
} FiresideScene;

/* With the defaults, and as yet no analysis. The scene owns its fields. */
FiresideScene *fireside_scene_new (void);
void fireside_scene_free (FiresideScene *self);

/* The same scene always gives the same bytes. */
GBytes *fireside_scene_export (const FiresideScene *self,
                               FiresideExportFormat format,
                               GCancellable *cancellable,
                               GError **error);

/* The format's file name extension. */
const char *fireside_export_format_to_string (FiresideExportFormat format);

/* By extension. */
gboolean fireside_export_format_from_file_name (const char *name, FiresideExportFormat *format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideScene, fireside_scene_free)
