/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"

/* Writes one JSON object to standard output, on one line. @key is NULL inside an array. Whatever is
 * unknown, be it NULL, NaN or FIRESIDE_UNKNOWN, becomes null. */
typedef struct _FiresideJson FiresideJson;

/* These open and close the outermost object. */
FiresideJson *fireside_json_begin (void);
void fireside_json_end (FiresideJson *self);

void fireside_json_open_object (FiresideJson *self, const char *key);
void fireside_json_close_object (FiresideJson *self);
void fireside_json_open_array (FiresideJson *self, const char *key);
void fireside_json_close_array (FiresideJson *self);

void fireside_json_add_string (FiresideJson *self, const char *key, const char *text);
void fireside_json_add_boolean (FiresideJson *self, const char *key, gboolean value);
void fireside_json_add_integer (FiresideJson *self, const char *key, gint64 value);
void fireside_json_add_double (FiresideJson *self, const char *key, double value);
void fireside_json_add_cost (FiresideJson *self,
                             const char *key,
                             FiresideCost cost,
                             const FiresideMetric *metric);

/* "name" and "module", and "file", "line" and "signature" where they are known. */
void fireside_json_add_function (FiresideJson *self, const FiresideFunction *function);

/* "self" and "total", and "total_max" for a range. */
void fireside_json_add_figures (FiresideJson *self,
                                const FiresideFigures *figures,
                                const FiresideMetric *metric);

/* What every verb says of the run it was asked about, which is one of the file's @runs. */
void fireside_json_add_heading (FiresideJson *self,
                                GPtrArray *runs,
                                const FiresideRun *run,
                                const char *const *notes);

/* Adds "inlined", unless no frame is. */
void fireside_json_add_inlining (FiresideJson *self, FiresideInlining inlining);
