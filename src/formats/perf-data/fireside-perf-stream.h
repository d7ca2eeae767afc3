/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/perf-data/fireside-perf-replay.h"
#include "io/fireside-records.h"

/* Reads up to @size bytes of records: inflates those that are compressed, gives perf's own records
 * to @header, and gives the kernel's to @replay in order of time. Returns FALSE if they end in
 * damage or a cut; with a @size of G_MAXUINT64, the end of the input is neither. It runs on the
 * reader's thread.
 *
 * If the input is the file "data" of "perf record --threads", the records of the files "data.0",
 * "data.1" and so on beside it are read too. */
gboolean fireside_perf_read_stream (FiresideInput *input,
                                    FiresideRecords *records,
                                    guint64 size,
                                    FiresidePerfFile *header,
                                    FiresidePerfReplay *replay);
