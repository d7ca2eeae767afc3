/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-query-edits.h"

#include "analysis/catalog/fireside-pairing.h"
#include "document/fireside-origins.h"
#include "document/fireside-ranges.h"
#include "views/fireside-flames.h"

static guint
find_transform (const FiresideQuery *query, const FiresideTransformKind *kind)
{
  guint index = 0;

  while (index < query->transforms->len
         && g_array_index (query->transforms, FiresideTransform, index).kind != kind)
    index++;
  return index;
}

gboolean
fireside_document_has_transform (FiresideDocument *document, const FiresideTransformKind *kind)
{
  const FiresideQuery *query = fireside_document_get_query (document);

  return find_transform (query, kind) < query->transforms->len;
}

/* Returns the entries on the way to the selected frame in the top-down tree, or NULL. */
static GArray *
get_selected_path (FiresideDocument *document)
{
  FiresideCallTree *tree = fireside_document_get_part (document, &fireside_flame_tree_part);
  guint32 node = tree->inverted ? FIRESIDE_NONE : fireside_document_find_selection (document, tree);

  return node != FIRESIDE_NONE ? fireside_call_tree_get_path (tree, node) : NULL;
}

gboolean
fireside_document_can_transform (FiresideDocument *document, const FiresideTransformKind *kind)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (document);
  FiresideCatalog *catalog = fireside_analysis_get_catalog (analysis);
  const FiresideView *view = fireside_document_get_state (document)->view;
  guint32 entry = fireside_document_get_selection (document);
  const FiresideFunction *function;
  g_autoptr (GArray) path = NULL;

  if (!kind->drops_stacks
      && !fireside_evidence_has_callers (fireside_analysis_get_evidence (analysis)))
    return FALSE;
  if (kind->subject == FIRESIDE_ON_EVERYTHING)
    return TRUE;
  if (entry == FIRESIDE_NONE || entry == fireside_catalog_get_unlisted (catalog))
    return FALSE;
  if (fireside_catalog_is_thread (catalog, entry))
    return kind->takes_thread;

  function = fireside_catalog_get (catalog, entry);
  if (kind->subject == FIRESIDE_ON_MODULES || entry >= fireside_catalog_get_n_functions (catalog))
    return kind->subject != FIRESIDE_ON_STACK
           && (function->module != NULL || function->file != NULL);
  if (kind->subject != FIRESIDE_ON_STACK)
    return TRUE;

  /* Only a view of frames shows which of the function's is meant. */
  path = view != NULL && view->frames != NULL ? get_selected_path (document) : NULL;
  return path != NULL;
}

/* A thread is no frame of any stack, so it becomes a filter. */
static void
add_target (FiresideQuery *query, GArray *targets, FiresideCatalog *catalog, guint32 entry)
{
  if (fireside_catalog_is_thread (catalog, entry))
    {
      g_ptr_array_set_size (query->threads, 0);
      fireside_query_toggle_thread (query, fireside_catalog_get (catalog, entry)->name);
    }
  else
    {
      FiresideTarget target = fireside_target_for_entry (catalog, entry);

      g_array_append_val (targets, target);
    }
}

void
fireside_document_transform (FiresideDocument *document, const FiresideTransformKind *kind)
{
  FiresideCatalog *catalog =
      fireside_analysis_get_catalog (fireside_document_get_analysis (document));
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));
  guint32 entry = fireside_document_get_selection (document);
  g_autoptr (GArray) path = NULL;
  gboolean is_switch = kind->subject == FIRESIDE_ON_EVERYTHING;
  GArray *targets = NULL;

  if (!fireside_document_can_transform (document, kind))
    return;
  if (is_switch && fireside_document_has_transform (document, kind))
    g_array_remove_index (query->transforms, find_transform (query, kind));
  else if (is_switch || !fireside_catalog_is_thread (catalog, entry))
    targets = fireside_query_add_transform (query, kind, NULL)->targets;

  if (kind->subject == FIRESIDE_ON_MODULES)
    entry = fireside_catalog_get_group (catalog, entry,
                                        fireside_catalog_get (catalog, entry)->module != NULL
                                            ? FIRESIDE_BY_MODULE
                                            : FIRESIDE_BY_FILE);
  if (kind->subject == FIRESIDE_ON_STACK)
    path = get_selected_path (document);
  for (guint i = 0; !is_switch && i < (path != NULL ? path->len : 1); i++)
    add_target (query, targets, catalog, path != NULL ? g_array_index (path, guint32, i) : entry);

  fireside_document_set_query (document, query);

  /* The selection is now gone or the root. Without one, the details show what costs most. */
  if (!is_switch)
    fireside_document_select (document,
                              kind->subject == FIRESIDE_ON_MODULES ? entry : FIRESIDE_NONE);
}

/* FIRESIDE_UNLISTED unless @entry is a function in a comparison. */
static FiresidePresence
get_presence (FiresideDocument *document, guint32 entry)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (document);
  const FiresideComparison *comparison = fireside_analysis_get_comparison (analysis);

  if (comparison == NULL
      || entry >= fireside_catalog_get_n_functions (fireside_analysis_get_catalog (analysis)))
    return FIRESIDE_UNLISTED;
  return comparison->changes[entry].presence;
}

gboolean
fireside_document_can_pair (FiresideDocument *document)
{
  FiresidePresence presence = get_presence (document, fireside_document_get_selection (document));

  return presence == FIRESIDE_NEW || presence == FIRESIDE_GONE;
}

gboolean
fireside_document_can_part (FiresideDocument *document)
{
  return get_presence (document, fireside_document_get_selection (document)) == FIRESIDE_IN_BOTH;
}

/* How far two functions are from making up for each other. */
static double
get_imbalance (FiresideDocument *document, guint32 entry)
{
  FiresideFunctionTable *table =
      fireside_analysis_get_table (fireside_document_get_analysis (document));
  guint32 selected = fireside_document_get_selection (document);
  const FiresideChange *changes = fireside_function_table_get_comparison (table)->changes;

  return fabs (changes[entry].certain + changes[selected].certain);
}

static int
compare_partners (gconstpointer a, gconstpointer b, gpointer document)
{
  double left = get_imbalance (document, *(const guint32 *) a);
  double right = get_imbalance (document, *(const guint32 *) b);

  return (left > right) - (left < right);
}

GArray *
fireside_document_list_partners (FiresideDocument *document)
{
  const GArray *entries = fireside_document_get_part (document, &fireside_ranking_part);
  FiresidePresence wanted =
      get_presence (document, fireside_document_get_selection (document)) == FIRESIDE_NEW
          ? FIRESIDE_GONE
          : FIRESIDE_NEW;
  GArray *partners = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < entries->len; i++)
    if (get_presence (document, g_array_index (entries, guint32, i)) == wanted)
      g_array_append_val (partners, g_array_index (entries, guint32, i));
  g_array_sort_with_data (partners, compare_partners, document);
  return partners;
}

/* What the first run that has @entry calls it. */
static char *
get_pairing_name (FiresideAnalysis *analysis, guint32 entry)
{
  guint n_runs;
  const FiresideRun *runs = fireside_analysis_get_runs (analysis, &n_runs);

  for (guint run = 0; entry != FIRESIDE_NONE && run < n_runs; run++)
    {
      g_autoptr (GPtrArray) originals =
          fireside_catalog_list_originals (fireside_analysis_get_catalog (analysis), entry, run);

      if (originals->len > 0)
        return fireside_get_pairing_name (runs[run].profile, originals->pdata[0]);
    }
  return NULL;
}

void
fireside_document_pair (FiresideDocument *document, guint32 partner)
{
  FiresideAnalysis *analysis = fireside_document_get_analysis (document);
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));
  guint32 selected = fireside_document_get_selection (document);
  gboolean is_new = get_presence (document, selected) == FIRESIDE_NEW;
  g_autofree char *own = get_pairing_name (analysis, selected);
  g_autofree char *other = get_pairing_name (analysis, partner);

  fireside_query_add_pair (query, is_new ? other : own, is_new ? own : other);
  fireside_document_set_query (document, query);
}

void
fireside_document_set_metric (FiresideDocument *document, const char *metric)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));

  g_free (query->metric);
  query->metric = g_strdup (metric);
  fireside_document_set_query (document, query);
}

void
fireside_document_set_mode (FiresideDocument *document, FiresideMode mode)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));

  query->mode = mode;
  fireside_document_set_query (document, query);
}

void
fireside_document_set_time_range (FiresideDocument *document, double from, double to)
{
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));

  fireside_query_set_time_range (query, from, to);
  fireside_document_set_query (document, query);
}

FiresideDocument *
fireside_document_compare_ranges (FiresideDocument *document, FiresideSlice other)
{
  guint n_runs;
  const FiresideRun *runs =
      fireside_analysis_get_runs (fireside_document_get_analysis (document), &n_runs);
  g_autoptr (FiresideQuery) query = fireside_query_copy (fireside_document_get_query (document));
  g_autoptr (GPtrArray) profiles =
      fireside_compare_ranges (runs[n_runs - 1].profile, other, query, FIRESIDE_NUMBERS_LOCAL);
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);
  FiresideDocument *comparison;

  for (guint i = 0; i < profiles->len; i++)
    g_ptr_array_add (origins,
                     fireside_loaded_origin_new_detached (profiles->pdata[i], query->names[i]));
  comparison = fireside_document_new ((FiresideOrigin **) origins->pdata, origins->len);
  fireside_document_set_query (comparison, query);
  return comparison;
}
