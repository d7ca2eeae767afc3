/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-unsupported.h"

#include <glib/gi18n.h>

/* A row's second mark must lie within this many bytes of the file's start. */
#define NEAR_START 512

#define MAGIC(bytes)                                                                               \
  {                                                                                                \
    bytes, sizeof (bytes) - 1                                                                      \
  }

static const char oprofile_advice[] = N_ ("These are OProfile’s raw samples. Open the output of "
                                          "“opreport --symbols --session-dir=FOLDER”.");
static const char instruments_advice[] =
    N_ ("This is a trace of Apple’s Instruments, whose samples must be exported first. Open the "
        "output of "
        "“xctrace export --input FILE.trace --xpath "
        "'/trace-toc/run[@number=\"1\"]/data/table[@schema=\"time-profile\"]'”.");
static const char pprof_advice[] =
    N_ ("This is one of pprof’s older formats. Open the output of “pprof -proto PROGRAM FILE”.");

static const char vtune_advice[] = N_ (
    "This VTune report is not a table of functions. Open the output of “vtune -report top-down”, "
    "or of “vtune -report hotspots” without “-group-by”.");
static const char archive_advice[] =
    N_ ("This is an archive of a kind that Fireside does not open. Unpack it, or use tar or zip.");

static const struct
{
  FiresideSpan start;
  const char *mark; /* or NULL */
  const char *advice;
} files[] = {
  { MAGIC ("gmon\1\0\0\0"), NULL,
    N_ ("This is gprof’s raw data. Open the output of “gprof PROGRAM gmon.out”.") },
  { MAGIC ("gmon\0\0\0\1"), NULL,
    N_ ("This is gprof’s raw data. Open the output of “gprof PROGRAM gmon.out”.") },

  { MAGIC ("Module"), "CPU Time", vtune_advice },
  { MAGIC ("Thread"), "CPU Time", vtune_advice },
  { MAGIC ("Source "), "CPU Time", vtune_advice },
  { MAGIC ("Basic Block"), "CPU Time", vtune_advice },
  { MAGIC ("Index  %"), "CPU Time", vtune_advice },
  { MAGIC ("DAE\n"), NULL, oprofile_advice },
  { MAGIC ("JAVA PROFILE 1.0"), NULL,
    N_ ("This is a Java heap dump, which holds objects and no costs. For allocations, record with "
        "“-XX:StartFlightRecording=settings=profile”.") },
  { MAGIC ("{"), "\"node_fields\"",
    N_ ("This is a JavaScript heap snapshot, which holds objects and no costs. For allocations, "
        "record with “node --heap-prof”.") },
  { MAGIC ("v8-version,"), NULL,
    N_ ("This is V8’s raw log. Record with “node --cpu-prof” instead.") },
  { MAGIC ("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), NULL, pprof_advice },
  { MAGIC ("heap profile: "), " @ ", pprof_advice },
  { MAGIC ("goroutine profile: total "), NULL, pprof_advice },
  { MAGIC ("--- contention:"), NULL, pprof_advice },
  { MAGIC ("--- mutex:"), NULL, pprof_advice },
  { MAGIC (""), "calls calls% + context",
    N_ ("This is the output of pprof’s “-tree” or “-peek”. Open the profile itself, or the output "
        "of “-traces”.") },
  { MAGIC ("go 1."), " trace",
    N_ ("This is a Go execution trace. Open the output of “go tool trace -pprof=sched FILE”.") },
  { MAGIC ("\4\b{"), "missed_samples",
    N_ ("This is stackprof’s binary dump. Open the output of “stackprof --json FILE”.") },
  { MAGIC ("Nettrace"), NULL,
    N_ ("This is a .NET trace. Open the result of “dotnet-trace convert --format speedscope "
        "FILE”.") },
  { MAGIC ("<"), "<objects>",
    N_ ("This is a profile of Sysprof 1, whose XML Fireside does not read. Record with "
        "“sysprof-cli”.") },
  { MAGIC ("<"), "<trace-toc", instruments_advice },
  { MAGIC ("<!DOCTYPE html>"), "<meta name=\"generator\" content=\"Fireside\">",
    N_ ("This is a page that Fireside exported, not a profile. Open it in a web browser.") },
  { MAGIC ("7z\xbc\xaf\x27\x1c"), NULL, archive_advice },
  { MAGIC ("Rar!\x1a\x07"), NULL, archive_advice },
  { MAGIC ("!<arch>\n"), NULL, archive_advice },
  { MAGIC ("0707010"), NULL, archive_advice },
  { MAGIC ("\xc7\x71"), NULL, archive_advice },
  { MAGIC ("\177ELF"), NULL,
    N_ ("This is a program or a core dump, not a profile. To make one, run “perf record -g "
        "PROGRAM”.") },
};

static const struct
{
  const char *child;
  const char *advice;
} folders[] = {
  { "samples/current", oprofile_advice },
  { "current/{root}", oprofile_advice },
  { "{root}", oprofile_advice },
  { "form.template", instruments_advice },
  { "instrument_data", instruments_advice },
  { "corespace", instruments_advice },
};

const char *
fireside_explain_unsupported_file (const FiresideHead *head)
{
  FiresideSpan start = { head->bytes.data, MIN (head->bytes.length, NEAR_START) };

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    if (start.length >= files[i].start.length
        && memcmp (start.data, files[i].start.data, files[i].start.length) == 0
        && (files[i].mark == NULL || fireside_span_find (start, files[i].mark) != NULL))
      return _ (files[i].advice);
  return NULL;
}

const char *
fireside_explain_folder (GFile *folder)
{
  g_autofree char *name = g_file_get_basename (folder);

  for (guint i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autoptr (GFile) child = g_file_resolve_relative_path (folder, folders[i].child);

      if (g_file_query_exists (child, NULL))
        return _ (folders[i].advice);
    }

  if (g_strcmp0 (name, "oprofile_data") == 0)
    return _ (oprofile_advice);
  if (name != NULL && g_str_has_suffix (name, ".trace"))
    return _ (instruments_advice);
  return NULL;
}
