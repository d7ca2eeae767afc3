/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the call tree and the function summary that Visual Studio's profiler exports as CSV:
 *
 *   Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,
 *   0,"shop.exe","1,200",0,"",
 *   1,"main","1,200",200,"shop.exe",
 *
 * https://learn.microsoft.com/en-us/visualstudio/profiling/vsperfreport */

#include <glib/gi18n.h>

#include "formats/common/fireside-cost-table.h"
#include "formats/fireside-format.h"

/* The averages per call are too coarse to give a time, so percentages stand in for a missing one.
 */
static const FiresideCostColumns costs[] = {
  { "samples", "", "Exclusive Samples", "Inclusive Samples", .counts_samples = TRUE },
  { "samples", "%", "Exclusive Samples %", "Inclusive Samples %" },
  { "elapsed-time", "ms", "Elapsed Exclusive Time", "Elapsed Inclusive Time" },
  { "elapsed-time", "%", "Elapsed Exclusive Time %", "Elapsed Inclusive Time %" },
  { "application-time", "ms", "Application Exclusive Time", "Application Inclusive Time" },
  { "application-time", "%", "Application Exclusive Time %", "Application Inclusive Time %" },
  { NULL },
};

#define SELF_TITLES                                                                                \
  "Exclusive Samples|Exclusive Samples %|Elapsed Exclusive Time|Elapsed Exclusive Time %|"         \
  "Application Exclusive Time|Application Exclusive Time %"
#define TOTAL_TITLES                                                                               \
  "Inclusive Samples|Inclusive Samples %|Elapsed Inclusive Time|Elapsed Inclusive Time %|"         \
  "Application Inclusive Time|Application Inclusive Time %"

/* Users may put the columns in any order. */
static const FiresideCostTable layout = {
  .heading = { .first = "Level|Function Name|Module Name|Source File|Number of Calls|" SELF_TITLES
                        "|" TOTAL_TITLES,
               .figures = SELF_TITLES },
  .name = "Function Name",
  .level = "Level",
  .module = "Module Name",
  .file = "Source File",
  .calls = "Number of Calls",
  .costs = costs,
};

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_printed_table_recognize (head, &layout.heading);
}

static gboolean
read_visual_studio (FiresideInput *input, GError **error)
{
  return fireside_cost_table_read (&layout, input, error);
}

const FiresideFormat fireside_visual_studio_format = {
  .id = "visual-studio",
  .title = N_ ("Visual Studio report"),
  .recognize = recognize,
  .read = read_visual_studio,
};
