/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "test-dump.h"

#include "model/fireside-profile-private.h"
#include "model/fireside-tracks.h"

typedef struct
{
  GString *text;
  gboolean with_private;
} Dump;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH(type, item, array)                                                                    \
  for (const type *item = (array) != NULL && (array)->len > 0 ? (gpointer) (array)->data : NULL;   \
       item != NULL;                                                                               \
       item = item != &g_array_index (array, type, (array)->len - 1) ? item + 1 : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

#define NUMBERS(...)                                                                               \
  add_numbers (self, (const gint64[]){ __VA_ARGS__ },                                              \
               sizeof ((const gint64[]){ __VA_ARGS__ }) / sizeof (gint64))

#define TEXTS(...)                                                                                 \
  add_texts (self, (const char *[]){ __VA_ARGS__ },                                                \
             sizeof ((const char *[]){ __VA_ARGS__ }) / sizeof (char *))

static void
add_numbers (Dump *self, const gint64 *numbers, gsize n_numbers)
{
  for (gsize i = 0; i < n_numbers; i++)
    g_string_append_printf (self->text, "%" G_GINT64_FORMAT " ", numbers[i]);
  g_string_append_c (self->text, '\n');
}

static void
add_texts (Dump *self, const char *const *texts, gsize n_texts)
{
  for (gsize i = 0; self->with_private && i < n_texts; i++)
    g_string_append_printf (self->text, "%s|", texts[i] ?: "(none)");
}

static void
add_double (Dump *self, double number)
{
  g_string_append_printf (self->text, "%a ", isnan (number) ? NAN : number);
}

static void
dump_metric (Dump *self, FiresideProfile *profile, const FiresideMetric *metric)
{
  FiresideMetricSites sites = fireside_profile_get_metric_sites (profile, metric);
  g_autoptr (GArray) site_costs = fireside_profile_list_site_costs (profile, metric);

  g_string_append (self->text, metric->name);
  TEXTS (metric->title, metric->period.event);
  add_double (self, metric->period.amount);
  add_double (self, metric->grain);
  NUMBERS (metric->is_derived, metric->unit, metric->decimals, metric->evidence, metric->total,
           metric->unlisted, metric->total_flags, metric->baseline, metric->sample_metric,
           metric->period.unit, metric->is_exact, metric->is_duration, metric->weights != NULL);

  EACH (FiresideMetric, other, profile->metrics)
    NUMBERS (other->samples == metric->samples);
  for (guint i = 0; i < metric->samples->len; i++)
    {
      const FiresideSample *sample = &g_array_index (metric->samples, FiresideSample, i);

      NUMBERS (sample->stack, sample->thread, sample->time, fireside_metric_get_weight (metric, i),
               fireside_metric_sites_get_trace (sites, i));
    }
  EACH (FiresideRow, row, metric->rows)
    NUMBERS (row->function, row->thread, row->self, row->total, row->total_max);
  EACH (FiresideArc, arc, metric->arcs)
    NUMBERS (arc->caller, arc->callee, arc->calls, arc->cost);
  EACH (FiresideLineCost, line, metric->lines)
    NUMBERS (line->function, line->file, line->line, line->is_in_calls, line->cost);
  EACH (FiresidePortion, part, metric->portions)
    NUMBERS (part->total, part->total_flags, part->samples.first, part->samples.end,
             part->rows.first, part->rows.end, part->arcs.first, part->arcs.end, part->lines.first,
             part->lines.end);
  EACH (FiresideSiteCost, cost, site_costs)
    NUMBERS (cost->site, cost->thread, cost->self, cost->calls);
}

static void
dump_addresses (Dump *self, const FiresideAddressTable *table)
{
  EACH (FiresideRecordedModule, module, table->modules)
    {
      const FiresideModuleInfo *info = &module->info;

      TEXTS (info->path.data, info->build_id.data, info->anchor.data);
      NUMBERS (info->type, (gint64) info->inode, (gint64) info->generation, info->recorded,
               (gint64) info->anchor_address, table->lacks_callers);
    }
  EACH (FiresideSite, site, table->sites)
    NUMBERS ((gint64) site->address, site->module, site->n_frames, site->offset, site->first_frame);
  EACH (FiresideFrame, frame, table->frames)
    NUMBERS (frame->function, frame->location);
  EACH (FiresideTrace, trace, table->traces)
    NUMBERS (trace->parent, trace->site);
}

static void
dump_tracks (Dump *self, const FiresideTracks *tracks)
{
  EACH (FiresideSpell, spell, tracks->spells)
    NUMBERS (spell->start, spell->end, spell->thread, spell->stack, spell->state);
  EACH (FiresideMarker, marker, tracks->markers)
    {
      TEXTS (marker->name, marker->group, marker->detail);
      NUMBERS (marker->start, marker->end, marker->thread, marker->is_partial);
    }
  EACH (FiresideCounter, counter, tracks->counters)
    {
      TEXTS (counter->name);
      NUMBERS (counter->unit, counter->pid);
      EACH (FiresideCounterPoint, point, counter->points)
        {
          add_double (self, point->value);
          NUMBERS (point->time);
        }
    }
}

static void
dump_tables (Dump *self, FiresideProfile *profile)
{
  EACH (FiresideFunction, function, profile->functions)
    {
      TEXTS (function->name, function->module, function->file, function->signature);
      NUMBERS (function->line, function->variant, function->kind);
    }
  EACH (FiresideLocation, location, profile->locations)
    {
      TEXTS (location->file);
      NUMBERS (location->line, location->is_inlined, location->holder);
    }
  for (guint32 i = 0; i < profile->tree.n_stacks; i++)
    NUMBERS (profile->tree.stacks[i].parent, profile->tree.stacks[i].function,
             profile->tree.stacks[i].location);
  EACH (FiresideThread, thread, profile->threads)
    {
      TEXTS (thread->name, thread->labels);
      NUMBERS (thread->pid, thread->tid, thread->member);
    }
  EACH (FiresideMember, member, profile->members)
    {
      TEXTS (member->name, member->short_name, member->file_name);
      NUMBERS (member->is_cut_off);
    }
  EACH (FiresideColumn, column, profile->columns)
    {
      TEXTS (column->id, column->title);
      NUMBERS (column->type);
      EACH (FiresideCell, cell, column->cells)
        {
          TEXTS (cell->text);
          add_double (self, cell->number);
        }
    }
}

char *
test_dump_profile (FiresideProfile *profile, gboolean with_private)
{
  Dump *self = &(Dump){ g_string_new (profile->format), with_private };

  TEXTS (profile->name, profile->file_name, profile->title);
  NUMBERS (profile->default_metric, profile->sum_kind, profile->process, profile->is_cut_off,
           profile->has_inlining, profile->is_slice, profile->duration, profile->first_time,
           profile->last_time, profile->notes->len, profile->asides->len);
  EACH (FiresideFact, fact, profile->facts)
    TEXTS (fact->label, fact->value);
  add_texts (self, (const char *const *) profile->notes->pdata, profile->notes->len);
  add_texts (self, (const char *const *) profile->asides->pdata, profile->asides->len);

  dump_tables (self, profile);
  EACH (FiresideMetric, metric, profile->metrics)
    dump_metric (self, profile, metric);
  if (profile->addresses.modules != NULL && profile->addresses.modules->len > 0)
    dump_addresses (self, &profile->addresses);
  if (profile->tracks != NULL)
    dump_tracks (self, profile->tracks);
  return g_string_free (self->text, FALSE);
}
