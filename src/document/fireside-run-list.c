/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-run-list.h"

#include "analysis/query/fireside-run-names.h"
#include "document/fireside-origins.h"

static void
clear_member (gpointer data)
{
  FiresideListedRun *member = data;

  g_object_unref (member->profile);
  g_object_unref (member->origin);
  g_free (member->name);
}

static void
append (FiresideRunList *self, const FiresideListedRun *member)
{
  FiresideListedRun copy = { g_object_ref (member->profile), g_object_ref (member->origin),
                             g_strdup (member->name), member->side };

  g_array_append_val (self->members, copy);
}

FiresideRunList *
fireside_run_list_new (void)
{
  FiresideRunList *self = g_new0 (FiresideRunList, 1);

  self->members = g_array_new (FALSE, FALSE, sizeof (FiresideListedRun));
  g_array_set_clear_func (self->members, clear_member);
  return self;
}

FiresideRunList *
fireside_run_list_copy (const FiresideRunList *self)
{
  FiresideRunList *copy = fireside_run_list_new ();

  copy->alone = self->alone;
  for (guint i = 0; i < self->members->len; i++)
    append (copy, fireside_run_list_get (self, i));
  return copy;
}

void
fireside_run_list_free (FiresideRunList *self)
{
  g_array_unref (self->members);
  g_free (self);
}

/* Whether the runs are of two origins, of which the second starts at @n_first, and one of them has
 * several files, or several runs and no file. */
static gboolean
are_two_groups (const FiresideRunList *self, GPtrArray *all, guint n_first)
{
  if (n_first == 0
      || fireside_run_list_get (self, 0)->origin
             != fireside_run_list_get (self, n_first - 1)->origin)
    return FALSE;

  for (guint i = 0; i + 1 < all->len; i++)
    if (i + 1 != n_first
        && (fireside_is_last_of_its_file (all, i)
            || fireside_origin_get_file (fireside_run_list_get (self, i)->origin) == NULL))
      return TRUE;
  return FALSE;
}

void
fireside_run_list_add (FiresideRunList *self, FiresideOrigin *origin, GPtrArray *profiles)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_auto (GStrv) names = NULL;
  gboolean are_groups;

  for (guint i = 0; i < profiles->len; i++)
    append (self, &(FiresideListedRun){ profiles->pdata[i], origin });
  for (guint i = 0; i < self->members->len; i++)
    g_ptr_array_add (all, fireside_run_list_get (self, i)->profile);

  names = fireside_name_runs (all);
  for (guint i = 0; i < all->len; i++)
    {
      const char *label = fireside_origin_get_label (fireside_run_list_get (self, i)->origin);

      /* Only between themselves do "previous" and "current" say which file is meant. */
      fireside_run_list_rename (self, i, label != NULL && all->len == 2 ? label : names[i]);
      fireside_run_list_get (self, i)->side = i == 0 ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEITHER;
    }

  fireside_run_list_get (self, all->len - 1)->side = FIRESIDE_SIDE_NEW;
  are_groups = are_two_groups (self, all, all->len - profiles->len);
  for (guint i = 0; are_groups && i < all->len; i++)
    fireside_run_list_get (self, i)->side =
        i < all->len - profiles->len ? FIRESIDE_SIDE_BASE : FIRESIDE_SIDE_NEW;
  self->alone = all->len > 1 ? FIRESIDE_NONE : all->len - 1;
}

void
fireside_run_list_rename (FiresideRunList *self, guint member, const char *name)
{
  char **own = &fireside_run_list_get (self, member)->name;

  if (*own == NULL || fireside_span_trim (fireside_span (name)).length > 0)
    {
      g_free (*own);
      *own = g_strdup (name);
    }
}

static guint
count_side (const FiresideRunList *self, FiresideSide side)
{
  guint count = 0;

  for (guint i = 0; i < self->members->len; i++)
    count += fireside_run_list_get (self, i)->side == side;
  return count;
}

/* Takes a run that is on no side if there is one, and else one of the other side's. */
static void
fill_side (FiresideRunList *self, FiresideSide side, guint except)
{
  FiresideSide from =
      count_side (self, FIRESIDE_SIDE_NEITHER)
              > (fireside_run_list_get (self, except)->side == FIRESIDE_SIDE_NEITHER)
          ? FIRESIDE_SIDE_NEITHER
          : !side;

  for (guint i = 0; i < self->members->len && count_side (self, side) == 0
                    && (from == FIRESIDE_SIDE_NEITHER || count_side (self, from) > 1);
       i++)
    if (i != except && fireside_run_list_get (self, i)->side == from)
      fireside_run_list_get (self, i)->side = side;
}

void
fireside_run_list_set_side (FiresideRunList *self, guint member, FiresideSide side)
{
  FiresideSide old = fireside_run_list_get (self, member)->side;

  fireside_run_list_get (self, member)->side = side;
  if (old == FIRESIDE_SIDE_NEITHER)
    return;

  fill_side (self, old, member);
  if (count_side (self, old) == 0)
    fireside_run_list_get (self, member)->side = old;
}

void
fireside_run_list_swap (FiresideRunList *self)
{
  for (guint i = 0; i < self->members->len; i++)
    {
      FiresideSide *side = &fireside_run_list_get (self, i)->side;

      if (*side != FIRESIDE_SIDE_NEITHER)
        *side = *side == FIRESIDE_SIDE_BASE ? FIRESIDE_SIDE_NEW : FIRESIDE_SIDE_BASE;
    }
}

static GPtrArray *
list_shown (const FiresideRunList *self)
{
  static const FiresideSide order[] = { FIRESIDE_SIDE_BASE, FIRESIDE_SIDE_NEITHER,
                                        FIRESIDE_SIDE_NEW };
  GPtrArray *shown = g_ptr_array_new ();

  for (guint turn = 0; turn < G_N_ELEMENTS (order); turn++)
    for (guint i = 0; i < self->members->len; i++)
      if (fireside_run_list_get (self, i)->side == order[turn]
          && (self->alone == FIRESIDE_NONE || self->alone == i))
        g_ptr_array_add (shown, fireside_run_list_get (self, i));
  return shown;
}

GPtrArray *
fireside_run_list_apply (const FiresideRunList *self, FiresideQuery *query)
{
  g_autoptr (GPtrArray) shown = list_shown (self);
  GPtrArray *profiles = g_ptr_array_new_with_free_func (g_object_unref);

  g_strfreev (query->names);
  query->names = g_new0 (char *, shown->len + 1);
  query->n_base = MAX (count_side (self, FIRESIDE_SIDE_BASE), 1);
  query->n_new = count_side (self, FIRESIDE_SIDE_NEW);

  for (guint i = 0; i < shown->len; i++)
    {
      const FiresideListedRun *member = shown->pdata[i];

      g_ptr_array_add (profiles, g_object_ref (member->profile));
      query->names[i] =
          g_strdup (shown->len > 1 ? member->name : fireside_profile_get_name (member->profile));
    }
  return profiles;
}

GPtrArray *
fireside_run_list_dup_origins (const FiresideRunList *self)
{
  g_autoptr (GPtrArray) shown = list_shown (self);
  GPtrArray *origins = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < shown->len; i++)
    {
      const FiresideListedRun *member = shown->pdata[i];
      g_autoptr (GPtrArray) one = g_ptr_array_new ();

      g_ptr_array_add (one, member->profile);
      g_ptr_array_add (origins, fireside_loaded_origin_new (member->origin, one));
    }
  return origins;
}
