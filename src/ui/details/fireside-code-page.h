/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "document/fireside-document.h"
#include "views/fireside-view.h"

/* The page of the views "source" and "asm": a function's source beside its instructions, or above
 * them where it is narrow. */
#define FIRESIDE_TYPE_CODE_PAGE (fireside_code_page_get_type ())
G_DECLARE_FINAL_TYPE (FiresideCodePage, fireside_code_page, FIRESIDE, CODE_PAGE, GtkWidget)

GtkWidget *fireside_code_page_new (FiresideDocument *document, const FiresideView *view);

/* Makes @state show the function on the page, in the view of the half that the user was last in. */
void fireside_code_page_prepare_export (FiresideCodePage *self, FiresideViewState *state);
