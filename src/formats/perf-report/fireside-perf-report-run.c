/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each event of a report is a metric. On a processor with several kinds of core, an event has a
 * table for each kind, whose shares are of that kind alone. Weighed by the tables' event counts,
 * they become shares of the whole: 50% of 100 cycles and 10% of 900 are 14% of 1,000. */

#include "formats/perf-report/fireside-perf-report-run.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/perf-report/fireside-perf-report-graph.h"

/* Weighed shares get this many more decimals, so that those of a small table do not vanish. */
#define MORE_DECIMALS 4

#define SEVERAL_FUNCTIONS (FIRESIDE_NONE - 1)

/* The figures of one event in one table. */
typedef struct
{
  const FiresideReportTable *table;
  guint event;
  const char *full_name;
  FiresideSpan core;
} Part;

/* The parts that make one metric. */
typedef struct
{
  FiresideBuilder *builder;
  const char *name;
  const Part *parts;
  guint n_parts;
} Event;

static FiresideCost
add_up (const Part *part, FiresideReportColumn column)
{
  return fireside_report_table_add_up (part->table, part->event, column);
}

/* The header's figures are sums over a group's events, so they hold only for a single event. */
static gint64
get_stated (const Part *part, FiresideReportColumn column)
{
  if (fireside_report_table_count_events (part->table) > 1)
    return FIRESIDE_UNKNOWN;
  return column == FIRESIDE_REPORT_PERIOD ? part->table->period : part->table->n_samples;
}

/* Returns the fraction of the whole that the rows hold: 1, unless more is missing than rounding
 * explains. */
static double
get_listed (const Part *part)
{
  FiresideCost shares = add_up (part, FIRESIDE_REPORT_SELF);

  return part->table->heading.has[FIRESIDE_REPORT_SELF]
                 && 2 * (FIRESIDE_REPORT_WHOLE - shares) > (gint64) part->table->entries->len
             ? (double) shares / FIRESIDE_REPORT_WHOLE
             : 1;
}

/* Returns whether each row's share of @column equals its Self. Children is a share of the periods,
 * and only then can it be converted to the unit of @column. */
static gboolean
is_proportional (const Part *part, FiresideReportColumn column, FiresideCost total)
{
  for (guint i = 0; i < part->table->entries->len; i++)
    {
      const FiresideCost *figures = fireside_report_table_get_figures (part->table, i, part->event);

      if (fabs ((double) figures[column] * FIRESIDE_REPORT_WHOLE / (double) total
                - (double) figures[FIRESIDE_REPORT_SELF])
          > 0.51)
        return FALSE;
    }
  return total > 0;
}

static FiresideCost
scale (FiresideCost share, double per_share)
{
  return share != FIRESIDE_UNKNOWN ? llround ((double) share * per_share) : share;
}

/* @per_share is how much of the metric a hundredth of a percent is, or NaN. */
static FiresideRow
make_row (const FiresideCost *figures, FiresideReportColumn column, double per_share)
{
  FiresideCost children = figures[FIRESIDE_REPORT_CHILDREN];
  FiresideRow row = { .self = figures[column], FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN };

  if (column == FIRESIDE_REPORT_SELF)
    {
      row.self = scale (row.self, per_share);
      row.total = row.total_max = scale (children, per_share);
    }
  else if (children != FIRESIDE_UNKNOWN && !isnan (per_share))
    {
      /* The total is a range: all counts that round to this share. */
      row.total =
          MAX (fireside_cost_from_double (ceil (((double) children - 0.501) * per_share), 0),
               MAX (row.self, 0));
      row.total_max =
          MAX (fireside_cost_from_double (
                   floor (MIN ((double) children + 0.501, FIRESIDE_REPORT_WHOLE) * per_share), 0),
               row.total);
    }
  return row;
}

/* perf has a row for each symbol, so rows that agree in every key are overloads or static
 * namesakes. Only a JIT's recompilations, and the places where code is inlined, are one function.
 */
static guint32
number_namesake (FiresideIdMap *latest, const FiresideReportEntry *entry)
{
  guint32 variant = fireside_id_map_get (latest, entry->keys) + 1;

  if (entry->is_inlined || entry->kind == FIRESIDE_KIND_JIT || entry->kind == FIRESIDE_KIND_UNKNOWN)
    return 0;
  fireside_id_map_set (latest, entry->keys, variant);
  return variant;
}

/* Returns how much of the metric one unit of a call graph is, or NaN. */
static double
weigh_graph_unit (const Part *part,
                  FiresideReportColumn unit,
                  FiresideReportColumn column,
                  double per_share)
{
  FiresideCost whole = MAX (get_stated (part, unit), add_up (part, unit));

  if (unit == FIRESIDE_REPORT_SELF)
    return per_share;
  if (unit == column)
    return 1;
  if ((unit == FIRESIDE_REPORT_PERIOD && whole > 0)
      || (unit == FIRESIDE_REPORT_SAMPLES && part->table->heading.has[unit]
          && is_proportional (part, unit, whole)))
    return per_share * FIRESIDE_REPORT_WHOLE / (double) whole;
  return NAN;
}

/* A graph has only names. @functions has the function of each name that has a row, or
 * SEVERAL_FUNCTIONS. A function with no self cost has no row unless there is Children. */
static guint32
find_function (FiresideBuilder *builder,
               const Part *part,
               const FiresideIdMap *functions,
               guint32 name)
{
  FiresideFunctionInfo info = { fireside_string_pool_get (part->table->texts, name) };
  guint32 function = fireside_id_map_get (functions, name);

  info.kind = fireside_guess_kind (info.name, FIRESIDE_NO_SPAN);
  return function != FIRESIDE_NONE ? function : fireside_builder_add_function (builder, &info);
}

static void
add_calls (FiresideBuilder *builder,
           guint32 metric,
           const Part *part,
           const FiresideIdMap *functions,
           FiresideReportColumn column,
           double per_share)
{
  FiresideReportColumn unit;
  g_autoptr (GArray) calls = fireside_report_find_calls (part->table, &unit);
  double weight = weigh_graph_unit (part, unit, column, per_share);
  gboolean has_namesakes = FALSE;

  for (guint i = 0; i < calls->len; i++)
    {
      const FiresideReportCall *call = &g_array_index (calls, FiresideReportCall, i);
      FiresideArc arc = { find_function (builder, part, functions, call->caller),
                          find_function (builder, part, functions, call->callee), FIRESIDE_UNKNOWN,
                          FIRESIDE_UNKNOWN };

      /* The cost of a recursive call is already part of the outer call's. */
      if (arc.caller != arc.callee && !isnan (call->cost * weight))
        arc.cost = fireside_cost_from_double (call->cost * weight, 0);
      if (arc.caller == SEVERAL_FUNCTIONS || arc.callee == SEVERAL_FUNCTIONS)
        has_namesakes = TRUE;
      else
        fireside_builder_add_arc (builder, metric, &arc);
    }

  if (calls->len == 0)
    return;
  fireside_builder_set_evidence (builder, metric, FIRESIDE_EVIDENCE_ARCS);
  fireside_builder_add_aside (builder, _ ("perf leaves small branches out of its call graphs, so "
                                          "calls may be missing or cost more than is shown."));
  if (has_namesakes)
    fireside_builder_add_aside (builder,
                                _ ("The calls of functions that share a name are left out, since "
                                   "perf’s call graphs do not tell them apart."));
}

static void
name_function (FiresideIdMap *functions, guint32 name, guint32 function)
{
  guint32 other = fireside_id_map_get (functions, name);

  if (name != FIRESIDE_NONE)
    fireside_id_map_set (functions, name,
                         other == FIRESIDE_NONE || other == function ? function
                                                                     : SEVERAL_FUNCTIONS);
}

static void
add_rows (FiresideBuilder *builder,
          guint32 metric,
          const Part *part,
          FiresideReportColumn column,
          double per_share)
{
  g_auto (FiresideIdMap) variants = { 0 }, functions = { 0 };
  gboolean has_graphs = part->event == 0 && part->table->frames->len > 0;

  for (guint i = 0; i < part->table->entries->len; i++)
    {
      const FiresideReportEntry *entry =
          &g_array_index (part->table->entries, FiresideReportEntry, i);
      FiresideFunctionInfo info = { entry->name, entry->module, .kind = entry->kind,
                                    .variant = number_namesake (&variants, entry) };
      FiresideRow row = make_row (fireside_report_table_get_figures (part->table, i, part->event),
                                  column, per_share);

      row.function = fireside_builder_add_function (builder, &info);
      row.thread = fireside_add_perf_thread (builder, entry->thread, FIRESIDE_UNKNOWN, entry->tid,
                                             part->core);
      fireside_builder_add_row (builder, metric, &row);
      if (has_graphs)
        name_function (&functions, fireside_string_pool_find (part->table->texts, entry->name),
                       row.function);
      if (entry->line > 0 && row.self > 0)
        fireside_builder_add_line_cost (
            builder, metric,
            &(FiresideLineCost){ row.function,
                                 fireside_builder_add_location (builder, entry->file, 0),
                                 entry->line, FALSE, row.self });
    }

  if (has_graphs)
    add_calls (builder, metric, part, &functions, column, per_share);
}

/* A group may have one event twice, and each is a metric of its own. */
static guint32
add_metric (FiresideBuilder *builder, const char *name, FiresideUnit unit, guint decimals)
{
  guint n_metrics = fireside_builder_get_n_metrics (builder);
  g_autofree char *numbered = g_strdup_printf ("%s %u", name, n_metrics + 1);

  if (fireside_builder_add_metric (builder, name, unit, decimals, FIRESIDE_EVIDENCE_FLAT)
      == n_metrics)
    return n_metrics;
  return fireside_builder_add_metric (builder, numbered, unit, decimals, FIRESIDE_EVIDENCE_FLAT);
}

/* Fills @metric from the column of samples or of periods. */
static void
add_counts (const Event *event, guint32 metric, FiresideReportColumn column)
{
  FiresideTotalFlags flags = FIRESIDE_TOTAL_EXACT;
  FiresideCost whole = 0;

  for (const Part *part = event->parts; part < event->parts + event->n_parts; part++)
    {
      FiresideCost total = add_up (part, column);
      double listed = get_listed (part);

      if (get_stated (part, column) > total)
        {
          total = get_stated (part, column);
          flags |= FIRESIDE_TOTAL_CUT;
        }
      else if (listed < 1 && listed > 0 && total != FIRESIDE_UNKNOWN)
        {
          total = fireside_cost_from_double ((double) total / listed, 0);
          flags |= FIRESIDE_TOTAL_CUT | FIRESIDE_TOTAL_ESTIMATED;
        }

      add_rows (event->builder, metric, part, column,
                is_proportional (part, column, total) ? (double) total / FIRESIDE_REPORT_WHOLE
                                                      : NAN);
      whole = fireside_cost_add (whole, total);
    }

  if (flags != FIRESIDE_TOTAL_EXACT)
    fireside_builder_set_total (event->builder, metric, whole, flags);
}

/* Returns 0 unless every part has an event count. */
static double
add_up_periods (const Event *event)
{
  double sum = 0;

  for (guint i = 0; i < event->n_parts; i++)
    {
      gint64 period = get_stated (&event->parts[i], FIRESIDE_REPORT_PERIOD);

      if (period <= 0)
        return 0;
      sum += (double) period;
    }
  return sum;
}

static gboolean
is_cut (const Event *event)
{
  for (guint i = 0; i < event->n_parts; i++)
    if (get_listed (&event->parts[i]) < 1)
      return TRUE;
  return FALSE;
}

static gboolean
all_have (const Event *event, FiresideReportColumn column)
{
  for (guint i = 0; i < event->n_parts; i++)
    if (!event->parts[i].table->heading.has[column])
      return FALSE;
  return TRUE;
}

static guint32
add_shares (const Event *event)
{
  guint more = event->n_parts > 1 ? MORE_DECIMALS : 0;
  guint32 metric = add_metric (event->builder, event->name, FIRESIDE_UNIT_PERCENT,
                               FIRESIDE_REPORT_DECIMALS + more);

  for (const Part *part = event->parts; part < event->parts + event->n_parts; part++)
    add_rows (event->builder, metric, part, FIRESIDE_REPORT_SELF,
              more > 0 ? pow (10, more) * (double) part->table->period / add_up_periods (event)
                       : 1);
  fireside_builder_set_total (event->builder, metric,
                              fireside_cost_from_double (FIRESIDE_REPORT_WHOLE, more),
                              is_cut (event) ? FIRESIDE_TOTAL_CUT : FIRESIDE_TOTAL_EXACT);
  return metric;
}

static void
add_event (const Event *event)
{
  FiresideBuilder *builder = event->builder;
  gboolean is_time = fireside_event_is_clock (event->name);
  FiresideUnit unit = is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT;
  guint decimals = is_time ? 9 : 0;
  gboolean has_periods = all_have (event, FIRESIDE_REPORT_PERIOD);
  guint32 leader =
      has_periods ? add_metric (builder, event->name, unit, decimals) : add_shares (event);

  if (has_periods)
    add_counts (event, leader, FIRESIDE_REPORT_PERIOD);

  if (all_have (event, FIRESIDE_REPORT_SAMPLES))
    {
      g_autofree char *name = g_strconcat (event->name, " samples", NULL);
      guint32 count = add_metric (builder, leader == 0 ? "samples" : name, FIRESIDE_UNIT_COUNT, 0);
      double n_samples = 0;

      add_counts (event, count, FIRESIDE_REPORT_SAMPLES);
      fireside_builder_set_sample_metric (builder, leader, count);
      for (guint i = 0; i < event->n_parts; i++)
        n_samples += (double) add_up (&event->parts[i], FIRESIDE_REPORT_SAMPLES);
      if (!is_cut (event))
        fireside_builder_set_period (builder, count, fireside_span (event->name), unit,
                                     add_up_periods (event) / pow (10, decimals) / n_samples);
    }

  if (event->parts->table->events->len > 0)
    fireside_builder_add_fact (builder, _ ("Event"), fireside_span (event->name));
}

/* An event that names no kind of core has counted on all of them already. */
static gboolean
can_be_added_up (const Event *event)
{
  for (guint i = 0; i < event->n_parts; i++)
    for (guint j = 0; j < i; j++)
      if (event->parts[i].core.length == 0 || event->parts[j].core.length == 0
          || fireside_span_equal (event->parts[i].core, event->parts[j].core))
        return FALSE;
  return event->n_parts == 1 || all_have (event, FIRESIDE_REPORT_PERIOD)
         || add_up_periods (event) > 0;
}

static void
add_parts (FiresideBuilder *builder, const char *name, const GArray *parts)
{
  Event event = { builder, name, &g_array_index (parts, Part, 0), parts->len };

  if (can_be_added_up (&event))
    {
      add_event (&event);
      return;
    }

  if (event.parts->core.length > 0 && add_up_periods (&event) == 0)
    fireside_builder_add_note (
        builder,
        _ ("Each kind of core is a metric of its own, since the report has no event counts "
           "to weigh them by. Run “perf report --stdio --show-total-period”."));
  for (guint i = 0; i < event.n_parts && fireside_builder_check (builder, NULL); i++)
    add_event (&(Event){ builder, event.parts[i].full_name, &event.parts[i], 1 });
}

void
fireside_report_add_tables (FiresideBuilder *builder, const GPtrArray *tables)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) parts_of_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < tables->len; i++)
    {
      const FiresideReportTable *table = tables->pdata[i];

      for (guint event = 0; event < fireside_report_table_count_events (table); event++)
        {
          Part part = { table, event,
                        table->events->len > 0 ? table->events->pdata[event] : "overhead" };
          g_autofree char *name = fireside_split_perf_event (part.full_name, &part.core);
          GArray *parts = g_hash_table_lookup (parts_of_name, name);

          if (parts == NULL)
            {
              parts = g_array_new (FALSE, FALSE, sizeof (Part));
              g_hash_table_insert (parts_of_name, name, parts);
              g_ptr_array_add (names, g_steal_pointer (&name));
            }
          g_array_append_val (parts, part);
        }
    }

  for (guint i = 0; i < names->len && fireside_builder_check (builder, NULL); i++)
    add_parts (builder, names->pdata[i], g_hash_table_lookup (parts_of_name, names->pdata[i]));
}
