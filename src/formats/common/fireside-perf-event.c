/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-perf-event.h"

#include <glib/gi18n.h>

gboolean
fireside_perf_event_is (const char *text, const char *name)
{
  if (g_str_has_prefix (text, "cpu/"))
    text += strlen ("cpu/");
  return g_str_has_prefix (text, name) && strchr (":/, ", text[strlen (name)]) != NULL;
}

gboolean
fireside_event_is_clock (const char *event)
{
  return g_str_has_prefix (event, "cpu-clock") || g_str_has_prefix (event, "task-clock");
}

/* The kernel names Arm's PMUs after the core: "armv8_cortex_a53", "apple_icestorm_pmu". */
static gboolean
is_core_pmu (FiresideSpan pmu)
{
  static const char *const prefixes[] = { "cpu_core", "cpu_atom", "cpu_lowpower", "armv7_",
                                          "armv8_",   "armv9_",   "apple_" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (fireside_span_has_prefix (pmu, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* A code, as in "r1a" or "event=0x3c", may count something else on each kind of core. */
static gboolean
is_raw (FiresideSpan name)
{
  guint64 code;

  if (fireside_span_strip_prefix (&name, "r0x") || fireside_span_strip_prefix (&name, "r"))
    if (fireside_span_to_hex (name, &code))
      return TRUE;
  return fireside_span_find (name, "=") != NULL;
}

char *
fireside_split_perf_event (const char *event, FiresideSpan *core)
{
  FiresideSpan modifiers = fireside_span (event), pmu, terms, inner_modifiers, name;
  GString *common;

  /* The form is "PMU/NAME,TERMS/MODIFIERS", but some versions write "PMU/NAME:MODIFIERS/". */
  *core = FIRESIDE_NO_SPAN;
  if (!fireside_span_next (&modifiers, '/', &pmu) || !is_core_pmu (pmu)
      || !fireside_span_next (&modifiers, '/', &terms)
      || !fireside_span_next (&terms, ',', &inner_modifiers)
      || !fireside_span_next (&inner_modifiers, ':', &name) || is_raw (name))
    return g_strdup (event);

  *core = pmu;
  common = g_string_new_len (name.data, (gssize) name.length);
  if (terms.length > 0)
    g_string_append_printf (common, "/%.*s/", (int) terms.length, terms.data);
  else if (inner_modifiers.length + modifiers.length > 0)
    g_string_append_c (common, ':');
  g_string_append_len (common, inner_modifiers.data, (gssize) inner_modifiers.length);
  g_string_append_len (common, modifiers.data, (gssize) modifiers.length);
  return g_string_free (common, FALSE);
}

guint32
fireside_add_perf_thread (
    FiresideBuilder *builder, FiresideSpan name, gint64 pid, gint64 tid, FiresideSpan core)
{
  g_autofree char *label =
      core.length > 0 ? g_strdup_printf ("core=%.*s", (int) core.length, core.data) : NULL;

  if (name.length == 0 && tid == FIRESIDE_UNKNOWN && label == NULL)
    return FIRESIDE_NONE;
  return fireside_builder_add_labelled_thread (builder, name, pid, tid, fireside_span (label));
}

guint32
fireside_add_perf_event (FiresideBuilder *builder, const char *event, gboolean has_period)
{
  /* Events hold no spaces, so these names cannot clash. */
  g_autofree char *count_name = g_strconcat (event, has_period ? " samples" : " count", NULL);
  gboolean is_time =
      fireside_event_is_clock (event) || fireside_perf_event_is (event, FIRESIDE_PERF_OFF_CPU);
  guint32 leader = FIRESIDE_NONE;
  guint32 count;

  if (has_period)
    leader = fireside_builder_add_metric (builder, event,
                                          is_time ? FIRESIDE_UNIT_SECONDS : FIRESIDE_UNIT_COUNT,
                                          is_time ? 9 : 0, FIRESIDE_EVIDENCE_STACKS);
  count = fireside_builder_add_sample_count (builder, leader, count_name);
  fireside_builder_add_fact (builder, _ ("Event"), fireside_span (event));
  return has_period ? leader : count;
}

void
fireside_mark_perf_event_flat (FiresideBuilder *builder, guint32 metric)
{
  fireside_builder_set_evidence (builder, metric, FIRESIDE_EVIDENCE_FLAT);
  fireside_builder_set_evidence (builder,
                                 fireside_builder_get_metric (builder, metric)->sample_metric,
                                 FIRESIDE_EVIDENCE_FLAT);
}

void
fireside_finish_perf_events (FiresideBuilder *builder)
{
  guint n_of_events = 0;

  while (n_of_events < fireside_builder_get_n_metrics (builder)
         && !fireside_builder_get_metric (builder, n_of_events)->is_duration)
    n_of_events++;

  if (n_of_events > 0 && fireside_builder_get_metric (builder, 0)->sample_metric == n_of_events - 1)
    fireside_builder_rename_metric (builder, n_of_events - 1, "samples");
}

void
fireside_note_lost_samples (FiresideBuilder *builder)
{
  fireside_builder_add_note (builder,
                             _ ("perf lost samples while recording. A larger buffer (-m) or a "
                                "lower rate (-F) prevents that."));
}
