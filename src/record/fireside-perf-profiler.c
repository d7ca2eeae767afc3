/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/fireside-profiler.h"
#include "symbols/fireside-binary.h"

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

/* Frame pointers are sure to reach main only in Go, and there only without C code, which brings
 * .eh_frame. Elsewhere any library may lack them, and compilers drop them from leaves even when
 * told to keep them. */
static gboolean
keeps_frame_pointers (const char *program)
{
  FiresideElfFile file = { 0 };
  GElf_Shdr header;
  gboolean keeps = fireside_elf_file_open (&file, program)
                   && fireside_elf_find_section (file.elf, ".go.buildinfo", &header) != NULL
                   && fireside_elf_find_section (file.elf, ".eh_frame", &header) == NULL;

  fireside_elf_file_close (&file);
  return keeps;
}

static void
add_command (FiresideLaunch *launch, GStrvBuilder *words, const char *const *events)
{
  g_autofree char *cache = fireside_get_cache_folder ();
  g_autofree char *kernel_refusal = find_refusal (TRUE);

  g_strv_builder_add_many (words, "perf", "--buildid-dir", cache, "record", "-o", launch->output,
                           "--call-graph",
                           keeps_frame_pointers (launch->program) ? "fp" : "dwarf,16384", "-F",
                           "999", "-e", "cpu-clock", NULL);

  /* perf leaves out the kernel's samples by itself where they are forbidden, but still asks for the
   * kernel's stacks, which newer kernels refuse. */
  if (kernel_refusal != NULL)
    g_strv_builder_add (words, "--user-callchains");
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

static void
replace_link_with_copy (const char *path)
{
  g_autofree char *copy_path = g_strdup_printf ("%s.%d", path, getpid ());
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) copy = g_file_new_for_path (copy_path);
  GStatBuf status;

  if (g_stat (path, &status) == 0 && status.st_nlink > 1
      && (!g_file_copy (file, copy, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, NULL)
          || g_rename (copy_path, path) != 0))
    (void) g_remove (copy_path);
}

/* The names in a recording come from perf's cache once a binary has been rebuilt. But perf fills
 * that cache with hard links, which change when a build writes into the old file. Package managers
 * never do so, and their large libraries are not copied. */
static void
keep_binaries (const FiresideLaunch *launch)
{
  const char *argv[] = { "perf", "buildid-list", "--force", "-i", launch->output, NULL };
  g_autofree char *list = NULL;
  g_auto (GStrv) lines = NULL;

  if (!g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, &list, NULL, NULL, NULL))
    return;

  lines = g_strsplit (list, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) fields = g_strsplit (lines[i], " ", 2);
      g_autofree char *cached = NULL;

      if (g_strv_length (fields) == 2 && !g_str_has_prefix (g_strchug (fields[1]), "/usr/lib")
          && (cached = fireside_get_cache_path (fireside_span (fields[0]), "elf")) != NULL)
        replace_link_with_copy (cached);
    }
}

const FiresideProfiler fireside_perf_profiler = {
  .id = "perf",
  .title = N_ ("CPU Time (perf)"),
  .suffix = ".perf.data",
  .tool = "perf",
  .package = "linux-perf",
  .find_obstacle = find_cpu_obstacle,
  .prepare = prepare_cpu,
  .finish = keep_binaries,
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
  .finish = keep_binaries,
  .is_parent = TRUE,
};
