/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

/* Fills @box with the swatches of @legend; see fireside-page.h. */
void fireside_show_legend (GtkBox *box, const GArray *legend);
