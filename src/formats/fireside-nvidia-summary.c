/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the summaries of nvprof and of "nsys stats", as text or CSV:
 *
 *              Type  Time(%)      Time  Calls       Avg       Min       Max  Name
 *   GPU activities:  100.00%  4.0000ms     10  400.00us  390.00us  410.00us  blur(float*)
 *        API calls:  100.00%  4.1000ms      1  4.1000ms  4.1000ms  4.1000ms  cudaDeviceSynchronize
 *
 * The CPU waits in its calls for the very kernels that are listed, so each is a metric of its own.
 *
 * https://docs.nvidia.com/cuda/profiler-users-guide/
 * https://docs.nvidia.com/nsight-systems/UserGuide/ */

#include <glib/gi18n.h>

#include "formats/common/fireside-printed-table.h"
#include "formats/fireside-format.h"

#define DECIMALS 9
#define PERCENT "Time(%)|Time (%)"

/* What a table measures. Of those that a run has, the first is the default. */
typedef enum
{
  KERNELS,
  COPIES,
  API_CALLS,
  SYSTEM_CALLS,
  OTHER,
  UNTITLED,
} Subject;

static const char *const metric_names[OTHER] = { "gpu-time", "gpu-time", "api-time", "os-time" };

/* The first entry with a word that is in a title, or in a row's group, gives the subject. */
static const struct
{
  Subject subject;
  const char *words[8];
} titles[] = {
  { KERNELS,
    { "cuda_gpu_kern_sum", "cuda_gpu_kern_gb_sum", "gpukernsum", "CUDA Kernel Statistics",
      "GPU activities", "CUDA_KERNEL" } },
  { COPIES, { "cuda_gpu_mem_time_sum", "gpumemtimesum", "Memory Operation Stat", "MEMORY_OPER" } },
  { API_CALLS, { "cuda_api_sum", "cudaapisum", "CUDA API Statistics", "API calls", "CUDA_API" } },
  { SYSTEM_CALLS, { "osrt_sum", "osrtsum", "Operating System Runtime" } },
  { OTHER, { ".py]", "sum):", "' stats report", " Statistics" } },
};

static const FiresideHeading heading = {
  .first = "Type|" PERCENT,
  .figures = "Total Time|Avg",
  .group = "Type",
};

typedef struct
{
  FiresideInput *input;
  FiresidePrintedTable *table;
  FiresideBuilder *builder; /* NULL until a run has a row */
  gboolean has_run;
  guint earlier_subjects; /* a bit for each that the run's finished tables have */
  guint subjects;         /* likewise, with the current table */
  Subject title;
  Subject subject;
  gboolean is_in_ranges;
  gboolean has_other_tables;

  double percent; /* the most that the rows of the table or group may add up to */
} Parser;

static Subject
find_subject (FiresideSpan text)
{
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    for (const char *const *word = titles[i].words; *word != NULL; word++)
      if (fireside_span_find (text, *word) != NULL)
        return titles[i].subject;
  return UNTITLED;
}

static guint32
find (Parser *parser, const char *column)
{
  return fireside_printed_table_find (parser->table, column);
}

/* System calls and CUDA calls have the same heading, but all of CUDA's names start alike. */
static Subject
guess_subject (Parser *parser, FiresideSpan name)
{
  if (find (parser, "Operation|Operations") != FIRESIDE_NONE)
    return COPIES;
  if (find (parser, "Instances|Time") != FIRESIDE_NONE)
    return KERNELS;
  if (find (parser, "Num Calls|Calls") == FIRESIDE_NONE)
    return OTHER;
  return fireside_span_has_prefix (name, "cu") ? API_CALLS : SYSTEM_CALLS;
}

static void
finish_group (Parser *parser)
{
  if (parser->builder != NULL && parser->percent > 0 && parser->percent < 99)
    fireside_builder_note_cut (parser->builder,
                               _ ("The rows of a table add up to less than 100%%, so some are "
                                  "missing and the total is too low."));
  parser->percent = 0;
}

static void
finish_run (Parser *parser)
{
  finish_group (parser);
  if (parser->builder != NULL && parser->has_other_tables)
    fireside_builder_add_aside (parser->builder,
                                _ ("Only kernels, copies, CUDA calls and system calls are read. "
                                   "Other tables, such as NVTX ranges, were skipped."));
  parser->builder = NULL;
  parser->earlier_subjects = parser->subjects = 0;
}

static void
read_text (Parser *parser, FiresideSpan line)
{
  Subject subject = find_subject (line);

  if (fireside_span_find (line, "= Profiling result:") != NULL)
    {
      finish_run (parser);
      parser->title = UNTITLED;
      parser->is_in_ranges = FALSE;
    }
  else if (fireside_span_find (line, "= NVTX result:") != NULL)
    parser->is_in_ranges = TRUE; /* Each range repeats the rows that lie within it. */
  else if (subject != UNTITLED)
    parser->title = subject;
}

/* A second table on one subject is another run, or the same time over again. */
static guint32
get_metric (Parser *parser, Subject subject)
{
  guint32 metric;

  if (parser->earlier_subjects & (1u << subject))
    finish_run (parser);
  if (parser->builder == NULL)
    parser->builder = fireside_input_add_run (parser->input);

  metric = fireside_builder_add_metric (parser->builder, metric_names[subject],
                                        FIRESIDE_UNIT_SECONDS, DECIMALS, FIRESIDE_EVIDENCE_FLAT);
  if ((parser->subjects & ((1u << subject) - 1)) == 0)
    fireside_builder_set_default_metric (parser->builder, metric);
  parser->subjects |= 1u << subject;
  parser->has_run = TRUE;
  return metric;
}

static gboolean
read_row (Parser *parser)
{
  FiresidePrintedTable *table = parser->table;
  FiresideSpan name = fireside_printed_table_get_text (table, find (parser, "Name|Operation"));
  FiresideSpan group = fireside_printed_table_get_text (table, find (parser, "Type|Category"));
  Subject subject = parser->subject;
  FiresideFigure time, figure;
  guint32 metric, function;

  if (group.length > 0)
    subject = MIN (find_subject (group), OTHER);
  else if (subject == UNTITLED)
    subject = guess_subject (parser, name);

  /* nvprof's groups each have their own 100%, but nsys's categories share theirs. */
  if (subject != parser->subject && find (parser, "Category") == FIRESIDE_NONE)
    finish_group (parser);
  parser->subject = subject;

  if (subject == OTHER || parser->is_in_ranges || find (parser, "Range") != FIRESIDE_NONE)
    {
      parser->has_other_tables = TRUE;
      return TRUE;
    }
  if (name.length == 0
      || !fireside_printed_table_get_figure (table, find (parser, "Total Time|Time"), "ns", &time)
      || time.unit != FIRESIDE_UNIT_SECONDS)
    return FALSE;

  metric = get_metric (parser, subject);
  function = fireside_builder_add_function (parser->builder, &(FiresideFunctionInfo){ name });
  fireside_builder_add_costs (parser->builder, metric, function,
                              fireside_cost_from_double (time.value, DECIMALS), FIRESIDE_UNKNOWN);

  if (fireside_printed_table_get_figure (
          table, find (parser, "Calls|Num Calls|Instances|Count|Operations"), "", &figure))
    fireside_builder_set_number (
        parser->builder,
        fireside_builder_add_column (parser->builder, "calls", _ ("Calls"), FIRESIDE_COLUMN_COUNT),
        function, figure.value);
  if (fireside_printed_table_get_figure (table, find (parser, PERCENT), "%", &figure))
    parser->percent += figure.value + 2 * figure.rounding;
  return TRUE;
}

static gboolean
recognize (const FiresideHead *head)
{
  return (fireside_span_find (head->text, "Time(%)") != NULL
          || fireside_span_find (head->text, "Time (%)") != NULL)
             ? fireside_printed_table_recognize (head, &heading)
             : fireside_span_find (head->text, "= Profiling result:\nNo kernels were") != NULL;
}

static gboolean
read_nvidia_summary (FiresideInput *input, GError **error)
{
  g_autoptr (FiresidePrintedTable) table = fireside_printed_table_new (input, &heading);
  Parser parser = { input, table, .title = UNTITLED };
  FiresideTablePart part;
  FiresideSpan line;

  while ((part = fireside_printed_table_next (table, &line)) != FIRESIDE_TABLE_END)
    if (part == FIRESIDE_TABLE_TEXT)
      read_text (&parser, line);
    else if (part == FIRESIDE_TABLE_HEADING)
      {
        finish_group (&parser);
        parser.earlier_subjects = parser.subjects;
        parser.subject = parser.title;
        parser.title = UNTITLED;
      }
    else if (!read_row (&parser))
      fireside_input_skip_line (input);

  finish_run (&parser);
  return parser.has_run
         || fireside_input_fail (input, error,
                                 _ ("No kernels, copies, CUDA calls or system calls are listed"));
}

const FiresideFormat fireside_nvidia_summary_format = {
  .id = "nvidia-summary",
  .title = N_ ("nvprof or Nsight Systems summary"),
  .recognize = recognize,
  .read = read_nvidia_summary,
};
