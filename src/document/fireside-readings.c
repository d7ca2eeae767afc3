/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-readings.h"

#include "base/fireside-error.h"
#include "document/fireside-investigation.h"
#include "document/fireside-origins.h"
#include "views/fireside-trend-view.h"

#define MAX_TABS 16

static GPtrArray *
make_list (void)
{
  return g_ptr_array_new_with_free_func (g_object_unref);
}

static FiresideDocument *
open_together (GPtrArray *origins)
{
  return fireside_document_new ((FiresideOrigin **) origins->pdata, origins->len);
}

static FiresideOrigin *
join (GPtrArray *origins, FiresideReading reading)
{
  return fireside_file_origin_join ((FiresideOrigin **) origins->pdata, origins->len, reading);
}

/* Adds each of @origins to @list, to be read in that way where it can be read again. */
static void
add_each (GPtrArray *list, GPtrArray *origins, FiresideReading reading)
{
  for (guint i = 0; i < origins->len; i++)
    {
      FiresideOrigin *origin = origins->pdata[i];
      FiresideOrigin *again = fireside_origin_is_single (origin)
                                  ? NULL
                                  : fireside_file_origin_join (&origin, 1, reading);

      g_ptr_array_add (list, again != NULL ? again : g_object_ref (origin));
    }
}

/* Each saved file is an investigation of its own, and no part of a trend. */
static gboolean
has_saved_file (GPtrArray *origins)
{
  for (guint i = 0; i < origins->len; i++)
    if (fireside_is_name_of_saved_file (fireside_origin_get_name (origins->pdata[i])))
      return TRUE;
  return FALSE;
}

GPtrArray *
fireside_open_origins (GPtrArray *origins, FiresideReading reading)
{
  GPtrArray *documents = make_list ();
  g_autoptr (GPtrArray) list = make_list ();
  gboolean joins = reading == FIRESIDE_READ_AUTOMATIC
                       ? origins->len >= FIRESIDE_MIN_SERIES && !has_saved_file (origins)
                       : reading != FIRESIDE_READ_RUNS && origins->len > 0;
  g_autoptr (FiresideOrigin) joined = joins ? join (origins, reading) : NULL;

  if (joined != NULL)
    {
      g_ptr_array_add (documents, fireside_document_new (&joined, 1));
    }
  else if (reading == FIRESIDE_READ_RUNS)
    {
      add_each (list, origins, reading);
      g_ptr_array_add (documents, open_together (list));
    }
  else
    {
      for (guint i = 0; i < origins->len; i++)
        g_ptr_array_add (documents,
                         fireside_document_new ((FiresideOrigin **) &origins->pdata[i], 1));
    }
  return documents;
}

FiresideReading
fireside_document_get_reading (FiresideDocument *document, guint *n_runs)
{
  const FiresideRunList *run_list = fireside_document_get_run_list (document);
  GPtrArray *origins = fireside_document_get_origins (document);
  FiresideSumKind kind =
      fireside_profile_get_sum_kind (fireside_run_list_get (run_list, 0)->profile);

  *n_runs = 0;
  for (guint i = 0; i < run_list->members->len; i++)
    {
      guint n_members;

      fireside_profile_get_members (fireside_run_list_get (run_list, i)->profile, &n_members);
      *n_runs += MAX (n_members, 1);
    }

  for (guint i = 0; i < origins->len; i++)
    if (fireside_origin_get_file (origins->pdata[i]) == NULL
        || !fireside_file_is_lasting (fireside_origin_get_file (origins->pdata[i])))
      *n_runs = 0;

  if (kind == FIRESIDE_SUM_NONE)
    return FIRESIDE_READ_RUNS;
  return kind == FIRESIDE_SUM_SERIES ? FIRESIDE_READ_TREND : FIRESIDE_READ_SUM;
}

FiresideDocument *
fireside_document_read_as (FiresideDocument *document, FiresideReading reading)
{
  GPtrArray *origins = fireside_document_get_origins (document);
  g_autoptr (GPtrArray) list = make_list ();
  guint n_runs;

  fireside_document_get_reading (document, &n_runs);
  g_return_val_if_fail (n_runs > 0, NULL);

  if (origins->len == 2 && n_runs > 2 && reading != FIRESIDE_READ_TREND)
    add_each (list, origins, reading);
  else
    g_ptr_array_add (list, join (origins, reading));
  return open_together (list);
}

FiresideDocument *
fireside_document_compare_with (FiresideDocument *document, GPtrArray *origins)
{
  g_autoptr (GPtrArray) list = fireside_document_dup_shown_origins (document);
  guint n_runs;
  FiresideReading reading = fireside_document_get_reading (document, &n_runs);
  FiresideOrigin *sum = reading == FIRESIDE_READ_SUM ? join (origins, reading) : NULL;

  /* The runs of a series are repeats of the base, and their sum would mean nothing. */
  if (reading == FIRESIDE_READ_TREND)
    {
      g_ptr_array_set_size (list, 0);
      add_each (list, fireside_document_get_origins (document), FIRESIDE_READ_RUNS);
    }

  if (sum != NULL)
    g_ptr_array_add (list, sum);
  else
    add_each (list, origins, FIRESIDE_READ_RUNS);
  return open_together (list);
}

FiresideDocument *
fireside_document_compare_base_with (FiresideDocument *document, FiresideOrigin *origin)
{
  const FiresideRunList *run_list = fireside_document_get_run_list (document);
  g_autoptr (GPtrArray) base = g_ptr_array_new ();
  g_autoptr (GPtrArray) list = make_list ();
  FiresideOrigin *source = NULL;
  FiresideDocument *comparison;

  for (guint i = 0; i < run_list->members->len; i++)
    {
      const FiresideListedRun *run = fireside_run_list_get (run_list, i);

      if (run_list->alone == FIRESIDE_NONE ? run->side == FIRESIDE_SIDE_BASE : run_list->alone == i)
        {
          g_ptr_array_add (base, run->profile);
          source = run->origin;
        }
    }

  g_ptr_array_add (list, base->len == 1 ? fireside_loaded_origin_new (source, base)
                                        : fireside_loaded_origin_new_for_side (base));
  g_ptr_array_add (list, g_object_ref (origin));
  comparison = open_together (list);
  fireside_document_take_after (comparison, document);
  return comparison;
}

FiresideDocument *
fireside_document_compare_step (FiresideDocument *document, guint step)
{
  const FiresideTrend *trend = fireside_document_get_part (document, &fireside_trend_part);
  g_autoptr (GPtrArray) list = make_list ();
  FiresideDocument *comparison;
  GPtrArray *const *sides;

  if (trend == NULL || step >= trend->steps->len)
    return NULL;

  sides = fireside_trend_get_step (trend, step)->sides;
  g_ptr_array_add (list, fireside_loaded_origin_new_for_side (sides[FIRESIDE_SIDE_BASE]));
  g_ptr_array_add (list, fireside_loaded_origin_new_for_side (sides[FIRESIDE_SIDE_NEW]));
  comparison = open_together (list);
  fireside_document_take_after (comparison, document);
  return comparison;
}

FiresideDocument *
fireside_document_skip_unreadable (FiresideDocument *document)
{
  GPtrArray *origins = fireside_document_get_origins (document);
  g_autoptr (GPtrArray) list = make_list ();

  for (guint i = 0; i < origins->len; i++)
    g_ptr_array_add (list, fireside_file_origin_skip_unreadable (origins->pdata[i]));
  return open_together (list);
}

GPtrArray *
fireside_document_part_unlike_files (FiresideDocument *document)
{
  GPtrArray *origins = fireside_document_get_origins (document);

  if (origins->len > 1
      || !g_error_matches (fireside_document_get_error (document), FIRESIDE_ERROR,
                           FIRESIDE_ERROR_QUERY))
    return NULL;
  return fireside_file_origin_part (origins->pdata[0], MAX_TABS);
}
