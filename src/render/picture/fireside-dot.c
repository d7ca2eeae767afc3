/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The language is described at https://graphviz.org/doc/info/lang.html, and the answer at
 * https://graphviz.org/docs/outputs/plain/. That is in inches from the bottom left:
 *
 *   graph SCALE WIDTH HEIGHT
 *   node NAME X Y ...
 *   edge TAIL HEAD N X1 Y1 ... XN YN [LABEL X Y] STYLE COLOR
 *
 * Edges come in another order and have no names, so each has its index as its colour. */

#include "render/picture/fireside-dot.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fireside-error.h"

#define PIXELS_PER_INCH 72.0
#define MAX_SECONDS 20

/* The limits on iterations keep the time for a large graph in bounds. */
#define PREAMBLE                                                                                   \
  "digraph { nodesep=0.14 ranksep=0.26 nslimit=8 mclimit=0.8\n"                                    \
  "node [shape=box fixedsize=true label=\"\"] edge [arrowsize=0.8]\n"

typedef struct
{
  guint row;     /* FIRESIDE_NONE until it has one */
  guint support; /* the arrow from the lowest box above it, or FIRESIDE_NONE */
} Place;

void
fireside_dot_layout_init (FiresideDotLayout *self, guint n_boxes, guint n_arrows)
{
  *self = (FiresideDotLayout){ g_new0 (FiresideDotBox, n_boxes), n_boxes,
                               g_new0 (FiresideDotArrow, n_arrows), n_arrows };
  for (guint i = 0; i < n_arrows; i++)
    self->arrows[i].curve = g_array_new (FALSE, FALSE, sizeof (FiresidePoint));
}

void
fireside_dot_layout_clear (FiresideDotLayout *self)
{
  for (guint i = 0; i < self->n_arrows; i++)
    g_array_unref (self->arrows[i].curve);
  g_free (self->arrows);
  g_free (self->boxes);
}

/* Returns the first box without a row that waits for no other. Where a cycle leaves none, it is
 * the one that is most strongly led to from above. */
static guint
choose_next (const FiresideDotLayout *self, const Place *places)
{
  g_autofree guint8 *waits = g_new0 (guint8, self->n_boxes);
  g_autofree double *pulls = g_new0 (double, self->n_boxes);
  guint best = FIRESIDE_NONE;

  for (const FiresideDotArrow *arrow = self->arrows; arrow < self->arrows + self->n_arrows; arrow++)
    if (places[arrow->from].row != FIRESIDE_NONE)
      pulls[arrow->to] += arrow->strength + DBL_EPSILON;
    else if (arrow->from != arrow->to)
      waits[arrow->to] = TRUE;

  for (guint box = 0; box < self->n_boxes; box++)
    {
      if (places[box].row != FIRESIDE_NONE)
        continue;
      if (!waits[box])
        return box;
      if (best == FIRESIDE_NONE || pulls[box] > pulls[best])
        best = box;
    }
  return best;
}

/* Left alone, dot puts all callees of a function in one row, however wide. So each box is given
 * the first row under its callers that has room, and dot is told the distance. */
static Place *
assign_rows (const FiresideDotLayout *self, double row_width)
{
  Place *places = g_new0 (Place, self->n_boxes);
  g_autofree double *taken = g_new0 (double, self->n_boxes + 1);

  for (guint box = 0; box < self->n_boxes; box++)
    places[box] = (Place){ FIRESIDE_NONE, FIRESIDE_NONE };

  for (guint n = 0; n < self->n_boxes; n++)
    {
      guint box = choose_next (self, places), row = 0;

      for (guint i = 0; i < self->n_arrows; i++)
        {
          guint above = places[self->arrows[i].from].row;

          if (self->arrows[i].to == box && above != FIRESIDE_NONE && above >= row)
            {
              row = above + 1;
              places[box].support = i;
            }
        }
      while (taken[row] > 0 && taken[row] + self->boxes[box].width > row_width)
        row++;
      taken[row] += self->boxes[box].width;
      places[box].row = row;
    }
  return places;
}

static void
write_arrow (GString *text, const FiresideDotArrow *arrow, guint index, const Place *places)
{
  const Place *from = &places[arrow->from], *to = &places[arrow->to];
  gboolean rises = to->row < from->row;

  g_string_append_printf (text, "%u -> %u [dir=%s color=\"#%06x\" weight=%d minlen=%u",
                          rises ? arrow->to : arrow->from, rises ? arrow->from : arrow->to,
                          rises ? "back" : "forward", index, 1 + (int) (20 * arrow->strength),
                          to->support == index ? to->row - from->row : 1);

  /* An empty table is the one kind of label whose size can be given. */
  if (arrow->label.width > 0)
    g_string_append_printf (text,
                            " label=<<table border=\"0\" fixedsize=\"true\" width=\"%d\""
                            " height=\"%d\"><tr><td></td></tr></table>>",
                            (int) arrow->label.width, (int) arrow->label.height);
  g_string_append (text, "]\n");
}

static GString *
write_question (const FiresideDotLayout *self, const Place *places)
{
  GString *text = g_string_new (PREAMBLE);
  char width[G_ASCII_DTOSTR_BUF_SIZE], height[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < self->n_boxes; i++)
    g_string_append_printf (
        text, "%u [width=%s height=%s]\n", i,
        g_ascii_formatd (width, sizeof width, "%.3f", self->boxes[i].width / PIXELS_PER_INCH),
        g_ascii_formatd (height, sizeof height, "%.3f", self->boxes[i].height / PIXELS_PER_INCH));
  for (guint i = 0; i < self->n_arrows; i++)
    write_arrow (text, &self->arrows[i], i, places);
  return g_string_append (text, "}\n");
}

/* The question is in a file, since writing to the pipe of a child that has died raises SIGPIPE. */
static GSubprocess *
start_dot (const GString *question, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GError) failure = NULL;
  int file = memfd_create ("graph", MFD_CLOEXEC);
  GSubprocess *child;

  g_subprocess_launcher_take_stdin_fd (launcher, file);
  if (file < 0 || pwrite (file, question->str, question->len, 0) != (gssize) question->len)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
      return NULL;
    }

  child = g_subprocess_launcher_spawn (launcher, &failure, "dot", "-Tplain", NULL);
  if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    g_set_error_literal (
        error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
        _ ("A call graph needs the program “dot”. Install the package “graphviz”."));
  else if (child == NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return child;
}

static void
answered_cb (GObject *child, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static gboolean
time_is_up_cb (gpointer child)
{
  g_subprocess_force_exit (child);
  return G_SOURCE_REMOVE;
}

static char *
await_answer (GSubprocess *child, GCancellable *cancellable, GError **error)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) timer = g_timeout_source_new_seconds (MAX_SECONDS);
  g_autoptr (GSource) canceller = g_cancellable_source_new (cancellable);
  g_autoptr (GAsyncResult) result = NULL;
  g_autofree char *answer = NULL;

  /* Both end the child and not the wait, so that nothing is left pending in the context. */
  g_source_set_callback (timer, time_is_up_cb, child, NULL);
  g_source_set_dummy_callback (canceller);
  g_source_add_child_source (timer, canceller);
  g_source_attach (timer, context);

  g_main_context_push_thread_default (context);
  g_subprocess_communicate_utf8_async (child, NULL, NULL, answered_cb, &result);
  while (result == NULL)
    g_main_context_iteration (context, TRUE);
  g_main_context_pop_thread_default (context);

  if (!g_subprocess_communicate_utf8_finish (child, result, &answer, NULL, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (!g_source_is_destroyed (timer))
    return g_steal_pointer (&answer);

  g_set_error (error, FIRESIDE_ERROR, FIRESIDE_ERROR_LIMIT,
               _ ("This graph could not be laid out in %d seconds. Show fewer functions."),
               MAX_SECONDS);
  return NULL;
}

static FiresidePoint
read_point (const FiresideDotLayout *self, char *const *words)
{
  return (
      FiresidePoint){ (float) (g_ascii_strtod (words[0], NULL) * PIXELS_PER_INCH),
                      (float) (self->height - g_ascii_strtod (words[1], NULL) * PIXELS_PER_INCH) };
}

static void
read_arrow (FiresideDotLayout *self, char *const *words, guint n_words)
{
  const char *color = words[n_words - 1];
  guint64 index = g_ascii_strtoull (color + strspn (color, "\"#"), NULL, 16);
  guint64 n_points = g_ascii_strtoull (words[3], NULL, 10);
  FiresideDotArrow *arrow;
  gboolean rises;

  if (index >= self->n_arrows || n_points % 3 != 1 || n_points < 4 || n_points > (n_words - 6) / 2)
    return;

  arrow = &self->arrows[index];
  rises = g_ascii_strtoull (words[1], NULL, 10) != arrow->from;
  g_array_set_size (arrow->curve, (guint) n_points);
  for (gsize i = 0; i < n_points; i++)
    g_array_index (arrow->curve, FiresidePoint, rises ? n_points - 1 - i : i) =
        read_point (self, words + 4 + 2 * i);
  arrow->label.middle = read_point (self, words + n_words - 4);
}

/* Returns whether the answer is complete. */
static gboolean
read_answer (FiresideDotLayout *self, const char *answer)
{
  g_auto (GStrv) lines = g_strsplit (answer, "\n", -1);
  guint n_placed = 0;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) words = g_strsplit (lines[i], " ", -1);
      guint n_words = g_strv_length (words);
      guint64 box = n_words > 1 ? g_ascii_strtoull (words[1], NULL, 10) : 0;

      if (n_words == 4 && g_str_equal (words[0], "graph"))
        {
          self->width = ceil (g_ascii_strtod (words[2], NULL) * PIXELS_PER_INCH);
          self->height = ceil (g_ascii_strtod (words[3], NULL) * PIXELS_PER_INCH);
        }
      else if (n_words > 4 && g_str_equal (words[0], "node") && box < self->n_boxes)
        {
          self->boxes[box].middle = read_point (self, words + 2);
          n_placed++;
        }
      else if (n_words > 6 && g_str_equal (words[0], "edge"))
        {
          read_arrow (self, words, n_words);
        }
    }

  for (guint i = 0; i < self->n_arrows; i++)
    n_placed += self->arrows[i].curve->len > 0;
  return n_placed == self->n_boxes + self->n_arrows;
}

gboolean
fireside_dot_layout_place (FiresideDotLayout *self,
                           double row_width,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autofree Place *places = assign_rows (self, row_width);
  g_autoptr (GString) question = write_question (self, places);
  g_autoptr (GSubprocess) child = start_dot (question, error);
  g_autofree char *answer = child != NULL ? await_answer (child, cancellable, error) : NULL;

  if (answer == NULL)
    return FALSE;
  if (read_answer (self, answer))
    return TRUE;

  g_set_error_literal (
      error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
      _ ("The program “dot” of the package “graphviz” could not lay out this graph."));
  return FALSE;
}
