/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/caliper/fireside-caliper-report.h"

#include <glib/gi18n.h>

#include "formats/common/fireside-lazy-column.h"

#define DECIMALS 6

/* Anything above this was printed as 100.00. */
#define WHOLE_PERCENT 99.995

static const char *const measure_names[FIRESIDE_CALIPER_N_MEASURES] = {
  "time", "samples", "running", "waiting", "spinning", "blocked",
};

/* A FiresideCaliperRow without its measures, most of which most reports lack. */
typedef struct
{
  FiresideSpan label;
  const char *file;
  double percent;
  gint64 calls;
  double seconds_per_call;
} Row;

FiresideCaliperReport *
fireside_caliper_report_new (void)
{
  FiresideCaliperReport *self = g_new0 (FiresideCaliperReport, 1);

  self->listing = fireside_listing_new ();
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  for (guint i = 0; i < FIRESIDE_CALIPER_N_MEASURES; i++)
    self->measures[i] = g_array_new (FALSE, FALSE, sizeof (double));
  self->frames = g_array_new (FALSE, FALSE, sizeof (FiresideCaliperFrame));
  self->splits = g_array_new (FALSE, FALSE, sizeof (FiresideCaliperSplit));
  return self;
}

void
fireside_caliper_report_free (FiresideCaliperReport *self)
{
  fireside_listing_free (self->listing);
  g_array_unref (self->rows);
  for (guint i = 0; i < FIRESIDE_CALIPER_N_MEASURES; i++)
    g_array_unref (self->measures[i]);
  g_array_unref (self->frames);
  g_array_unref (self->splits);
  g_free (self);
}

void
fireside_caliper_report_add_row (FiresideCaliperReport *self, const FiresideCaliperRow *row)
{
  static const double unknown = NAN;
  Row kept = { fireside_listing_keep (self->listing, row->label),
               fireside_listing_keep (self->listing, row->file).data, row->percent, row->calls,
               row->seconds_per_call };

  for (guint i = 0; i < FIRESIDE_CALIPER_N_MEASURES; i++)
    if (!isnan (row->measures[i]))
      {
        while (self->measures[i]->len < self->rows->len)
          g_array_append_val (self->measures[i], unknown);
        g_array_append_val (self->measures[i], row->measures[i]);
      }

  if (self->rows->len == 0)
    self->first_cumulative = row->cumulative;
  self->last_cumulative = row->cumulative;
  g_array_append_val (self->rows, kept);
}

gboolean
fireside_caliper_report_is_empty (FiresideCaliperReport *self)
{
  return self->rows->len == 0 && self->frames->len == 0
         && !fireside_listing_has_graph (self->listing);
}

gboolean
fireside_caliper_report_check (FiresideCaliperReport *self, GError **error)
{
  return fireside_listing_check (self->listing,
                                 self->rows->len * sizeof (FiresideCaliperRow)
                                     + self->frames->len * sizeof (FiresideCaliperFrame),
                                 error);
}

/* Labels are "module::function". Names that Caliper made up are between asterisks. */
static gboolean
describe (FiresideFunctionInfo *info)
{
  const char *colons = fireside_span_find (info->name, "::");

  if (colons != NULL)
    {
      info->module = fireside_span_between (info->name.data, colons);
      info->name = fireside_span_between (colons + 2, fireside_span_end (info->name));
    }

  if (fireside_span_is (info->name, "*ROOT*"))
    info->kind = FIRESIDE_KIND_GROUP;
  else if (fireside_span_has_prefix (info->name, "*kernel"))
    info->kind = FIRESIDE_KIND_KERNEL;
  else if (fireside_span_has_prefix (info->name, "*"))
    info->kind = FIRESIDE_KIND_UNKNOWN;
  return FALSE;
}

static const Row *
get_row (FiresideCaliperReport *self, guint row)
{
  return &g_array_index (self->rows, Row, row);
}

static guint32
get_function (GPtrArray *nodes, guint i)
{
  return ((const FiresideListingNode *) nodes->pdata[i])->function;
}

static GPtrArray *
join_rows (FiresideCaliperReport *self)
{
  GPtrArray *nodes = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = get_row (self, i);

      /* A name that was cut may belong to an entry of the graph, and must not count twice. */
      double percent = fireside_span_has_suffix (row->label, "...") ? NAN : row->percent;
      FiresideListingNode *node =
          fireside_listing_join_row (self->listing, row->label, percent, row->calls);

      node->file = fireside_span (row->file);
      g_ptr_array_add (nodes, node);
    }
  return nodes;
}

static GPtrArray *
join_frames (FiresideCaliperReport *self)
{
  GPtrArray *nodes = g_ptr_array_new ();

  for (guint i = 0; i < self->frames->len; i++)
    {
      const FiresideCaliperFrame *frame = &g_array_index (self->frames, FiresideCaliperFrame, i);

      g_ptr_array_add (nodes, fireside_listing_ensure (self->listing, frame->index, frame->label));
    }
  return nodes;
}

static guint32
add_percent_metric (FiresideBuilder *builder,
                    const char *name,
                    FiresideEvidence evidence,
                    gboolean is_cut)
{
  guint32 metric =
      fireside_builder_add_metric (builder, name, FIRESIDE_UNIT_PERCENT, DECIMALS, evidence);

  fireside_builder_set_total (builder, metric, fireside_cost_from_double (100, DECIMALS),
                              is_cut ? FIRESIDE_TOTAL_CUT : FIRESIDE_TOTAL_EXACT);
  return metric;
}

static void
add_graph (FiresideCaliperReport *self, FiresideBuilder *builder)
{
  guint32 metric = add_percent_metric (builder, "hits", FIRESIDE_EVIDENCE_ARCS,
                                       fireside_listing_is_partial (self->listing));
  FiresideLazyColumn running = { "total-running", _ ("Total Running"), FIRESIDE_COLUMN_PERCENT };
  FiresideLazyColumn blocked = { "total-blocked", _ ("Total Blocked"), FIRESIDE_COLUMN_PERCENT };

  fireside_listing_add_costs (self->listing, builder, metric, 1);

  for (guint i = 0; i < self->splits->len; i++)
    {
      const FiresideCaliperSplit *split = &g_array_index (self->splits, FiresideCaliperSplit, i);

      fireside_lazy_column_set (&running, builder, split->node->function, split->running);
      fireside_lazy_column_set (&blocked, builder, split->node->function, split->blocked);
    }

  if (self->counts_calls)
    fireside_builder_add_note (builder, _ ("Caliper works out totals from call counts, as if all "
                                           "calls cost the same. With scgprof the counts are "
                                           "sampled, and far below the real ones."));
}

/* Returns the percentage of the run that the rows cover. Caliper cuts summaries off by default. */
static double
get_listed_percent (FiresideCaliperReport *self)
{
  return self->last_cumulative - self->first_cumulative + get_row (self, 0)->percent;
}

static double
get_measure (FiresideCaliperReport *self, guint row, FiresideCaliperMeasure measure)
{
  GArray *values = self->measures[measure];

  return row < values->len ? g_array_index (values, double, row) : NAN;
}

/* Returns the metric, or FIRESIDE_NONE if no row has the measure. */
static guint32
add_measure (FiresideCaliperReport *self,
             FiresideBuilder *builder,
             GPtrArray *nodes,
             FiresideCaliperMeasure measure)
{
  gboolean is_time = measure == FIRESIDE_CALIPER_SECONDS;
  guint decimals = is_time ? DECIMALS : 0;
  double percent = get_listed_percent (self);
  double listed = NAN;
  guint32 metric;

  for (guint i = 0; i < self->rows->len; i++)
    if (!isnan (get_measure (self, i, measure)))
      listed = fmax (listed, 0) + get_measure (self, i, measure);
  if (isnan (listed))
    return FIRESIDE_NONE;

  metric = fireside_builder_add_metric (builder, measure_names[measure],
                                        is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT,
                                        decimals, FIRESIDE_EVIDENCE_FLAT);
  for (guint i = 0; i < self->rows->len; i++)
    fireside_builder_add_costs (
        builder, metric, get_function (nodes, i),
        fireside_cost_from_double (get_measure (self, i, measure), decimals), FIRESIDE_UNKNOWN);

  if (percent <= 0 || percent > WHOLE_PERCENT)
    return metric;

  /* The percentages do not tell how the rest divides into running and blocked. */
  if (measure <= FIRESIDE_CALIPER_SAMPLES)
    fireside_builder_set_total (builder, metric,
                                fireside_cost_from_double (listed * 100 / percent, decimals),
                                FIRESIDE_TOTAL_CUT | FIRESIDE_TOTAL_ESTIMATED);
  else
    fireside_builder_add_note (builder, _ ("The totals of running and blocked samples cover only "
                                           "the functions that are listed."));
  return metric;
}

static void
add_summary (FiresideCaliperReport *self, FiresideBuilder *builder, GPtrArray *nodes)
{
  guint32 seconds = add_measure (self, builder, nodes, FIRESIDE_CALIPER_SECONDS);
  FiresideLazyColumn per_call = { "per-call", _ ("Time per Call"), FIRESIDE_COLUMN_SECONDS };

  for (guint measure = FIRESIDE_CALIPER_SAMPLES; measure < FIRESIDE_CALIPER_N_MEASURES; measure++)
    {
      guint32 samples = add_measure (self, builder, nodes, measure);

      if (samples != FIRESIDE_NONE)
        fireside_builder_set_sample_metric (builder, samples, samples);
      if (measure == FIRESIDE_CALIPER_SAMPLES && seconds != FIRESIDE_NONE)
        fireside_builder_set_sample_metric (builder, seconds, samples);
    }

  for (guint i = 0; i < self->rows->len; i++)
    fireside_lazy_column_set (&per_call, builder, get_function (nodes, i),
                              get_row (self, i)->seconds_per_call);

  if (self->has_unknown_columns)
    fireside_builder_add_aside (builder,
                                _ ("Some columns of the function summary are of an unknown "
                                   "kind, and were skipped."));
}

static void
add_paths (FiresideCaliperReport *self, FiresideBuilder *builder, GPtrArray *nodes)
{
  guint32 metric = add_percent_metric (builder, "hot-paths", FIRESIDE_EVIDENCE_STACKS, TRUE);
  FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };

  for (guint i = self->frames->len; i-- > 0;)
    {
      FiresideCost cost = fireside_cost_from_double (
          g_array_index (self->frames, FiresideCaliperFrame, i).percent, DECIMALS);

      sample.stack = fireside_stack_tree_push (fireside_builder_get_stacks (builder), sample.stack,
                                               get_function (nodes, i), 0);
      if (cost != FIRESIDE_UNKNOWN)
        {
          fireside_builder_add_sample (builder, metric, sample, &cost);
          sample.stack = FIRESIDE_ROOT;
        }
    }

  fireside_builder_add_note (builder, _ ("Only the hottest call paths are listed. Unless they come "
                                         "from cstack, they are Caliper’s guesses."));
}

void
fireside_caliper_report_build (FiresideCaliperReport *self, FiresideBuilder *builder)
{
  g_autoptr (GPtrArray) row_nodes = NULL;
  g_autoptr (GPtrArray) frame_nodes = NULL;

  fireside_listing_close_entry (self->listing);
  row_nodes = join_rows (self);
  frame_nodes = join_frames (self);
  fireside_listing_add_functions (self->listing, builder, describe);

  /* The graph is first, and so the default, because only it has every function. */
  if (fireside_listing_has_graph (self->listing))
    add_graph (self, builder);
  if (self->rows->len > 0)
    add_summary (self, builder, row_nodes);
  if (self->frames->len > 0)
    add_paths (self, builder, frame_nodes);
}
