/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "record/fireside-profiler.h"

#include <glib/gi18n.h>

#include "record/fireside-program.h"

static const FiresideProfiler *const profilers[] = {
  &fireside_perf_profiler,      &fireside_perf_waits_profiler,
  &fireside_callgrind_profiler, &fireside_heaptrack_profiler,
  &fireside_cprofile_profiler,  &fireside_node_profiler,
  &fireside_jfr_profiler,       NULL,
};

const FiresideProfiler *const *
fireside_profiler_get_all (void)
{
  return profilers;
}

const FiresideProfiler *
fireside_profiler_find (const char *id)
{
  for (guint i = 0; profilers[i] != NULL; i++)
    if (g_strcmp0 (profilers[i]->id, id) == 0)
      return profilers[i];
  return NULL;
}

const FiresideProfiler *
fireside_profiler_guess (const char *const *argv, const char *folder)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_auto (GStrv) words = NULL;
  g_autofree char *name = NULL;

  if (argv == NULL || argv[0] == NULL)
    return &fireside_perf_profiler;

  words = fireside_resolve_command (argv, folder, &environment, NULL, NULL);
  name = g_path_get_basename (words != NULL ? words[0] : argv[0]);
  for (guint i = 0; profilers[i] != NULL; i++)
    if (profilers[i]->suits != NULL && profilers[i]->suits (name))
      return profilers[i];
  return &fireside_perf_profiler;
}

const char *
fireside_profiler_get_title (const FiresideProfiler *self)
{
  return _ (self->title);
}

char *
fireside_profiler_find_obstacle (const FiresideProfiler *self)
{
  char *missing =
      self->tool != NULL ? fireside_find_missing_tool (self->tool, self->package) : NULL;

  return missing == NULL && self->find_obstacle != NULL ? self->find_obstacle () : missing;
}

char *
fireside_find_recording_obstacle (void)
{
  if (!g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    return NULL;

  return g_strdup (_ ("A Flatpak cannot record, because its sandbox hides your programs and "
                      "profilers. Record in a terminal and open the file, or install Fireside as a "
                      "system package."));
}
