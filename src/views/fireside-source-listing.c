/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-source-listing.h"

#include <glib/gi18n.h>

#include "analysis/catalog/fireside-label.h"
#include "model/fireside-path.h"
#include "render/text/fireside-describe.h"
#include "views/fireside-source-file.h"

/* Where more has changed between two versions of a file, none of that part is paired. */
#define MAX_PAIRING_CELLS 16000000

typedef struct
{
  const FiresideRun *run;
  const FiresideLineCosts *costs; /* NULL for the base of a single run */
  FiresideSourceFile *file;       /* or NULL */
  GStrv lines;
  guint32 n_lines;
  guint self_column;
  guint total_column; /* or FIRESIDE_NONE */
} Side;

typedef struct
{
  FiresideCodeListing *listing;
  Side base;
  Side new;
} Lister;

static void
clear_side (Side *side)
{
  g_clear_pointer (&side->file, fireside_source_file_free);
  g_free (side->lines);
}

/* The lines point into the file's text. */
static void
read_side (Side *side, const FiresideViewState *state, GError **error)
{
  GPtrArray *lines;

  side->file = fireside_source_file_read (
      side->costs->file, (const char *const *) state->source_folders, state->profile_file, error);
  if (side->file == NULL)
    return;

  lines = g_ptr_array_new ();
  for (char *line = side->file->text; line != NULL;)
    {
      g_ptr_array_add (lines, line);
      line = strchr (line, '\n');
      if (line != NULL)
        *line++ = '\0';
    }
  side->n_lines = lines->len;
  side->lines = (GStrv) g_ptr_array_free (lines, FALSE);
}

/* A total is left out where it is unknown, or says no more than the self cost. */
static gboolean
has_totals (const FiresideLineCosts *costs)
{
  for (guint i = 0; costs != NULL && i < costs->lines->len; i++)
    {
      const FiresideLineFigures *line = &g_array_index (costs->lines, FiresideLineFigures, i);

      if (line->total != FIRESIDE_UNKNOWN && line->total != line->self)
        return TRUE;
    }
  return FALSE;
}

static void
add_columns (Lister *self)
{
  Side *sides[] = { &self->base, &self->new };
  gboolean wants_totals = has_totals (self->base.costs) || has_totals (self->new.costs);

  self->base.total_column = self->new.total_column = FIRESIDE_NONE;
  for (gboolean is_total = FALSE; is_total <= wants_totals; is_total++)
    for (guint i = self->base.costs == NULL; i < G_N_ELEMENTS (sides); i++)
      {
        *(is_total ? &sides[i]->total_column : &sides[i]->self_column) = self->listing->n_columns;
        fireside_code_listing_add_column (self->listing, sides[i]->run, sides[i]->costs->metric,
                                          is_total, sides[i]->costs->is_unfiltered,
                                          self->base.costs != NULL);
      }
}

static void
add_figures (const Side *side, guint32 line, FiresideListingRow *row)
{
  const FiresideLineFigures *figures =
      side->costs != NULL && line != 0 ? fireside_line_costs_find (side->costs, line) : NULL;

  if (figures == NULL)
    return;

  row->costs[side->self_column] = figures->self;
  if (side->total_column != FIRESIDE_NONE)
    row->costs[side->total_column] = figures->total;
  row->heat = fmax (row->heat,
                    fabs (fireside_cost_to_double (figures->own, side->costs->metric->decimals)));
  row->is_own |= figures->own != 0;
}

/* A line that only one side has is 0 on the other. */
static FiresideListingRow *
add_row (Lister *self, guint32 base_line, guint32 line)
{
  gboolean has_line = line != 0;
  const Side *side = has_line ? &self->new : &self->base;
  guint32 number = has_line ? line : base_line;
  FiresideListingRow *row = fireside_code_listing_add_row (
      self->listing, has_line ? g_strdup_printf ("%u", line) : g_strdup ("−"),
      number > 0 && number <= side->n_lines ? side->lines[number - 1] : "");

  row->place = (FiresidePlace){ self->new.costs->file, line };
  row->is_own = line != 0 && line == self->new.costs->first_line;
  add_figures (&self->base, base_line, row);
  add_figures (&self->new, line, row);
  return row;
}

static guint32
find_cost_after (const Side *side, guint *index, guint32 line)
{
  const GArray *lines = side->costs != NULL ? side->costs->lines : NULL;

  for (; lines != NULL && *index < lines->len; ++*index)
    if (g_array_index (lines, FiresideLineFigures, *index).line > line)
      return g_array_index (lines, FiresideLineFigures, *index).line;
  return FIRESIDE_NONE;
}

/* Adds the lines after the end of the text that have cost. */
static void
add_lines_without_text (Lister *self)
{
  guint base_index = 0, index = 0;
  guint32 line = self->new.n_lines;

  for (;;)
    {
      guint32 in_base = find_cost_after (&self->base, &base_index, line);
      guint32 in_new = find_cost_after (&self->new, &index, line);

      line = MIN (in_base, in_new);
      if (line == FIRESIDE_NONE)
        return;
      add_row (self, line, line);
    }
}

static void
add_unpaired (Lister *self, guint32 base_line, guint32 line)
{
  add_row (self, base_line, line)->remark = line != 0 ? _ ("added") : _ ("removed");
}

/* Adds @n_old and @n_new lines that follow the first @start, with their longest common subsequence
 * paired. Each cell of the table has the length of that for the lines from there to the end. */
static void
add_changed_lines (Lister *self, guint32 start, gsize n_old, gsize n_new)
{
  GStrv old = self->base.lines + start, new = self->new.lines + start;
  gsize width = n_new + 1;
  g_autofree guint16 *lengths =
      (n_old + 1) * width <= MAX_PAIRING_CELLS ? g_new0 (guint16, (n_old + 1) * width) : NULL;

  for (gsize i = n_old; lengths != NULL && i-- > 0;)
    for (gsize j = n_new; j-- > 0;)
      lengths[i * width + j] = g_str_equal (old[i], new[j])
                                   ? lengths[(i + 1) * width + j + 1] + 1
                                   : MAX (lengths[(i + 1) * width + j], lengths[i * width + j + 1]);

  for (guint32 i = 0, j = 0; i < n_old || j < n_new;)
    if (i < n_old && j < n_new && g_str_equal (old[i], new[j]))
      add_row (self, start + ++i, start + ++j);
    else if (j == n_new
             || (i < n_old
                 && (lengths == NULL
                     || lengths[(i + 1) * width + j] >= lengths[i * width + j + 1])))
      add_unpaired (self, start + ++i, 0);
    else
      add_unpaired (self, 0, start + ++j);
}

/* Sets each run's figures against its own version of the file. */
static void
add_both_versions (Lister *self)
{
  GStrv old = self->base.lines, new = self->new.lines;
  guint32 n_old = self->base.n_lines, n_new = self->new.n_lines;
  guint32 start = 0, n_after = 0;

  for (; start < MIN (n_old, n_new) && g_str_equal (old[start], new[start]); start++)
    add_row (self, start + 1, start + 1);
  while (start + n_after < MIN (n_old, n_new)
         && g_str_equal (old[n_old - 1 - n_after], new[n_new - 1 - n_after]))
    n_after++;

  add_changed_lines (self, start, n_old - start - n_after, n_new - start - n_after);
  while (n_after-- > 0)
    add_row (self, n_old - n_after, n_new - n_after);
}

static gboolean
runs_past_end (const Side *side)
{
  guint index = 0;

  return side->file != NULL && find_cost_after (side, &index, side->n_lines) != FIRESIDE_NONE;
}

static void
add_notes (Lister *self, const GError *error, gboolean has_two_versions)
{
  const FiresideLineCosts *costs = self->new.costs;
  const char *notes[] = {
    runs_past_end (&self->new) || runs_past_end (&self->base)
        ? _ ("The profile has lines past the end of this file, so it is of another version.")
    : self->new.file != NULL && self->new.file->is_newer
        ? _ ("This file is newer than the profile, so its lines may have moved.")
        : NULL,
    costs->is_unfiltered ? _ ("These figures are of the whole profile, without the filters.")
                         : NULL,
    self->base.costs != NULL && !has_two_versions
        ? _ ("The runs are matched by line number, which holds only if the file was not edited "
             "between them.")
        : NULL,
  };

  /* The message of a missing file has its folder, which an export must not. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    fireside_code_listing_add_note (
        self->listing, g_strdup_printf (_ ("There is no file “%s” here."), self->listing->subject));
  else if (error != NULL)
    fireside_code_listing_add_note (self->listing, fireside_remove_folders (error->message));
  for (guint i = 0; i < G_N_ELEMENTS (notes); i++)
    fireside_code_listing_add_note (self->listing, g_strdup (notes[i]));
  fireside_code_listing_add_note (self->listing,
                                  fireside_describe_inlining (costs, FIRESIDE_NUMBERS_PLAIN));
}

/* Returns the costs of the last base run in the file of the same name, or NULL. */
static FiresideLineCosts *
find_base_costs (FiresideAnalysis *analysis,
                 guint32 entry,
                 const char *file,
                 const FiresideRun **run)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  g_autofree char *name = g_path_get_basename (file);
  guint other = fireside_find_opposite_run (runs, n_runs);
  g_autoptr (FiresideLineCosts) costs =
      other != FIRESIDE_NONE ? fireside_line_costs_new_for_run (analysis, other, entry, name)
                             : NULL;

  if (costs == NULL || !g_str_has_suffix (costs->file, name))
    return NULL;
  *run = &runs[other];
  return g_steal_pointer (&costs);
}

FiresideCodeListing *
fireside_list_source (FiresideAnalysis *analysis,
                      const FiresideViewState *state,
                      guint32 entry,
                      const FiresideLineCosts *costs)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);
  Lister self = { fireside_code_listing_new (), .new = { &runs[n_runs - 1], costs } };
  FiresideCodeListing *listing = self.listing;
  g_autoptr (FiresideLineCosts) base_costs =
      find_base_costs (analysis, entry, costs->file, &self.base.run);
  g_autoptr (GError) error = NULL;
  gboolean has_two_versions;

  listing->function = fireside_code_listing_keep (
      listing, fireside_get_short_label (fireside_analysis_get_catalog (analysis), entry));
  listing->subject = fireside_code_listing_keep (listing, fireside_get_place_label (costs->file));
  self.base.costs = base_costs;
  read_side (&self.new, state, &error);
  if (self.new.file != NULL)
    listing->path = fireside_code_listing_keep (listing, g_strdup (self.new.file->path));
  if (self.new.file != NULL && base_costs != NULL)
    read_side (&self.base, state, NULL);
  has_two_versions = self.base.file != NULL && g_strcmp0 (self.base.file->path, listing->path) != 0;

  add_columns (&self);
  if (has_two_versions)
    {
      add_both_versions (&self);
    }
  else
    {
      for (guint32 line = 1; line <= self.new.n_lines; line++)
        add_row (&self, line, line);
      add_lines_without_text (&self);
    }
  add_notes (&self, error, has_two_versions);
  fireside_code_listing_finish (listing);

  clear_side (&self.base);
  clear_side (&self.new);
  return listing;
}
