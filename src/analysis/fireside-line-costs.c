/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-line-costs.h"

#include <stdlib.h>

#include "base/fireside-id-map.h"

typedef struct
{
  FiresideLineFigures figures;
  guint32 counted_until; /* the depth-first position just past the frames already in the total */
} Line;

typedef struct
{
  FiresideAnalysis *analysis;
  const FiresideRun *run;
  guint index; /* of the run */
  guint32 entry;
  const char *file;
  guint32 first_line;
  GArray *lines;
  FiresideIdMap line_ids;
  GArray *parts; /* NULL once the parts are known */
} Tally;

static guint
get_last_run (FiresideAnalysis *analysis)
{
  guint n_runs;

  fireside_analysis_get_runs (analysis, &n_runs);
  return n_runs - 1;
}

static Tally
start (FiresideAnalysis *analysis, guint run, guint32 entry)
{
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, NULL);
  g_autoptr (GPtrArray) originals =
      fireside_catalog_list_originals (fireside_analysis_get_catalog (analysis), entry, run);
  const FiresideFunction *function =
      originals->len > 0 ? originals->pdata[0] : &(FiresideFunction){ 0 };

  return (Tally){ analysis, &runs[run], run, entry, function->file, function->line };
}

/* Returns the metric that lists costs by line, rather than having lines in its stacks; or NULL. */
static const FiresideMetric *
find_listing_metric (const FiresideRun *run)
{
  const FiresideMetric *counts = fireside_run_get_counts (run);

  if (run->metric->lines->len > 0)
    return run->metric;
  return counts != NULL && counts->lines->len > 0 ? counts : NULL;
}

static gboolean
has_lines (FiresideAnalysis *analysis, guint run, guint32 entry)
{
  Tally tally = start (analysis, run, entry);
  guint n_locations;

  fireside_profile_get_locations (tally.run->profile, &n_locations);
  return tally.file != NULL
         && (find_listing_metric (tally.run) != NULL
             || (fireside_metric_has_samples (tally.run->metric) && n_locations > 1));
}

gboolean
fireside_has_line_costs (FiresideAnalysis *analysis, guint32 entry)
{
  return has_lines (analysis, get_last_run (analysis), entry);
}

static Line *
get_line (Tally *self, guint32 number)
{
  guint32 id = fireside_id_map_get (&self->line_ids, number);

  if (id == FIRESIDE_NONE)
    {
      fireside_id_map_set (&self->line_ids, number, id = self->lines->len);
      g_array_append_vals (self->lines, &(Line){ { number } }, 1);
    }
  return &g_array_index (self->lines, Line, id);
}

static const guint32 *
get_entries (Tally *self)
{
  return fireside_catalog_get_entries_of_run (fireside_analysis_get_catalog (self->analysis),
                                              self->index);
}

static void
add_to_part (Tally *self, guint32 entry, const char *file, FiresideCost cost)
{
  guint i = 0;

  if (self->parts == NULL || cost == 0 || file == NULL || entry != self->entry)
    return;

  while (i < self->parts->len && g_array_index (self->parts, FiresideFilePart, i).file != file)
    i++;
  if (i == self->parts->len)
    g_array_append_vals (self->parts, &(FiresideFilePart){ file }, 1);
  g_array_index (self->parts, FiresideFilePart, i).self += cost;
}

static void
add (Tally *self, Line *line, guint32 entry, FiresideCost self_cost, FiresideCost total)
{
  line->figures.self = fireside_cost_add (line->figures.self, self_cost);
  line->figures.total = fireside_cost_add (line->figures.total, total);
  if (entry == self->entry)
    line->figures.own = fireside_cost_add (
        line->figures.own, total != FIRESIDE_UNKNOWN && total != 0 ? total : self_cost);
}

static void
add_listed (Tally *self, const FiresideMetric *metric)
{
  const FiresideLocation *locations = fireside_profile_get_locations (self->run->profile, NULL);
  const guint32 *entries = get_entries (self);
  g_autoptr (GArray) lines =
      fireside_run_select (self->run, metric, metric->lines, offsetof (FiresidePortion, lines));

  for (guint i = 0; i < lines->len; i++)
    {
      const FiresideLineCost *cost = &g_array_index (lines, FiresideLineCost, i);

      add_to_part (self, entries[cost->function], locations[cost->file].file,
                   cost->is_in_calls ? 0 : cost->cost);
      if (locations[cost->file].file == self->file)
        add (self, get_line (self, cost->line), entries[cost->function],
             cost->is_in_calls ? 0 : cost->cost,
             metric->evidence == FIRESIDE_EVIDENCE_ARCS ? cost->cost : FIRESIDE_UNKNOWN);
    }
}

/* Adds up the lines in the stacks. Transforms decide which samples count, but a line keeps its own
 * callees.
 *
 * Frames are visited depth first. A frame adds to its line's total only if it is not under another
 * frame on the same line, so that recursion counts once. */
static void
add_stacks (Tally *self)
{
  const FiresideLocation *locations = fireside_profile_get_locations (self->run->profile, NULL);
  const FiresideStack *stacks = fireside_profile_get_stacks (self->run->profile, NULL);
  g_autoptr (FiresideStackSet) shaped =
      fireside_analysis_shape_stacks (self->analysis, self->index);
  g_autoptr (FiresideStackSet) set = fireside_stack_set_new_from_samples (
      self->run, get_entries (self), fireside_analysis_get_query (self->analysis));
  g_autofree guint32 *sizes = g_new (guint32, set->n_frames);
  g_autofree guint32 *order = fireside_order_depth_first (set->parents, set->n_frames, sizes);
  g_autofree FiresideCost *totals = g_new0 (FiresideCost, set->n_frames);

  for (guint32 frame = set->n_frames; frame-- > 1;)
    {
      /* What is inlined and hidden becomes the own cost of the line that calls it. */
      if (set->entries[frame] == FIRESIDE_NONE)
        {
          set->costs[set->parents[frame]] += set->costs[frame];
          set->costs[frame] = 0;
        }
      set->costs[frame] *= shaped->costs[frame];
      totals[frame] += set->costs[frame];
      totals[set->parents[frame]] += totals[frame];
    }

  for (guint32 i = 1; i < set->n_frames; i++)
    {
      guint32 frame = order[i];
      const FiresideLocation *location = &locations[stacks[frame].location];
      Line *line;

      add_to_part (self, set->entries[frame], location->file, set->costs[frame]);
      if (location->file != self->file || location->line == 0
          || (totals[frame] == 0 && set->costs[frame] == 0))
        continue;

      line = get_line (self, location->line);
      add (self, line, set->entries[frame], set->costs[frame],
           i >= line->counted_until ? totals[frame] : 0);
      line->counted_until = MAX (line->counted_until, i + sizes[frame]);
    }
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const FiresideLineFigures *left = a;
  const FiresideLineFigures *right = b;

  return (left->line > right->line) - (left->line < right->line);
}

static int
compare_parts (gconstpointer a, gconstpointer b, gpointer own_file)
{
  const FiresideFilePart *left = a;
  const FiresideFilePart *right = b;

  if (left->file == own_file || right->file == own_file)
    return left->file == own_file ? -1 : 1;
  return (left->self < right->self) - (left->self > right->self);
}

static void
add_lines (Tally *self, const FiresideMetric *listing)
{
  g_array_set_size (self->lines, 0);
  self->line_ids = (FiresideIdMap){ 0 };
  if (listing != NULL)
    add_listed (self, listing);
  else
    add_stacks (self);
  fireside_id_map_clear (&self->line_ids);
}

/* Adds up the lines of the function's own file or, once its parts are known, of @wanted. */
static GArray *
add_lines_and_parts (Tally *self, const FiresideMetric *listing, const char *wanted)
{
  GArray *parts = self->parts = g_array_new (FALSE, FALSE, sizeof (FiresideFilePart));

  g_array_append_vals (parts, &(FiresideFilePart){ self->file }, 1);
  add_lines (self, listing);
  g_array_sort_with_data (parts, compare_parts, (gpointer) self->file);
  self->parts = NULL;

  for (guint i = 0; wanted != NULL && i < parts->len; i++)
    if (g_str_has_suffix (g_array_index (parts, FiresideFilePart, i).file, wanted))
      {
        self->file = g_array_index (parts, FiresideFilePart, i).file;
        self->first_line = i == 0 ? self->first_line : 0;
        add_lines (self, listing);
        break;
      }
  return parts;
}

static FiresideLineCosts *
add_up (FiresideAnalysis *analysis, guint run, guint32 entry, const char *file)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  FiresideLineCosts *self = g_new0 (FiresideLineCosts, 1);
  Tally tally = start (analysis, run, entry);
  const FiresideMetric *listing = find_listing_metric (tally.run);
  GArray *parts;

  tally.lines = lines;
  parts = add_lines_and_parts (&tally, listing, file);

  *self = (FiresideLineCosts){
    .metric = listing != NULL ? listing : tally.run->metric,
    .file = tally.file,
    .lines = g_array_sized_new (FALSE, FALSE, sizeof (FiresideLineFigures), lines->len),
    .parts = parts,
    .first_line = tally.first_line,
    .is_unfiltered = listing != NULL
                     && (tally.run->members != NULL
                             ? fireside_analysis_get_query (analysis)->transforms->len > 0
                             : fireside_query_is_filtered (fireside_analysis_get_query (analysis))),
  };

  for (guint i = 0; i < lines->len; i++)
    g_array_append_val (self->lines, g_array_index (lines, Line, i).figures);
  g_array_sort (self->lines, compare_lines);
  return self;
}

FiresideLineCosts *
fireside_line_costs_new (FiresideAnalysis *analysis, guint32 entry, const char *file)
{
  return add_up (analysis, get_last_run (analysis), entry, file);
}

FiresideLineCosts *
fireside_line_costs_new_for_run (FiresideAnalysis *analysis,
                                 guint run,
                                 guint32 entry,
                                 const char *file)
{
  return has_lines (analysis, run, entry) ? add_up (analysis, run, entry, file) : NULL;
}

void
fireside_line_costs_free (FiresideLineCosts *self)
{
  g_array_unref (self->lines);
  g_array_unref (self->parts);
  g_free (self);
}

double
fireside_line_costs_get_inlined_share (const FiresideLineCosts *self)
{
  double own = fabs ((double) g_array_index (self->parts, FiresideFilePart, 0).self);
  double inlined = 0;

  for (guint i = 1; i < self->parts->len; i++)
    inlined += fabs ((double) g_array_index (self->parts, FiresideFilePart, i).self);
  return inlined > 0 ? inlined / (own + inlined) : 0;
}

const FiresideLineFigures *
fireside_line_costs_find (const FiresideLineCosts *self, guint32 line)
{
  if (self->lines->len == 0)
    return NULL;
  return bsearch (&(FiresideLineFigures){ line }, self->lines->data, self->lines->len,
                  sizeof (FiresideLineFigures), compare_lines);
}
