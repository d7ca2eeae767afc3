/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Reads the "key: value" lines of a Callgrind file, which say what the numbers of a cost line are.
 * Each part of a file may repeat them. The fields may be read directly, on the reader's thread. */

#define FIRESIDE_CALLGRIND_MAX_POSITIONS 3

/* Adds @factor times one metric to another. */
typedef struct
{
  guint32 target;
  guint32 source;
  gint64 factor;
} FiresideCallgrindTerm;

/* The costs of one line of the file, by metric. Most lines end after a few, and the rest are zero.
 * Derived events are left for the end, since they follow from the sums. */
typedef struct
{
  FiresideCost *amounts;
  guint length;
} FiresideCallgrindCosts;

typedef enum
{
  FIRESIDE_CREATOR_UNNAMED, /* Cachegrind and ruby-prof, among others */
  FIRESIDE_CREATOR_CALLGRIND,
  FIRESIDE_CREATOR_XTREE, /* the memory reports of Valgrind's Memcheck, Massif and Helgrind */
  FIRESIDE_CREATOR_XDEBUG,
  FIRESIDE_CREATOR_OTHER,
} FiresideCallgrindCreator;

typedef struct
{
  FiresideBuilder *builder;
  guint n_positions;
  guint line_position;    /* FIRESIDE_NONE if there are no lines */
  guint address_position; /* FIRESIDE_NONE if there are no addresses */
  GArray *columns;        /* the metric of each cost */
  GArray *terms;          /* FiresideCallgrindTerm, of the derived events */
  FiresideCallgrindCreator creator;
  gboolean has_command;
  gint64 version;
  gint64 pid;
  FiresideCost stated_total; /* of the first event, from "totals:"; or unknown */
  gboolean has_ended;        /* whether the latest part has its closing line */

  /*< private >*/
  GPtrArray *formulas;
  GHashTable *long_names; /* by the short name of an event */
} FiresideCallgrindHeader;

/* @head is the start of the file. An event's long name is taken from there, because it may come
 * after the line that makes the event a metric. */
void fireside_callgrind_header_init (FiresideCallgrindHeader *self,
                                     FiresideBuilder *builder,
                                     FiresideSpan head);
void fireside_callgrind_header_clear (FiresideCallgrindHeader *self);

/* Returns FALSE if @line is not a header line. */
gboolean fireside_callgrind_header_read (FiresideCallgrindHeader *self, FiresideSpan line);

/* Once the builder has all costs, chooses the default metric. */
void fireside_callgrind_header_finish (FiresideCallgrindHeader *self);
