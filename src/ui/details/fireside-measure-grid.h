/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Makes the part of the details pane that has a function's self cost and total in every measure.
 * It copies what it needs of @rows, an array of FiresideMeasureRow. Only the main thread may call.
 */
GtkWidget *fireside_measure_grid_new (const GArray *rows);
