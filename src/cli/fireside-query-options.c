/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-query-options.h"

#include <glib/gi18n.h>

#include "cli/fireside-command.h"

static gboolean
parse_time (FiresideSpan text, double *seconds)
{
  double unit = 1;

  if (text.length == 0)
    return TRUE;
  if (fireside_span_strip_suffix (&text, "ms"))
    unit = 1e-3;
  else
    fireside_span_strip_suffix (&text, "s");
  if (!fireside_span_to_double (text, seconds))
    return FALSE;
  *seconds *= unit;
  return TRUE;
}

gboolean
fireside_parse_time_range (
    const char *option, const char *value, double *from, double *to, GError **error)
{
  const char *dots = strstr (value, "..");

  if (dots == NULL || !parse_time (fireside_span_between (value, dots), from)
      || !parse_time (fireside_span (dots + 2), to) || *from > *to)
    return fireside_usage_error (
        error, _ ("%s takes seconds since the first sample, such as 0.5..2, not “%s”"), option,
        value);
  return TRUE;
}

static gboolean
time_cb (const char *option, const char *value, gpointer data, GError **error)
{
  FiresideQuery *query = data;

  return fireside_parse_time_range (option, value, &query->from, &query->to, error);
}

static gboolean
thread_cb (const char *option, const char *value, gpointer data, GError **error)
{
  g_ptr_array_add (((FiresideQuery *) data)->threads, g_strdup (value));
  return TRUE;
}

/* Callbacks, so that transforms apply in the order given. */
static gboolean
transform_cb (const char *option, const char *value, gpointer query, GError **error)
{
  static const char *const options[] = {
    [FIRESIDE_TRANSFORM_FOCUS] = "--focus",
    [FIRESIDE_TRANSFORM_DROP] = "--drop",
    [FIRESIDE_TRANSFORM_HIDE] = "--hide",
    [FIRESIDE_TRANSFORM_HIDE_SYSTEM] = "--hide-system",
    [FIRESIDE_TRANSFORM_COLLAPSE_RECURSION] = "--collapse-recursion",
    [FIRESIDE_TRANSFORM_COLLAPSE_MODULE] = "--collapse-module",
  };

  for (FiresideTransformKind kind = 0; kind < G_N_ELEMENTS (options); kind++)
    if (g_strcmp0 (option, options[kind]) == 0)
      fireside_query_add_transform (query, kind, value);
  return TRUE;
}

static gboolean
subtree_cb (const char *option, const char *value, gpointer query, GError **error)
{
  g_auto (GStrv) names = g_strsplit (value, ";", -1);
  GArray *targets = fireside_query_add_transform (query, FIRESIDE_TRANSFORM_SUBTREE, NULL)->targets;

  for (guint i = 0; names[i] != NULL; i++)
    g_array_append_vals (targets, &(FiresideTarget){ g_strdup (names[i]) }, 1);
  return targets->len > 0
         || fireside_usage_error (error, _ ("--subtree takes a stack, such as “main;parse”"));
}

void
fireside_add_query_options (GOptionGroup *group, FiresideQuery *query)
{
  /* Text is taken as file names are, byte for byte, so that UTF-8 passes in the C locale too. */
  const GOptionFlags raw = G_OPTION_FLAG_FILENAME;

  /* clang-format off */
  const GOptionEntry entries[] = {
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &query->metric,
      N_ ("What to measure; “info” lists the metrics"), N_ ("NAME") },
    { "thread", 0, raw, G_OPTION_ARG_CALLBACK, thread_cb,
      N_ ("Only this thread, pid=PID or KEY=VALUE; may be repeated"), N_ ("NAME|ID") },
    { "time", 0, raw, G_OPTION_ARG_CALLBACK, time_cb,
      N_ ("Only these seconds, counted from the first sample"), N_ ("FROM..TO") },
    { "focus", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Keep the stacks with a match, from the outermost match on"), N_ ("REGEX") },
    { "subtree", 0, raw, G_OPTION_ARG_CALLBACK, subtree_cb,
      N_ ("Keep the stacks that start so, from the last name on"), N_ ("NAME;NAME…") },
    { "drop", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Remove the stacks with a match"), N_ ("REGEX") },
    { "hide", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Remove matching frames; their self cost goes to the caller"), N_ ("REGEX") },
    { "hide-system", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Hide the kernel, system libraries and language runtimes"), NULL },
    { "collapse-recursion", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Count a recursive call towards the call that is running"), NULL },
    { "collapse-module", 0, raw, G_OPTION_ARG_CALLBACK, transform_cb,
      N_ ("Make one frame of the calls within a matching module"), N_ ("REGEX") },
    { "merge-clones", 0, 0, G_OPTION_ARG_NONE, &query->merges_clones,
      N_ ("Add up the compiler’s clones of each function"), NULL },
    { "split-threads", 0, 0, G_OPTION_ARG_NONE, &query->splits_threads,
      N_ ("Start each stack with its thread"), NULL },
    G_OPTION_ENTRY_NULL
  };
  /* clang-format on */

  g_option_group_add_entries (group, entries);
}
