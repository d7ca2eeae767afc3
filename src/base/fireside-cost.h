/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>
#include <math.h>

/* Costs, units and ids: the basic types that every layer shares. */

/* An id or index that refers to nothing. */
#define FIRESIDE_NONE G_MAXUINT32

/* A fixed-point amount. Its metric gives the unit and the number of decimals. */
typedef gint64 FiresideCost;

/* Unknown is not zero. Being the smallest cost, it also comes last in a descending sort. */
#define FIRESIDE_UNKNOWN G_MININT64

/* The magnitudes of one metric's costs add up to less than this, so their sums cannot overflow. */
#define FIRESIDE_COST_LIMIT (G_GINT64_CONSTANT (1) << 62)

typedef enum
{
  FIRESIDE_UNIT_COUNT,
  FIRESIDE_UNIT_SECONDS,
  FIRESIDE_UNIT_BYTES,
  FIRESIDE_UNIT_PERCENT,
} FiresideUnit;

/* Returns the sum of two costs, which is unknown if either is or if it would overflow. */
static inline FiresideCost
fireside_cost_add (FiresideCost a, FiresideCost b)
{
  FiresideCost sum;

  if (a == FIRESIDE_UNKNOWN || b == FIRESIDE_UNKNOWN || __builtin_add_overflow (a, b, &sum))
    return FIRESIDE_UNKNOWN;
  return sum;
}

/* Returns @cost times @factor. An unknown cost stays so, and a product that is too large is the
 * limit, which the builder refuses. */
static inline FiresideCost
fireside_cost_multiply (FiresideCost cost, gint64 factor)
{
  FiresideCost product;

  if (cost == FIRESIDE_UNKNOWN)
    return cost;
  return __builtin_mul_overflow (cost, factor, &product) || product < -FIRESIDE_COST_LIMIT
             ? FIRESIDE_COST_LIMIT
             : MIN (product, FIRESIDE_COST_LIMIT);
}

/* Rounds @value, in base units, to @decimals. NaN and values out of range become unknown. */
static inline FiresideCost
fireside_cost_from_double (double value, guint decimals)
{
  double scaled = value * exp10 (decimals);

  return fabs (scaled) < (double) FIRESIDE_COST_LIMIT ? llround (scaled) : FIRESIDE_UNKNOWN;
}

/* Returns the cost in base units, or NaN if it is unknown. */
static inline double
fireside_cost_to_double (FiresideCost cost, guint decimals)
{
  return cost == FIRESIDE_UNKNOWN ? NAN : (double) cost / exp10 (decimals);
}
