/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window offers as "tab.*". */

#include <glib/gi18n.h>

#include "document/fireside-query-edits.h"
#include "model/fireside-name.h"
#include "render/text/fireside-describe.h"
#include "ui/bars/fireside-activity-strip.h"
#include "ui/graph/fireside-graph-page.h"
#include "ui/shell/fireside-pair-dialog.h"
#include "ui/shell/fireside-tab-private.h"
#include "ui/table/fireside-tree-page.h"
#include "ui/widgets/fireside-compat.h"
#include "ui/widgets/fireside-share.h"
#include "views/fireside-code-views.h"
#include "views/fireside-functions-view.h"

#define ZOOM_STEP 1.5

static gboolean
is_called (GSimpleAction *action, const char *name)
{
  return g_str_equal (g_action_get_name (G_ACTION (action)), name);
}

static void
transform_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_document_transform (
      FIRESIDE_TAB (data)->document,
      fireside_transform_find_kind (g_action_get_name (G_ACTION (action))));
}

static void
go_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_tab_go (data, is_called (action, "back") ? -1 : 1);
}

static void
match_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (!fireside_document_step_to_match (FIRESIDE_TAB (data)->document,
                                        is_called (action, "next-match") ? 1 : -1))
    gtk_widget_error_bell (data);
}

static void
focus_view_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_grab_focus (fireside_tab_get_view_widget (self));
}

static void
sandwich_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideDocument *document = FIRESIDE_TAB (self)->document;

  fireside_document_select (document, fireside_document_get_selection (document));
  fireside_tab_set_view (self, fireside_view_find ("sandwich"));
}

static void
show_balance_cb (GSimpleAction *action, GVariant *entry, gpointer self)
{
  g_object_set (FIRESIDE_TAB (self)->document, "spread", TRUE, NULL);
  fireside_tab_set_view (self, fireside_view_find ("functions"));
  g_action_group_activate_action (fireside_tab_get_actions (self), "select", entry);
}

static void
pair_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_pair_dialog_present (self, FIRESIDE_TAB (self)->document);
}

static void
part_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_document_pair (FIRESIDE_TAB (self)->document, FIRESIDE_NONE);
}

/* Without a selection, the view finds the costliest function itself. */
static const FiresideView *
choose_code_view (FiresideTab *self)
{
  guint32 entry = fireside_document_get_selection (self->document);

  return entry != FIRESIDE_NONE
             ? fireside_choose_code_view (fireside_document_get_analysis (self->document), entry)
             : fireside_view_find ("source");
}

static void
show_source_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideTab *self = data;

  fireside_tab_set_view (self, choose_code_view (self));
}

static void
compare_rest_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_activate_action (self, "win.compare-range", "(ddb)", 0.0, 0.0, TRUE);
}

static void
compare_range_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_activity_strip_pick_second (
      FIRESIDE_ACTIVITY_STRIP (adw_bin_get_child (FIRESIDE_TAB (data)->strip_bin)));
}

static void
find_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fireside_search_bar_open (FIRESIDE_TAB (data)->search_bar, NULL);
}

static void
search_for_cb (GSimpleAction *action, GVariant *text, gpointer data)
{
  FiresideTab *self = data;

  g_object_set (self->document, "regex", FALSE, NULL);
  fireside_search_bar_open (self->search_bar, g_variant_get_string (text, NULL));
}

static void
show_details_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  adw_flap_set_reveal_flap (FIRESIDE_TAB (data)->flap, TRUE);
}

static void
overview_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideTab *self = data;

  fireside_document_select (self->document, FIRESIDE_NONE);
  adw_flap_set_reveal_flap (self->flap, TRUE);
}

static void
select_cb (GSimpleAction *action, GVariant *entry, gpointer data)
{
  FiresideTab *self = data;

  fireside_document_select (self->document, g_variant_get_uint32 (entry));
  if (!adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, TRUE);
}

static void
show_waits_cb (GSimpleAction *action, GVariant *entry, gpointer self)
{
  if (g_variant_get_uint32 (entry) != FIRESIDE_NONE)
    select_cb (action, entry, self);
  fireside_document_set_metric (FIRESIDE_TAB (self)->document, FIRESIDE_METRIC_OFF_CPU);
}

static void
view_cb (GSimpleAction *action, GVariant *word, gpointer self)
{
  const FiresideView *view = fireside_view_find (g_variant_get_string (word, NULL));

  if (view != NULL)
    fireside_tab_set_view (self, view);
}

/* Column titles take no keyboard focus, so a menu sorts too. The same column again turns round. */
static void
sort_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideDocument *document = FIRESIDE_TAB (data)->document;
  FiresideSort shown = fireside_get_table_sort (fireside_document_get_presentation (document));
  guint n_fields;
  const FiresideField *fields = fireside_sheet_get_fields (
      fireside_document_get_part (document, &fireside_table_sheet_part), &n_fields);
  FiresideSort sort = fields[MIN (g_variant_get_uint32 (parameter), n_fields - 1)].sort;

  if (sort.key == shown.key && sort.index == shown.index)
    sort.ascending = !shown.ascending;
  fireside_document_set_sort (document, sort);
}

static void
swap_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideDocument *document = FIRESIDE_TAB (data)->document;
  g_autoptr (FiresideRunList) run_list =
      fireside_run_list_copy (fireside_document_get_run_list (document));

  if (run_list->alone != FIRESIDE_NONE)
    return;

  fireside_run_list_swap (run_list);
  fireside_document_set_run_list (document, run_list);
}

static void
hot_path_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  fireside_tab_set_view (self, fireside_view_find ("tree"));
  fireside_tree_page_expand_hot_path (FIRESIDE_TREE_PAGE (fireside_tab_get_view_widget (self)));
}

static void
zoom_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FiresideCamera *camera = fireside_document_get_camera (FIRESIDE_TAB (data)->document, NULL);
  GtkWidget *page =
      adw_bin_get_child (ADW_BIN (adw_view_stack_get_visible_child (FIRESIDE_TAB (data)->views)));
  FiresideGraphWidget *graph = FIRESIDE_IS_GRAPH_PAGE (page)
                                   ? fireside_graph_page_get_graph (FIRESIDE_GRAPH_PAGE (page))
                                   : NULL;
  double factor = is_called (action, "zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP;

  if (graph != NULL && is_called (action, "zoom-reset"))
    fireside_graph_widget_fit (graph);
  else if (graph != NULL)
    fireside_graph_widget_zoom_by (graph, factor);
  else if (is_called (action, "zoom-reset"))
    fireside_camera_zoom_to (camera, FIRESIDE_ROOT);
  else
    fireside_camera_zoom_by (camera, factor, 0.5);
}

/* Returns the selected frame in the view's flame graph, or else in the main one; or FIRESIDE_NONE.
 */
static guint32
find_frame (FiresideTab *self, FiresideCamera **camera, FiresideCallTree **tree)
{
  const FiresideViewState *state = fireside_document_get_state (self->document);
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS] = { 0 };

  for (guint i = MAX (fireside_view_list_graphs (state->view, state, graphs), 1); i-- > 0;)
    {
      guint32 node;

      *camera = fireside_document_get_camera (self->document, graphs[i].id);
      *tree = state->view->list_charts != NULL
                  ? fireside_document_get_selected_chart (self->document)
                  : fireside_camera_get_tree (*camera);
      node =
          *tree != NULL ? fireside_document_find_selection (self->document, *tree) : FIRESIDE_NONE;
      if (node != FIRESIDE_NONE)
        return node;
    }
  return FIRESIDE_NONE;
}

static void
zoom_selection_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideCamera *camera;
  FiresideCallTree *tree;
  guint32 node = find_frame (self, &camera, &tree);

  if (node != FIRESIDE_NONE && tree->kind == FIRESIDE_TREE_CHART)
    fireside_camera_show_time (camera, g_array_index (tree->starts, double, node),
                               tree->widths[node]);
  else if (node != FIRESIDE_NONE)
    fireside_camera_zoom_to (camera, node);
}

static void
copy_stack_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideCamera *camera;
  FiresideCallTree *tree;
  guint32 node = find_frame (self, &camera, &tree);
  g_autofree char *stack = node != FIRESIDE_NONE ? fireside_describe_stack (tree, node) : NULL;

  if (stack != NULL)
    fireside_copy_text (self, stack, _ ("Stack copied"));
}

static void
copy_name_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideDocument *document = FIRESIDE_TAB (self)->document;
  g_autofree char *name =
      fireside_make_printable (fireside_catalog_get (fireside_analysis_get_catalog (
                                                         fireside_document_get_analysis (document)),
                                                     fireside_document_get_selection (document))
                                   ->name);

  fireside_copy_text (self, name, _ ("Name copied"));
}

static void
note_entered_cb (GtkWidget *self, const char *text)
{
  if (fireside_document_get_state (FIRESIDE_TAB (self)->document)->selection != NULL)
    fireside_document_pin (FIRESIDE_TAB (self)->document, text);
}

static void
pin_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  FiresideDocument *document = FIRESIDE_TAB (self)->document;
  const FiresideViewState *state = fireside_document_get_state (document);
  const FiresidePin *pin = fireside_view_state_find_pin (state, state->selection);
  g_autofree char *label = fireside_get_frame_label (
      fireside_analysis_get_catalog (fireside_document_get_analysis (document)),
      fireside_document_get_selection (document));
  g_autofree char *name = fireside_name_wrap (label);

  fireside_ask_for_note (self, name, pin != NULL ? pin->text : NULL, note_entered_cb);
}

static void
add_property_action (FiresideTab *self, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
}

static GSimpleAction *
get_action (FiresideTab *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static void
update_actions (FiresideTab *self)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (self->document);
  guint32 entry = fireside_document_get_selection (self->document);
  const FiresideViewState *state = fireside_document_get_state (self->document);
  FiresideFlameGraph graphs[FIRESIDE_MAX_GRAPHS];
  gboolean has_frame, can_go_back;

  g_object_get (self->history, "can-go-back", &can_go_back, NULL);
  g_simple_action_set_enabled (get_action (self, "back"), can_go_back || self->shows_code);
  if (analysis == NULL)
    return;

  has_frame = entry != FIRESIDE_NONE
              && fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis));
  g_simple_action_set_enabled (get_action (self, "copy-name"), entry != FIRESIDE_NONE);
  g_simple_action_set_enabled (get_action (self, "pin"), entry != FIRESIDE_NONE);
  g_simple_action_set_enabled (get_action (self, "copy-stack"), has_frame);
  g_simple_action_set_enabled (get_action (self, "zoom-selection"),
                               has_frame
                                   && fireside_view_list_graphs (state->view, state, graphs) > 0);
  for (const FiresideTransformKind *const *kind = fireside_transform_get_kinds (); *kind != NULL;
       kind++)
    {
      GSimpleAction *action = get_action (self, (*kind)->id);

      g_simple_action_set_enabled (action, fireside_document_can_transform (self->document, *kind));
      if (g_action_get_state_type (G_ACTION (action)) != NULL)
        g_simple_action_set_state (action, g_variant_new_boolean (fireside_document_has_transform (
                                               self->document, *kind)));
    }
  g_simple_action_set_enabled (
      get_action (self, "sandwich"),
      fireside_document_can_transform (self->document, fireside_transform_find_kind ("focus")));
  g_simple_action_set_enabled (get_action (self, "pair"),
                               fireside_document_can_pair (self->document));
  g_simple_action_set_enabled (get_action (self, "part"),
                               fireside_document_can_part (self->document));
  g_simple_action_set_enabled (get_action (self, "show-source"), choose_code_view (self) != NULL);
}

void
fireside_tab_add_actions (FiresideTab *self)
{
  static const GActionEntry entries[] = {
    { "find", find_cb },
    { "search-for", search_for_cb, "s" },
    { "show-details", show_details_cb },
    { "overview", overview_cb },
    { "select", select_cb, "u" },
    { "view", view_cb, "s" },
    { "swap", swap_cb },
    { "sort", sort_cb, "u" },
    { "hot-path", hot_path_cb },
    { "zoom-in", zoom_cb },
    { "zoom-out", zoom_cb },
    { "zoom-reset", zoom_cb },
    { "zoom-selection", zoom_selection_cb },
    { "copy-name", copy_name_cb },
    { "copy-stack", copy_stack_cb },
    { "pin", pin_cb },
    { "back", go_cb },
    { "forward", go_cb },
    { "next-match", match_cb },
    { "previous-match", match_cb },
    { "focus-view", focus_view_cb },
    { "sandwich", sandwich_cb },
    { "show-balance", show_balance_cb, "u" },
    { "show-waits", show_waits_cb, "u" },
    { "pair", pair_cb },
    { "part", part_cb },
    { "show-source", show_source_cb },
    { "compare-rest", compare_rest_cb },
    { "compare-range", compare_range_cb },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);

  add_property_action (self, "search", fireside_search_bar_get_bar (self->search_bar),
                       "search-mode-enabled");
  add_property_action (self, "details", self->flap, "reveal-flap");
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    add_property_action (self, each->id, self->document, each->id);
  for (const FiresideTransformKind *const *kind = fireside_transform_get_kinds (); *kind != NULL;
       kind++)
    {
      GActionEntry entry = { (*kind)->id, transform_cb,
                             .state = (*kind)->subject == FIRESIDE_ON_EVERYTHING ? "false" : NULL };

      g_action_map_add_action_entries (G_ACTION_MAP (self->actions), &entry, 1, self);
    }

  update_actions (self);
  g_signal_connect_object (self->history, "notify::can-go-back", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  g_object_bind_property (self->history, "can-go-forward", get_action (self, "forward"), "enabled",
                          G_BINDING_SYNC_CREATE);
  g_signal_connect_object (self->document, "changed", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "selection-changed", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->views, "notify::visible-child", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
