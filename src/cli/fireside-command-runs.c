/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/fireside-command-runs.h"

#include "document/fireside-investigation.h"
#include "document/fireside-origins.h"

void
fireside_command_list_runs (FiresideCommand *command, GPtrArray *profiles)
{
  g_autoptr (FiresideOrigin) origin = fireside_loaded_origin_new_for_side (profiles);

  g_clear_pointer (&command->run_list, fireside_run_list_free);
  command->run_list = fireside_run_list_new ();
  fireside_run_list_add (command->run_list, origin, profiles);
  for (guint i = 0; profiles->len > 1 && i < profiles->len; i++)
    {
      fireside_run_list_get (command->run_list, i)->side =
          fireside_query_get_side (command->query, i, profiles->len);
      if (command->query->names != NULL)
        fireside_run_list_rename (command->run_list, i, command->query->names[i]);
    }
}

/* Transforms, pairs and switches are added to the saved ones, and the rest replaces its like. */
static void
apply_options (FiresideQuery *saved, FiresideQuery *given)
{
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();

  if (given->metric != NULL)
    {
      g_free (saved->metric);
      saved->metric = g_steal_pointer (&given->metric);
    }
  if (given->threads->len > 0)
    g_ptr_array_set_size (saved->threads, 0);
  g_ptr_array_extend (saved->threads, given->threads, (GCopyFunc) (GCallback) g_strdup, NULL);
  if (fireside_query_has_time_range (given))
    fireside_query_set_time_range (saved, given->from, given->to);
  if (given->mode != FIRESIDE_MODE_AUTOMATIC)
    saved->mode = given->mode;
  saved->switches |= given->switches;

  gsize n_transforms;
  g_autofree FiresideTransform *transforms = g_array_steal (given->transforms, &n_transforms);

  g_array_append_vals (saved->transforms, transforms, (guint) n_transforms);
  if (given->pairs == NULL)
    return;

  g_strv_builder_addv (pairs, (const char **) given->pairs);
  if (saved->pairs != NULL)
    g_strv_builder_addv (pairs, (const char **) saved->pairs);
  g_strfreev (saved->pairs);
  saved->pairs = g_strv_builder_end (pairs);
}

void
fireside_command_resume (FiresideCommand *command,
                         guint min_runs,
                         gboolean wants_one,
                         GPtrArray *profiles)
{
  FiresideRunList *run_list = command->run_list;
  GBytes *bytes = command->n_files == 1 ? fireside_investigation_find (run_list) : NULL;
  g_autoptr (FiresideViewState) saved =
      bytes != NULL ? fireside_investigation_read (bytes, run_list) : NULL;

  if (saved == NULL)
    return;

  if (!command->starts_afresh)
    {
      apply_options (saved->query, command->query);
      saved->switches |= command->state->switches;
      fireside_view_state_free (command->state);
      command->state = g_steal_pointer (&saved);
      command->query = command->state->query;
    }

  if (min_runs > 1)
    run_list->alone = FIRESIDE_NONE;
  for (guint i = run_list->members->len; wants_one && run_list->alone == FIRESIDE_NONE && i-- > 0;)
    if (fireside_run_list_get (run_list, i)->side == FIRESIDE_SIDE_NEW)
      run_list->alone = i;

  g_ptr_array_set_size (profiles, 0);
  g_ptr_array_extend_and_steal (profiles, fireside_run_list_apply (run_list, command->query));
}
