/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "render/text/fireside-number.h"

/* Elapsed time and waits, in words for the window, the terminal and pictures alike. Any thread may
 * call. Each function returns new, printable text, or NULL where there is nothing to say. */

/* "2.10 s elapsed · 1.20 s CPU time · 0.57 threads running on average". With a @base, which may be
 * NULL, each figure is one of the form "base → new". */
char *fireside_describe_timing (const FiresideTiming *base,
                                const FiresideTiming *new,
                                FiresideNumbers style);

/* The same for the only run of @analysis, or for its two sides. */
char *fireside_describe_timings (FiresideAnalysis *analysis, FiresideNumbers style);

/* The first of those figures alone. */
char *fireside_describe_elapsed (const FiresideTiming *timing, FiresideNumbers style);

/* "All threads wait for 57% of the run", if the only run of @analysis waits much, has recorded
 * where, and is shown by its work on the CPU. */
char *fireside_describe_stall (FiresideAnalysis *analysis, FiresideNumbers style);

/* "flush sleeps 1.20 s less", for a comparison whose elapsed time has really changed. */
char *fireside_describe_wait (FiresideAnalysis *analysis, FiresideNumbers style);

/* That with its figures, if the comparison names a wait. */
char *fireside_describe_wait_in_full (FiresideAnalysis *analysis, FiresideNumbers style);

/* "+1.20 s". */
char *fireside_format_wait_change (const FiresideWait *wait, FiresideNumbers style);
