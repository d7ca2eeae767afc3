/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-json-reader.h"

/* Holds the parts of a Firefox Profiler file that Fireside uses, in one shape for the gecko and the
 * processed layout. Tables refer to each other in any order, so they are all read first. The fields
 * may be read directly, on the reader's thread. */

#define FIREFOX_MILLISECOND_DECIMALS 6

/* The three tables of samples have the same columns. */
typedef enum
{
  FIREFOX_SAMPLES,
  FIREFOX_JS_ALLOCATIONS,
  FIREFOX_NATIVE_ALLOCATIONS,
  FIREFOX_STACKS,
  FIREFOX_FRAMES,
  FIREFOX_FUNCTIONS,
  FIREFOX_RESOURCES,
  FIREFOX_SOURCES,
  FIREFOX_MARKERS,
  FIREFOX_N_TABLES,
} FirefoxTable;

typedef enum
{
  FIREFOX_STACK,
  FIREFOX_TIME,
  FIREFOX_TIME_DELTA,
  FIREFOX_WEIGHT,
  FIREFOX_DURATION,
  FIREFOX_CPU_DELTA,
  FIREFOX_FRAME,
  FIREFOX_PREFIX,
  FIREFOX_PREFIX_OFFSET,
  FIREFOX_LOCATION,
  FIREFOX_FUNCTION,
  FIREFOX_LINE,
  FIREFOX_ADDRESS,
  FIREFOX_LIBRARY,
  FIREFOX_NAME,
  FIREFOX_RESOURCE,
  FIREFOX_IS_JS,
  FIREFOX_FIRST_LINE,
  FIREFOX_FILE,
  FIREFOX_SOURCE,
  FIREFOX_SOURCE_FILE,
  FIREFOX_FIRST_COLUMN,
  FIREFOX_CATEGORY,
  FIREFOX_MEMORY_ADDRESS,
  FIREFOX_FLAGS,
  FIREFOX_INLINE_DEPTH,
  FIREFOX_START_TIME,
  FIREFOX_END_TIME,
  FIREFOX_PHASE,
  FIREFOX_COUNT,
  FIREFOX_N_COLUMNS,
} FirefoxColumn;

typedef struct
{
  const char *name;
  const char *path;
  const char *debug_name;
  const char *code_id;
  double start;
  double end;
} FirefoxLibrary;

/* These are the numbers in the column FIREFOX_PHASE. */
typedef enum
{
  FIREFOX_INSTANT,
  FIREFOX_INTERVAL,
  FIREFOX_INTERVAL_START,
  FIREFOX_INTERVAL_END,
} FirefoxPhase;

/* What is used of a marker's own data. */
typedef struct
{
  double start; /* or NaN */
  double end;
  const char *detail; /* or NULL */
  FirefoxPhase phase;
} FirefoxPayload;

#define FIREFOX_NO_PAYLOAD ((FirefoxPayload){ NAN, NAN, NULL, FIREFOX_INSTANT })

/* A process, one of its threads or one of its counters. What a thread lacks, its process may share.
 * A counter has only a name, a category, a pid and samples. */
typedef struct _FirefoxScope FirefoxScope;
struct _FirefoxScope
{
  FirefoxScope *process;                                /* NULL for a process */
  GArray *columns[FIREFOX_N_TABLES][FIREFOX_N_COLUMNS]; /* double, NaN for null; or NULL */
  GPtrArray *strings;
  GArray *libraries;
  const char *category;

  /* Only a thread has the fields in this group. */
  const char *name;
  const char *process_name;
  const char *weight_type;
  gint64 pid;
  gint64 tid;
  GArray *payloads; /* a FirefoxPayload per marker */

  /* Only a process has the fields in this group. */
  const char *product;
  const char *cpu_unit;
  GPtrArray *categories; /* their names */
  GPtrArray *counters;   /* FirefoxScope */
  double interval;       /* in milliseconds, as all times are */
  double start_time;
  guint32 idle_category; /* or FIRESIDE_NONE */
  gint64 gecko_version;
  gint64 processed_version;
};

/* Returns all scopes, the outermost process first. Their texts are kept in @texts. */
GPtrArray *fireside_firefox_read_scopes (FiresideJsonReader *json, GStringChunk *texts);

/* Returns the length of a column of @scope, or else of its process. */
guint32 fireside_firefox_count (const FirefoxScope *scope,
                                FirefoxTable table,
                                FirefoxColumn column);

/* Returns a cell, or NaN if it is null or not there. */
double fireside_firefox_get (const FirefoxScope *scope,
                             FirefoxTable table,
                             FirefoxColumn column,
                             guint32 row);

/* Returns the time of a sample, given that of the row before or else 0. */
double fireside_firefox_get_time (const FirefoxScope *scope,
                                  FirefoxTable table,
                                  guint32 row,
                                  double before);

/* Returns the row of another table that a cell refers to, or FIRESIDE_NONE. */
guint32 fireside_firefox_get_index (const FirefoxScope *scope,
                                    FirefoxTable table,
                                    FirefoxColumn column,
                                    guint32 row);

/* Returns the string that a cell refers to, or an empty one. */
FiresideSpan fireside_firefox_get_text (const FirefoxScope *scope,
                                        FirefoxTable table,
                                        FirefoxColumn column,
                                        guint32 row);

/* Returns the FirefoxLibrary array of @scope or else of its process, which may be empty. */
const GArray *fireside_firefox_get_libraries (const FirefoxScope *scope);
