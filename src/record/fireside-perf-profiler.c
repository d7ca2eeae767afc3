/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/fireside-profiler.h"

/* Asks the kernel itself, since capabilities and containers matter as much as the setting does. */
static char *
find_refusal (gboolean needs_kernel)
{
  struct perf_event_attr event = {
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof event,
    .config = PERF_COUNT_SW_CPU_CLOCK,
    .disabled = TRUE,
    .exclude_kernel = !needs_kernel,
  };
  int descriptor = (int) syscall (SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  int failure = errno;
  int needed = needs_kernel ? 1 : 2;
  g_autofree char *level = NULL;

  if (descriptor >= 0)
    {
      close (descriptor);
      return NULL;
    }

  if (!g_file_get_contents ("/proc/sys/kernel/perf_event_paranoid", &level, NULL, NULL))
    return g_strdup (_ ("This kernel has no perf events. Callgrind works without them."));
  if (failure == EACCES && g_ascii_strtoll (level, NULL, 10) > needed)
    return g_strdup_printf (_ ("The kernel forbids this recording. To allow it until the next "
                               "restart, run “sudo sysctl kernel.perf_event_paranoid=%d”."),
                            needed);
  return g_strdup_printf (_ ("The kernel refuses perf events (%s). A container needs "
                             "“--cap-add PERFMON”. Callgrind works without them."),
                          g_strerror (failure));
}

static char *
find_cpu_obstacle (void)
{
  return find_refusal (FALSE);
}

static char *
find_waits_obstacle (void)
{
  return find_refusal (TRUE);
}

/* Every machine has cpu-clock, virtual ones too, and it gives seconds. */
static void
add_command (FiresideLaunch *launch, GStrvBuilder *words, const char *const *events)
{
  g_strv_builder_add_many (words, "perf", "record", "-o", launch->output, "--call-graph",
                           "dwarf,16384", "-F", "999", "-e", "cpu-clock", NULL);
  g_strv_builder_addv (words, (const char **) events);
  g_strv_builder_add (words, "--");
  g_strv_builder_addv (words, (const char **) launch->argv);
}

static gboolean
prepare_cpu (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  add_command (launch, words, (const char *[]){ NULL });
  return TRUE;
}

static gboolean
prepare_waits (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  add_command (launch, words,
               (const char *[]){ "--switch-events", "-e", "context-switches/period=1/", NULL });
  return TRUE;
}

const FiresideProfiler fireside_perf_profiler = {
  .id = "perf",
  .title = N_ ("CPU Time (perf)"),
  .suffix = ".perf.data",
  .tool = "perf",
  .package = "linux-perf",
  .find_obstacle = find_cpu_obstacle,
  .prepare = prepare_cpu,
  .is_parent = TRUE,
};

const FiresideProfiler fireside_perf_waits_profiler = {
  .id = "perf-waits",
  .title = N_ ("CPU Time and Waiting (perf)"),
  .suffix = ".perf.data",
  .tool = "perf",
  .package = "linux-perf",
  .find_obstacle = find_waits_obstacle,
  .prepare = prepare_waits,
  .is_parent = TRUE,
};
