/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>
#include <unistd.h>

#include "cli/fireside-command.h"
#include "formats/writers/fireside-writers.h"

static const char *const targets[] = { "folded", "pprof", "speedscope", NULL };
static const FiresideWriter writers[] = {
  fireside_write_folded,
  fireside_write_pprof,
  fireside_write_speedscope,
};

gboolean
fireside_run_convert (FiresideCommand *command, GError **error)
{
  g_autofree char *to = NULL;
  g_autofree char *output = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GBytes) bytes = NULL;
  guint target = 0;
  const GOptionEntry options[] = {
    { "to", 0, 0, G_OPTION_ARG_FILENAME, &to, N_ ("The format to write"),
      "folded|pprof|speedscope" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Where to write; “-” is standard output"), N_ ("OUT") },
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options, FIRESIDE_TAKES_QUERY, 1, G_MAXUINT, error)
      || !fireside_parse_choice ("--to", to, targets, &target, error))
    return FALSE;
  if (to == NULL)
    return fireside_usage_error (error, _ ("--to is needed: folded, pprof or speedscope"));
  if (output == NULL)
    return fireside_usage_error (error,
                                 _ ("-o is needed: a file name, or “-” for standard output"));
  if (writers[target] == fireside_write_pprof && g_str_equal (output, "-")
      && isatty (STDOUT_FILENO))
    return fireside_usage_error (error, _ ("pprof is binary, and is not written to a terminal"));

  analysis = fireside_command_analyse (command, &runs, error);
  if (analysis == NULL)
    return FALSE;

  bytes = writers[target](analysis, notes, error);
  if (bytes == NULL)
    return fireside_command_blame (command, error);

  for (guint i = 0; i < notes->len; i++)
    fireside_print_message (_ ("note: %s"), (const char *) notes->pdata[i]);
  return fireside_command_write (command, output, bytes, error);
}
