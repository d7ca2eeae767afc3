/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the "json-split" output of LLNL's Caliper:
 * https://software.llnl.gov/Caliper/OutputFormats.html
 *
 *   {"data": [[0, 0.25, 1]], "columns": ["mpi.rank", "time", "path"],
 *    "column_metadata": [{"is_value": true}, {"is_value": true}, {"is_value": false}],
 *    "nodes": [{"label": "main"}, {"label": "solve", "parent": 0}]}
 *
 * A row has the self cost of one path on one rank. A cell that is no value is the index of a node.
 * The rows come before their meaning, so they are held until the end. */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/common/fireside-units.h"
#include "formats/fireside-format.h"
#include "io/fireside-json-reader.h"

#define MAX_COLUMNS 1000
#define SAMPLED_PATH "source.function#callpath.address"

typedef struct
{
  const char *name;
  const char *unit;
  gboolean is_value;
} Column;

typedef struct
{
  FiresideBuilder *builder;
  GPtrArray *rows; /* arrays of double, with NaN for null */
  GPtrArray *labels;
  GArray *parents;
  GArray *samples;                 /* one for each row */
  Column columns[MAX_COLUMNS + 1]; /* the last takes any that are beyond the limit */
} Reader;

/* The rows can fill all of the head, and then their shape has to do. */
static gboolean
has_only_rows (FiresideSpan text)
{
  const char *start = fireside_span_find (text, "{") ?: text.data;
  g_autoptr (FiresideJsonReader) json =
      fireside_json_reader_new_for_text (fireside_span_between (start, fireside_span_end (text)));
  gboolean has_cells = FALSE;

  fireside_json_foreach_key (json, key)
    if (has_cells && fireside_span_has_prefix (key, "column"))
      fireside_json_skip (json);
    else if (!fireside_span_is (key, "data"))
      return FALSE;
    else
      fireside_json_foreach_item (json)
        fireside_json_foreach_item (json)
          {
            FiresideJsonType type = fireside_json_peek (json);

            if (type != FIRESIDE_JSON_NUMBER && type != FIRESIDE_JSON_NULL)
              return FALSE;
            has_cells = TRUE;
            fireside_json_skip (json);
          }
  return has_cells && fireside_json_is_broken (json);
}

static gboolean
recognize (const FiresideHead *head)
{
  return (fireside_head_has_json_key (head, "is_value")
          && fireside_head_has_json_key (head, "column_metadata"))
         || (fireside_head_has_json_key (head, "data") && has_only_rows (head->text));
}

static void
read_metadata (Column *column, FiresideJsonReader *json, GStringChunk *texts)
{
  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "is_value"))
      column->is_value = fireside_json_read_boolean (json);
    else if (fireside_span_is (key, "attribute.unit"))
      column->unit = fireside_json_keep_text (json, texts);
    else
      fireside_json_skip (json);
}

static void
read_node (Reader *self, FiresideJsonReader *json, GStringChunk *texts)
{
  const char *label = NULL;
  guint32 parent = FIRESIDE_NONE;

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "label"))
      label = fireside_json_keep_text (json, texts);
    else if (fireside_span_is (key, "parent"))
      parent = fireside_json_read_index (json);
    else
      fireside_json_skip (json);
  g_ptr_array_add (self->labels, (gpointer) label);
  g_array_append_val (self->parents, parent);
}

static guint
find_column (Reader *self, const char *name)
{
  for (guint i = 0; i < MAX_COLUMNS; i++)
    if (g_strcmp0 (self->columns[i].name, name) == 0)
      return i;
  return FIRESIDE_NONE;
}

static double
get_cell (Reader *self, guint row, guint column)
{
  GArray *cells = self->rows->pdata[row];

  return column < cells->len ? g_array_index (cells, double, column) : NAN;
}

static guint32
get_index (Reader *self, guint row, guint column)
{
  double cell = get_cell (self, row, column);

  return cell >= 0 && cell < FIRESIDE_NONE ? (guint32) cell : FIRESIDE_NONE;
}

static FiresideSpan
get_label (Reader *self, guint32 node)
{
  return fireside_span (node < self->labels->len ? self->labels->pdata[node] : NULL);
}

static guint32
push_node (gpointer data, guint32 stack, guint32 node)
{
  Reader *self = data;
  FiresideFunctionInfo info = { get_label (self, node) };

  if (fireside_span_is (info.name, "UNKNOWN"))
    info.kind = FIRESIDE_KIND_UNKNOWN;
  return fireside_builder_push (self->builder, stack,
                                fireside_builder_add_function (self->builder, &info), 0);
}

/* Returns @stack with the line that its last frame was running. The @module is known only for that
 * frame, and would set a function apart from itself as a caller, so only nameless code gets it. */
static guint32
locate (Reader *self, guint32 stack, FiresideSpan module, FiresideSpan place)
{
  FiresideStack leaf = fireside_builder_get_stacks (self->builder)->stacks[stack];
  FiresideFunctionInfo nameless = { fireside_span ("UNKNOWN"), module,
                                    .kind = FIRESIDE_KIND_UNKNOWN };
  FiresideSpan file;
  guint32 line;

  if (stack == FIRESIDE_ROOT)
    return stack;
  if (fireside_span_is (nameless.name,
                        fireside_builder_get_function (self->builder, leaf.function)->name))
    leaf.function = fireside_builder_add_function (self->builder, &nameless);
  if (fireside_split_file_line (place, &file, &line) && line > 0)
    leaf.location = fireside_builder_add_location (self->builder, file, line);
  return fireside_builder_push (self->builder, leaf.parent, leaf.function, leaf.location);
}

static void
make_samples (Reader *self, guint path)
{
  guint ranks = find_column (self, "mpi.rank");
  guint modules = find_column (self, "module#cali.sampler.pc");
  guint places = find_column (self, "sourceloc#cali.sampler.pc");
  g_autofree guint32 *stacks =
      fireside_link_stacks (self->builder, (guint32 *) (gpointer) self->parents->data,
                            self->parents->len, push_node, self);

  for (guint row = 0; row < self->rows->len; row++)
    {
      FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };
      guint32 node = get_index (self, row, path), rank = get_index (self, row, ranks);
      g_autofree char *name = g_strdup_printf ("rank %u", rank);

      if (node != FIRESIDE_NONE)
        sample.stack = locate (
            self, fireside_get_linked_stack (self->builder, stacks, self->parents->len, node),
            get_label (self, get_index (self, row, modules)),
            get_label (self, get_index (self, row, places)));
      if (rank != FIRESIDE_NONE)
        sample.thread = fireside_builder_add_thread (self->builder, fireside_span (name),
                                                     FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN);
      g_array_append_val (self->samples, sample);
    }
}

static gboolean
name_matches (const Column *column, const char *pattern)
{
  return g_regex_match_simple (pattern, column->name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Other values are ids, totals that hold their children, or statistics that do not add up. */
static gboolean
is_self_cost (const Column *column)
{
  return column->name != NULL && column->is_value
         && !name_matches (column, "inclusive|\\((inc|i)\\)|(^|#)(min|max|avg|variance)[# ]|%|"
                                   "percent|ratio#|offset|timestamp")
         && (column->unit != NULL || name_matches (column, "^(sum#|scale#|count$|time)"));
}

static gboolean
is_whole (Reader *self, guint column)
{
  for (guint row = 0; row < self->rows->len; row++)
    if (fabs (fmod (get_cell (self, row, column), 1)) > 0)
      return FALSE;
  return TRUE;
}

static FiresideScale
find_scale (Reader *self, guint index)
{
  const Column *column = &self->columns[index];
  const char *unit = column->unit ?: g_str_has_suffix (column->name, ".ns") ? "ns" : NULL;

  if (unit == NULL && name_matches (column, "(^|#)time"))
    {
      unit = is_whole (self, index) ? "us" : "s";
      fireside_builder_add_note (self->builder,
                                 _ ("The file gives no unit for “%s”. That it is “%s” is a guess."),
                                 column->name, unit);
    }
  return fireside_parse_unit (fireside_span (g_strcmp0 (unit, "usec") == 0 ? "us" : unit));
}

static void
add_metric (Reader *self, guint column, gboolean is_sampled, gboolean *has_time)
{
  const char *name = self->columns[column].name;
  FiresideScale scale = find_scale (self, column);
  gboolean is_time = scale.unit == FIRESIDE_UNIT_SECONDS;
  guint decimals = MAX (scale.decimals, is_time ? 9 : is_whole (self, column) ? 0 : 6);
  guint n_before = fireside_builder_get_n_metrics (self->builder);
  guint32 metric =
      fireside_builder_add_metric (self->builder, is_time && !*has_time ? "time" : name, scale.unit,
                                   decimals, FIRESIDE_EVIDENCE_STACKS);

  if (metric < n_before)
    return;
  if (is_time && !*has_time)
    fireside_builder_set_default_metric (self->builder, metric);
  if (is_sampled && g_str_equal (name, "count") && decimals == 0)
    fireside_builder_set_sample_metric (self->builder, metric, metric);
  *has_time |= is_time;

  for (guint row = 0; row < self->rows->len; row++)
    {
      FiresideCost cost = fireside_cost_from_double (
          get_cell (self, row, column) * (double) scale.factor, decimals - scale.decimals);

      if (cost != FIRESIDE_UNKNOWN)
        fireside_builder_add_sample (self->builder, metric,
                                     g_array_index (self->samples, FiresideSample, row), &cost);
    }
}

static void
build (Reader *self)
{
  guint sampled = find_column (self, SAMPLED_PATH);
  guint path = sampled != FIRESIDE_NONE ? sampled : find_column (self, "path");
  gboolean has_time = FALSE;

  if (path == FIRESIDE_NONE)
    return;

  make_samples (self, path);
  for (guint i = 0; i < MAX_COLUMNS; i++)
    if (is_self_cost (&self->columns[i]))
      add_metric (self, i, sampled != FIRESIDE_NONE, &has_time);
}

static gboolean
read_cali_json (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (input);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autoptr (GArray) parents = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (FiresideSample));
  Reader self = { fireside_input_add_run (input), rows, labels, parents, samples };
  guint n_names = 0, n_described = 0;
  gsize size = 0;

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "data"))
      fireside_json_foreach_item (json)
        {
          GArray *cells = fireside_json_read_cells (json);

          g_ptr_array_add (rows, cells);
          size += 2 * sizeof (double) * (cells->len + 8);
          fireside_input_may_hold (input, size);
        }
    else if (fireside_span_is (key, "columns"))
      fireside_json_foreach_item (json)
        self.columns[n_names < MAX_COLUMNS ? n_names++ : n_names].name =
            fireside_json_keep_text (json, texts);
    else if (fireside_span_is (key, "column_metadata"))
      fireside_json_foreach_item (json)
        read_metadata (&self.columns[n_described < MAX_COLUMNS ? n_described++ : n_described], json,
                       texts);
    else if (fireside_span_is (key, "nodes"))
      fireside_json_foreach_item (json)
        read_node (&self, json, texts);
    else if (fireside_span_is (key, "cmdline"))
      fireside_builder_add_fact (self.builder, _ ("Command"), fireside_json_read_text (json));
    else
      fireside_json_skip (json);

  if (labels->len > 0 || !fireside_json_is_broken (json))
    build (&self);
  return fireside_json_finish (json, self.builder, error)
         && (fireside_builder_get_n_metrics (self.builder) > 0
             || fireside_input_fail (input, error,
                                     _ ("The file lacks a column of paths or of self costs. Record "
                                        "with “CALI_CONFIG=hatchet-region-profile”")));
}

const FiresideFormat fireside_cali_json_format = {
  .id = "cali-json",
  .title = N_ ("LLNL Caliper profile"),
  .recognize = recognize,
  .read = read_cali_json,
};
