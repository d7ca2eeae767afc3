/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/opreport/fireside-opreport-preamble.h"
#include "io/fireside-input.h"

/* Keeps the samples by address that `opreport --details` lists under each symbol, until it is known
 * which metric and thread each class of samples belongs to. It runs on the reader's thread. */

typedef struct
{
  guint64 address;
  guint32 function;
  guint32 program; /* the thread that stands for the program, or FIRESIDE_NONE */
  guint class;
  FiresideCost samples;
} FiresideOpreportDetail;

/* Adds @details, an array of FiresideOpreportDetail, to @builder. */
void fireside_opreport_add_details (FiresideInput *input,
                                    FiresideBuilder *builder,
                                    const GArray *details,
                                    const FiresideOpreportClass *classes);
