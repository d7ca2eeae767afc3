/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "analysis/catalog/fireside-catalog.h"

/* A titled list in the details pane. It hides itself while it is empty. All text is plain. */
#define FIRESIDE_TYPE_DETAILS_SECTION (fireside_details_section_get_type ())
G_DECLARE_FINAL_TYPE (
    FiresideDetailsSection, fireside_details_section, FIRESIDE, DETAILS_SECTION, GtkBox)

/* Empties the section. A NULL @title shows none. */
void fireside_details_section_reset (FiresideDetailsSection *self, const char *title);

/* A label and its value. */
void fireside_details_section_add_fact (FiresideDetailsSection *self,
                                        const char *label,
                                        const char *value);

/* A sentence. */
void fireside_details_section_add_text (FiresideDetailsSection *self, const char *text);

/* A function with a line of figures under it. Clicking it activates "tab.select" on @entry. */
void fireside_details_section_add_function (FiresideDetailsSection *self,
                                            FiresideCatalog *catalog,
                                            guint32 entry,
                                            const char *figures);

/* Any other row. */
void fireside_details_section_add_widget (FiresideDetailsSection *self, GtkWidget *widget);
