/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-string-pool.h"
#include "formats/perf-report/fireside-perf-report-row.h"
#include "model/fireside-builder.h"

/* One table of a report, as it was read. Its fields may be used directly. One thread may use it at
 * a time. */

#define FIRESIDE_REPORT_WHOLE 10000 /* 100.00% */

typedef struct
{
  FiresideSpan name;
  FiresideSpan module;
  FiresideSpan thread;
  FiresideSpan file;
  gint64 tid;
  guint32 line;
  FiresideKind kind;
  guint32 keys; /* the same for rows that agree in all but their figures */
  gboolean is_inlined;
} FiresideReportEntry;

typedef struct
{
  FiresideCost of[FIRESIDE_REPORT_N_FIGURES];
} FiresideReportFigures;

/* A frame of the call graph under a row. Frames are kept in the order of their lines. */
typedef struct
{
  guint32 entry;
  guint32 name;  /* an id in the pool of texts */
  guint32 depth; /* 0 for a root */
  gboolean is_count;
  gboolean is_in_trunk;
  double value; /* NaN if it is that of the frame above, or of the row */
} FiresideReportFrame;

/* A branch of the graph being read, from which others may yet fork. */
typedef struct
{
  guint32 column;
  guint32 depth; /* that of the branches which fork from it */
  gboolean is_trunk;
} FiresideReportFork;

typedef struct
{
  GPtrArray *events;             /* names; empty if the table does not say */
  gint64 n_samples;              /* unknown if the header rounds it */
  gint64 period;                 /* the sum over all of its events */
  FiresideReportHeading heading; /* without columns until it is known */
  GArray *entries;
  GArray *figures; /* for each entry, one per event */

  /* The fields in this group hold the call graphs. */
  FiresideStringPool *texts; /* borrowed, and NULL until there is a row */
  GArray *frames;
  GArray *forks;
  FiresideReportFrame next_frame; /* what a bare name on the next line would be */
  gboolean is_in_chain;           /* whether such a name may follow */
  gboolean has_bent_graphs;       /* their indentation is damaged */
} FiresideReportTable;

FiresideReportTable *fireside_report_table_new (void);
void fireside_report_table_free (FiresideReportTable *self);

/* The row's texts are copied to @texts. @module stands in where the row names none. */
void fireside_report_table_add (FiresideReportTable *self,
                                const FiresideReportRow *row,
                                FiresideSpan module,
                                FiresideStringPool *texts);

/* Moves the rows from @first on to a new table with the same events and columns. */
FiresideReportTable *fireside_report_table_split (FiresideReportTable *self, guint first);

/* Corrects the columns of a table without a heading by what all of its rows show. Returns FALSE if
 * they cannot be told. */
gboolean fireside_report_table_check_columns (FiresideReportTable *self);

FiresideCost fireside_report_table_add_up (const FiresideReportTable *self,
                                           guint event,
                                           FiresideReportColumn column);

static inline guint
fireside_report_table_count_events (const FiresideReportTable *self)
{
  return MAX (self->events->len, 1);
}

static inline FiresideCost *
fireside_report_table_get_figures (const FiresideReportTable *self, guint entry, guint event)
{
  return g_array_index (self->figures, FiresideReportFigures,
                        entry * fireside_report_table_count_events (self) + event)
      .of;
}
