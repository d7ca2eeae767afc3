/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <glib/gi18n.h>

#include "cli/fireside-command.h"
#include "render/fireside-scene.h"

gboolean
fireside_run_export (FiresideCommand *command, GError **error)
{
  g_autoptr (FiresideScene) scene = fireside_scene_new ();
  g_autofree char *output = NULL;
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (GBytes) bytes = NULL;
  FiresideExportFormat format = FIRESIDE_EXPORT_SVG;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Where to write; the extension gives the format"), N_ ("OUT") },
    { "width", 0, 0, G_OPTION_ARG_INT, &scene->width, N_ ("The width in pixels; 900 by default"),
      N_ ("PX") },
    { "scale", 0, 0, G_OPTION_ARG_DOUBLE, &scene->scale,
      N_ ("Enlarge a PNG, as 2 for sharp screens"), "N" },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &scene->title, N_ ("The picture’s title"),
      N_ ("TEXT") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &scene->dark, N_ ("Use the dark style"), NULL },
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &scene->inverted,
      N_ ("Start from self costs and go to their callers"), NULL },
    { "icicle", 0, 0, G_OPTION_ARG_NONE, &scene->look.icicle, N_ ("Put the root at the top"), NULL },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &scene->search, N_ ("Highlight what matches"),
      N_ ("REGEX") },
    G_OPTION_ENTRY_NULL,
  };

  if (!fireside_command_parse (command, options, FIRESIDE_TAKES_QUERY, 1, 1, error)
      || !fireside_check_range ("--width", scene->width, FIRESIDE_MIN_PICTURE_WIDTH,
                                FIRESIDE_MAX_PICTURE_WIDTH, error)
      || !fireside_check_range ("--scale", scene->scale, 1, FIRESIDE_MAX_PICTURE_SCALE, error))
    return FALSE;
  if (output == NULL
      || (!g_str_equal (output, "-") && !fireside_export_format_from_file_name (output, &format)))
    return fireside_usage_error (error, _ ("-o needs a file name that ends in .png or .svg"));

  scene->analysis = fireside_command_analyse (command, &runs, error);
  if (scene->analysis == NULL)
    return FALSE;

  bytes = fireside_scene_export (scene, format, NULL, error);
  if (bytes == NULL)
    return fireside_blame_input (command->arguments[0], error);
  return fireside_command_write (command, output, bytes, error);
}
