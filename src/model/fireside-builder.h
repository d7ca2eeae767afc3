/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-error.h"
#include "base/fireside-span.h"
#include "model/fireside-profile.h"

/* Collects what a reader finds and turns it into a FiresideProfile. It copies all text, repairs its
 * UTF-8 and enforces the model's limits, so that readers need not. A call that exceeds a limit does
 * not fail: fireside_builder_check() and _finish() report it.
 *
 * Ids that are passed in must come from this builder. The builder belongs to one thread at a
 * time. */
typedef struct _FiresideBuilder FiresideBuilder;

#define FIRESIDE_MAX_DEPTH 100000
#define FIRESIDE_MAX_NAME_LENGTH (1 << 20)

/* A FiresideFunction before its text is copied. Fields that are left out are unknown. */
typedef struct
{
  FiresideSpan name;
  FiresideSpan module;
  FiresideSpan file;
  guint32 line;
  guint32 variant;
  FiresideKind kind;
  FiresideSpan signature;
} FiresideFunctionInfo;

/* Returns the description of a function that a builder or a profile already has. The result borrows
 * the function's texts. */
static inline FiresideFunctionInfo
fireside_function_to_info (const FiresideFunction *function)
{
  return (FiresideFunctionInfo){
    .name = fireside_span (function->name),
    .module = fireside_span (function->module),
    .file = fireside_span (function->file),
    .signature = fireside_span (function->signature),
    .line = function->line,
    .variant = function->variant,
    .kind = function->kind,
  };
}

FiresideBuilder *fireside_builder_new (void);
void fireside_builder_free (FiresideBuilder *self);

/* Fails once a limit has been exceeded. It is cheap enough to call after every block of input. */
gboolean fireside_builder_check (FiresideBuilder *self, GError **error);

/* Returns the profile, after which the builder can only be freed. Fails if there is no metric. */
FiresideProfile *fireside_builder_finish (FiresideBuilder *self,
                                          const char *format,
                                          const char *file_name,
                                          GError **error);

/* These functions describe the run. Empty text is ignored, and a repeated note or fact is kept
 * once. */

void fireside_builder_set_name (FiresideBuilder *self, FiresideSpan name);
void fireside_builder_set_title (FiresideBuilder *self, FiresideSpan title);
void fireside_builder_set_duration (FiresideBuilder *self, gint64 nanoseconds);
void fireside_builder_add_fact (FiresideBuilder *self, const char *label, FiresideSpan value);
void fireside_builder_add_note (FiresideBuilder *self, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Adds a note that does not change how the figures are read. Pictures leave it out. */
void fireside_builder_add_aside (FiresideBuilder *self, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Adds a note that says how the input ends too early, and marks the profile as cut off. */
void fireside_builder_note_cut (FiresideBuilder *self, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Records that binaries which were not found would give more functions their names. */
void fireside_builder_ask_for_binaries (FiresideBuilder *self);

/* Says that the file has one thread of the process @pid, whose other threads are in files like it.
 * @pid may be FIRESIDE_JOB_OF_FOLDER. */
void fireside_builder_mark_one_thread (FiresideBuilder *self, gint64 pid);

/* These functions intern a function, a location or a thread: equal arguments give the same id. Ids
 * count up from 0. */

guint32 fireside_builder_add_function (FiresideBuilder *self, const FiresideFunctionInfo *info);
guint32 fireside_builder_add_location (FiresideBuilder *self, FiresideSpan file, guint32 line);
guint32 fireside_builder_add_thread (FiresideBuilder *self,
                                     FiresideSpan name,
                                     gint64 pid,
                                     gint64 tid);

/* Returns the location that is like @location, which may be 0, but is that of an inlined frame.
 * @holder is FIRESIDE_NONE, unless the frame is pushed without the function that holds it. */
guint32 fireside_builder_inline_location (FiresideBuilder *self, guint32 location, guint32 holder);

/* Returns the function with that id. The pointer is valid until the next function is added. */
const FiresideFunction *fireside_builder_get_function (FiresideBuilder *self, guint32 function);
guint fireside_builder_get_n_functions (FiresideBuilder *self);

/* Returns the thread with that id. The pointer is valid until the next thread is added. */
const FiresideThread *fireside_builder_get_thread (FiresideBuilder *self, guint32 thread);

/* Interns a thread together with a set of labels. Each distinct set counts as a separate thread. */
guint32 fireside_builder_add_labelled_thread (
    FiresideBuilder *self, FiresideSpan name, gint64 pid, gint64 tid, FiresideSpan labels);

/* Returns the tree to push stacks onto, with this builder's function and location ids. */
FiresideStackTree *fireside_builder_get_stacks (FiresideBuilder *self);

/* Returns the stack in which @stack calls @function. If @function is FIRESIDE_NONE, the frame is
 * left out and @stack itself is returned. */
guint32 fireside_builder_push (FiresideBuilder *self,
                               guint32 stack,
                               guint32 function,
                               guint32 location);

/* The functions below define metrics. The first metric is the default, unless another is chosen. */

/* Adds a metric whose costs have @decimals: 9 for seconds that are given in nanoseconds. Its name
 * is what users pass to --metric, and is not translated. A name that repeats gives the same
 * metric. */
guint32 fireside_builder_add_metric (FiresideBuilder *self,
                                     const char *name,
                                     FiresideUnit unit,
                                     guint decimals,
                                     FiresideEvidence evidence);

/* Returns the metric as it stands, before its total is worked out. The pointer is valid until the
 * next metric is added. */
const FiresideMetric *fireside_builder_get_metric (FiresideBuilder *self, guint32 metric);
guint fireside_builder_get_n_metrics (FiresideBuilder *self);
void fireside_builder_set_default_metric (FiresideBuilder *self, guint32 metric);
void fireside_builder_rename_metric (FiresideBuilder *self, guint32 metric, const char *name);

/* Gives a metric its longer name, which may be empty. */
void fireside_builder_describe_metric (FiresideBuilder *self,
                                       guint32 metric,
                                       FiresideSpan title,
                                       gboolean is_derived);

/* Changes the evidence of a metric without stacks, once the reader knows whether there are arcs. */
void fireside_builder_set_evidence (FiresideBuilder *self,
                                    guint32 metric,
                                    FiresideEvidence evidence);

/* Says that @sample_metric, which may be @metric itself, counts the raw samples behind @metric.
 * Differences are then tested against sampling noise, so call this only if the counts are known to
 * be real samples. */
void fireside_builder_set_sample_metric (FiresideBuilder *self,
                                         guint32 metric,
                                         guint32 sample_metric);

/* Says that @metric counts every event rather than sampling, so that equal runs give equal
 * costs. */
void fireside_builder_mark_exact (FiresideBuilder *self, guint32 metric);

/* Says that @metric was scaled up from samples that the file does not count, and that each sample
 * stands for a cost of about @grain. */
void fireside_builder_set_grain (FiresideBuilder *self, guint32 metric, double grain);

/* Says what a sample of @sample_metric stands for. Where another metric weighs those samples, the
 * builder works that out. */
void fireside_builder_set_period (FiresideBuilder *self,
                                  guint32 sample_metric,
                                  FiresideSpan event,
                                  FiresideUnit unit,
                                  double amount);

/* Converts the costs of a metric to @decimals, unless it has that many already. */
void fireside_builder_widen_metric (FiresideBuilder *self, guint32 metric, guint decimals);

/* Sets the run's true total, where that is not the sum of the self costs. */
void fireside_builder_set_total (FiresideBuilder *self,
                                 guint32 metric,
                                 FiresideCost total,
                                 FiresideTotalFlags flags);

/* Says that @metric is a difference of two profiles, whose shares are of @baseline. */
void fireside_builder_set_baseline (FiresideBuilder *self, guint32 metric, FiresideCost baseline);

/* The functions below are for metrics with stacks. */

/* Makes @metric another measure of the samples of @leader, like one of pprof's columns or a count
 * beside a period. @leader must have been added before @metric, and have no samples yet. */
void fireside_builder_share_samples (FiresideBuilder *self, guint32 metric, guint32 leader);

/* Adds a metric that counts the raw samples of @leader, and shares them. If @leader is
 * FIRESIDE_NONE, the new metric has samples of its own. */
guint32 fireside_builder_add_sample_count (FiresideBuilder *self, guint32 leader, const char *name);

/* Says that the weights of @metric are how long its samples lasted, in nanoseconds. */
void fireside_builder_mark_durations (FiresideBuilder *self, guint32 metric);

/* Adds a sample to @leader. @weights has a known cost for it and then for each metric that shares
 * its samples, in their order. A sample at FIRESIDE_ROOT goes to a function "[no stack]". */
void fireside_builder_add_sample (FiresideBuilder *self,
                                  guint32 leader,
                                  FiresideSample sample,
                                  const FiresideCost *weights);

/* The functions below are for metrics without stacks. */

void fireside_builder_add_row (FiresideBuilder *self, guint32 metric, const FiresideRow *row);

/* Adds a row with no thread and no range. Either cost may be FIRESIDE_UNKNOWN. */
void fireside_builder_add_costs (FiresideBuilder *self,
                                 guint32 metric,
                                 guint32 function,
                                 FiresideCost self_cost,
                                 FiresideCost total);

/* Adds a call from one function to another. A function that has arcs but no row is listed with
 * unknown costs. */
void fireside_builder_add_arc (FiresideBuilder *self, guint32 metric, const FiresideArc *arc);

void fireside_builder_add_line_cost (FiresideBuilder *self,
                                     guint32 metric,
                                     const FiresideLineCost *cost);

/* These functions fill the extra columns that a format has for each function. A repeated @id gives
 * the same column. Setting a cell again adds to it in a FIRESIDE_COLUMN_COUNT; in other columns,
 * values that disagree make the cell unknown. */

guint32 fireside_builder_add_column (FiresideBuilder *self,
                                     const char *id,
                                     const char *title,
                                     FiresideColumnType type);
void fireside_builder_set_number (FiresideBuilder *self,
                                  guint32 column,
                                  guint32 function,
                                  double number);
void fireside_builder_set_text (FiresideBuilder *self,
                                guint32 column,
                                guint32 function,
                                FiresideSpan text);

/* Returns about how many bytes the profile takes so far. */
gsize fireside_builder_get_size (FiresideBuilder *self);

/* Returns how many bytes a model, or a reader's own tables, may take: half of the machine's
 * memory. */
gsize fireside_get_memory_limit (void);

/* Returns how many threads may build at once. */
guint fireside_get_thread_limit (void);

/* Fails with FIRESIDE_ERROR_LIMIT if @size is over fireside_get_memory_limit(). */
gboolean fireside_check_memory (gsize size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideBuilder, fireside_builder_free)
