/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The frames are JSON that has only numbers; page/page.js describes it. Their texts are elements of
 * a template, so that they are escaped like all other text of the page. */

#include "export/fireside-html-flames.h"

#include <glib/gi18n.h>

#include "render/picture/fireside-page.h"
#include "render/text/fireside-describe.h"
#include "render/text/fireside-verdict.h"
#include "views/fireside-flames.h"
#include "views/fireside-parts.h"

#define MAX_FRAMES 30000

/* The frames share these bytes with what the page has before them. */
#define MAX_BYTES 1600000
#define MIN_BYTES 400000

/* The root's width in the page, where widths are whole numbers. */
#define FULL_WIDTH 1e9

/* Both sides and their difference. */
#define MAX_VIEWS 2
#define MAX_STYLES 3

typedef struct
{
  FiresidePresentation *presentation;
  FiresideHtmlColors *colors;
  FiresideAnalysis *analysis;
  FiresideCallTree *tree;
  const GArray *callouts;
  guint32 anchor;

  const FiresideView *views[MAX_VIEWS];
  guint n_views;
  FiresideFlameStyle styles[MAX_STYLES]; /* one for each panel of the views */
  guint n_styles;
} Flames;

/* One attempt to fit the frames in their bytes. */
typedef struct
{
  const Flames *flames;
  GHashTable *kept;         /* the nodes that are written */
  GHashTable *text_numbers; /* from a text to its place in the template */
  GHashTable *name_numbers; /* from an entry to its place among the names */
  GString *texts;
  GString *names;
  GString *frames;
  guint n_frames;
  guint n_stand_ins;
  guint anchor;
  double widest_left_out;
} Draft;

static void
clear_draft (Draft *self)
{
  g_hash_table_unref (self->kept);
  g_hash_table_unref (self->text_numbers);
  g_hash_table_unref (self->name_numbers);
  g_string_free (self->texts, TRUE);
  g_string_free (self->names, TRUE);
  g_string_free (self->frames, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Draft, clear_draft)

static double
get_width (const FiresideCallTree *tree, guint32 node)
{
  return fireside_call_tree_get_width (tree, node, FIRESIDE_SIZE_BY_ALL);
}

static int
compare_widths (gconstpointer a, gconstpointer b, gpointer tree)
{
  guint32 first = GPOINTER_TO_UINT (a), second = GPOINTER_TO_UINT (b);

  if (get_width (tree, first) != get_width (tree, second))
    return get_width (tree, first) > get_width (tree, second) ? -1 : 1;
  return (first > second) - (first < second);
}

/* Keeps the @count widest nodes. Children are sorted, so the next is always the first child or the
 * next sibling of one that is kept. The last child may be the unlisted cost, which is not sorted.
 */
static void
keep_widest (Draft *self, guint count)
{
  FiresideCallTree *tree = self->flames->tree;
  g_autoptr (GTree) waiting = g_tree_new_with_data (compare_widths, tree);

  g_tree_insert (waiting, GUINT_TO_POINTER (FIRESIDE_ROOT), NULL);
  while (g_tree_nnodes (waiting) > 0 && g_hash_table_size (self->kept) < MAX (count, 1))
    {
      guint32 node = GPOINTER_TO_UINT (g_tree_node_key (g_tree_node_first (waiting)));
      guint32 n_children, first = fireside_call_tree_get_children (tree, node, &n_children);
      const FiresideNode *parent = &tree->nodes[tree->nodes[node].parent];

      g_tree_remove (waiting, GUINT_TO_POINTER (node));
      g_hash_table_add (self->kept, GUINT_TO_POINTER (node));
      if (n_children > 0)
        {
          g_tree_insert (waiting, GUINT_TO_POINTER (first), NULL);
          g_tree_insert (waiting, GUINT_TO_POINTER (first + n_children - 1), NULL);
        }
      if (node != FIRESIDE_ROOT && node + 2 < parent->first_child + parent->n_children)
        g_tree_insert (waiting, GUINT_TO_POINTER (node + 1), NULL);
    }
}

/* A stack that is deeper than @count frames would not fit. */
static void
keep_stack (Draft *self, guint32 node, guint count)
{
  const FiresideCallTree *tree = self->flames->tree;

  if (node == FIRESIDE_NONE || fireside_call_tree_get_depth (tree, node) > count)
    return;
  for (; node != FIRESIDE_ROOT; node = tree->nodes[node].parent)
    g_hash_table_add (self->kept, GUINT_TO_POINTER (node));
}

static guint32
find_pinned_node (const Flames *self, const FiresideCallout *callout)
{
  guint32 node = fireside_named_stack_follow (callout->stack, self->tree);

  return self->tree->nodes[node].entry == callout->entry
             ? node
             : fireside_call_tree_find_widest (self->tree, callout->entry);
}

/* The zoom, the causes and the notes stay, however narrow their frames are. */
static void
choose_frames (Draft *self, guint count)
{
  const Flames *flames = self->flames;
  const FiresideComparison *comparison = fireside_analysis_get_comparison (flames->analysis);

  keep_widest (self, count);
  keep_stack (self, flames->anchor, count);
  for (guint i = 0; comparison != NULL && i < comparison->causes->len; i++)
    keep_stack (self,
                fireside_call_tree_find_widest (
                    flames->tree, g_array_index (comparison->causes, FiresideCause, i).entry),
                count);
  for (guint i = 0; flames->callouts != NULL && i < flames->callouts->len; i++)
    keep_stack (self,
                find_pinned_node (flames, &g_array_index (flames->callouts, FiresideCallout, i)),
                count);
}

/* Takes @text, for which NULL is empty, and returns its number. */
static guint
take_text (Draft *self, char *text)
{
  g_autofree char *key = text != NULL ? text : g_strdup ("");
  gpointer number;

  if (!g_hash_table_lookup_extended (self->text_numbers, key, NULL, &number))
    {
      number = GUINT_TO_POINTER (g_hash_table_size (self->text_numbers));
      fireside_html_append (self->texts, "<p>%s</p>", key);
      g_hash_table_insert (self->text_numbers, g_steal_pointer (&key), number);
    }
  return GPOINTER_TO_UINT (number);
}

static guint
add_name (Draft *self, guint32 node)
{
  const Flames *flames = self->flames;
  guint32 entry = flames->tree->nodes[node].entry;
  const guint8 *matches = fireside_presentation_get_matches (flames->presentation);
  g_autofree char *label = NULL;
  const FiresideCause *cause;
  guint short_name, tail, whole;
  gpointer number;

  if (g_hash_table_lookup_extended (self->name_numbers, GUINT_TO_POINTER (entry), NULL, &number))
    return GPOINTER_TO_UINT (number);

  label = fireside_get_node_label (flames->tree, node);
  cause = fireside_flame_find_cause (flames->styles, node);
  short_name = take_text (self, g_strdup (label));
  tail = take_text (self, fireside_name_get_tail (label, 1));
  whole = take_text (self, fireside_get_node_tooltip (flames->tree, node));
  g_string_append_printf (self->names, "%s[%d,%u,%u,%u,%d,%d]", self->names->len > 0 ? "," : "",
                          (gint32) entry, short_name, tail, whole,
                          cause == NULL                             ? 0
                          : cause->change.verdict == FIRESIDE_WORSE ? 1
                                                                    : -1,
                          matches != NULL && node != FIRESIDE_ROOT && matches[entry]);

  number = GUINT_TO_POINTER (g_hash_table_size (self->name_numbers));
  g_hash_table_insert (self->name_numbers, GUINT_TO_POINTER (entry), number);
  return GPOINTER_TO_UINT (number);
}

static void
add_look (Draft *self, guint panel, const FiresideBox *box, double width)
{
  const FiresideFlameStyle *style = &self->flames->styles[panel];
  char *figure = fireside_box_is_frame (box)
                     ? fireside_flame_get_figure (style, box->node, FIRESIDE_NUMBERS_PLAIN)
                     : NULL;
  FiresideHtmlColor color;

  for (int dark = 0; dark < 2; dark++)
    {
      color.fill[dark] = fireside_flame_get_color (style, fireside_palette_get (dark), box);
      color.ink[dark] = fireside_flame_get_text_color (style, fireside_palette_get (dark), box);
    }
  g_string_append_printf (
      self->frames, ",[%.0f,%u,%u]", width / get_width (style->tree, FIRESIDE_ROOT) * FULL_WIDTH,
      fireside_html_colors_add (self->flames->colors, color), take_text (self, figure));
}

static guint
add_frame (Draft *self, guint32 node, guint parent)
{
  const Flames *flames = self->flames;
  const FiresideCallout *callout =
      fireside_callouts_find (flames->callouts, flames->tree->nodes[node].entry);
  guint name = add_name (self, node);
  char *figures =
      fireside_describe_node (flames->analysis, flames->tree, node, FIRESIDE_NUMBERS_PLAIN);

  g_string_append_printf (
      self->frames, "%s[%u,%u,%u,%u", self->n_frames > 0 ? "," : "", parent, name,
      take_text (self, figures),
      callout != NULL && find_pinned_node (flames, callout) == node ? callout->number : 0);
  for (guint i = 0; i < flames->n_styles; i++)
    add_look (self, i, &(FiresideBox){ .node = node, .kind = FIRESIDE_BOX_FRAME },
              fireside_call_tree_get_width (flames->tree, node, flames->styles[i].sizing));
  g_string_append_c (self->frames, ']');

  if (node == flames->anchor)
    self->anchor = self->n_frames;
  return self->n_frames++;
}

/* One frame without a name stands for the children that are left out. A gap in their place would
 * look like self cost. */
static void
add_stand_in (Draft *self, guint32 node, guint parent, guint count, const double *widths)
{
  char *words = g_strdup_printf (
      ngettext ("%u narrow frame is left out here, with all beyond it.",
                "%u narrow frames are left out here, with all beyond them.", count),
      count);

  g_string_append_printf (self->frames, ",[%u,-1,%u,0", parent, take_text (self, words));
  for (guint i = 0; i < self->flames->n_styles; i++)
    add_look (self, i, &(FiresideBox){ .node = node, .kind = FIRESIDE_BOX_THIN_FRAMES }, widths[i]);
  g_string_append_c (self->frames, ']');
  self->n_frames++;
  self->n_stand_ins++;
}

typedef struct
{
  guint32 node;
  guint frame;
} Written;

static void
add_children (Draft *self, Written parent, GArray *queue)
{
  const Flames *flames = self->flames;
  guint32 count, first = fireside_call_tree_get_children (flames->tree, parent.node, &count);
  double widths[MAX_STYLES] = { 0 };
  guint n_left_out = 0;

  for (guint32 node = first; node - first < count; node++)
    if (g_hash_table_contains (self->kept, GUINT_TO_POINTER (node)))
      {
        Written child = { node, add_frame (self, node, parent.frame) };

        g_array_append_val (queue, child);
      }
    else
      {
        n_left_out++;
        self->widest_left_out = MAX (self->widest_left_out, get_width (flames->tree, node));
        for (guint i = 0; i < flames->n_styles; i++)
          widths[i] += fireside_call_tree_get_width (flames->tree, node, flames->styles[i].sizing);
      }

  if (n_left_out > 0)
    add_stand_in (self, parent.node, parent.frame, n_left_out, widths);
}

static gsize
get_size (const Draft *self)
{
  return self->texts->len + self->names->len + self->frames->len;
}

/* Gives up once the draft is past @budget. */
static Draft
make_draft (const Flames *flames, guint count, gsize budget)
{
  g_autoptr (GArray) queue = g_array_new (FALSE, FALSE, sizeof (Written));
  Draft self = {
    .flames = flames,
    .kept = g_hash_table_new (NULL, NULL),
    .text_numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .name_numbers = g_hash_table_new (NULL, NULL),
    .texts = g_string_new (NULL),
    .names = g_string_new (NULL),
    .frames = g_string_new (NULL),
  };

  choose_frames (&self, count);
  g_array_append_vals (queue, &(Written){ FIRESIDE_ROOT, add_frame (&self, FIRESIDE_ROOT, 0) }, 1);
  for (guint i = 0; i < queue->len && (i == 0 || get_size (&self) <= budget); i++)
    add_children (&self, g_array_index (queue, Written, i), queue);
  return self;
}

static void
write_omission (const Draft *self, GString *html)
{
  g_autofree char *count =
      fireside_format_number (g_hash_table_size (self->kept), 0, 0, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *share =
      fireside_format_share (self->widest_left_out / get_width (self->flames->tree, FIRESIDE_ROOT),
                             FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *words =
      g_strdup_printf (_ ("To stay small, this page has only the %s widest frames. The rest are "
                          "left out, and hatched; the widest of them takes %s of the graph."),
                       count, share);

  fireside_html_add_remark (html, self->widest_left_out > 0 ? words : NULL);
}

static void
write_frames (const Flames *self, GString *html)
{
  gsize budget = MAX_BYTES - MIN (html->len, MAX_BYTES - MIN_BYTES);

  for (guint count = MAX_FRAMES;;)
    {
      g_auto (Draft) draft = make_draft (self, count, budget);
      gsize size = get_size (&draft);

      if (size > budget && count > 0)
        {
          count =
              fireside_html_shrink (MIN (count, draft.n_frames - draft.n_stand_ins), size, budget);
          continue;
        }

      write_omission (&draft, html);
      g_string_append_printf (html,
                              "<template id=\"texts\">%s</template>\n"
                              "<script id=\"frames\" type=\"application/json\">"
                              "{\"anchor\":%u,\"names\":[%s],\"frames\":[%s]}</script>\n",
                              draft.texts->str, draft.anchor, draft.names->str, draft.frames->str);
      return;
    }
}

static void
write_legend (const Flames *self, const FiresideFlameStyle *style, GString *html)
{
  g_autoptr (GArray) light = fireside_legend_new ();
  g_autoptr (GArray) dark = fireside_legend_new ();

  fireside_flame_explain_colors (style, fireside_palette_get (FALSE), light);
  fireside_flame_explain_colors (style, fireside_palette_get (TRUE), dark);
  g_string_append (html, "<ul class=\"legend\">");
  for (guint i = 0; i < light->len; i++)
    {
      const FiresideSwatch *swatch = &g_array_index (light, FiresideSwatch, i);
      FiresideHtmlColor color = { { swatch->color,
                                    g_array_index (dark, FiresideSwatch, i).color } };

      fireside_html_append (html, "<li class=\"c%u\">%s</li>",
                            fireside_html_colors_add (self->colors, color), swatch->label);
    }
  g_string_append (html, "</ul>\n");
}

static void
write_side (const Flames *self, FiresideSide side, GString *html)
{
  g_autofree char *name = fireside_get_side_name (self->analysis, side);
  g_autofree char *total = fireside_describe_side (self->analysis, side, FIRESIDE_NUMBERS_PLAIN);

  fireside_html_append (html, "<p id=\"side-%u\"><b>%s</b> <span class=\"dim\">%s</span></p>", side,
                        name, total);
}

/* Also takes the styles of the view's panels. */
static void
write_view (Flames *self, const FiresideView *view, GString *html)
{
  const FiresideViewState *state = fireside_presentation_get_state (self->presentation);
  FiresideFlameGraph graph = fireside_view_get_graph (view, state, 0);

  fireside_html_append (html, "<div class=\"view\" id=\"%s\">\n", view->id);
  if (graph.n_panels > 1)
    {
      g_string_append (html, "<div class=\"sides\">");
      write_side (self, FIRESIDE_SIDE_BASE, html);
      write_side (self, FIRESIDE_SIDE_NEW, html);
      g_string_append (html, "</div>\n");
    }

  fireside_html_append (html, "<div class=\"scroller %s\"><div class=\"panels\">",
                        graph.hangs ? "hangs" : "rises");
  for (guint i = 0; i < graph.n_panels; i++)
    {
      FiresideFlameStyle *style = &self->styles[self->n_styles++];

      /* The script colours the matches, since the reader can change the search. */
      *style = fireside_flame_graph_get_painter (&graph, i, self->presentation).style;
      style->matches = NULL;
      g_string_append (html, "<div class=\"panel\" role=\"tree\" tabindex=\"0\" "
                             "aria-describedby=\"keys\"");
      if (graph.n_panels > 1)
        fireside_html_append (html, " aria-labelledby=\"side-%u\"",
                              i == 0 ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEW);
      else
        fireside_html_append (html, " aria-label=\"%s\"", _ (view->title));
      fireside_html_append (html, " data-empty=\"%s\"></div>",
                            fireside_flame_graph_explain_emptiness (&graph));
    }
  g_string_append (html, "</div></div>\n");
  write_legend (self, &self->styles[self->n_styles - 1], html);
  fireside_html_add_remark (html, graph.note);
  g_string_append (html, "</div>\n");
}

static void
write_controls (const Flames *self, GString *html)
{
  const FiresideView *shown = fireside_presentation_get_state (self->presentation)->view;

  fireside_html_append (html, "<div class=\"bar\"><h2>%s</h2>", _ ("Flame Graph"));
  for (guint i = 0; self->n_views > 1 && i < self->n_views; i++)
    fireside_html_append (
        html, "<button data-view=\"%s\" aria-pressed=\"%s\">%s</button>", self->views[i]->id,
        (i > 0) == (shown == self->views[1]) ? "true" : "false", _ (self->views[i]->title));
  fireside_html_append (html, "<button id=\"reset\">%s</button></div>\n", _ ("Reset Zoom"));
}

gboolean
fireside_html_add_flames (GString *html,
                          FiresideHtmlColors *colors,
                          FiresidePresentation *presentation,
                          GCancellable *cancellable,
                          GError **error)
{
  const FiresideViewState *state = fireside_presentation_get_state (presentation);
  Flames self = { presentation, colors, fireside_presentation_get_analysis (presentation) };
  FiresideFlameGraph graph = fireside_get_main_graph (state);

  for (const FiresideView *const *view = fireside_view_get_all (); *view != NULL; view++)
    if ((*view)->frames == graph.tree && (*view)->list_graphs != NULL && self.n_views < MAX_VIEWS
        && fireside_view_is_available (*view, self.analysis))
      self.views[self.n_views++] = *view;
  if (self.n_views == 0)
    return TRUE;

  self.tree = fireside_presentation_build (presentation, graph.tree, cancellable, error);
  if (self.tree == NULL)
    return FALSE;
  if (!(get_width (self.tree, FIRESIDE_ROOT) > 0))
    {
      fireside_html_add_remark (html, fireside_flame_graph_explain_emptiness (&graph));
      return TRUE;
    }

  self.callouts = fireside_presentation_get (presentation, &fireside_callouts_part);
  self.anchor = fireside_zoom_to_viewport (fireside_view_state_get_zoom (state, graph.id),
                                           self.tree, graph.sizings, graph.n_panels)
                    .anchor;

  g_string_append (html, "<section id=\"flames\">\n");
  write_controls (&self, html);
  fireside_html_append (html, "<noscript>%s</noscript>\n", _ ("The flame graph needs JavaScript."));
  for (guint i = 0; i < self.n_views; i++)
    write_view (&self, self.views[i], html);
  fireside_html_add_remark (html, fireside_get_flame_caveat (self.analysis));
  fireside_html_add_remark (html, fireside_explain_inversion (self.tree));
  fireside_html_append (html, "<p id=\"keys\" class=\"dim\">%s</p>\n",
                        _ ("Click a frame or press Enter to zoom in. The arrow keys move, Escape "
                           "zooms out, and / searches."));
  write_frames (&self, html);
  g_string_append (html, "</section>\n");
  return TRUE;
}
