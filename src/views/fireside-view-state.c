/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-view-state.h"

static void
free_zoom (gpointer zoom)
{
  fireside_named_stack_unref (((FiresideZoom *) zoom)->anchor);
  g_free (zoom);
}

static GHashTable *
new_zooms (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_zoom);
}

static void
clear_open_fold (gpointer fold)
{
  fireside_named_stack_unref (((FiresideOpenFold *) fold)->innermost);
}

static void
release_open_fold (gpointer fold)
{
  g_atomic_rc_box_release_full (fold, clear_open_fold);
}

static void
clear_pin (gpointer data)
{
  FiresidePin *pin = data;

  fireside_named_stack_unref (pin->function);
  fireside_named_stack_unref (pin->stack);
  g_free (pin->text);
}

static void
release_pin (gpointer pin)
{
  g_atomic_rc_box_release_full (pin, clear_pin);
}

static gpointer
acquire (gconstpointer box, gpointer unused)
{
  return g_atomic_rc_box_acquire ((gpointer) box);
}

/* Replaces a shared array by a copy that may be changed, and returns that. */
static GPtrArray *
make_own (GPtrArray **slot)
{
  g_autoptr (GPtrArray) shared = *slot;

  *slot = g_ptr_array_copy (shared, acquire, NULL);
  return *slot;
}

FiresideViewState *
fireside_view_state_new (void)
{
  FiresideViewState *self = g_new0 (FiresideViewState, 1);

  self->query = fireside_query_new ();
  self->zooms = new_zooms ();
  self->open_folds = g_ptr_array_new_with_free_func (release_open_fold);
  self->pins = g_ptr_array_new_with_free_func (release_pin);
  return self;
}

static void
copy_zoom (gpointer graph, gpointer zoom, gpointer self)
{
  fireside_named_stack_ref (((FiresideZoom *) zoom)->anchor);
  fireside_view_state_take_zoom (self, graph, *(FiresideZoom *) zoom);
}

static void
copy_place (FiresideViewState *self, const FiresideViewState *other)
{
  self->query = fireside_query_copy (other->query);
  self->selection = fireside_named_stack_ref (other->selection);
  self->selected_stack = fireside_named_stack_ref (other->selected_stack);
  self->centre = fireside_named_stack_ref (other->centre);
  self->open_folds = g_ptr_array_ref (other->open_folds);
  self->zooms = new_zooms ();
  g_hash_table_foreach (other->zooms, copy_zoom, self);
}

static void
clear_place (FiresideViewState *self)
{
  fireside_query_free (self->query);
  fireside_named_stack_unref (self->selection);
  fireside_named_stack_unref (self->selected_stack);
  fireside_named_stack_unref (self->centre);
  g_ptr_array_unref (self->open_folds);
  g_hash_table_unref (self->zooms);
}

FiresideViewState *
fireside_view_state_copy (const FiresideViewState *self)
{
  FiresideViewState *copy = g_memdup2 (self, sizeof *self);

  copy_place (copy, self);
  copy->pins = g_ptr_array_ref (self->pins);
  copy->search = g_strdup (self->search);
  copy->lanes = g_strdupv (self->lanes);
  copy->columns = g_strdupv (self->columns);
  copy->source_file = g_strdup (self->source_file);
  copy->source_folders = g_strdupv (self->source_folders);
  copy->profile_file = self->profile_file != NULL ? g_object_ref (self->profile_file) : NULL;
  copy->expanded = self->expanded != NULL ? g_ptr_array_ref (self->expanded) : NULL;
  return copy;
}

void
fireside_view_state_free (FiresideViewState *self)
{
  clear_place (self);
  g_ptr_array_unref (self->pins);
  g_free (self->search);
  g_strfreev (self->lanes);
  g_strfreev (self->columns);
  g_free (self->source_file);
  g_strfreev (self->source_folders);
  g_clear_object (&self->profile_file);
  g_clear_pointer (&self->expanded, g_ptr_array_unref);
  g_free (self);
}

gboolean
fireside_view_state_is_on (const FiresideViewState *self, FiresideSwitches flag)
{
  return ((self->switches | self->query->switches) & flag) != 0;
}

void
fireside_view_state_set_switch (FiresideViewState *self, const FiresideSwitch *which, gboolean on)
{
  FiresideSwitches *switches =
      which->effect == FIRESIDE_CHANGES_COSTS ? &self->query->switches : &self->switches;

  /* A stack that was picked in one direction means nothing in the other. */
  if (which->flag == FIRESIDE_INVERTED && on != fireside_view_state_is_on (self, FIRESIDE_INVERTED))
    fireside_named_stack_take (&self->selected_stack, NULL);
  if (which->flag == FIRESIDE_UNFOLD && self->open_folds->len > 0)
    g_ptr_array_set_size (make_own (&self->open_folds), 0);
  *switches = fireside_switches_set (*switches, which->flag, on);
}

const FiresideZoom *
fireside_view_state_get_zoom (const FiresideViewState *self, const char *graph)
{
  static const FiresideZoom whole;
  const FiresideZoom *zoom = g_hash_table_lookup (self->zooms, graph);

  return zoom != NULL ? zoom : &whole;
}

void
fireside_view_state_take_zoom (FiresideViewState *self, const char *graph, FiresideZoom zoom)
{
  if (fireside_zoom_is_in (&zoom))
    g_hash_table_replace (self->zooms, g_strdup (graph), g_memdup2 (&zoom, sizeof zoom));
  else
    g_hash_table_remove (self->zooms, graph);
}

void
fireside_view_state_open_fold (FiresideViewState *self,
                               FiresideNamedStack *innermost,
                               guint n_frames)
{
  FiresideOpenFold fold = { fireside_named_stack_ref (innermost), n_frames };

  g_ptr_array_add (make_own (&self->open_folds), g_atomic_rc_box_dup (sizeof fold, &fold));
}

static gboolean
is_pin_of (gconstpointer pin, gconstpointer function)
{
  return fireside_named_stack_equal (((const FiresidePin *) pin)->function, function);
}

const FiresidePin *
fireside_view_state_find_pin (const FiresideViewState *self, const FiresideNamedStack *function)
{
  guint index;

  return g_ptr_array_find_with_equal_func (self->pins, function, is_pin_of, &index)
             ? self->pins->pdata[index]
             : NULL;
}

void
fireside_view_state_set_pin (FiresideViewState *self,
                             FiresideNamedStack *function,
                             FiresideNamedStack *stack,
                             const char *text)
{
  GPtrArray *pins = make_own (&self->pins);
  guint index = pins->len;
  gboolean has_pin = g_ptr_array_find_with_equal_func (pins, function, is_pin_of, &index);

  if (*text != '\0')
    {
      FiresidePin pin = { fireside_named_stack_ref (function), fireside_named_stack_ref (stack),
                          g_utf8_make_valid (text, -1) };

      g_ptr_array_insert (pins, (int) (index + has_pin), g_atomic_rc_box_dup (sizeof pin, &pin));
    }
  if (has_pin)
    g_ptr_array_remove_index (pins, index);
}

gboolean
fireside_view_state_has_same_query (const FiresideViewState *self, const FiresideViewState *other)
{
  return ((self->switches ^ other->switches) & FIRESIDE_INVERTED) == 0
         && fireside_query_equal (self->query, other->query);
}

static gboolean
zoom_differs (gpointer graph, gpointer zoom, gpointer other)
{
  const FiresideZoom *a = zoom, *b = fireside_view_state_get_zoom (other, graph);

  return a->offset != b->offset || a->span != b->span
         || !fireside_named_stack_equal (a->anchor, b->anchor);
}

static gboolean
has_same_folds (const GPtrArray *folds, const GPtrArray *others)
{
  gboolean is_same = folds->len == others->len;

  for (guint i = 0; is_same && i < folds->len; i++)
    is_same = fireside_named_stack_equal (((FiresideOpenFold *) folds->pdata[i])->innermost,
                                          ((FiresideOpenFold *) others->pdata[i])->innermost);
  return is_same;
}

gboolean
fireside_view_state_has_same_place (const FiresideViewState *self, const FiresideViewState *other)
{
  return fireside_view_state_has_same_query (self, other)
         && fireside_named_stack_equal (self->selection, other->selection)
         && fireside_named_stack_equal (self->selected_stack, other->selected_stack)
         && fireside_named_stack_equal (self->centre, other->centre)
         && has_same_folds (self->open_folds, other->open_folds)
         && g_hash_table_size (self->zooms) == g_hash_table_size (other->zooms)
         && g_hash_table_find (self->zooms, zoom_differs, (gpointer) other) == NULL;
}

void
fireside_view_state_go_to_place (FiresideViewState *self, const FiresideViewState *other)
{
  clear_place (self);
  copy_place (self, other);
  g_clear_pointer (&self->source_file, g_free);
  self->switches = fireside_switches_set (self->switches, FIRESIDE_INVERTED,
                                          fireside_view_state_is_on (other, FIRESIDE_INVERTED));
}

/* Offsets and spans are costs, so a zoom keeps only its frame. */
static gboolean
generalize_zoom (gpointer graph, gpointer data, gpointer unused)
{
  FiresideZoom *zoom = data;

  zoom->offset = zoom->span = 0;
  return !fireside_zoom_is_in (zoom);
}

void
fireside_view_state_generalize (FiresideViewState *self)
{
  g_ptr_array_set_size (self->query->threads, 0);
  fireside_query_set_time_range (self->query, -INFINITY, INFINITY);
  self->query->mode = FIRESIDE_MODE_AUTOMATIC;
  g_clear_pointer (&self->lanes, g_strfreev);
  g_hash_table_foreach_remove (self->zooms, generalize_zoom, NULL);
}
