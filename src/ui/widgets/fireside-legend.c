/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/widgets/fireside-legend.h"

#include "render/picture/fireside-page.h"
#include "ui/widgets/fireside-widgets.h"

void
fireside_show_legend (GtkBox *box, const GArray *legend)
{
  fireside_unparent_children (GTK_WIDGET (box));

  for (guint i = 0; i < legend->len; i++)
    {
      const FiresideSwatch *swatch = &g_array_index (legend, FiresideSwatch, i);
      g_autofree char *markup = g_markup_printf_escaped (
          "<span background='#%06x'>\u2003</span>\u2002%s", swatch->color >> 8, swatch->label);

      gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE,
                                         "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    }
}
