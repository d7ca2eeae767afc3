/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* A stretch of a run, in seconds since its first sample; or everything but that. */
typedef struct
{
  double from;
  double to;
  gboolean is_rest;
} FiresideSlice;

/* A run with only the samples of @whole that are in @slice. It shares everything else with @whole,
 * its clock included. Any thread may call. */
FiresideProfile *fireside_profile_slice (FiresideProfile *whole, FiresideSlice slice);
