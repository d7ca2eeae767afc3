/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JSON of Valgrind's DHAT and of the Rust crate dhat, which is described in dhat/dh_main.c of
 * https://sourceware.org/git/valgrind.git:
 *
 *   {"dhatFileVersion":2, "mode":"heap",
 *    "pps":[{"tb":3700, "tbk":100, "gb":3700, "eb":0, "fs":[1,2]}],
 *    "ftbl":["[root]", "0x109390: load (store.cc:15)", "0x1098D6: main (store.cc:22)"]}
 *
 * Each of "pps" is a stack, leaf first, with its figures. The names of the frames come last. */

#include <glib/gi18n.h>

#include "formats/common/fireside-valgrind-stack.h"
#include "formats/fireside-format.h"
#include "io/fireside-json-reader.h"

typedef enum
{
  MODE_HEAP,
  MODE_COPY,
  MODE_AD_HOC,
} Mode;

/* A stack's own maximum, "mb", is left out because it does not add up. */
static const struct
{
  const char *key;
  FiresideUnit unit;
  const char *names[3]; /* by mode */
} fields[] = {
  { "gb", FIRESIDE_UNIT_BYTES, { "peak" } },
  { "eb", FIRESIDE_UNIT_BYTES, { "leaked" } },
  { "tb", FIRESIDE_UNIT_BYTES, { "allocated", "copied", "units" } },
  { "tbk", FIRESIDE_UNIT_COUNT, { "allocations", "copies", "events" } },
  { "rb", FIRESIDE_UNIT_BYTES, { "read" } },
  { "wb", FIRESIDE_UNIT_BYTES, { "written" } },
};

#define N_FIELDS G_N_ELEMENTS (fields)

typedef struct
{
  FiresideCost costs[N_FIELDS];
  guint first_index;
  guint end_index;
} Point;

typedef struct
{
  FiresideJsonReader *json;
  FiresideBuilder *builder;
  GArray *points;
  GArray *indexes; /* into the frames, for all points */
  GArray *frames;
  gboolean has_field[N_FIELDS];
  Mode mode;
} Reader;

static void
read_point (Reader *self)
{
  Point point = { .first_index = self->indexes->len };

  fireside_json_foreach_key (self->json, key)
    {
      guint field = 0;

      while (field < N_FIELDS && !fireside_span_is (key, fields[field].key))
        field++;
      if (field < N_FIELDS)
        {
          FiresideCost cost = fireside_json_read_cost (self->json, 0);

          self->has_field[field] |= cost >= 0;
          point.costs[field] = MAX (cost, 0);
        }
      else if (fireside_span_is (key, "fs"))
        fireside_json_foreach_item (self->json)
          g_array_append_vals (self->indexes, &(guint32){ fireside_json_read_index (self->json) },
                               1);
      else
        fireside_json_skip (self->json);
    }
  point.end_index = self->indexes->len;
  g_array_append_val (self->points, point);
}

static void
read_frames (Reader *self)
{
  fireside_json_foreach_item (self->json)
    {
      FiresideValgrindFrame frame =
          fireside_add_valgrind_frame (self->builder, fireside_json_read_text (self->json));

      g_array_append_val (self->frames, frame);
    }
}

static Mode
parse_mode (FiresideSpan name)
{
  if (fireside_span_has_suffix (name, "ad-hoc"))
    return MODE_AD_HOC;
  return fireside_span_is (name, "copy") ? MODE_COPY : MODE_HEAP;
}

/* Fills @shown with the field of each metric, and returns their number. */
static guint
add_metrics (Reader *self, guint *shown)
{
  guint n_metrics = 0;

  for (guint i = 0; i < N_FIELDS; i++)
    if (self->has_field[i] && fields[i].names[self->mode] != NULL)
      {
        fireside_builder_add_metric (self->builder, fields[i].names[self->mode],
                                     self->mode == MODE_AD_HOC ? FIRESIDE_UNIT_COUNT
                                                               : fields[i].unit,
                                     0, FIRESIDE_EVIDENCE_STACKS);
        fireside_builder_mark_exact (self->builder, n_metrics);
        if (n_metrics > 0)
          fireside_builder_share_samples (self->builder, n_metrics, 0);
        shown[n_metrics++] = i;
      }
  return n_metrics;
}

/* Returns FALSE if a point names a frame that is not there. */
static gboolean
add_samples (Reader *self)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (FiresideValgrindFrame));
  guint shown[N_FIELDS];
  guint n_metrics = add_metrics (self, shown);

  for (guint i = 0; n_metrics > 0 && i < self->points->len; i++)
    {
      const Point *point = &g_array_index (self->points, Point, i);
      FiresideSample sample = { FIRESIDE_ROOT, FIRESIDE_NONE, FIRESIDE_UNKNOWN };
      FiresideCost weights[N_FIELDS];

      g_array_set_size (stack, 0);
      for (guint j = point->first_index; j < point->end_index; j++)
        {
          guint32 index = g_array_index (self->indexes, guint32, j);

          if (index >= self->frames->len)
            return FALSE;
          g_array_append_val (stack, g_array_index (self->frames, FiresideValgrindFrame, index));
        }
      for (guint j = 0; j < n_metrics; j++)
        weights[j] = point->costs[shown[j]];
      sample.stack = fireside_push_valgrind_frames (self->builder, stack);
      fireside_builder_add_sample (self->builder, 0, sample, weights);
    }
  return TRUE;
}

static gboolean
read_dhat (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideJsonReader) json = fireside_json_reader_new (input);
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (Point));
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FiresideValgrindFrame));
  Reader self = { json, fireside_input_add_run (input), points, indexes, frames };

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "pps"))
      fireside_json_foreach_item (json)
        {
          read_point (&self);
          if (!fireside_input_may_hold (
                  input, 2 * (points->len * sizeof (Point) + indexes->len * sizeof (guint32))))
            return fireside_input_check (input, error);
        }
    else if (fireside_span_is (key, "ftbl"))
      read_frames (&self);
    else if (fireside_span_is (key, "mode"))
      self.mode = parse_mode (fireside_json_read_text (json));
    else if (fireside_span_is (key, "cmd"))
      fireside_builder_add_fact (self.builder, _ ("Command"), fireside_json_read_text (json));
    else
      fireside_json_skip (json);

  /* A cut takes the names first, and the figures mean nothing without them. */
  if (fireside_json_is_broken (json))
    return fireside_json_finish (json, self.builder, error);
  if (points->len == 0)
    return fireside_input_fail (input, error, _ ("DHAT recorded nothing in this run"));
  if (!add_samples (&self))
    return fireside_input_fail (input, error, _ ("A stack names a frame that the file lacks"));
  return fireside_json_finish (json, self.builder, error);
}

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_head_has_json_key (head, "dhatFileVersion")
         && fireside_head_has_top_json_key (head, "dhatFileVersion");
}

const FiresideFormat fireside_dhat_format = {
  .id = "dhat",
  .title = N_ ("DHAT"),
  .recognize = recognize,
  .read = read_dhat,
};
