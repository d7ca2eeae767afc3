/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function has a row for each source file that it has inlined code from, and only one of those
 * names its module. It has further rows for its contexts, such as "parse'2" in recursion. Self
 * costs add up over all of them. Its total is that of the contexts which are not recursive.
 *
 * Nothing announces --inclusive=yes, but then the rows add up to more than the program. The largest
 * row of a context is its total, and includes the others. */

#include "formats/callgrind/fireside-callgrind-annotation.h"

#include <glib/gi18n.h>

#include "base/fireside-id-map.h"
#include "formats/callgrind/fireside-callgrind-functions.h"

/* The program's total can be a few events short of the sum of its rows. */
#define MOST_OF_SELF_COSTS 1.01

/* Texts are ids in the pool of names. */
typedef struct
{
  char role;
  guint32 full_name; /* with its context */
  guint32 name;
  guint32 file;
  guint32 module;
  gboolean is_deeper;
  gint64 calls;

  guint32 function; /* the builder's */
  guint32 context;  /* the first line of the same function and full name */
  guint32 caller;   /* the lines at the ends of this line's call, unless it repeats another */
  guint32 callee;
} Line;

typedef struct
{
  FiresideCost whole;
  double largest_share;
  FiresideCost largest_cost;
} Event;

/* What the lines of one context add up to. */
typedef struct
{
  FiresideCost rows;
  FiresideCost largest_row;
  FiresideCost entering;
  FiresideCost leaving;
  FiresideCost to_itself;
  gboolean is_listed;
} Sums;

struct _FiresideCallgrindAnnotation
{
  FiresideStringPool *names;
  GArray *lines;
  GArray *costs; /* for each line, one per event */
  Event *events;
  guint n_events;
  gboolean has_modules;
  gboolean has_callers;
  gboolean has_callees;
  gboolean is_difference;
};

FiresideCallgrindAnnotation *
fireside_callgrind_annotation_new (const FiresideCost *wholes, guint n_events)
{
  FiresideCallgrindAnnotation *self = g_new0 (FiresideCallgrindAnnotation, 1);

  self->names = fireside_string_pool_new ();
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->costs = g_array_new (FALSE, FALSE, sizeof (FiresideCost));
  self->events = g_new0 (Event, n_events);
  self->n_events = n_events;
  for (guint i = 0; i < n_events; i++)
    self->events[i].whole = wholes[i];
  return self;
}

void
fireside_callgrind_annotation_free (FiresideCallgrindAnnotation *self)
{
  fireside_string_pool_free (self->names);
  g_array_unref (self->lines);
  g_array_unref (self->costs);
  g_free (self->events);
  g_free (self);
}

gsize
fireside_callgrind_annotation_get_size (FiresideCallgrindAnnotation *self)
{
  return 2 * fireside_string_pool_get_size (self->names)
         + self->lines->len * (4 * sizeof (Line) + self->n_events * sizeof (FiresideRow));
}

static Line *
get_line (FiresideCallgrindAnnotation *self, guint index)
{
  return &g_array_index (self->lines, Line, index);
}

static FiresideCost
get_cost (FiresideCallgrindAnnotation *self, guint index, guint event)
{
  return g_array_index (self->costs, FiresideCost, (gsize) index * self->n_events + event);
}

static guint32
add_name (FiresideCallgrindAnnotation *self, FiresideSpan text)
{
  return text.length == 0 || fireside_span_is (text, "???")
             ? FIRESIDE_NONE
             : fireside_string_pool_add (self->names, text);
}

void
fireside_callgrind_annotation_add (FiresideCallgrindAnnotation *self,
                                   const FiresideAnnotatedLine *text,
                                   const FiresideCost *costs,
                                   const double *shares)
{
  FiresideSpan name = text->name;
  Line line = { text->role,
                add_name (self, name),
                .file = add_name (self, text->file),
                .module = add_name (self, text->module),
                .calls = text->calls,
                .caller = FIRESIDE_NONE };

  line.is_deeper = fireside_callgrind_strip_context (&name);
  line.name = add_name (self, name);
  g_array_append_val (self->lines, line);
  g_array_append_vals (self->costs, costs, self->n_events);
  self->has_modules |= line.module != FIRESIDE_NONE;
  self->has_callers |= line.role == '<';
  self->has_callees |= line.role == '>';

  for (guint i = 0; i < self->n_events; i++)
    {
      self->is_difference |= costs[i] < 0;
      if (shares[i] > self->events[i].largest_share)
        self->events[i] = (Event){ self->events[i].whole, shares[i], costs[i] };
    }
}

void
fireside_callgrind_annotation_add_file (FiresideCallgrindAnnotation *self, FiresideSpan file)
{
  Line *line = self->lines->len > 0 ? get_line (self, self->lines->len - 1) : NULL;

  if (line != NULL && line->file == FIRESIDE_NONE)
    line->file = add_name (self, file);
}

/* Gives each line its function and its context. A line without a module belongs to the one function
 * of its name that has a module. If there are several, nothing tells whose it is. */
static void
identify (FiresideCallgrindAnnotation *self, FiresideBuilder *builder)
{
  g_autoptr (FiresideCallgrindFunctions) functions = fireside_callgrind_functions_new (self->names);
  g_auto (FiresideIdMap) homes = { 0 }, contexts = { 0 };
  g_autofree guint8 *has_rival = g_new0 (guint8, self->lines->len);
  g_autofree guint32 *ids = NULL;

  for (guint i = 0; self->has_modules && i < self->lines->len; i++)
    {
      const Line *line = get_line (self, i);
      guint32 home = fireside_id_map_get (&homes, line->name);

      if (home == FIRESIDE_NONE
          || (line->module != FIRESIDE_NONE && get_line (self, home)->module == FIRESIDE_NONE))
        fireside_id_map_set (&homes, line->name, i);
      else if (line->module != FIRESIDE_NONE)
        has_rival[home] |= line->module != get_line (self, home)->module
                           || line->file != get_line (self, home)->file;
    }

  for (guint i = 0; i < self->lines->len; i++)
    {
      Line *line = get_line (self, i);
      guint32 home = fireside_id_map_get (&homes, line->name);
      const Line *own = home != FIRESIDE_NONE && !has_rival[home] ? get_line (self, home) : line;

      line->function =
          fireside_callgrind_functions_add (functions, own->name, own->module, own->file);
      fireside_callgrind_functions_add_line (functions, line->function, line->file);
    }

  if (!self->has_modules)
    fireside_callgrind_functions_join_parts (functions);
  ids = fireside_callgrind_functions_finish (functions, builder);

  for (guint i = 0; i < self->lines->len; i++)
    {
      Line *line = get_line (self, i);
      guint64 key = fireside_id_pair (line->function = ids[line->function], line->full_name);

      if (fireside_id_map_get (&contexts, key) == FIRESIDE_NONE)
        fireside_id_map_set (&contexts, key, i);
      line->context = fireside_id_map_get (&contexts, key);
    }
}

/* With --tree=both, a call is listed at both of its ends. */
static void
link_call (FiresideCallgrindAnnotation *self, FiresideStringPool *seen, guint index, guint row)
{
  Line *line = get_line (self, index);
  guint caller = line->role == '<' ? index : row, callee = line->role == '<' ? row : index;
  guint32 key[] = { get_line (self, caller)->context, get_line (self, caller)->file,
                    get_line (self, callee)->context, get_line (self, callee)->file };
  guint32 n_seen = fireside_string_pool_get_count (seen);

  if (fireside_string_pool_add (seen, (FiresideSpan){ (const char *) key, sizeof key }) == n_seen)
    {
      line->caller = caller;
      line->callee = callee;
    }
}

static void
link_calls (FiresideCallgrindAnnotation *self)
{
  g_autoptr (FiresideStringPool) seen = fireside_string_pool_new ();
  guint row = FIRESIDE_NONE;

  for (guint i = 0; i < self->lines->len; i++)
    if (get_line (self, i)->role == '*')
      for (guint above = row = i; above > 0 && get_line (self, above - 1)->role == '<'; above--)
        link_call (self, seen, above - 1, row);
    else if (get_line (self, i)->role == '>' && row != FIRESIDE_NONE)
      link_call (self, seen, i, row);
}

static void
add (FiresideCost *sum, FiresideCost cost)
{
  *sum = fireside_cost_add (*sum, cost);
}

static FiresideCost
take_off (FiresideCost cost, FiresideCost part)
{
  if (cost == FIRESIDE_UNKNOWN || part == FIRESIDE_UNKNOWN)
    return FIRESIDE_UNKNOWN;
  return MAX (fireside_cost_add (cost, -part), 0);
}

/* Adds the calls, and what they cost to the @sums of their contexts. The cost of a recursive call
 * is already part of the outer call's. */
static void
add_arcs (FiresideCallgrindAnnotation *self, FiresideBuilder *builder, guint event, Sums *sums)
{
  g_autoptr (GArray) arcs = g_array_new (FALSE, FALSE, sizeof (FiresideArc));
  g_auto (FiresideIdMap) indices = { 0 };

  for (guint i = 0; i < self->lines->len; i++)
    {
      const Line *line = get_line (self, i), *caller, *callee;
      FiresideCost cost = get_cost (self, i, event);
      FiresideArc *arc;
      guint64 key;

      if (line->caller == FIRESIDE_NONE)
        continue;

      caller = get_line (self, line->caller);
      callee = get_line (self, line->callee);
      key = fireside_id_pair (caller->function, callee->function);
      if (fireside_id_map_get (&indices, key) == FIRESIDE_NONE)
        {
          fireside_id_map_set (&indices, key, arcs->len);
          g_array_append_vals (
              arcs, &(FiresideArc){ caller->function, callee->function, 0, FIRESIDE_UNKNOWN }, 1);
        }

      arc = &g_array_index (arcs, FiresideArc, fireside_id_map_get (&indices, key));
      add (&arc->calls, line->calls);
      if (!callee->is_deeper && caller->function != callee->function)
        arc->cost = fireside_cost_add (MAX (arc->cost, 0), cost);

      if (caller->context == callee->context)
        {
          add (&sums[caller->context].to_itself, cost);
          continue;
        }
      add (&sums[caller->context].leaving, cost);
      add (&sums[callee->context].entering, cost);
    }

  for (guint i = 0; i < arcs->len; i++)
    fireside_builder_add_arc (builder, event, &g_array_index (arcs, FiresideArc, i));
  if (arcs->len > 0)
    fireside_builder_set_evidence (builder, event, FIRESIDE_EVIDENCE_ARCS);
}

static void
add_rows (FiresideCallgrindAnnotation *self,
          FiresideBuilder *builder,
          guint event,
          gboolean is_inclusive)
{
  g_autofree Sums *sums = g_new0 (Sums, self->lines->len);
  g_autofree FiresideRow *rows = g_new0 (FiresideRow, self->lines->len);
  FiresideCost whole = self->events[event].whole;

  add_arcs (self, builder, event, sums);
  for (guint i = 0; i < self->lines->len; i++)
    {
      Sums *sum = &sums[get_line (self, i)->context];

      rows[i] = (FiresideRow){ FIRESIDE_NONE, FIRESIDE_NONE, 0, FIRESIDE_UNKNOWN };
      if (get_line (self, i)->role != '*')
        continue;
      add (&sum->rows, get_cost (self, i, event));
      sum->largest_row = MAX (sum->largest_row, get_cost (self, i, event));
      sum->is_listed = TRUE;
    }

  for (guint i = 0; i < self->lines->len; i++)
    {
      const Line *line = get_line (self, i);
      const Sums *sum = &sums[i];
      FiresideRow *row = &rows[line->function];
      FiresideCost outermost = take_off (sum->largest_row, sum->to_itself);

      if (!sum->is_listed)
        continue;

      row->function = line->function;
      if (!is_inclusive)
        add (&row->self, sum->rows);
      else
        add (&row->self, self->has_callees ? take_off (outermost, sum->leaving) : FIRESIDE_UNKNOWN);

      /* A function that nobody calls has its total only from the list of its callees. */
      if (!line->is_deeper && (is_inclusive || self->has_callees || sum->entering > 0))
        row->total = fireside_cost_add (
            MAX (row->total, 0),
            is_inclusive ? outermost
                         : MAX (sum->entering, fireside_cost_add (sum->rows, sum->leaving)));
    }

  for (guint i = 0; i < self->lines->len; i++)
    {
      FiresideRow *row = &rows[i];

      if (row->total != FIRESIDE_UNKNOWN && whole != FIRESIDE_UNKNOWN
          && (double) row->total > (double) whole * MOST_OF_SELF_COSTS)
        row->total = FIRESIDE_UNKNOWN;
      row->total_max = row->total;
      if (row->function != FIRESIDE_NONE)
        fireside_builder_add_row (builder, event, row);
    }
}

void
fireside_callgrind_annotation_finish (FiresideCallgrindAnnotation *self, FiresideBuilder *builder)
{
  gboolean is_inclusive = FALSE;

  for (guint i = 0; i < self->n_events; i++)
    {
      Event *event = &self->events[i];
      FiresideTotalFlags flags = FIRESIDE_TOTAL_EXACT;
      FiresideCost listed = 0;

      for (guint line = 0; line < self->lines->len; line++)
        if (get_line (self, line)->role == '*')
          add (&listed, get_cost (self, line, i));

      if (event->whole == FIRESIDE_UNKNOWN && event->largest_share > 0)
        {
          event->whole = fireside_cost_from_double (
              100 * (double) event->largest_cost / event->largest_share, 0);
          flags |= FIRESIDE_TOTAL_ESTIMATED;
        }
      if (event->whole == FIRESIDE_UNKNOWN || self->is_difference)
        continue;

      is_inclusive |= (double) listed > (double) event->whole * MOST_OF_SELF_COSTS;
      fireside_builder_set_total (builder, i, event->whole,
                                  flags | (listed != event->whole ? FIRESIDE_TOTAL_CUT : 0));
    }

  identify (self, builder);
  if (!is_inclusive || self->has_callees)
    link_calls (self);
  for (guint i = 0; i < self->n_events; i++)
    {
      const FiresideMetric *metric = fireside_builder_get_metric (builder, i);

      /* Without self costs, nothing tells how much is left out. */
      if (is_inclusive && !self->has_callees)
        {
          fireside_builder_set_evidence (builder, i, FIRESIDE_EVIDENCE_LOOSE);
          fireside_builder_set_total (builder, i, self->events[i].whole,
                                      metric->total_flags & FIRESIDE_TOTAL_ESTIMATED);
        }
      add_rows (self, builder, i, is_inclusive);
    }

  if (is_inclusive)
    fireside_builder_add_note (
        builder, self->has_callees
                     ? _ ("The rows are inclusive costs. A self cost is what the listed callees "
                          "leave, and may be too high.")
                     : _ ("The rows are inclusive costs, so self costs are unknown."));
}
