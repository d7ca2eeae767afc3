/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Callgrind and heaptrack, which each record one process of a compiled program. */

#include <glib/gi18n.h>

#include "record/fireside-profiler.h"
#include "record/fireside-program.h"
#include "symbols/fireside-elf-file.h"

/* Given a shell, these profilers would record the shell and miss what it starts. */
static gboolean
open_program (const FiresideLaunch *launch, const char *tool, FiresideElfFile *file, GError **error)
{
  if (!g_regex_match_simple ("/(ba|da|z)?sh$", launch->program, G_REGEX_RAW, 0)
      && fireside_elf_file_open (file, launch->program))
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("%s would record only the shell. Name the program itself, or use perf."), tool);
  return FALSE;
}

static gboolean
prepare_callgrind (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  g_autofree char *output = g_strconcat ("--callgrind-out-file=", launch->output, NULL);
  FiresideElfFile file = { 0 };

  if (!open_program (launch, "Callgrind", &file, error))
    return FALSE;
  fireside_elf_file_close (&file);

  g_strv_builder_add_many (words, "valgrind", "--tool=callgrind", "--quiet", "--dump-instr=yes",
                           output, "--", NULL);
  g_strv_builder_addv (words, (const char **) launch->argv);
  return TRUE;
}

static char *
find_heaptrack_obstacle (void)
{
  return fireside_find_missing_tool ("zstd", "zstd");
}

/* From version 1.5 on, heaptrack can be told not to open its own viewer. It is a shell script. */
static gboolean
can_record_only (void)
{
  g_autofree char *path = g_find_program_in_path ("heaptrack");
  g_autofree char *script = NULL;

  return path != NULL && g_file_get_contents (path, &script, NULL, NULL)
         && strstr (script, "--record-only") != NULL;
}

static gboolean
prepare_heaptrack (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  g_autofree char *stem = g_strndup (launch->output, strlen (launch->output) - strlen (".zst"));
  FiresideElfFile file = { 0 };
  GElf_Shdr header;
  gboolean is_dynamic;

  if (!open_program (launch, "heaptrack", &file, error))
    return FALSE;
  is_dynamic = fireside_elf_find_section (file.elf, ".interp", &header) != NULL;
  fireside_elf_file_close (&file);

  /* heaptrack would wait for ever for its library to be loaded. */
  if (!is_dynamic)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("heaptrack cannot record a program that is linked statically"));
      return FALSE;
    }

  g_strv_builder_add (words, "heaptrack");
  if (can_record_only ())
    g_strv_builder_add (words, "--record-only");
  g_strv_builder_add_many (words, "-o", stem, "--", NULL);
  g_strv_builder_addv (words, (const char **) launch->argv);
  return TRUE;
}

const FiresideProfiler fireside_callgrind_profiler = {
  .id = "callgrind",
  .title = N_ ("Instructions (Callgrind)"),
  .suffix = ".callgrind",
  .tool = "valgrind",
  .package = "valgrind",
  .prepare = prepare_callgrind,
};

const FiresideProfiler fireside_heaptrack_profiler = {
  .id = "heaptrack",
  .title = N_ ("Memory (heaptrack)"),
  .suffix = ".heaptrack.zst",
  .tool = "heaptrack",
  .package = "heaptrack",
  .find_obstacle = find_heaptrack_obstacle,
  .prepare = prepare_heaptrack,
  .is_parent = TRUE,
  .program_variable = "DUMP_HEAPTRACK_OUTPUT=",
};
