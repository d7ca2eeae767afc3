/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* The statistics behind a verdict; see docs/comparing.md. Each function returns the two-sided
 * probability of a difference at least as large if nothing had changed. Any thread may call. */

/* Two counts of samples. If nothing changed, they are in the ratio of their exposures, each of
 * which is the number of samples that one unit of cost gives. */
double fireside_test_counts (double a, double b, double exposure_a, double exposure_b);

/* Two shares: @a of @whole_a samples against @b of @whole_b. */
double fireside_test_shares (double a, double b, double whole_a, double whole_b);

/* Two groups of measurements, with at least three in all, by Student's t. */
double fireside_test_means (const double *a, guint n_a, const double *b, guint n_b);
