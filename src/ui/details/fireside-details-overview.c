/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the details pane shows while nothing is selected. */

#include "formats/fireside-format.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-timing-words.h"
#include "render/text/fireside-verdict.h"
#include "ui/details/fireside-details-private.h"

#define N_HOTTEST 6

/* Returns the first few functions, whatever the table shows. */
static GArray *
list_hottest (FiresideDetails *self)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  GArray *ranking = fireside_document_get_part (self->document, &fireside_ranking_part);
  GArray *hottest = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)),
                                         ranking->data, MIN (ranking->len, N_HOTTEST));

  if (ranking->len > N_HOTTEST
      && g_array_index (ranking, guint32, ranking->len - 1)
             == fireside_catalog_get_unlisted (fireside_function_table_get_catalog (table)))
    g_array_append_val (hottest, g_array_index (ranking, guint32, ranking->len - 1));
  if (count_runs (self) > 1)
    fireside_keep_real_changes (hottest, table);
  return hottest;
}

static void
show_hottest (FiresideDetails *self, FiresideDetailsSection *section, GArray *entries)
{
  FiresideFunctionTable *table = fireside_analysis_get_table (self->analysis);
  const FiresideRun *run = fireside_analysis_get_runs (self->analysis, NULL);
  gboolean by_self = fireside_function_table_has_self (table);

  if (fireside_function_table_is_about_spreads (table))
    fireside_details_section_reset (section, _ ("Most Out of Balance"));
  else
    fireside_details_section_reset (section,
                                    by_self ? _ ("Largest Self Costs") : _ ("Largest Totals"));
  for (guint i = 0; i < entries->len; i++)
    {
      guint32 entry = g_array_index (entries, guint32, i);
      const FiresideFigures *figures = fireside_function_table_get (table, entry, 0);
      FiresideCost bound = fireside_function_table_get_bound (table, entry, 0);
      g_autofree char *least = fireside_describe_cost (run, bound, FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *cost =
          bound != FIRESIDE_UNKNOWN
              ? g_strdup_printf (_ ("At least %s with what it calls"), least)
              : fireside_describe_range (run, by_self ? figures->self : figures->total,
                                         by_self ? figures->self : figures->total_max,
                                         FIRESIDE_NUMBERS_LOCAL);

      add_function (self, section, entry, cost);
    }
}

static void
add_count (FiresideDetailsSection *section, const char *label, guint count)
{
  g_autofree char *text = fireside_format_number (count, 0, 0, FIRESIDE_NUMBERS_LOCAL);

  if (count > 0)
    fireside_details_section_add_fact (section, label, text);
}

static void
show_facts (FiresideDetailsSection *section, FiresideProfile *profile)
{
  guint n_metrics, n_functions, n_threads, n_facts;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);
  const FiresideFact *facts = fireside_profile_get_facts (profile, &n_facts);

  fireside_profile_get_functions (profile, &n_functions);
  fireside_profile_get_threads (profile, &n_threads);

  for (guint i = 0; i < MIN (n_metrics, 2 * MAX_ROWS); i++)
    {
      g_autofree char *total = fireside_describe_metric_total (&metrics[i], FIRESIDE_NUMBERS_LOCAL);
      g_autofree char *label = fireside_metric_get_label (&metrics[i]);

      fireside_details_section_add_fact (section, label, total);
    }
  add_count (section, _ ("Functions"), n_functions);
  add_count (section, _ ("Threads"), n_threads);

  for (guint i = 0; i < MIN (n_facts, MAX_ROWS); i++)
    fireside_details_section_add_fact (section, facts[i].label, facts[i].value);
  add_remainder (section, n_facts);
}

static void
show_timing (FiresideDetails *self, FiresideDetailsSection *section)
{
  g_autofree char *timing = fireside_describe_timings (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  if (timing != NULL)
    fireside_details_section_add_fact (section, _ ("Time"), timing);
}

static void
show_notes (FiresideDetails *self, FiresideDetailsSection *section)
{
  g_auto (GStrv) notes = fireside_list_notes (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  fireside_details_section_reset (section, _ ("Notes"));
  for (guint i = 0; i < MAX_ROWS && notes[i] != NULL; i++)
    fireside_details_section_add_text (section, notes[i]);
  add_remainder (section, g_strv_length (notes));
}

static void
show_comparison (FiresideDetails *self)
{
  const FiresideComparison *comparison = fireside_analysis_get_comparison (self->analysis);
  g_auto (GStrv) causes = fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_LOCAL);
  g_autoptr (GArray) hottest = list_hottest (self);
  guint n_waits = comparison->elapsed.wait.entry != FIRESIDE_NONE;
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (self->analysis, &n_runs);

  set_heading (self, _ ("Comparison"), "");

  fireside_details_section_reset (self->sections[0], _ ("Causes"));
  if (n_waits > 0)
    add_function (self, self->sections[0], comparison->elapsed.wait.entry, causes[0]);
  for (guint i = 0; i < comparison->causes->len; i++)
    add_function (self, self->sections[0],
                  g_array_index (comparison->causes, FiresideCause, i).entry, causes[n_waits + i]);

  fireside_details_section_reset (self->sections[2], _ ("Runs"));
  for (guint i = 0; i < MIN (n_runs, MAX_ROWS); i++)
    {
      g_autofree char *total = fireside_describe_total (&runs[i], FIRESIDE_NUMBERS_LOCAL);

      fireside_details_section_add_fact (self->sections[2], runs[i].name, total);
    }
  add_remainder (self->sections[2], n_runs);
  show_timing (self, self->sections[2]);

  fireside_details_section_reset (self->sections[1], _ ("Other Real Changes"));
  for (guint i = 0; i < hottest->len; i++)
    {
      guint32 entry = g_array_index (hottest, guint32, i);
      g_autofree char *change = fireside_describe_change (comparison, &comparison->changes[entry],
                                                          FIRESIDE_NUMBERS_LOCAL);

      if (fireside_comparison_find_cause (comparison, entry) == FIRESIDE_NONE)
        add_function (self, self->sections[1], entry, change);
    }

  show_notes (self, self->sections[3]);
}

static void
show_profile (FiresideDetails *self)
{
  FiresideProfile *profile = fireside_analysis_get_runs (self->analysis, NULL)->profile;
  const char *title = fireside_profile_get_title (profile);
  g_autoptr (GArray) hottest = list_hottest (self);

  set_heading (self, title != NULL ? title : fireside_profile_get_name (profile),
               _ (fireside_format_find (fireside_profile_get_format (profile))->title));
  show_notes (self, self->sections[0]);
  show_hottest (self, self->sections[1], hottest);
  fireside_details_section_reset (self->sections[2], _ ("Profile"));
  show_timing (self, self->sections[2]);
  show_facts (self->sections[2], profile);
}

void
fireside_details_show_overview (FiresideDetails *self)
{
  (count_runs (self) > 1 ? show_comparison : show_profile) (self);
}
