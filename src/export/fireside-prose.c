/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/fireside-prose.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-findings.h"
#include "render/text/fireside-headline.h"

#define MAX_FOOTNOTES 12

/* Returns the trend, if that is what is exported. */
static const FiresideTrend *
find_trend (const FiresideExport *self)
{
  return self->state->view->runs == FIRESIDE_FOR_A_SERIES
             ? fireside_get_trend (self->analysis, NULL, NULL)
             : NULL;
}

static char *
describe_result (const FiresideExport *self)
{
  guint n_runs;
  const FiresideRun *run = fireside_analysis_get_runs (self->analysis, &n_runs);
  const char *own_title = fireside_profile_get_title (run->profile);
  gboolean has_title = own_title != NULL && !fireside_may_be_command_line (own_title);

  if (find_trend (self) != NULL)
    return fireside_describe_trend (find_trend (self), run->metric->unit, FIRESIDE_NUMBERS_PLAIN);
  return n_runs > 1 ? fireside_describe_verdict (self->analysis, FIRESIDE_NUMBERS_PLAIN)
                    : fireside_name_limit (has_title ? own_title : run->name);
}

static char *
get_default_title (const FiresideExport *self)
{
  g_autofree char *title = describe_result (self);

  return fireside_remove_folders (title);
}

char *
fireside_export_get_title (const FiresideExport *self)
{
  return self->title != NULL ? fireside_make_printable (self->title) : get_default_title (self);
}

static void
add_line (GStrvBuilder *lines, const char *text)
{
  g_autofree char *printable = fireside_make_printable (text);
  g_autofree char *line = fireside_remove_folders (printable);

  g_strv_builder_add (lines, line);
}

static char *
describe_search (const FiresideExport *self, const guint8 *matches)
{
  g_autofree char *share =
      fireside_describe_matches (self->analysis, matches, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *search = g_strdup_printf (_ ("Search for “%s”"), self->state->search);

  return g_strjoin (": ", search, share, NULL);
}

GStrv
fireside_export_list_heading (const FiresideExport *self,
                              FiresideHeadingLines wanted,
                              const guint8 *matches)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  g_auto (GStrv) heading = fireside_list_heading (self->analysis, wanted, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *search = matches != NULL ? describe_search (self, matches) : NULL;
  g_autofree char *title = fireside_export_get_title (self);
  g_auto (GStrv) causes =
      wanted & FIRESIDE_HEADING_METHOD && fireside_analysis_get_comparison (self->analysis) != NULL
          ? fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_PLAIN)
          : NULL;
  const FiresideTrend *trend = find_trend (self);
  g_autofree char *repeat = g_strconcat (title, ": ", NULL);

  /* Under a title of the user's own, a comparison or a trend still carries its verdict. */
  if (self->title != NULL
      && (fireside_analysis_get_comparison (self->analysis) != NULL || trend != NULL))
    {
      g_autofree char *verdict = get_default_title (self);

      add_line (lines, verdict);
    }

  for (guint i = 0; wanted & FIRESIDE_HEADING_METHOD && trend != NULL && trend->steps->len > 1
                    && i < trend->steps->len;
       i++)
    {
      g_autofree char *step = fireside_describe_step (trend, fireside_trend_get_step (trend, i),
                                                      FIRESIDE_NUMBERS_PLAIN);

      add_line (lines, step);
    }
  for (guint i = 0; causes != NULL && causes[i] != NULL; i++)
    add_line (lines, causes[i]);
  for (guint i = 0; heading[i] != NULL; i++)
    add_line (lines, heading[i]
                         + (i == 0 && fireside_analysis_get_comparison (self->analysis) == NULL
                                    && g_str_has_prefix (heading[i], repeat)
                                ? strlen (repeat)
                                : 0));
  if (search != NULL)
    add_line (lines, search);
  return g_strv_builder_end (lines);
}

GStrv
fireside_export_list_footnotes (const FiresideExport *self, gboolean in_full)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  g_auto (GStrv) notes = (in_full ? fireside_list_notes : fireside_list_warnings) (
      self->analysis, FIRESIDE_NUMBERS_PLAIN);
  guint n_notes = g_strv_length (notes);

  for (guint i = 0; i < MIN (n_notes, MAX_FOOTNOTES); i++)
    add_line (lines, notes[i]);

  if (n_notes > MAX_FOOTNOTES)
    {
      g_autofree char *rest = g_strdup_printf (
          ngettext ("There is %u more note.", "There are %u more notes.", n_notes - MAX_FOOTNOTES),
          n_notes - MAX_FOOTNOTES);

      add_line (lines, rest);
    }
  return g_strv_builder_end (lines);
}
