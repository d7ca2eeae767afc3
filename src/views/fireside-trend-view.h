/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/trend/fireside-trend.h"
#include "views/fireside-view.h"

/* The total through a series of runs. */

/* This part is the FiresideTrend, where the analysis has one. */
extern const FiresidePart fireside_trend_part;
