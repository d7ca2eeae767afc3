/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads Intel VTune's hotspots, top-down and summary reports, as text or CSV:
 *
 *   Function Stack  CPU Time:Total  CPU Time:Self  Module
 *   --------------  --------------  -------------  ---------
 *   Total                   100.0%             0s  [Unknown]
 *    main                   100.0%         0.250s  shop
 *
 * https://www.intel.com/content/www/us/en/docs/vtune-profiler/user-guide/2025-0/top-down-report.html
 */

#include <glib/gi18n.h>

#include "formats/common/fireside-cost-table.h"
#include "formats/fireside-format.h"

#define STACK "Function Stack|Source Function Stack"
#define FUNCTION STACK "|Function|Source Function"
#define SELF(title) title "|" title ":Self"

/* A total may be a percentage beside a self time in seconds, so it is used only on its own. */
static const FiresideCostColumns costs[] = {
  { "cpu-time", "s", SELF ("CPU Time") },
  { "cpu-time", "s", .total = "CPU Time:Total" },
  { "effective-time", "s", SELF ("CPU Time:Effective Time") },
  { "spin-time", "s", SELF ("CPU Time:Spin Time") },
  { "overhead-time", "s", SELF ("CPU Time:Overhead Time") },
  { "wait-time", "s", SELF ("Wait Time") },
  { "instructions", "", SELF ("Instructions Retired") },
  { "cycles", "", SELF ("Clockticks") },
  { NULL },
};

static const FiresideCostTable layout = {
  .heading = { .first = FUNCTION,
               .figures = SELF ("CPU Time") "|CPU Time:Total",
               .glue = "Generating a report" },
  .name = FUNCTION,
  .indented_name = STACK,
  .full_name = "Function (Full)",
  .module = "Module",
  .file = "Source File",
  .root = "Total",
  .others = "[Others]",
  .unknown = "[Unknown]",
  .nameless = "func@0x",
  .costs = costs,
};

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_printed_table_recognize (head, &layout.heading);
}

static gboolean
read_vtune (FiresideInput *input, GError **error)
{
  return fireside_cost_table_read (&layout, input, error);
}

const FiresideFormat fireside_vtune_format = {
  .id = "vtune",
  .title = N_ ("Intel VTune report"),
  .recognize = recognize,
  .read = read_vtune,
};
