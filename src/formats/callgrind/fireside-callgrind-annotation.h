/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-builder.h"

/* Collects one table of callgrind_annotate or cg_annotate, since only all of its lines tell which
 * belong to one function and whether their costs are inclusive. It copies what it is given, and
 * runs on the reader's thread. */
typedef struct _FiresideCallgrindAnnotation FiresideCallgrindAnnotation;

typedef struct
{
  char role; /* '*' for a function, '<' for a caller of the next, '>' for a callee of the last */
  FiresideSpan name;
  FiresideSpan file;
  FiresideSpan module;
  gint64 calls;
} FiresideAnnotatedLine;

/* @wholes has the program's total of each event, which may be unknown. */
FiresideCallgrindAnnotation *fireside_callgrind_annotation_new (const FiresideCost *wholes,
                                                                guint n_events);
void fireside_callgrind_annotation_free (FiresideCallgrindAnnotation *self);

/* Each event has a cost, and a share in percent or NaN. */
void fireside_callgrind_annotation_add (FiresideCallgrindAnnotation *self,
                                        const FiresideAnnotatedLine *text,
                                        const FiresideCost *costs,
                                        const double *shares);

/* Says that the latest function has code in @file. */
void fireside_callgrind_annotation_add_file (FiresideCallgrindAnnotation *self, FiresideSpan file);

/* Returns about how many bytes the table will need. */
gsize fireside_callgrind_annotation_get_size (FiresideCallgrindAnnotation *self);

/* Fills the metrics of @builder, which has one for each event. */
void fireside_callgrind_annotation_finish (FiresideCallgrindAnnotation *self,
                                           FiresideBuilder *builder);
