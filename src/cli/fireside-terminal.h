/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

#define FIRESIDE_EXIT_WORSE 1
#define FIRESIDE_EXIT_BAD_INPUT 2

/* What fireside-cli says: its output, its messages, and the errors for a wrong use. */

/* Sets a usage error, and returns FALSE. */
gboolean fireside_usage_error (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Finds @word among @choices, which end in NULL. A NULL @word leaves @index as it is. */
gboolean fireside_parse_choice (
    const char *option, const char *word, const char *const *choices, guint *index, GError **error);
gboolean fireside_check_range (
    const char *option, double value, int least, int most, GError **error);

/* Puts the name of the input @argument before @error, which is set. Returns FALSE. */
gboolean fireside_blame_input (const char *argument, GError **error);

/* The lines above a table: the runs, their totals and the filters. */
void fireside_print_heading (FiresideAnalysis *analysis);

/* Prints UTF-8 whatever the locale, which g_print() would not. The text must be printable. */
void fireside_print (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints a line on standard error, making it printable. */
void fireside_print_message (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints the heading, and then the rows of @entries. */
void fireside_print_functions (FiresideAnalysis *analysis,
                               FiresideFunctionTable *table,
                               GArray *entries);
