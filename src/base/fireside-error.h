/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

#define FIRESIDE_ERROR (fireside_error_quark ())

typedef enum
{
  /* The input is in no format that Fireside reads. */
  FIRESIDE_ERROR_UNRECOGNIZED,
  /* The format is known, but nothing in the input can be trusted. */
  FIRESIDE_ERROR_INVALID,
  /* The input is past one of the limits in docs/formats.md. */
  FIRESIDE_ERROR_LIMIT,
  /* The profile does not hold what the request needs. */
  FIRESIDE_ERROR_QUERY,
  /* One of several files cannot be read, and the others could be shown without it. */
  FIRESIDE_ERROR_ONE_OF_MANY,
} FiresideError;

GQuark fireside_error_quark (void);
