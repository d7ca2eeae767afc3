/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/opreport/fireside-opreport-details.h"

#include "formats/common/fireside-addresses.h"

void
fireside_opreport_add_details (FiresideInput *input,
                               FiresideBuilder *builder,
                               const GArray *details,
                               const FiresideOpreportClass *classes)
{
  for (guint i = 0; i < details->len; i++)
    {
      const FiresideOpreportDetail *detail = &g_array_index (details, FiresideOpreportDetail, i);
      const FiresideOpreportClass *class = &classes[detail->class];
      FiresideModuleInfo info = {
        fireside_span (fireside_builder_get_function (builder, detail->function)->module),
        .type = FIRESIDE_MODULE_LINKED
      };
      FiresideSite site = {
        detail->address,
        fireside_add_named_module (builder, fireside_input_get_context (input), info), 1
      };
      FiresideSiteCost cost = {
        fireside_builder_add_site (builder, site, &(FiresideFrame){ detail->function }),
        class->thread != FIRESIDE_NONE ? class->thread : detail->program, detail->samples
      };

      fireside_builder_add_site_cost (builder, class->metric, &cost);
    }
}
