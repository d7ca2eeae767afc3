/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "views/fireside-view.h"

/* One view of an analysis as it stands, with the choices that are made for a file or the clipboard.
 * It owns its fields. Change only a new export or a copy; after that, any thread may write it.
 *
 * A new kind of export is a file that defines a FiresideExportKind, and a row in
 * fireside-export.c. Its word for --to, its extension and its place in the dialog follow from
 * that. */

#define FIRESIDE_MIN_PICTURE_WIDTH 320
#define FIRESIDE_MAX_PICTURE_WIDTH 8000
#define FIRESIDE_MAX_PICTURE_SCALE 4

typedef struct
{
  FiresideAnalysis *analysis;
  FiresideViewState *state; /* which has a view */

  char *title;   /* NULL for the verdict, the report's own title, or its name */
  char *caption; /* or NULL */
  int width;
  double scale; /* of a PNG */
  gboolean dark;
  gboolean
      all_notes; /* a picture also has the method, and notes that do not change how it is read */
  int max_rows;  /* 0 for all; negative for what suits the kind */
} FiresideExport;

typedef struct
{
  const char *extension;
  const char *mime_type;

  /* Marked with N_(). */
  const char *title;
  const char *confirmation; /* that it has been copied */

  gboolean is_picture; /* it has a width and a style */
  gboolean has_pixels; /* it has a scale */
  gboolean has_prose;  /* it has a title and a caption */
  gboolean is_text;    /* it can be pasted as plain text */
  gboolean is_page;    /* it needs a browser, so a picture of the view is its preview */
  guint default_rows;  /* 0 for all */

  /* @presentation has the matches of the search and the callouts, and no other part yet. */
  GBytes *(*write) (const FiresideExport *export,
                    FiresidePresentation *presentation,
                    FiresideRowLimit limit,
                    GCancellable *cancellable,
                    GError **error);
} FiresideExportKind;

/* All kinds, ending in NULL. */
const FiresideExportKind *const *fireside_export_get_kinds (void);

/* These return NULL if there is no such kind. */
const FiresideExportKind *fireside_export_find_kind (const char *extension);
const FiresideExportKind *fireside_export_find_kind_of_file (const char *name);

/* Returns an export with the defaults, and as yet no analysis. */
FiresideExport *fireside_export_new (void);
FiresideExport *fireside_export_copy (const FiresideExport *self);
void fireside_export_free (FiresideExport *self);

/* The same export always gives the same bytes. */
GBytes *fireside_export_write (const FiresideExport *self,
                               const FiresideExportKind *kind,
                               GCancellable *cancellable,
                               GError **error);

/* Returns a name such as "before-after-diff.png". */
char *fireside_export_suggest_file_name (const FiresideExport *self,
                                         const FiresideExportKind *kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideExport, fireside_export_free)
