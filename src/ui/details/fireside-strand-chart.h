/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "analysis/table/fireside-spread.h"

/* A small chart of one function's cost in each file or thread, with a line at the mean. */
#define FIRESIDE_TYPE_STRAND_CHART (fireside_strand_chart_get_type ())
G_DECLARE_FINAL_TYPE (FiresideStrandChart, fireside_strand_chart, FIRESIDE, STRAND_CHART, GtkWidget)

/* @costs has a double for each strand of @spreads, which need not outlive the call. */
GtkWidget *fireside_strand_chart_new (const FiresideSpreads *spreads,
                                      guint32 entry,
                                      GArray *costs,
                                      FiresideUnit unit);
