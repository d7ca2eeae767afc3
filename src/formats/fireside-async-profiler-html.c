/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the data in async-profiler's flame graph page, and runs none of its script. The page is
 * defined by https://github.com/async-profiler/async-profiler/blob/master/src/res/flame.html
 *
 * Each frame is a call on a line of its own, parents first. Version 2 writes
 * f(LEVEL,LEFT,WIDTH,TYPE,'name'). Later ones list the names first, and then write:
 *
 *   f(KEY,LEVEL,LEFT,WIDTH)
 *   u(KEY,WIDTH)              one level deeper than the last frame
 *   n(KEY,WIDTH)              on the level of the last frame
 *
 * KEY is eight times the name's number, plus the type. A width that is left out is the last one. */

#include <glib/gi18n.h>

#include "base/fireside-string-pool.h"
#include "formats/fireside-format.h"

/* A frame's type is a digit that indexes one of these: Java, inlined, native or kernel. The root is
 * native, which tells the early numbering from the later. */
#define TYPES "jjinnkjn"
#define EARLY_TYPES "jiknnnnn"
#define EARLY_ROOT_TYPE 4

/* Older pages call bytes and nanoseconds "samples" too, but no Java object is smaller than this. */
#define SMALLEST_AMOUNT 16

typedef struct
{
  guint32 parent; /* FIRESIDE_NONE for the root */
  guint32 level;
  guint32 name;
  char type;
  FiresideCost self;
  guint32 thread;
  guint32 outermost;   /* the first frame on the way from the root that is a function, or none */
  FiresideFrame frame; /* has no function for the root or a thread */
  guint32 stack;
} Box;

typedef struct
{
  FiresideBuilder *builder;
  FiresideStringPool *names;
  GArray *listed; /* the id in @names of each name that the page lists */
  GArray *boxes;
  GString *text;
  GString *units; /* empty if the page does not say */
  const char *types;
  gint64 level, width; /* of the last frame */
  gboolean has_thin_frame;
  gboolean is_reversed, is_icicle, is_complete;
} Reader;

static gboolean
recognize (const FiresideHead *head)
{
  return fireside_span_find (head->text, "<canvas id='canvas'") != NULL
         && fireside_span_find (head->text, "const levels = Array(") != NULL;
}

static Box *
get_box (Reader *self, guint32 index)
{
  return &g_array_index (self->boxes, Box, index);
}

/* Copies the JavaScript string at the start of @rest to @text. */
static gboolean
parse_string (FiresideSpan rest, GString *text)
{
  g_string_truncate (text, 0);
  if (!fireside_span_strip_prefix (&rest, "'"))
    return FALSE;

  for (gsize i = 0; i < rest.length; i++)
    {
      if (rest.data[i] == '\'')
        return TRUE;
      if (rest.data[i] == '\\' && i + 1 < rest.length)
        i++;
      g_string_append_c (text, rest.data[i]);
    }
  return FALSE;
}

/* The code of a name's first character, less 32, is how much it shares with the name before. */
static gboolean
read_name (Reader *self, FiresideSpan line)
{
  guint32 name;

  if (!parse_string (line, self->text) || self->text->len == 0)
    return FALSE;

  if (self->listed->len > 0)
    {
      FiresideSpan last = fireside_string_pool_get (
          self->names, g_array_index (self->listed, guint32, self->listed->len - 1));
      int shared = (guchar) self->text->str[0] - ' ';

      if (shared < 0 || (gsize) shared > last.length)
        return FALSE;
      g_string_prepend_len (g_string_erase (self->text, 0, 1), last.data, shared);
    }
  name = fireside_string_pool_add (self->names, fireside_span_of (self->text));
  g_array_append_val (self->listed, name);
  return TRUE;
}

static gboolean
add_box (Reader *self, guint32 name, gint64 type)
{
  Box box = { self->boxes->len > 0 ? self->boxes->len - 1 : FIRESIDE_NONE, .name = name,
              .self = self->width };

  while (box.parent != FIRESIDE_NONE && get_box (self, box.parent)->level >= self->level)
    box.parent = get_box (self, box.parent)->parent;

  if (self->boxes->len == 0)
    self->types = type == EARLY_ROOT_TYPE && self->listed->len == 0 ? EARLY_TYPES : TYPES;
  else if (box.parent == FIRESIDE_NONE || get_box (self, box.parent)->self < self->width)
    return FALSE;
  else
    {
      get_box (self, box.parent)->self -= self->width;
      box.level = get_box (self, box.parent)->level + 1;
    }

  box.type = (self->types != NULL ? self->types : TYPES)[type & 7];
  self->has_thin_frame |= self->width < SMALLEST_AMOUNT;
  g_array_append_val (self->boxes, box);
  return box.level == self->level;
}

static gboolean
read_call (Reader *self, char call, FiresideSpan rest)
{
  gint64 numbers[4] = { 0 };
  FiresideSpan field;

  if (!fireside_span_strip_suffix (&rest, ")"))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (numbers) && fireside_span_next (&rest, ',', &field); i++)
    if (!fireside_span_to_integer (field, &numbers[i]))
      return FALSE;

  if (self->listed->len == 0)
    {
      self->level = numbers[0];
      self->width = numbers[2];
      return self->width >= 0 && parse_string (rest, self->text)
             && add_box (self,
                         fireside_string_pool_add (self->names, fireside_span_of (self->text)),
                         numbers[3]);
    }

  self->level = call == 'f' ? numbers[1] : self->level + (call == 'u');
  self->width = numbers[call == 'f' ? 3 : 1] ?: self->width;
  return self->width >= 0 && numbers[0] >= 0 && numbers[0] / 8 < self->listed->len
         && add_box (self, g_array_index (self->listed, guint32, numbers[0] / 8), numbers[0]);
}

/* Returns FALSE for damage, after which no frame can be placed. */
static gboolean
read_line (Reader *self, FiresideSpan line, gboolean *in_names)
{
  if (*in_names && fireside_span_has_prefix (line, "'"))
    return read_name (self, line);
  if (line.length > 2 && strchr ("fun", line.data[0]) != NULL && line.data[1] == '('
      && g_ascii_isdigit (line.data[2]))
    return read_call (self, line.data[0], (FiresideSpan){ line.data + 2, line.length - 2 });
  if (line.length == 0 || fireside_span_has_prefix (line, "d="))
    return TRUE;

  *in_names = fireside_span_is (line, "const cpool = [");
  if (self->boxes->len > 0)
    {
      self->is_complete = fireside_span_has_prefix (line, "render(")
                          || fireside_span_has_prefix (line, "search(")
                          || fireside_span_has_prefix (line, "</script>");
      return self->is_complete;
    }

  if (fireside_span_strip_prefix (&line, "<h1>") && fireside_span_strip_suffix (&line, "</h1>"))
    fireside_builder_set_title (self->builder, line);
  else if (fireside_span_strip_prefix (&line, "const units = "))
    parse_string (line, self->units);
  else if (fireside_span_strip_prefix (&line, "const maxdiff = ") && *line.data != '-')
    fireside_builder_add_note (self->builder, _ ("The page compares two profiles. Only the widths "
                                                 "of its frames were read, not the differences."));
  self->is_reversed |= fireside_span_has_suffix (line, " reverse = true;");
  self->is_icicle |= fireside_span_has_suffix (line, " inverted = true;");
  return TRUE;
}

/* Returns the thread of a name like "[main tid=12]", or FIRESIDE_NONE. */
static guint32
add_thread (Reader *self, FiresideSpan name)
{
  FiresideSpan id;
  gint64 tid;

  if (!fireside_span_strip_prefix (&name, "[") || !fireside_span_strip_suffix (&name, "]"))
    return FIRESIDE_NONE;
  id = fireside_span_take_last_word (&name);
  if (!fireside_span_strip_prefix (&id, "tid=") || !fireside_span_to_integer (id, &tid))
    return FIRESIDE_NONE;
  return fireside_builder_add_thread (self->builder, name, FIRESIDE_UNKNOWN, tid);
}

/* A name may be drawn in several colours, as a class is that was allocated in two ways. It is one
 * function all the same, and is Java if any of its frames is. */
static void
add_functions (Reader *self)
{
  g_autofree FiresideKind *kinds =
      g_new0 (FiresideKind, fireside_string_pool_get_count (self->names));

  for (Box *box = get_box (self, 0); box < get_box (self, self->boxes->len); box++)
    if (box->type != 'n' && kinds[box->name] != FIRESIDE_KIND_JIT)
      kinds[box->name] = box->type == 'k' ? FIRESIDE_KIND_KERNEL : FIRESIDE_KIND_JIT;

  for (guint32 i = 0; i < self->boxes->len; i++)
    {
      Box *box = get_box (self, i);
      FiresideFunctionInfo info = { fireside_string_pool_get (self->names, box->name),
                                    .kind = kinds[box->name] };

      box->thread = box->level == 1 ? add_thread (self, info.name) : FIRESIDE_NONE;
      box->frame.function = box->outermost = FIRESIDE_NONE;
      if (i == 0 || box->thread != FIRESIDE_NONE)
        continue;

      box->thread = get_box (self, box->parent)->thread;
      box->outermost = MIN (get_box (self, box->parent)->outermost, i);
      box->frame.function = fireside_builder_add_function (self->builder, &info);
      if (box->type == 'i')
        box->frame.location = fireside_builder_inline_location (self->builder, 0, FIRESIDE_NONE);
    }
}

static gboolean
starts_thread (Reader *self, const Box *box)
{
  static const char *const starts[] = {
    "start_thread", "thread_start", "_pthread_start", "clone", "__clone",
    "clone3",       "__clone3",     "_start",         "main",  NULL
  };
  const char *name = fireside_string_pool_get (self->names, box->name).data;

  return g_strv_contains (starts, name) || g_str_has_suffix (name, "Thread.run")
         || g_str_has_suffix (name, ".main");
}

/* Since version 4 a page says only which way it is drawn. Reversed stacks hang from the top by
 * default, but so can ordinary ones. The end at which threads start is the better evidence. */
static void
guess_direction (Reader *self)
{
  double lead = 0, total = 0;

  for (Box *box = get_box (self, 0); box < get_box (self, self->boxes->len); box++)
    if (box->outermost != FIRESIDE_NONE)
      {
        total += (double) box->self;
        lead +=
            (double) box->self
            * (starts_thread (self, box) - starts_thread (self, get_box (self, box->outermost)));
      }

  self->is_reversed = self->is_icicle ? lead >= 0 : lead > total / 2;
  if (self->is_reversed)
    fireside_builder_add_note (self->builder, _ ("The page seems to have reversed stacks, so they "
                                                 "were turned round. This is a guess."));
  else if (self->is_icicle)
    fireside_builder_add_note (self->builder, _ ("The page is drawn upside down, but its stacks "
                                                 "seem not to be reversed. This is a guess."));
}

static void
add_metric (Reader *self)
{
  const char *units = self->units->str;
  gboolean is_time = g_str_equal (units, "ns") || g_str_equal (units, "nanoseconds");

  if (g_str_equal (units, "samples") || (*units == '\0' && self->has_thin_frame))
    fireside_builder_add_sample_count (self->builder, FIRESIDE_NONE, "samples");
  else
    fireside_builder_add_metric (
        self->builder, is_time ? "time" : (*units != '\0' ? units : "samples"),
        is_time ? FIRESIDE_UNIT_SECONDS
                : (g_str_equal (units, "bytes") ? FIRESIDE_UNIT_BYTES : FIRESIDE_UNIT_COUNT),
        is_time ? 9 : 0, FIRESIDE_EVIDENCE_STACKS);

  if (*units == '\0' && !self->has_thin_frame)
    fireside_builder_add_note (self->builder, _ ("If the page was made with --total, its “samples” "
                                                 "are bytes or nanoseconds."));
}

static void
add_samples (Reader *self)
{
  for (guint32 i = 0; i < self->boxes->len && fireside_builder_check (self->builder, NULL); i++)
    {
      Box *box = get_box (self, i);

      if (!self->is_reversed && i > 0)
        box->stack = fireside_builder_push (self->builder, get_box (self, box->parent)->stack,
                                            box->frame.function, box->frame.location);
      if (box->self == 0)
        continue;

      for (Box *next = box; self->is_reversed && next->level > 0;
           next = get_box (self, next->parent))
        box->stack = fireside_builder_push (self->builder, box->stack, next->frame.function,
                                            next->frame.location);
      fireside_builder_add_sample (self->builder, 0,
                                   (FiresideSample){ box->stack, box->thread, FIRESIDE_UNKNOWN },
                                   &box->self);
    }
}

static gboolean
read_page (FiresideInput *input, GError **error)
{
  g_autoptr (FiresideStringPool) names = fireside_string_pool_new ();
  g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (Box));
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) units = g_string_new (NULL);
  Reader self = { fireside_input_add_run (input), names, listed, boxes, text, units };
  gboolean in_names = FALSE;
  FiresideSpan line;

  while (!self.is_complete && fireside_input_next_line (input, &line)
         && fireside_input_may_hold (input, (boxes->len + (gsize) listed->len) * sizeof (Box)
                                                + fireside_string_pool_get_size (names)))
    if (!read_line (&self, fireside_span_trim (line), &in_names)
        && !fireside_input_is_line_unfinished (input))
      return fireside_input_fail (input, error, _ ("The frames of the page are damaged"));

  if (boxes->len == 0)
    return fireside_input_fail (input, error, _ ("The file is cut off before its first figures"));

  /* What is left of the frames that were open at a cut may belong to their missing children. */
  if (!self.is_complete)
    {
      for (guint32 i = boxes->len - 1; i != FIRESIDE_NONE; i = get_box (&self, i)->parent)
        get_box (&self, i)->self = 0;
      fireside_builder_note_cut (self.builder,
                                 _ ("The file is cut off. Only its first part was read."));
    }

  add_functions (&self);
  if (!self.is_reversed)
    guess_direction (&self);
  add_metric (&self);
  add_samples (&self);
  return TRUE;
}

const FiresideFormat fireside_async_profiler_html_format = {
  .id = "async-profiler-html",
  .title = N_ ("async-profiler flame graph"),
  .recognize = recognize,
  .read = read_page,
};
