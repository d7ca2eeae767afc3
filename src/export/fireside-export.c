/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/fireside-export.h"

#include "model/fireside-name.h"
#include "views/fireside-parts.h"

/* What a pull request shows without shrinking it. */
#define DEFAULT_WIDTH 900

extern const FiresideExportKind fireside_csv_export;
extern const FiresideExportKind fireside_html_export;
extern const FiresideExportKind fireside_markdown_export;
extern const FiresideExportKind fireside_pdf_export;
extern const FiresideExportKind fireside_png_export;
extern const FiresideExportKind fireside_svg_export;

static const FiresideExportKind *const kinds[] = {
  &fireside_png_export,
  &fireside_svg_export,
  &fireside_pdf_export,
  &fireside_markdown_export,
  &fireside_csv_export,
  &fireside_html_export,
  NULL,
};

const FiresideExportKind *const *
fireside_export_get_kinds (void)
{
  return kinds;
}

const FiresideExportKind *
fireside_export_find_kind (const char *extension)
{
  for (guint i = 0; kinds[i] != NULL; i++)
    if (g_ascii_strcasecmp (kinds[i]->extension, extension) == 0)
      return kinds[i];
  return NULL;
}

const FiresideExportKind *
fireside_export_find_kind_of_file (const char *name)
{
  const char *dot = strrchr (name, '.');

  return dot != NULL ? fireside_export_find_kind (dot + 1) : NULL;
}

FiresideExport *
fireside_export_new (void)
{
  FiresideExport *self = g_new0 (FiresideExport, 1);

  self->state = fireside_view_state_new ();
  self->width = DEFAULT_WIDTH;
  self->scale = 1;
  self->max_rows = -1;
  return self;
}

FiresideExport *
fireside_export_copy (const FiresideExport *self)
{
  FiresideExport *copy = g_memdup2 (self, sizeof *self);

  g_object_ref (copy->analysis);
  copy->state = fireside_view_state_copy (self->state);
  copy->title = g_strdup (self->title);
  copy->caption = g_strdup (self->caption);
  return copy;
}

void
fireside_export_free (FiresideExport *self)
{
  g_clear_object (&self->analysis);
  fireside_view_state_free (self->state);
  g_free (self->title);
  g_free (self->caption);
  g_free (self);
}

/* An export makes a presentation of its own, since lazy trees belong to one thread. */
GBytes *
fireside_export_write (const FiresideExport *self,
                       const FiresideExportKind *kind,
                       GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (FiresidePresentation) presentation =
      fireside_presentation_new (self->analysis, self->state, NULL);
  FiresideRowLimit limit = { self->max_rows >= 0 ? (guint) self->max_rows : kind->default_rows,
                             self->max_rows < 0 };

  if (self->state->search != NULL
      && fireside_presentation_build (presentation, &fireside_matches_part, cancellable, error)
             == NULL)
    return NULL;
  fireside_presentation_build (presentation, &fireside_callouts_part, cancellable, NULL);
  return kind->write (self, presentation, limit, cancellable, error);
}

char *
fireside_export_suggest_file_name (const FiresideExport *self, const FiresideExportKind *kind)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (self->analysis, &n_runs);
  g_autofree char *first = fireside_name_abridge (runs[0].name, 40);
  g_autofree char *last = fireside_name_abridge (runs[n_runs - 1].name, 40);
  char *name = g_strdup_printf ("%s%s%s-%s.%s", first, n_runs > 1 ? "-" : "",
                                n_runs > 1 ? last : "", self->state->view->id, kind->extension);

  return g_strdelimit (name, "/\\", '_');
}
