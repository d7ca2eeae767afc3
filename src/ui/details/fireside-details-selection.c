/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the details pane shows of the selected function, module or file. */

#include "render/text/fireside-describe.h"
#include "render/text/fireside-headline.h"
#include "render/text/fireside-verdict.h"
#include "ui/details/fireside-details-private.h"
#include "ui/details/fireside-measure-grid.h"
#include "ui/details/fireside-strand-chart.h"

static void
add_change (FiresideDetailsSection *section,
            const FiresideComparison *comparison,
            const char *label,
            FiresideChange change)
{
  g_autofree char *figures = fireside_describe_change (comparison, &change, FIRESIDE_NUMBERS_LOCAL);
  g_autofree char *judged = g_strjoin (", ", label,
                                       change.verdict == FIRESIDE_SAME && change.certain != 0
                                           ? fireside_get_no_change_label (comparison)
                                           : NULL,
                                       NULL);

  if (!isnan (change.base) || !isnan (change.new) || change.certain != 0)
    fireside_details_section_add_fact (section, judged, figures);
}

static void
show_changes (FiresideDetails *self, FiresideDetailsSection *section, FiresideFunctionTable *table)
{
  const FiresideComparison *comparison = fireside_function_table_get_comparison (table);
  guint cause = fireside_comparison_find_cause (comparison, self->entry);
  guint32 wait = comparison->elapsed.wait.entry;
  g_auto (GStrv) causes = fireside_list_causes (self->analysis, FIRESIDE_NUMBERS_LOCAL);

  if (wait == self->entry)
    fireside_details_section_add_text (section, causes[0]);
  if (cause != FIRESIDE_NONE)
    fireside_details_section_add_text (section, causes[cause + (wait != FIRESIDE_NONE)]);
  add_change (section, comparison, comparison->by_total ? _ ("Total") : _ ("Self"),
              comparison->changes[self->entry]);
  if (!comparison->by_total && fireside_function_table_has_total (table))
    add_change (section, comparison, _ ("Total"), fireside_judge_total (table, self->entry));
}

/* What the runs themselves call a matched function, where that is more than its matched name. */
static void
show_originals (FiresideDetails *self, FiresideDetailsSection *section, guint n_runs)
{
  const FiresideFunction *matched = get_function (self, self->entry);
  guint count = 0;

  fireside_details_section_reset (section, _ ("Original Names"));
  for (guint run = 0; run < n_runs; run++)
    {
      g_autoptr (GPtrArray) originals = fireside_catalog_list_originals (
          fireside_analysis_get_catalog (self->analysis), self->entry, run);

      for (guint i = 0; i < originals->len; i++)
        {
          const FiresideFunction *original = originals->pdata[i];
          gboolean has_moved = original->module != NULL
                               && !g_str_equal (fireside_path_get_name (original->module),
                                                fireside_path_get_name (matched->module));
          g_autofree char *text =
              g_strjoin (" · ", original->name,
                         has_moved ? fireside_path_get_name (original->module) : NULL, NULL);

          if (!g_str_equal (text, matched->name) && count++ < MAX_ROWS)
            fireside_details_section_add_fact (
                section, fireside_analysis_get_runs (self->analysis, NULL)[run].name, text);
        }
    }
  add_remainder (section, count);
}

static void
show_figures (FiresideDetails *self, FiresideDetailsSection *section, FiresideFunctionTable *table)
{
  g_autoptr (FiresideSheet) sheet = fireside_sheet_new_for_table (self->analysis, table);
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (sheet, &n_fields);

  for (guint i = 1; i < n_fields; i++)
    {
      g_autofree char *text =
          fireside_sheet_describe (sheet, self->entry, i, FIRESIDE_NUMBERS_LOCAL);

      if (fields[i].kind != FIRESIDE_FIELD_MODULE && fields[i].kind != FIRESIDE_FIELD_FILE
          && fields[i].kind != FIRESIDE_FIELD_SPARKS && *text != '\0')
        fireside_details_section_add_fact (section, fields[i].title, text);
    }
}

static void
show_neighbours (FiresideDetails *self,
                 FiresideDetailsSection *section,
                 const char *title,
                 GArray *neighbours)
{
  fireside_details_section_reset (section, title);
  for (guint i = 0; i < MIN (neighbours->len, MAX_ROWS); i++)
    {
      const FiresideCall *call = &g_array_index (neighbours, FiresideCall, i);
      g_autofree char *figures =
          fireside_describe_call (self->analysis, call, FIRESIDE_NUMBERS_LOCAL);

      add_function (self, section, call->entry, figures);
    }
  add_remainder (section, neighbours->len);
}

static char *
describe_place (const FiresideFunction *function)
{
  GString *place = g_string_new (function->module);

  if (function->file != NULL)
    g_string_append_printf (place, "%s%s", place->len > 0 ? " · " : "", function->file);
  if (function->file != NULL && function->line > 0)
    g_string_append_printf (place, ":%u", function->line);
  return g_string_free (place, FALSE);
}

void
fireside_details_show_selection (FiresideDetails *self)
{
  const FiresideFunction *function = get_function (self, self->entry);
  const FiresideSelectionFacts *facts =
      fireside_document_get_part (self->document, &fireside_selection_part);
  g_autofree char *place = describe_place (function);
  g_autofree char *name = g_strconcat (function->name, function->signature, NULL);
  g_autofree char *title = fireside_name_fold (name);
  g_autofree char *whole_name = fireside_name_limit (name);

  set_heading (self, title, place);
  gtk_label_set_text (self->whole_name, whole_name);
  gtk_widget_set_visible (GTK_WIDGET (self->whole_name), !g_str_equal (title, whole_name));
  (count_runs (self) > 1 ? show_changes : show_figures) (self, self->sections[0], facts->table);
  if (facts->strand_costs != NULL && facts->strand_costs->len > 1
      && fireside_function_table_get_spreads (facts->table)->entries[self->entry].most > 0)
    fireside_details_section_add_widget (
        self->sections[0],
        fireside_strand_chart_new (
            fireside_function_table_get_spreads (facts->table), self->entry, facts->strand_costs,
            fireside_analysis_get_runs (self->analysis, NULL)->metric->unit));
  show_originals (self, self->sections[4], count_runs (self));
  fireside_details_section_reset (self->sections[3], _ ("All Metrics"));
  if (facts->measures->len > 0)
    fireside_details_section_add_widget (self->sections[3],
                                         fireside_measure_grid_new (facts->measures));

  if (facts->calls != NULL)
    {
      show_neighbours (self, self->sections[1], _ ("Callers"),
                       facts->calls->neighbours[FIRESIDE_CALLER]);
      show_neighbours (self, self->sections[2], _ ("Callees"),
                       facts->calls->neighbours[FIRESIDE_CALLEE]);
    }
  else if (self->entry
           == fireside_catalog_get_unlisted (fireside_analysis_get_catalog (self->analysis)))
    {
      fireside_details_section_add_text (
          self->sections[1],
          _ ("This is the part of the total that the report gives to no function."));
    }
  else if (function->kind != FIRESIDE_KIND_GROUP)
    {
      fireside_details_section_add_text (self->sections[1],
                                         _ ("This report does not say who calls whom."));
    }
}
