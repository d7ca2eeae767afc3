/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/opreport/fireside-opreport-preamble.h"

#include <glib/gi18n.h>

#include "formats/opreport/fireside-opreport-common.h"

#define PROCESSOR "CPU: "
#define EVENT "Counted "
#define TIMER "Profiling through timer interrupt"

typedef enum
{
  BY_CPU,
  BY_THREAD,
  BY_PROCESS,
  BY_MASK,
  BY_EVENT,
} Split;

/* A table is split in only one of these ways, and has such a line for each class. */
static const char *const class_lines[] = {
  [BY_CPU] = "Samples on CPU ",
  [BY_THREAD] = "Processes with a thread ID of ",
  [BY_PROCESS] = "Processes with a thread group ID of ",
  [BY_MASK] = "Samples matching a unit mask of ",
  [BY_EVENT] = EVENT,
};

const char *
fireside_opreport_find_preamble (FiresideSpan text)
{
  static const char *const openings[] = { PROCESSOR, EVENT, TIMER };

  for (guint i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      const char *start = fireside_span_find (text, openings[i]);

      if (start != NULL)
        text = fireside_span_between (text.data, start);
    }
  return fireside_span_end (text);
}

/* Moves @text past the next @marker, if there is one. */
static gboolean
skip_past (FiresideSpan *text, const char *marker)
{
  const char *start = fireside_span_find (*text, marker);

  if (start != NULL)
    *text = fireside_span_between (start + strlen (marker), fireside_span_end (*text));
  return start != NULL;
}

static void
add_processor_fact (FiresideBuilder *builder, FiresideSpan text)
{
  const char *end;

  if (skip_past (&text, PROCESSOR) && (end = fireside_span_find (text, " (estimated)")) != NULL)
    fireside_builder_add_fact (builder, _ ("Processor"), fireside_span_between (text.data, end));
}

/* The description of an event is free text, and may hold the word "count" too. */
static FiresideSpan
find_period (FiresideSpan text)
{
  FiresideSpan period = FIRESIDE_NO_SPAN;
  gint64 number;

  while (skip_past (&text, " count "))
    {
      FiresideSpan word = fireside_span_take_word (&text);

      if (fireside_opreport_parse_samples (word, &number))
        period = word;
    }
  return period;
}

/* The first @n_metrics events are those of the metrics, in order. */
static void
add_events (FiresideBuilder *builder, FiresideSpan text, guint n_metrics)
{
  guint32 metric = 0;
  if (fireside_span_find (text, TIMER) != NULL)
    fireside_builder_add_fact (builder, _ ("Event"), fireside_span (_ ("Timer interrupt")));

  while (skip_past (&text, EVENT))
    {
      FiresideSpan event = fireside_span_take_word (&text);
      const char *next = fireside_span_find (text, EVENT);
      FiresideSpan line = next != NULL ? fireside_span_between (text.data, next) : text;

      if (!fireside_span_has_prefix (line, "events"))
        continue;

      fireside_opreport_add_event_fact (builder, event, find_period (line));
      if (metric < n_metrics)
        fireside_opreport_set_period (builder, metric++, event, find_period (line));
    }
}

static guint
count_lines (FiresideSpan text, Split split)
{
  guint count = 0;

  while (skip_past (&text, class_lines[split]))
    count++;
  return count;
}

static guint32
add_thread (FiresideBuilder *builder, Split split, FiresideSpan label)
{
  g_autofree char *number = fireside_span_dup (label);
  g_autofree char *name = split == BY_CPU ? g_strconcat ("CPU ", number, NULL) : NULL;
  gint64 id = FIRESIDE_UNKNOWN;

  fireside_span_to_integer (label, &id);
  return fireside_builder_add_thread (builder, fireside_span (name),
                                      split == BY_PROCESS ? id : FIRESIDE_UNKNOWN,
                                      split == BY_THREAD ? id : FIRESIDE_UNKNOWN);
}

FiresideOpreportClass *
fireside_opreport_read_preamble (FiresideBuilder *builder,
                                 FiresideSpan preamble,
                                 guint n_classes,
                                 FiresideEvidence evidence)
{
  FiresideOpreportClass *classes = g_new0 (FiresideOpreportClass, n_classes);
  FiresideSpan whole = preamble;
  Split split = BY_CPU;

  add_processor_fact (builder, preamble);

  while (split < BY_EVENT && count_lines (preamble, split) != n_classes)
    split++;

  if (n_classes > 1 && count_lines (preamble, split) != n_classes)
    {
      fireside_builder_add_note (builder, _ ("The report does not say what its columns of samples "
                                             "count, so they are not added up. Each is a metric."));
      preamble = FIRESIDE_NO_SPAN;
    }

  if (split < BY_MASK)
    fireside_opreport_add_metric (builder, FIRESIDE_NO_SPAN, 1, evidence);

  for (guint i = 0; i < n_classes && fireside_builder_check (builder, NULL); i++)
    {
      FiresideSpan label = skip_past (&preamble, class_lines[split])
                               ? fireside_span_take_word (&preamble)
                               : FIRESIDE_NO_SPAN;

      classes[i].thread = split < BY_MASK ? add_thread (builder, split, label) : FIRESIDE_NONE;
      if (split >= BY_MASK)
        classes[i].metric = fireside_opreport_add_metric (builder, label, n_classes, evidence);
    }
  add_events (builder, whole,
              count_lines (whole, BY_EVENT) == fireside_builder_get_n_metrics (builder)
                  ? fireside_builder_get_n_metrics (builder)
                  : 0);
  return classes;
}
