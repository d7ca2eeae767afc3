/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-json.h"

#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "render/text/fireside-number.h"

struct _FiresideJson
{
  yajl_gen generator;
};

static void
print_cb (void *stream, const char *text, size_t length)
{
  (void) fwrite_unlocked (text, 1, length, stream);
}

FiresideJson *
fireside_json_begin (void)
{
  FiresideJson *self = g_new0 (FiresideJson, 1);

  self->generator = yajl_gen_alloc (NULL);
  yajl_gen_config (self->generator, yajl_gen_print_callback, print_cb, stdout);
  fireside_json_open_object (self, NULL);
  return self;
}

void
fireside_json_end (FiresideJson *self)
{
  fireside_json_close_object (self);
  print_cb (stdout, "\n", 1);
  yajl_gen_free (self->generator);
  g_free (self);
}

static yajl_gen
add_text (FiresideJson *self, const char *text)
{
  if (text != NULL)
    yajl_gen_string (self->generator, (const guchar *) text, strlen (text));
  return self->generator;
}

void
fireside_json_open_object (FiresideJson *self, const char *key)
{
  yajl_gen_map_open (add_text (self, key));
}

void
fireside_json_close_object (FiresideJson *self)
{
  yajl_gen_map_close (self->generator);
}

void
fireside_json_open_array (FiresideJson *self, const char *key)
{
  yajl_gen_array_open (add_text (self, key));
}

void
fireside_json_close_array (FiresideJson *self)
{
  yajl_gen_array_close (self->generator);
}

void
fireside_json_add_string (FiresideJson *self, const char *key, const char *text)
{
  add_text (self, key);
  if (text != NULL)
    add_text (self, text);
  else
    yajl_gen_null (self->generator);
}

void
fireside_json_add_boolean (FiresideJson *self, const char *key, gboolean value)
{
  yajl_gen_bool (add_text (self, key), value);
}

/* Takes @digits. yajl's own numbers would follow the locale. */
static void
add_number (FiresideJson *self, const char *key, char *digits)
{
  if (digits != NULL)
    yajl_gen_number (add_text (self, key), digits, strlen (digits));
  else
    yajl_gen_null (add_text (self, key));
  g_free (digits);
}

void
fireside_json_add_integer (FiresideJson *self, const char *key, gint64 value)
{
  add_number (self, key, fireside_format_exactly (value, 0));
}

void
fireside_json_add_double (FiresideJson *self, const char *key, double value)
{
  add_number (self, key, fireside_format_double (value));
}

void
fireside_json_add_cost (FiresideJson *self,
                        const char *key,
                        FiresideCost cost,
                        const FiresideMetric *metric)
{
  add_number (self, key, fireside_format_exactly (cost, metric->decimals));
}

void
fireside_json_add_function (FiresideJson *self, const FiresideFunction *function)
{
  fireside_json_add_string (self, "name", function->name);
  fireside_json_add_string (self, "module", function->module);
  if (function->file != NULL)
    fireside_json_add_string (self, "file", function->file);
  if (function->line > 0)
    fireside_json_add_integer (self, "line", function->line);
  if (function->signature != NULL)
    fireside_json_add_string (self, "signature", function->signature);
}

void
fireside_json_add_figures (FiresideJson *self,
                           const FiresideFigures *figures,
                           const FiresideMetric *metric)
{
  fireside_json_add_cost (self, "self", figures->self, metric);
  fireside_json_add_cost (self, "total", figures->total, metric);
  if (figures->total_max != figures->total)
    fireside_json_add_cost (self, "total_max", figures->total_max, metric);
  fireside_json_add_inlining (self, figures->inlining);
}

void
fireside_json_add_inlining (FiresideJson *self, FiresideInlining inlining)
{
  if (inlining & FIRESIDE_INLINED)
    fireside_json_add_string (self, "inlined", fireside_inlining_to_string (inlining));
}

static void
add_metrics (FiresideJson *self, FiresideProfile *profile)
{
  guint n_metrics;
  const FiresideMetric *metrics = fireside_profile_get_metrics (profile, &n_metrics);

  fireside_json_open_array (self, "metrics");
  for (guint i = 0; i < n_metrics; i++)
    {
      fireside_json_open_object (self, NULL);
      fireside_json_add_string (self, "name", metrics[i].name);
      fireside_json_add_string (self, "unit", fireside_unit_to_string (metrics[i].unit));
      if (metrics[i].title != NULL)
        fireside_json_add_string (self, "title", metrics[i].title);
      if (metrics[i].is_derived)
        fireside_json_add_boolean (self, "derived", TRUE);
      fireside_json_close_object (self);
    }
  fireside_json_close_array (self);
}

void
fireside_json_add_heading (FiresideJson *self,
                           GPtrArray *runs,
                           const FiresideRun *run,
                           const char *const *notes)
{
  guint n_members;
  const FiresideMember *members = fireside_profile_get_members (run->profile, &n_members);

  fireside_json_add_string (self, "format", fireside_profile_get_format (run->profile));
  fireside_json_add_string (self, "title", fireside_profile_get_title (run->profile));

  fireside_json_open_array (self, "runs");
  for (guint i = 0; i < (n_members > 0 ? n_members : runs->len); i++)
    fireside_json_add_string (
        self, NULL, n_members > 0 ? members[i].name : fireside_profile_get_name (runs->pdata[i]));
  fireside_json_close_array (self);
  fireside_json_add_string (self, "run", fireside_profile_get_name (run->profile));

  add_metrics (self, run->profile);
  fireside_json_add_string (self, "metric", run->metric->name);
  fireside_json_add_string (self, "unit", fireside_unit_to_string (run->metric->unit));
  fireside_json_add_string (self, "evidence", fireside_evidence_to_string (run->metric->evidence));
  fireside_json_add_cost (self, "total", run->total, run->metric);
  fireside_json_add_boolean (self, "total_is_estimated",
                             (run->metric->total_flags & FIRESIDE_TOTAL_ESTIMATED) != 0);
  fireside_json_add_cost (self, "not_listed", run->unlisted, run->metric);

  fireside_json_open_array (self, "notes");
  for (guint i = 0; notes[i] != NULL; i++)
    fireside_json_add_string (self, NULL, notes[i]);
  fireside_json_close_array (self);
}
