/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/fireside-measures.h"

#include <glib/gi18n.h>

#include "analysis/table/fireside-function-table-private.h"

#define IPC "ipc"
#define PER_CALL "per-call"
#define N_GROUPINGS (FIRESIDE_BY_FILE + 1)

/* A quotient of fewer samples is mostly noise. */
#define MIN_SAMPLES 10

typedef struct
{
  gsize is_made;                /* for g_once_init_enter() */
  FiresideFunctionTable *table; /* NULL if the metric cannot follow the query */
  FiresideRun run;
} Figures;

struct _FiresideMeasures
{
  FiresideAnalysis *analysis;
  const FiresideRun *run;
  const FiresideMetric *metrics;
  guint n_metrics;
  GArray *measures;
  Figures *figures; /* by metric and grouping */

  const FiresideMetric *instructions;
  const FiresideMetric *cycles;
  const FiresideColumn *calls;
};

static void
clear_measure (gpointer data)
{
  FiresideMeasure *measure = data;

  g_free (measure->name);
  g_free (measure->label);
}

static void
add_measure (FiresideMeasures *self, FiresideMeasure measure)
{
  g_array_append_val (self->measures, measure);
}

/* Calls are counted over the whole run, so they cannot divide a cost that was filtered. */
static const FiresideColumn *
find_calls (FiresideMeasures *self)
{
  guint n_columns;
  const FiresideColumn *columns = fireside_profile_get_columns (self->run->profile, &n_columns);

  if (fireside_query_is_filtered (fireside_analysis_get_query (self->analysis))
      || fireside_analysis_is_estimated (self->analysis)
      || fireside_catalog_is_matched (fireside_analysis_get_catalog (self->analysis))
      || self->run->metric->unit == FIRESIDE_UNIT_PERCENT)
    return NULL;

  for (guint i = 0; i < n_columns; i++)
    if (g_str_equal (columns[i].id, "calls"))
      return &columns[i];
  return NULL;
}

FiresideMeasures *
fireside_measures_new (FiresideAnalysis *analysis)
{
  FiresideMeasures *self = g_new0 (FiresideMeasures, 1);
  guint n_runs;

  self->analysis = g_object_ref (analysis);
  self->run = fireside_analysis_get_runs (analysis, &n_runs);
  self->measures = g_array_new (FALSE, FALSE, sizeof (FiresideMeasure));
  g_array_set_clear_func (self->measures, clear_measure);
  if (n_runs > 1)
    return self;

  self->metrics = fireside_profile_get_metrics (self->run->profile, &self->n_metrics);
  self->figures = g_new0 (Figures, (gsize) self->n_metrics * N_GROUPINGS);
  for (const FiresideMetric *metric = self->metrics; metric < self->metrics + self->n_metrics;
       metric++)
    add_measure (self, (FiresideMeasure){
                           metric->name,
                           metric->is_derived ? g_strdup_printf (_ ("%s (derived)"), metric->name)
                                              : g_strdup (metric->name),
                           fireside_metric_get_label (metric), metric->unit, metric });

  if (fireside_find_instructions_and_cycles (self->run->profile, &self->instructions,
                                             &self->cycles))
    add_measure (self,
                 (FiresideMeasure){ IPC, g_strdup (_ ("IPC")),
                                    g_strdup (_ ("Instructions per cycle")), FIRESIDE_UNIT_COUNT });

  self->calls = find_calls (self);
  if (self->calls != NULL)
    add_measure (self,
                 (FiresideMeasure){ PER_CALL, g_strdup (_ ("per Call")),
                                    g_strdup_printf (_ ("%s per call"), self->run->metric->name),
                                    self->run->metric->unit });
  return self;
}

void
fireside_measures_free (FiresideMeasures *self)
{
  for (guint i = 0; i < self->n_metrics * N_GROUPINGS; i++)
    g_clear_pointer (&self->figures[i].table, fireside_function_table_unref);
  g_free (self->figures);
  g_array_unref (self->measures);
  g_object_unref (self->analysis);
  g_free (self);
}

const FiresideMeasure *
fireside_measures_list (FiresideMeasures *self, guint *n_measures)
{
  *n_measures = self->measures->len;
  return (const FiresideMeasure *) (gpointer) self->measures->data;
}

const FiresideMeasure *
fireside_measures_find (FiresideMeasures *self, const char *column, gboolean *of_total)
{
  *of_total = g_str_has_prefix (column, FIRESIDE_TOTAL_PREFIX);
  column += *of_total ? strlen (FIRESIDE_TOTAL_PREFIX) : 0;
  for (guint i = 0; i < self->measures->len; i++)
    if (g_str_equal (g_array_index (self->measures, FiresideMeasure, i).id, column))
      return &g_array_index (self->measures, FiresideMeasure, i);
  return NULL;
}

static const Figures *
get_figures (FiresideMeasures *self, const FiresideMetric *metric, FiresideGrouping grouping)
{
  Figures *figures = &self->figures[(metric - self->metrics) * N_GROUPINGS + grouping];

  if (g_once_init_enter (&figures->is_made))
    {
      figures->table =
          fireside_analysis_make_table_in (self->analysis, metric, grouping, &figures->run);
      g_once_init_leave (&figures->is_made, TRUE);
    }
  return figures;
}

static double
get_cost (FiresideMeasures *self,
          const FiresideMetric *metric,
          FiresideGrouping grouping,
          guint32 entry,
          gboolean of_total)
{
  FiresideFunctionTable *table = get_figures (self, metric, grouping)->table;
  const FiresideFigures *figures =
      table != NULL ? fireside_function_table_get (table, entry, 0) : NULL;

  /* A report that has no row for a function has not said that it costs nothing. */
  if (figures == NULL || (!figures->is_present && !fireside_metric_has_samples (metric))
      || (of_total
          && (figures->total != figures->total_max || !fireside_function_table_has_total (table))))
    return NAN;
  return fireside_cost_to_double (of_total ? figures->total : figures->self, metric->decimals);
}

static gboolean
has_enough_samples (FiresideMeasures *self, const FiresideMetric *metric, double cost)
{
  return metric->sample_metric == FIRESIDE_NONE
         || cost * (double) self->metrics[metric->sample_metric].total
                >= MIN_SAMPLES * fireside_cost_to_double (metric->total, metric->decimals);
}

double
fireside_measures_get (FiresideMeasures *self,
                       const FiresideMeasure *measure,
                       FiresideGrouping grouping,
                       guint32 entry,
                       gboolean of_total)
{
  double dividend, divisor = NAN;

  if (measure->metric != NULL)
    return get_cost (self, measure->metric, grouping, entry, of_total);

  if (g_str_equal (measure->id, IPC))
    {
      dividend = get_cost (self, self->instructions, grouping, entry, of_total);
      divisor = get_cost (self, self->cycles, grouping, entry, of_total);
      if (!has_enough_samples (self, self->instructions, dividend)
          || !has_enough_samples (self, self->cycles, divisor))
        return NAN;
    }
  else
    {
      dividend = get_cost (self, self->run->metric, grouping, entry, of_total);
      if (entry < self->calls->cells->len)
        divisor = g_array_index (self->calls->cells, FiresideCell, entry).number;
    }
  return divisor > 0 ? dividend / divisor : NAN;
}

double
fireside_measures_get_whole (FiresideMeasures *self,
                             const FiresideMeasure *measure,
                             FiresideGrouping grouping)
{
  const FiresideMetric *metric = measure->metric;

  if (metric == NULL || get_figures (self, metric, grouping)->table == NULL)
    return NAN;
  return fabs (fireside_cost_to_double (
      metric->baseline > 0 ? metric->baseline : get_figures (self, metric, grouping)->run.total,
      metric->decimals));
}

static void
clear_column (gpointer data)
{
  FiresideColumn *column = data;

  g_free ((char *) column->id);
  g_free ((char *) column->title);
  g_array_unref (column->cells);
}

static FiresideColumn
make_column (FiresideMeasures *self,
             const FiresideMeasure *measure,
             FiresideGrouping grouping,
             gboolean of_total)
{
  guint n_entries = fireside_catalog_get_n_entries (fireside_analysis_get_catalog (self->analysis));
  g_autofree char *title =
      g_strdup_printf (of_total ? _ ("Total %s") : _ ("Self %s"), measure->name);
  FiresideColumn column = {
    .id = g_strconcat (of_total ? FIRESIDE_TOTAL_PREFIX : "", measure->id, NULL),
    .title = fireside_analysis_is_estimated (self->analysis)
                 ? g_strdup_printf (_ ("%s (estimated)"), title)
                 : g_strdup (title),
    .type = FIRESIDE_COLUMN_MEASURE,
    .cells = g_array_sized_new (FALSE, FALSE, sizeof (FiresideCell), n_entries),
    .unit = measure->unit,
    .whole = fireside_measures_get_whole (self, measure, grouping),
  };

  for (guint32 entry = 0; entry < n_entries; entry++)
    g_array_append_vals (
        column.cells,
        &(FiresideCell){ fireside_measures_get (self, measure, grouping, entry, of_total) }, 1);
  return column;
}

FiresideFunctionTable *
fireside_measures_make_table (FiresideMeasures *self,
                              FiresideGrouping grouping,
                              const char *const *columns)
{
  g_autoptr (FiresideFunctionTable) table = fireside_analysis_make_table (self->analysis, grouping);
  g_autoptr (GArray) added = g_array_new (FALSE, FALSE, sizeof (FiresideColumn));

  g_array_set_clear_func (added, clear_column);
  for (guint i = 0; columns != NULL && columns[i] != NULL; i++)
    {
      gboolean of_total;
      const FiresideMeasure *measure = fireside_measures_find (self, columns[i], &of_total);
      FiresideColumn column;

      if (measure == NULL)
        continue;
      column = make_column (self, measure, grouping, of_total);
      g_array_append_val (added, column);
    }
  return added->len > 0 ? fireside_function_table_extend (table, added) : g_steal_pointer (&table);
}
