/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "cli/fireside-command.h"

/* The options of "diff", which "record" takes too. */
typedef struct
{
  int limit;
  char *sort;
  char *fail_above;
  char *gate;

  /* After fireside_diff_options_check(). */
  guint sorts_by_total;
  guint gates_by_total;
  double percent;
} FiresideDiffOptions;

/* clang-format off */
#define FIRESIDE_DIFF_DEFAULTS { .limit = 20 }

#define FIRESIDE_DIFF_ENTRIES(options) \
  { "limit", 0, 0, G_OPTION_ARG_INT, &(options).limit, \
    N_ ("How many rows; 20 by default, 0 for all"), "N" }, \
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &(options).sort, \
    N_ ("Put the causes first, or the largest changes in total"), "cause|total" }, \
  { "fail-above", 0, 0, G_OPTION_ARG_FILENAME, &(options).fail_above, \
    N_ ("Exit with 1 if anything is really worse by more than this share of the base"), \
    N_ ("PERCENT") }, \
  { "gate", 0, 0, G_OPTION_ARG_FILENAME, &(options).gate, \
    N_ ("What --fail-above judges: the causes and the total, or the total alone"), "any|total" }
/* clang-format on */

gboolean fireside_diff_options_check (FiresideDiffOptions *self, GError **error);
void fireside_diff_options_clear (FiresideDiffOptions *self);

/* Compares the runs of @command, prints the verdict, and sets the command's status. */
gboolean fireside_print_diff (FiresideCommand *command,
                              const FiresideDiffOptions *options,
                              GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideDiffOptions, fireside_diff_options_clear)
