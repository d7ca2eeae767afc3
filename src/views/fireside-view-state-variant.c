/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-view-state-variant.h"

#include "analysis/transforms/fireside-transform.h"
#include "views/fireside-view.h"

#define STACK FIRESIDE_NAMED_STACK_FORMAT
#define TARGET "(msmsmsmsuu)"
#define TRANSFORM "(smsa" TARGET ")"
#define ZOOM "(" STACK "dd)"

/* Text from the command line need not be UTF-8, which a variant's must. */
static GVariant *
new_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text, -1));
}

static void
put_text (GVariantDict *dict, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (dict, key, new_text (text));
}

static void
put_texts (GVariantDict *dict, const char *key, char *const *texts, guint count)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < count; i++)
    g_variant_builder_add_value (&builder, new_text (texts[i]));
  if (count > 0)
    g_variant_dict_insert_value (dict, key, g_variant_builder_end (&builder));
  g_variant_builder_clear (&builder);
}

static GVariant *
transform_to_variant (const FiresideTransform *transform)
{
  GVariantBuilder targets;

  g_variant_builder_init (&targets, G_VARIANT_TYPE ("a" TARGET));
  for (guint i = 0; i < transform->targets->len; i++)
    {
      const FiresideTarget *target = fireside_transform_get_target (transform, i);

      g_variant_builder_add (&targets, TARGET, target->name, target->module, target->file,
                             target->signature, target->line, target->variant);
    }
  return g_variant_new (TRANSFORM, transform->kind->id, transform->pattern, &targets);
}

static void
put_query (GVariantDict *dict, const FiresideQuery *query)
{
  GVariantBuilder transforms;

  g_variant_builder_init (&transforms, G_VARIANT_TYPE ("a" TRANSFORM));
  for (guint i = 0; i < query->transforms->len; i++)
    g_variant_builder_add_value (&transforms, transform_to_variant (&g_array_index (
                                                  query->transforms, FiresideTransform, i)));

  put_text (dict, "metric", query->metric);
  put_texts (dict, "threads", (char **) query->threads->pdata, query->threads->len);
  put_texts (dict, "pairs", query->pairs, query->pairs != NULL ? g_strv_length (query->pairs) : 0);
  put_texts (dict, "names", query->names, query->names != NULL ? g_strv_length (query->names) : 0);
  g_variant_dict_insert (dict, "time", "(dd)", query->from, query->to);
  g_variant_dict_insert (dict, "transforms", "a" TRANSFORM, &transforms);
  g_variant_dict_insert (dict, "mode", "u", query->mode);
  g_variant_dict_insert (dict, "sides", "(uu)", query->n_base, query->n_new);
}

static void
put_zooms (GVariantDict *dict, const FiresideViewState *self)
{
  g_autoptr (GList) graphs =
      g_list_sort (g_hash_table_get_keys (self->zooms), (GCompareFunc) strcmp);
  GVariantBuilder zooms;

  g_variant_builder_init (&zooms, G_VARIANT_TYPE ("a{s" ZOOM "}"));
  for (GList *graph = graphs; graph != NULL; graph = graph->next)
    {
      const FiresideZoom *zoom = fireside_view_state_get_zoom (self, graph->data);

      g_variant_builder_add (&zooms, "{s(@" STACK "dd)}", graph->data,
                             fireside_named_stack_to_variant (zoom->anchor), zoom->offset,
                             zoom->span);
    }
  g_variant_dict_insert_value (dict, "zooms", g_variant_builder_end (&zooms));
}

static void
put_marks (GVariantDict *dict, const FiresideViewState *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(" STACK "u)"));
  for (guint i = 0; i < self->open_folds->len; i++)
    {
      const FiresideOpenFold *fold = self->open_folds->pdata[i];

      g_variant_builder_add (&builder, "(@" STACK "u)",
                             fireside_named_stack_to_variant (fold->innermost), fold->n_frames);
    }
  g_variant_dict_insert_value (dict, "open-folds", g_variant_builder_end (&builder));

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(" STACK STACK "s)"));
  for (guint i = 0; i < self->pins->len; i++)
    {
      const FiresidePin *pin = self->pins->pdata[i];

      g_variant_builder_add (&builder, "(@" STACK "@" STACK "s)",
                             fireside_named_stack_to_variant (pin->function),
                             fireside_named_stack_to_variant (pin->stack), pin->text);
    }
  g_variant_dict_insert_value (dict, "pins", g_variant_builder_end (&builder));
}

GVariant *
fireside_view_state_to_variant (const FiresideViewState *self)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  GVariantBuilder expanded;

  put_query (&dict, self->query);
  put_zooms (&dict, self);
  put_marks (&dict, self);
  put_text (&dict, "view", self->view != NULL ? self->view->id : NULL);
  put_text (&dict, "search", self->search);
  put_texts (&dict, "lanes", self->lanes, self->lanes != NULL ? g_strv_length (self->lanes) : 0);
  put_texts (&dict, "columns", self->columns,
             self->columns != NULL ? g_strv_length (self->columns) : 0);
  put_text (&dict, "source-file", self->source_file);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    if (fireside_view_state_is_on (self, each->flag))
      g_variant_dict_insert (&dict, each->id, "b", TRUE);

  g_variant_dict_insert_value (&dict, "selection",
                               fireside_named_stack_to_variant (self->selection));
  g_variant_dict_insert_value (&dict, "selected-stack",
                               fireside_named_stack_to_variant (self->selected_stack));
  g_variant_dict_insert_value (&dict, "centre", fireside_named_stack_to_variant (self->centre));
  g_variant_dict_insert (&dict, "grouping", "u", self->grouping);
  if (self->n_graph_nodes > 0)
    g_variant_dict_insert (&dict, "graph-nodes", "u", self->n_graph_nodes);
  if (self->has_sort)
    g_variant_dict_insert (&dict, "sort", "(uub)", self->sort.key, self->sort.index,
                           self->sort.ascending);

  if (self->expanded != NULL)
    {
      g_variant_builder_init (&expanded, G_VARIANT_TYPE ("a" STACK));
      for (guint i = 0; i < self->expanded->len; i++)
        g_variant_builder_add_value (&expanded,
                                     fireside_named_stack_to_variant (self->expanded->pdata[i]));
      g_variant_dict_insert_value (&dict, "expanded", g_variant_builder_end (&expanded));
    }
  return g_variant_dict_end (&dict);
}

static void
read_transforms (FiresideQuery *query, GVariant *variant)
{
  g_autoptr (GVariantIter) transforms = NULL;
  GVariantIter *targets;
  const char *id, *pattern;

  g_variant_lookup (variant, "transforms", "a" TRANSFORM, &transforms);
  while (transforms != NULL
         && g_variant_iter_loop (transforms, "(&sm&sa" TARGET ")", &id, &pattern, &targets))
    {
      const FiresideTransformKind *kind = fireside_transform_find_kind (id);
      GArray *list =
          kind != NULL ? fireside_query_add_transform (query, kind, pattern)->targets : NULL;
      FiresideTarget target;

      while (list != NULL
             && g_variant_iter_next (targets, TARGET, &target.name, &target.module, &target.file,
                                     &target.signature, &target.line, &target.variant))
        g_array_append_val (list, target);
    }
}

static void
read_query (FiresideQuery *query, GVariant *variant)
{
  g_auto (GStrv) threads = NULL;
  guint32 mode;

  g_variant_lookup (variant, "metric", "s", &query->metric);
  g_variant_lookup (variant, "threads", "^as", &threads);
  g_variant_lookup (variant, "pairs", "^as", &query->pairs);
  g_variant_lookup (variant, "names", "^as", &query->names);
  g_variant_lookup (variant, "time", "(dd)", &query->from, &query->to);
  g_variant_lookup (variant, "sides", "(uu)", &query->n_base, &query->n_new);
  query->n_base = MAX (query->n_base, 1);
  if (g_variant_lookup (variant, "mode", "u", &mode) && mode <= FIRESIDE_MODE_SHARE)
    query->mode = mode;
  for (guint i = 0; threads != NULL && threads[i] != NULL; i++)
    fireside_query_toggle_thread (query, threads[i]);
  read_transforms (query, variant);
}

static FiresideNamedStack *
read_stack (GVariant *variant, const char *key)
{
  g_autoptr (GVariant) stack = g_variant_lookup_value (variant, key, G_VARIANT_TYPE (STACK));

  return stack != NULL ? fireside_named_stack_new_from_variant (stack) : NULL;
}

static void
read_stacks (FiresideViewState *self, GVariant *variant)
{
  g_autoptr (GVariantIter) zooms = NULL;
  g_autoptr (GVariantIter) expanded = NULL;
  const char *graph;
  GVariant *stack;
  double offset, span;

  self->selection = read_stack (variant, "selection");
  self->selected_stack = read_stack (variant, "selected-stack");
  self->centre = read_stack (variant, "centre");

  g_variant_lookup (variant, "zooms", "a{s" ZOOM "}", &zooms);
  while (zooms != NULL
         && g_variant_iter_loop (zooms, "{&s(@" STACK "dd)}", &graph, &stack, &offset, &span))
    if (isfinite (offset) && isfinite (span))
      fireside_view_state_take_zoom (
          self, graph,
          (FiresideZoom){ fireside_named_stack_new_from_variant (stack), offset, span });

  if (g_variant_lookup (variant, "expanded", "a" STACK, &expanded))
    self->expanded = g_ptr_array_new_with_free_func ((GDestroyNotify) fireside_named_stack_unref);
  while (expanded != NULL && g_variant_iter_loop (expanded, "@" STACK, &stack))
    g_ptr_array_add (self->expanded, fireside_named_stack_new_from_variant (stack));
}

static void
read_marks (FiresideViewState *self, GVariant *variant)
{
  g_autoptr (GVariantIter) folds = NULL;
  g_autoptr (GVariantIter) pins = NULL;
  GVariant *first, *second;
  const char *text;
  guint32 n_frames;

  g_variant_lookup (variant, "open-folds", "a(" STACK "u)", &folds);
  while (folds != NULL && g_variant_iter_loop (folds, "(@" STACK "u)", &first, &n_frames))
    {
      g_autoptr (FiresideNamedStack) innermost = fireside_named_stack_new_from_variant (first);

      fireside_view_state_open_fold (self, innermost, n_frames);
    }

  g_variant_lookup (variant, "pins", "a(" STACK STACK "s)", &pins);
  while (pins != NULL
         && g_variant_iter_loop (pins, "(@" STACK "@" STACK "&s)", &first, &second, &text))
    {
      g_autoptr (FiresideNamedStack) function = fireside_named_stack_new_from_variant (first);
      g_autoptr (FiresideNamedStack) stack = fireside_named_stack_new_from_variant (second);

      fireside_view_state_set_pin (self, function, stack, text);
    }
}

FiresideViewState *
fireside_view_state_new_from_variant (GVariant *variant)
{
  FiresideViewState *self = fireside_view_state_new ();
  const char *view;
  guint32 number;
  gboolean on;

  read_query (self->query, variant);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    fireside_view_state_set_switch (self, each,
                                    g_variant_lookup (variant, each->id, "b", &on) && on);
  read_stacks (self, variant);
  read_marks (self, variant);

  if (g_variant_lookup (variant, "view", "&s", &view))
    self->view = fireside_view_find (view);
  g_variant_lookup (variant, "graph-nodes", "u", &self->n_graph_nodes);
  g_variant_lookup (variant, "search", "s", &self->search);
  g_variant_lookup (variant, "lanes", "^as", &self->lanes);
  g_variant_lookup (variant, "columns", "^as", &self->columns);
  g_variant_lookup (variant, "source-file", "s", &self->source_file);
  if (g_variant_lookup (variant, "grouping", "u", &number) && number <= FIRESIDE_BY_FILE)
    self->grouping = number;

  /* A table checks that it has such a column. */
  self->has_sort = g_variant_lookup (variant, "sort", "(uub)", &self->sort.key, &self->sort.index,
                                     &self->sort.ascending);
  return self;
}
