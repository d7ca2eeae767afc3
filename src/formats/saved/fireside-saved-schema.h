/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/fireside-profile.h"

/* The layout of a .fireside file, which its writer and its reader both follow. docs/saved-files.md
 * describes it. Files are read for ever, so a column is never removed, moved or given another
 * meaning. All here is constant, and any thread may use it. */

#define FIRESIDE_SAVED_MAGIC "\211FIRESIDE\r\n\032"
#define FIRESIDE_SAVED_VERSION 1

#define FIRESIDE_SAVED_TAG_SIZE 4
#define FIRESIDE_SAVED_TEXTS "TEXT"
#define FIRESIDE_SAVED_INVESTIGATION "view"
#define FIRESIDE_SAVED_END "DONE"

/* These numbers are stored. */
enum
{
  FIRESIDE_SAVED_BODY_PLAIN = 0,
  FIRESIDE_SAVED_BODY_ZSTD = 1,
};

/* The tables of a run. */
typedef enum
{
  FIRESIDE_SAVED_FUNCTIONS,
  FIRESIDE_SAVED_LOCATIONS,
  FIRESIDE_SAVED_STACKS,
  FIRESIDE_SAVED_MEMBERS,
  FIRESIDE_SAVED_THREADS,
  FIRESIDE_SAVED_MODULES,
  FIRESIDE_SAVED_FRAMES,
  FIRESIDE_SAVED_SITES,
  FIRESIDE_SAVED_TRACES,
  FIRESIDE_SAVED_METRICS,
  FIRESIDE_SAVED_RUN,
  FIRESIDE_SAVED_SAMPLES,
  FIRESIDE_SAVED_SAMPLE_TRACES,
  FIRESIDE_SAVED_WEIGHTS,
  FIRESIDE_SAVED_ROWS,
  FIRESIDE_SAVED_ARCS,
  FIRESIDE_SAVED_LINES,
  FIRESIDE_SAVED_PORTIONS,
  FIRESIDE_SAVED_SITE_COSTS,
  FIRESIDE_SAVED_SITE_TERMS,
  FIRESIDE_SAVED_COLUMNS,
  FIRESIDE_SAVED_CELLS,
  FIRESIDE_SAVED_FACTS,
  FIRESIDE_SAVED_NOTES,
  FIRESIDE_SAVED_SPELLS,
  FIRESIDE_SAVED_MARKERS,
  FIRESIDE_SAVED_COUNTERS,
  FIRESIDE_SAVED_POINTS,
  FIRESIDE_SAVED_N_TABLES,
} FiresideSavedTable;

/* What a field is in memory. In the file, each is a 64-bit number. */
typedef enum
{
  FIRESIDE_FIELD_32_BITS,
  FIRESIDE_FIELD_64_BITS, /* an integer or a double */
  FIRESIDE_FIELD_FLAG,    /* a gboolean, or else the bit "detail" of some flags */
  FIRESIDE_FIELD_WORD,    /* an enum, which is stored as one of the "words" */
  FIRESIDE_FIELD_ID,      /* a row of the table "detail" */
  FIRESIDE_FIELD_TEXT,    /* a string, whose FiresideTextRole is the "detail" */
  FIRESIDE_FIELD_SPAN,    /* the same as a FiresideSpan that ends in a NUL */
} FiresideFieldType;

/* The role of a text says how it is rid of what is private. */
typedef enum
{
  FIRESIDE_TEXT_VERBATIM,
  FIRESIDE_TEXT_PROSE,
  FIRESIDE_TEXT_NAME, /* prose that tells its row from others */
  FIRESIDE_TEXT_FILE,
  FIRESIDE_TEXT_MODULE,
  FIRESIDE_N_TEXT_ROLES,
} FiresideTextRole;

typedef struct
{
  FiresideFieldType type;
  guint offset;
  guint detail;
  gboolean is_optional; /* an id may be FIRESIDE_NONE, and a text NULL */
  gboolean is_rising;   /* the differences between rows compress better than the values */
  const char *const *words;
} FiresideField;

typedef struct
{
  const char *tag;
  guint row_size;
  const FiresideField *fields;
  guint n_fields;
  guint first_id; /* 1 where the row with the id 0 is always the same, and is not stored */
} FiresideSavedLayout;

const FiresideSavedLayout *fireside_saved_get_layout (FiresideSavedTable table);

/* These are the rows of the tables that have no like in a profile. */

typedef struct
{
  const char *format;
  const char *file_name;
  const char *name;
  const char *title;
  guint32 default_metric;
  FiresideSumKind sum_kind;
  gint64 process;
  gint64 duration;
  gint64 first_time;
  gint64 last_time;
  gboolean is_cut_off;
  gboolean is_slice;
  gboolean lacks_callers;
} FiresideSavedRun;

typedef struct
{
  FiresideMetric metric; /* without its arrays */
  guint32 leader;        /* the first metric that has the same samples, which may be itself */
  gboolean has_weights;
} FiresideSavedMetric;

typedef struct
{
  const char *text;
  gboolean is_aside;
} FiresideSavedNote;
