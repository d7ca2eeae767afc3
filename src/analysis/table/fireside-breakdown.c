/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/table/fireside-breakdown.h"

struct _FiresideBreakdown
{
  FiresideCatalog *catalog;
  const FiresideRun *run;
  const guint32 *entries_of_run;
  FiresideGrouping grouping;
  FiresideSampleFilter filter;
  const guint8 *dropped;
  gboolean is_filtered;

  GPtrArray *names[2]; /* whole, and short */
  GArray *sources;     /* a Source per strand */
  guint32 *order;      /* the samples or rows, thread by thread; NULL in a sum */

  FiresideStrand strand;
  guint32 turn; /* one more than the index of the strand */
  GArray *entries;
  guint32 *entry_turns;
  guint32 *entry_threads; /* the thread of each entry's latest row */
  FiresideCost absent;    /* what the costs of the strand's other entries are set to */

  FiresideStackSet *shaped;
  guint8 *is_outermost; /* by frame: no frame above it has the same entry */
  guint32 *leaves;      /* by frame: the entry that has its self cost, or FIRESIDE_NONE */
  guint32 *frame_turns;
  FiresideCost *frame_totals;
  GArray *frames; /* those of the strand, each after its parent */
};

typedef struct
{
  guint32 member;
  FiresideExtent items;
} Source;

static guint32
get_group (FiresideBreakdown *self, guint32 entry)
{
  return entry != FIRESIDE_NONE ? fireside_catalog_get_group (self->catalog, entry, self->grouping)
                                : entry;
}

static void
add_source (FiresideBreakdown *self, Source source, const char *name, const char *short_name)
{
  g_array_append_val (self->sources, source);
  g_ptr_array_add (self->names[FALSE], g_strdup (name));
  g_ptr_array_add (self->names[TRUE], g_strdup (short_name));
}

static void
list_members (FiresideBreakdown *self, const FiresideMember *members, guint n_members)
{
  for (guint32 member = 0; member < n_members; member++)
    {
      FiresidePortion portion = fireside_metric_get_portion (self->run->metric, member);

      if (self->run->members == NULL || self->run->members[member])
        add_source (self, (Source){ member, self->shaped != NULL ? portion.samples : portion.rows },
                    members[member].name, members[member].short_name);
    }
}

/* Returns the thread of a sample or row if the query takes that thread, or else FIRESIDE_NONE. */
static guint32
get_thread (FiresideBreakdown *self, guint item)
{
  const FiresideMetric *metric = self->run->metric;
  guint32 thread = self->shaped != NULL
                       ? g_array_index (metric->samples, FiresideSample, item).thread
                       : g_array_index (metric->rows, FiresideRow, item).thread;

  return thread != FIRESIDE_NONE && (self->filter.threads == NULL || self->filter.threads[thread])
             ? thread
             : FIRESIDE_NONE;
}

/* Groups the samples or rows by thread, with a counting sort. */
static void
list_threads (FiresideBreakdown *self)
{
  guint n_items =
      (self->shaped != NULL ? self->run->metric->samples : self->run->metric->rows)->len;
  guint n_threads;
  const FiresideThread *threads = fireside_profile_get_threads (self->run->profile, &n_threads);
  g_autofree guint32 *firsts = fireside_unite_threads (self->run->profile);
  g_autofree guint *places = g_new0 (guint, n_threads);
  guint end = 0;

  for (guint i = 0; i < n_items; i++)
    if (get_thread (self, i) != FIRESIDE_NONE)
      places[firsts[get_thread (self, i)]]++;

  for (guint32 thread = 0; thread < n_threads; thread++)
    {
      g_autofree char *label = fireside_thread_get_label (&threads[thread]);
      FiresideExtent items = { end, end + places[thread] };

      if (items.first < items.end)
        add_source (self, (Source){ FIRESIDE_NONE, items }, label, label);
      places[thread] = items.first;
      end = items.end;
    }

  self->order = g_new0 (guint32, end + 1);
  for (guint i = 0; i < n_items; i++)
    if (get_thread (self, i) != FIRESIDE_NONE)
      self->order[places[firsts[get_thread (self, i)]]++] = i;
}

/* In depth-first order, a frame is under an earlier one of its entry if that one's subtree has not
 * ended yet. */
static void
survey_frames (FiresideBreakdown *self)
{
  const FiresideStackSet *set = self->shaped;
  g_autofree guint32 *sizes = g_new0 (guint32, set->n_frames);
  g_autofree guint32 *order = fireside_order_depth_first (set->parents, set->n_frames, sizes);
  g_autofree guint32 *ends = g_new0 (guint32, fireside_catalog_get_n_entries (self->catalog));

  self->is_outermost = g_new0 (guint8, set->n_frames);
  self->leaves = g_new0 (guint32, set->n_frames);
  self->frame_turns = g_new0 (guint32, set->n_frames);
  self->frame_totals = g_new0 (FiresideCost, set->n_frames);
  self->leaves[FIRESIDE_ROOT] = FIRESIDE_NONE;

  for (guint32 position = 1; position < set->n_frames; position++)
    {
      guint32 frame = order[position];
      guint32 entry = get_group (self, set->entries[frame]);

      self->leaves[frame] = entry != FIRESIDE_NONE ? entry : self->leaves[set->parents[frame]];
      self->is_outermost[frame] = entry != FIRESIDE_NONE && position >= ends[entry];
      if (self->is_outermost[frame])
        ends[entry] = position + sizes[frame];
    }
}

FiresideBreakdown *
fireside_breakdown_new (FiresideCatalog *catalog,
                        const FiresideRun *runs,
                        guint run,
                        const FiresideQuery *query,
                        FiresideGrouping grouping,
                        FiresideStackSet *shaped,
                        const guint8 *dropped)
{
  FiresideBreakdown *self = g_new (FiresideBreakdown, 1);
  guint n_entries = fireside_catalog_get_n_entries (catalog);
  guint n_members;
  const FiresideMember *members = fireside_profile_get_members (runs[run].profile, &n_members);

  *self = (FiresideBreakdown){
    .catalog = catalog,
    .run = &runs[run],
    .entries_of_run = fireside_catalog_get_entries_of_run (catalog, run),
    .grouping = grouping,
    .filter = fireside_sample_filter_make (runs[run].profile, query),
    .dropped = dropped,
    .is_filtered = fireside_query_is_filtered (query),
    .names = { g_ptr_array_new_with_free_func (g_free), g_ptr_array_new_with_free_func (g_free) },
    .sources = g_array_new (FALSE, FALSE, sizeof (Source)),
    .strand.costs = { g_new0 (FiresideCost, n_entries), g_new0 (FiresideCost, n_entries) },
    .entries = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .entry_turns = g_new0 (guint32, n_entries),
    .entry_threads = g_new0 (guint32, n_entries),
    .shaped = shaped,
    .frames = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };

  if (n_members > 0)
    list_members (self, members, n_members);
  else
    list_threads (self);
  if (shaped != NULL)
    survey_frames (self);
  return self;
}

void
fireside_breakdown_free (FiresideBreakdown *self)
{
  fireside_sample_filter_clear (&self->filter);
  for (guint i = 0; i < 2; i++)
    {
      g_ptr_array_unref (self->names[i]);
      g_free (self->strand.costs[i]);
    }
  g_array_unref (self->sources);
  g_free (self->order);
  g_array_unref (self->entries);
  g_free (self->entry_turns);
  g_free (self->entry_threads);
  g_clear_pointer (&self->shaped, fireside_stack_set_free);
  g_free (self->is_outermost);
  g_free (self->leaves);
  g_free (self->frame_turns);
  g_free (self->frame_totals);
  g_array_unref (self->frames);
  g_free (self);
}

GPtrArray *
fireside_breakdown_ref_names (FiresideBreakdown *self, gboolean are_short)
{
  return g_ptr_array_ref (self->names[are_short]);
}

static void
add_cost (FiresideBreakdown *self, guint32 entry, gboolean of_total, FiresideCost cost)
{
  FiresideCost **costs = self->strand.costs;

  if (self->entry_turns[entry] != self->turn)
    {
      self->entry_turns[entry] = self->turn;
      costs[FALSE][entry] = costs[TRUE][entry] = 0;
      g_array_append_val (self->entries, entry);
    }
  costs[of_total][entry] = fireside_cost_add (costs[of_total][entry], cost);
}

/* Lists @frame and those of its callers that the strand has not had yet, the outermost first. */
static void
add_frames (FiresideBreakdown *self, guint32 frame)
{
  guint first = self->frames->len;
  guint32 *frames;

  for (; frame != FIRESIDE_ROOT && self->frame_turns[frame] != self->turn;
       frame = self->shaped->parents[frame])
    {
      self->frame_turns[frame] = self->turn;
      self->frame_totals[frame] = 0;
      g_array_append_val (self->frames, frame);
    }

  frames = (guint32 *) (gpointer) self->frames->data;
  for (guint last = self->frames->len; first + 1 < last; first++, last--)
    {
      guint32 inner = frames[first];

      frames[first] = frames[last - 1];
      frames[last - 1] = inner;
    }
}

static void
add_samples (FiresideBreakdown *self, FiresideExtent items)
{
  const FiresideMetric *metric = self->run->metric;
  const FiresideMetric *counts = fireside_run_get_counts (self->run);

  g_array_set_size (self->frames, 0);
  for (guint i = items.first; i < items.end; i++)
    {
      guint sample = self->order != NULL ? self->order[i] : i;
      guint32 frame = g_array_index (metric->samples, FiresideSample, sample).stack;
      FiresideCost cost = fireside_sample_filter_weigh (&self->filter, metric, sample);

      if (cost == 0 || self->shaped->costs[frame] == 0)
        continue;

      add_frames (self, frame);
      self->frame_totals[frame] += cost;
      self->strand.cost += cost;
      if (self->leaves[frame] != FIRESIDE_NONE)
        add_cost (self, self->leaves[frame], FALSE, cost);
      if (counts != NULL)
        self->strand.n_samples += fireside_metric_get_weight (counts, sample);
    }

  self->frame_totals[FIRESIDE_ROOT] = 0;
  for (guint i = self->frames->len; i-- > 0;)
    {
      guint32 frame = g_array_index (self->frames, guint32, i);

      self->frame_totals[self->shaped->parents[frame]] += self->frame_totals[frame];
      if (self->is_outermost[frame])
        add_cost (self, get_group (self, self->shaped->entries[frame]), TRUE,
                  metric->evidence == FIRESIDE_EVIDENCE_STACKS ? self->frame_totals[frame]
                                                               : FIRESIDE_UNKNOWN);
    }
}

static void
add_rows (FiresideBreakdown *self, FiresideExtent items)
{
  for (guint i = items.first; i < items.end; i++)
    {
      guint item = self->order != NULL ? self->order[i] : i;
      const FiresideRow *row = &g_array_index (self->run->metric->rows, FiresideRow, item);
      guint32 function = self->entries_of_run[row->function];
      guint32 entry = get_group (self, function);

      /* The totals of two rows of one thread may overlap. */
      gboolean is_exact =
          row->total == row->total_max
          && (self->entry_turns[entry] != self->turn || self->entry_threads[entry] != row->thread);

      if (get_thread (self, item) == FIRESIDE_NONE
          || (self->dropped != NULL && self->dropped[function]))
        continue;

      add_cost (self, entry, FALSE, row->self);
      add_cost (self, entry, TRUE, is_exact ? row->total : FIRESIDE_UNKNOWN);
      self->entry_threads[entry] = row->thread;
      self->strand.cost += row->self != FIRESIDE_UNKNOWN ? row->self : 0;
    }
}

/* Gives all entries the cost of one that the next strand does not have. */
static void
reset_costs (FiresideBreakdown *self, FiresideCost absent)
{
  guint count =
      absent != self->absent ? fireside_catalog_get_n_entries (self->catalog) : self->entries->len;

  for (guint i = 0; i < count; i++)
    {
      guint32 entry = absent != self->absent ? i : g_array_index (self->entries, guint32, i);

      self->strand.costs[FALSE][entry] = self->strand.costs[TRUE][entry] = absent;
    }
  self->absent = absent;
  g_array_set_size (self->entries, 0);
}

const FiresideStrand *
fireside_breakdown_next (FiresideBreakdown *self)
{
  const FiresideMetric *counts = fireside_run_get_counts (self->run);
  FiresideStrand *strand = &self->strand;
  FiresidePortion portion;
  Source source;

  if (self->turn == self->sources->len)
    return NULL;

  strand->index = self->turn++;
  source = g_array_index (self->sources, Source, strand->index);
  portion = fireside_metric_get_portion (self->run->metric, source.member);
  strand->member = source.member;
  strand->cost = 0;
  strand->n_samples = counts != NULL && self->shaped != NULL ? 0 : FIRESIDE_UNKNOWN;
  strand->leaves_out = (portion.total_flags & FIRESIDE_TOTAL_CUT) != 0
                       || self->run->metric->evidence == FIRESIDE_EVIDENCE_LOOSE;

  reset_costs (self, strand->leaves_out ? FIRESIDE_UNKNOWN : 0);
  (self->shaped != NULL ? add_samples : add_rows) (self, source.items);

  /* A member's own total includes the cost that its report does not list. */
  if (source.member != FIRESIDE_NONE && !self->is_filtered)
    {
      strand->cost = portion.total;
      strand->n_samples = counts != NULL ? fireside_metric_get_portion (counts, source.member).total
                                         : FIRESIDE_UNKNOWN;
    }

  strand->entries = (const guint32 *) (gpointer) self->entries->data;
  strand->n_entries = self->entries->len;
  return strand;
}
