/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "render/text/fireside-lane-words.h"

#include <glib/gi18n.h>

#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-filters.h"

#define MAX_WAIT_FRAMES 16
#define MAX_NAME_LENGTH 80

const char *
fireside_get_layer_label (guint layer)
{
  static const char *const labels[FIRESIDE_N_LAYERS] = { N_ ("Running"), N_ ("Preempted"),
                                                         N_ ("Blocked"), N_ ("Sampled") };

  return _ (labels[layer]);
}

static void
take_line (GString *text, char *line)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
  g_free (line);
}

static char *
describe_layer (guint layer, gint64 duration, FiresideNumbers style)
{
  g_autofree char *amount =
      fireside_format_amount ((double) duration / 1e9, FIRESIDE_UNIT_SECONDS, style);

  return g_strdup_printf ("%s: %s", fireside_get_layer_label (layer), amount);
}

char *
fireside_describe_lane (const FiresideLane *lane, FiresideNumbers style)
{
  GString *text = g_string_new (NULL);
  guint n_markers = 0;

  take_line (text, fireside_name_abridge (lane->title, MAX_NAME_LENGTH));
  for (guint layer = 0; layer < FIRESIDE_SAMPLED; layer++)
    if (lane->layers[layer] != NULL)
      take_line (text,
                 describe_layer (layer, fireside_coverage_measure (lane->layers[layer], G_MAXINT64),
                                 style));
  if (lane->layers[FIRESIDE_SAMPLED] != NULL)
    take_line (text,
               fireside_describe_cost (lane->moments->run, fireside_lane_get_cost (lane), style));

  for (guint i = 0; lane->levels != NULL && i < lane->levels->len; i++)
    n_markers += ((GArray *) lane->levels->pdata[i])->len;
  if (n_markers > 0)
    take_line (text, g_strdup_printf (ngettext ("%u marker", "%u markers", n_markers), n_markers));
  if (lane->counter != NULL)
    take_line (text,
               fireside_format_range (
                   fireside_format_amount (lane->bounds[1].least, lane->counter->unit, style),
                   fireside_format_amount (lane->bounds[1].most, lane->counter->unit, style)));
  return g_string_free (text, FALSE);
}

char *
fireside_describe_cut_chart (const FiresidePlacedLane *placed)
{
  guint count = placed->chart->max_depth - placed->n_rows;

  return g_strdup_printf (ngettext ("%u more row", "%u more rows", count), count);
}

/* The innermost frame comes first. The kernel's are much the same for all waits, so they are only
 * counted if the program's follow. */
static void
add_stack (GString *text, const FiresideLane *lane, guint32 innermost)
{
  FiresideCatalog *catalog = fireside_analysis_get_catalog (lane->moments->analysis);
  const guint32 *entries = fireside_catalog_get_entries_of_run (catalog, lane->run);
  const FiresideStack *stacks = fireside_profile_get_stacks (lane->moments->run->profile, NULL);
  guint32 stack = innermost;
  guint n_kernel = 0;

  for (; stack != FIRESIDE_ROOT
         && fireside_catalog_get (catalog, entries[stacks[stack].function])->kind
                == FIRESIDE_KIND_KERNEL;
       n_kernel++)
    stack = stacks[stack].parent;
  if (stack == FIRESIDE_ROOT)
    stack = innermost;
  else if (n_kernel > 0)
    take_line (text, g_strdup_printf (
                         ngettext ("%u frame in the kernel", "%u frames in the kernel", n_kernel),
                         n_kernel));

  for (guint n = 0; stack != FIRESIDE_ROOT && n < MAX_WAIT_FRAMES;
       n++, stack = stacks[stack].parent)
    {
      g_autofree char *label = fireside_get_frame_label (catalog, entries[stacks[stack].function]);

      take_line (text, fireside_name_abridge (label, MAX_NAME_LENGTH));
    }
  if (stack != FIRESIDE_ROOT)
    take_line (text, g_strdup ("…"));
}

static char *
describe_times (FiresideLaneItem item, FiresideNumbers style)
{
  return item.end > item.start ? fireside_describe_time_range ((double) item.start / 1e9,
                                                               (double) item.end / 1e9, style)
                               : fireside_format_time ((double) item.start / 1e9, 1e-6, style);
}

static void
add_marker (GString *text,
            const FiresideMarker *marker,
            FiresideLaneItem item,
            FiresideNumbers style)
{
  take_line (text, fireside_name_wrap (marker->name));
  if (marker->is_partial)
    take_line (text, g_strdup (_ ("Its start or its end was not recorded.")));
  else if (item.end > item.start)
    take_line (text, fireside_format_amount ((double) (item.end - item.start) / 1e9,
                                             FIRESIDE_UNIT_SECONDS, style));
  if (marker->detail != NULL)
    take_line (text, fireside_name_wrap (marker->detail));
}

char *
fireside_describe_lane_item (const FiresideLaneLayout *layout,
                             FiresideLaneItem item,
                             FiresideNumbers style)
{
  const FiresidePlacedLane *placed = fireside_lane_layout_get (layout, item.line);
  const FiresideLane *lane = placed->lane;
  GString *text;

  if (fireside_placed_lane_is_cut_at (placed, item.line))
    return fireside_describe_cut_chart (placed);
  if (item.index == FIRESIDE_NONE)
    return fireside_describe_lane (lane, style);

  text = g_string_new (NULL);
  if (fireside_placed_lane_get_row (placed, item.line) != FIRESIDE_NONE)
    {
      g_autofree char *label = fireside_get_node_label (placed->chart, item.index);

      take_line (text, fireside_name_wrap (label));
      take_line (
          text, fireside_describe_node (lane->moments->analysis, placed->chart, item.index, style));
      return g_string_free (text, FALSE);
    }

  if (lane->kind == FIRESIDE_LANE_MARKERS)
    add_marker (text,
                g_array_index ((GArray *) lane->levels->pdata[item.line - placed->line],
                               FiresideLevelItem, item.index)
                    .marker,
                item, style);
  else if (lane->kind == FIRESIDE_LANE_COUNTER)
    take_line (text,
               fireside_format_amount (
                   g_array_index (lane->counter->points, FiresideCounterPoint, item.index).value,
                   lane->counter->unit, style));
  else if (lane->spells != NULL)
    take_line (text, describe_layer (fireside_lane_get_spell (lane, item.index)->state,
                                     item.end - item.start, style));
  else
    take_line (text, g_strdup (fireside_get_layer_label (FIRESIDE_SAMPLED)));

  take_line (text, describe_times (item, style));
  if (lane->spells != NULL)
    add_stack (text, lane, fireside_lane_get_spell (lane, item.index)->stack);
  return g_string_free (text, FALSE);
}
