/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "views/fireside-view-state-variant.h"

#include "analysis/graph/fireside-call-graph.h"
#include "analysis/transforms/fireside-transform.h"
#include "views/fireside-view.h"

#define STACK FIRESIDE_NAMED_STACK_FORMAT
#define TARGET "(msmsmsmsuu)"
#define TRANSFORM "(smsa" TARGET ")"
#define ZOOM "(" STACK "dd)"

/* Lists that grow by one click at a time are cut here, since adding to them takes a search. */
#define MAX_CHOICES 1000

/* clang-format off */
static const char *const mode_words[] = {
  [FIRESIDE_MODE_AUTOMATIC] = "automatic",
  [FIRESIDE_MODE_ABSOLUTE] = "absolute",
  [FIRESIDE_MODE_SHARE] = "share",
  NULL,
};
static const char *const grouping_words[] = {
  [FIRESIDE_BY_FUNCTION] = "function",
  [FIRESIDE_BY_MODULE] = "module",
  [FIRESIDE_BY_FILE] = "file",
  NULL,
};
static const char *const sort_words[] = {
  [FIRESIDE_SORT_SELF] = "self",
  [FIRESIDE_SORT_TOTAL] = "total",
  [FIRESIDE_SORT_NAME] = "name",
  [FIRESIDE_SORT_MODULE] = "module",
  [FIRESIDE_SORT_FILE] = "file",
  [FIRESIDE_SORT_COLUMN] = "column",
  [FIRESIDE_SORT_IMPORTANCE] = "importance",
  [FIRESIDE_SORT_RATIO] = "ratio",
  [FIRESIDE_SORT_TOTAL_CHANGE] = "total-change",
  [FIRESIDE_SORT_LEAST] = "least",
  [FIRESIDE_SORT_MEAN] = "mean",
  [FIRESIDE_SORT_MOST] = "most",
  [FIRESIDE_SORT_SAVING] = "saving",
  NULL,
};
/* clang-format on */

/* Returns the index of @word in @words, or @otherwise. */
static guint
find_word (const char *const *words, const char *word, guint otherwise)
{
  for (guint i = 0; words[i] != NULL; i++)
    if (g_str_equal (words[i], word))
      return i;
  return otherwise;
}

/* Text from the command line need not be UTF-8, which a variant's must. */
static GVariant *
new_text (const char *text)
{
  return g_variant_new_take_string (g_utf8_make_valid (text, -1));
}

static GVariant *
new_maybe_text (const char *text)
{
  return g_variant_new_maybe (G_VARIANT_TYPE_STRING, text != NULL ? new_text (text) : NULL);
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

      g_variant_builder_add (&targets, "(@ms@ms@ms@msuu)", new_maybe_text (target->name),
                             new_maybe_text (target->module), new_maybe_text (target->file),
                             new_maybe_text (target->signature), target->line, target->variant);
    }
  return g_variant_new ("(s@msa" TARGET ")", transform->kind->id,
                        new_maybe_text (transform->pattern), &targets);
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
  put_text (dict, "mode", mode_words[query->mode]);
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

      g_variant_builder_add (&builder, "(@" STACK "@" STACK "@s)",
                             fireside_named_stack_to_variant (pin->function),
                             fireside_named_stack_to_variant (pin->stack), new_text (pin->text));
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
  put_text (&dict, "grouping", grouping_words[self->grouping]);
  if (self->n_graph_nodes > 0)
    g_variant_dict_insert (&dict, "graph-nodes", "u", self->n_graph_nodes);
  if (self->has_sort)
    g_variant_dict_insert (&dict, "sort", "(sub)", sort_words[self->sort.key], self->sort.index,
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
          kind != NULL && query->transforms->len < MAX_CHOICES
                  && (kind->subject != FIRESIDE_ON_STACK || g_variant_iter_n_children (targets) > 0)
              ? fireside_query_add_transform (query, kind, pattern)->targets
              : NULL;
      FiresideTarget target;

      while (list != NULL
             && g_variant_iter_next (targets, TARGET, &target.name, &target.module, &target.file,
                                     &target.signature, &target.line, &target.variant))
        {
          /* A target needs something to be called by, and no function has an empty name. */
          if (fireside_target_get_label (&target) == NULL)
            target.name = g_strdup ("");
          g_array_append_val (list, target);
        }
    }
}

/* Returns those of the texts under @key that hold @needed and are not empty, or NULL for none. */
static GStrv
read_texts (GVariant *variant, const char *key, const char *needed)
{
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();
  g_autofree const char **texts = NULL;
  guint count = 0;

  g_variant_lookup (variant, key, "^a&s", &texts);
  for (guint i = 0; texts != NULL && texts[i] != NULL && count < MAX_CHOICES; i++)
    if (*texts[i] != '\0' && strstr (texts[i], needed) != NULL)
      {
        g_strv_builder_add (kept, texts[i]);
        count++;
      }
  return count > 0 ? g_strv_builder_end (kept) : NULL;
}

static void
read_query (FiresideQuery *query, GVariant *variant)
{
  g_auto (GStrv) threads = read_texts (variant, "threads", "");
  const char *mode;
  double from, to;

  g_variant_lookup (variant, "metric", "s", &query->metric);
  query->pairs = read_texts (variant, "pairs", "=");
  g_variant_lookup (variant, "names", "^as", &query->names);
  if (g_variant_lookup (variant, "time", "(dd)", &from, &to) && from <= to && from < INFINITY
      && to > -INFINITY)
    fireside_query_set_time_range (query, from, to);
  g_variant_lookup (variant, "sides", "(uu)", &query->n_base, &query->n_new);
  query->n_base = MAX (query->n_base, 1);
  if (g_variant_lookup (variant, "mode", "&s", &mode))
    query->mode = find_word (mode_words, mode, query->mode);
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
    if (g_variant_n_children (stack) > 0)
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

      if (innermost != NULL && n_frames > 0 && self->open_folds->len < MAX_CHOICES)
        fireside_view_state_open_fold (self, innermost, n_frames);
    }

  g_variant_lookup (variant, "pins", "a(" STACK STACK "s)", &pins);
  while (pins != NULL
         && g_variant_iter_loop (pins, "(@" STACK "@" STACK "&s)", &first, &second, &text))
    {
      g_autoptr (FiresideNamedStack) function = fireside_named_stack_new_from_variant (first);
      g_autoptr (FiresideNamedStack) stack = fireside_named_stack_new_from_variant (second);

      if (function != NULL && self->pins->len < MAX_CHOICES)
        fireside_view_state_set_pin (self, function, stack, text);
    }
}

FiresideViewState *
fireside_view_state_new_from_variant (GVariant *variant)
{
  FiresideViewState *self = fireside_view_state_new ();
  const char *word;
  guint32 number;
  gboolean on;

  read_query (self->query, variant);
  for (const FiresideSwitch *each = fireside_get_switches (); each->id != NULL; each++)
    fireside_view_state_set_switch (self, each,
                                    g_variant_lookup (variant, each->id, "b", &on) && on);
  read_stacks (self, variant);
  read_marks (self, variant);

  if (g_variant_lookup (variant, "view", "&s", &word))
    self->view = fireside_view_find (word);
  if (g_variant_lookup (variant, "graph-nodes", "u", &number))
    self->n_graph_nodes = MIN (number, FIRESIDE_MAX_GRAPH_NODES);
  if (g_variant_lookup (variant, "search", "&s", &word) && *word != '\0')
    self->search = g_strdup (word);
  self->lanes = read_texts (variant, "lanes", "");
  self->columns = read_texts (variant, "columns", "");
  g_variant_lookup (variant, "source-file", "s", &self->source_file);
  if (g_variant_lookup (variant, "grouping", "&s", &word))
    self->grouping = find_word (grouping_words, word, self->grouping);

  /* A table checks that it has such a column. */
  self->has_sort =
      g_variant_lookup (variant, "sort", "(&sub)", &word, &self->sort.index, &self->sort.ascending)
      && g_strv_contains (sort_words, word);
  if (self->has_sort)
    self->sort.key = find_word (sort_words, word, FIRESIDE_SORT_SELF);
  return self;
}
