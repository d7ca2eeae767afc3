/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

#include "model/fireside-address-table.h"

/* One run of a program, as a profiler reported it. A FiresideBuilder makes it; after that it never
 * changes, and any thread may read it. Everything that it returns is its own and lives as long as
 * it does. All text is valid UTF-8, but may hold control characters. */
#define FIRESIDE_TYPE_PROFILE (fireside_profile_get_type ())
G_DECLARE_FINAL_TYPE (FiresideProfile, fireside_profile, FIRESIDE, PROFILE, GObject)

/* How much a metric tells, from most to least. */
typedef enum
{
  FIRESIDE_EVIDENCE_STACKS, /* samples with whole stacks */
  FIRESIDE_EVIDENCE_ARCS,   /* rows, and who calls whom */
  FIRESIDE_EVIDENCE_FLAT,   /* rows with self cost, or samples without callers */
  FIRESIDE_EVIDENCE_LOOSE,  /* rows with total cost only, one per frame */
} FiresideEvidence;

/* Whether the report says who calls whom, be it by stacks or by arcs. */
static inline gboolean
fireside_evidence_has_callers (FiresideEvidence evidence)
{
  return evidence == FIRESIDE_EVIDENCE_STACKS || evidence == FIRESIDE_EVIDENCE_ARCS;
}

/* Whether the report has whole stacks, so that call trees are exact. */
static inline gboolean
fireside_evidence_has_stacks (FiresideEvidence evidence)
{
  return evidence == FIRESIDE_EVIDENCE_STACKS;
}

/* Whether the report has self costs, from which a tree by module can be made if no other. */
static inline gboolean
fireside_evidence_has_self_costs (FiresideEvidence evidence)
{
  return evidence != FIRESIDE_EVIDENCE_LOOSE;
}

/* The evidence that two runs have in common. */
static inline FiresideEvidence
fireside_evidence_intersect (FiresideEvidence a, FiresideEvidence b)
{
  if (!fireside_evidence_has_self_costs (a) || !fireside_evidence_has_self_costs (b))
    return FIRESIDE_EVIDENCE_LOOSE;
  if (!fireside_evidence_has_callers (a) || !fireside_evidence_has_callers (b))
    return FIRESIDE_EVIDENCE_FLAT;
  return a == b ? a : FIRESIDE_EVIDENCE_ARCS;
}

typedef enum
{
  FIRESIDE_KIND_NATIVE,
  FIRESIDE_KIND_KERNEL,
  FIRESIDE_KIND_JIT,     /* or interpreted */
  FIRESIDE_KIND_UNKNOWN, /* stands for code that the profiler could not name */
  FIRESIDE_KIND_GROUP,   /* no code: a module, a thread, a root that the profiler made up */
} FiresideKind;

/* All of the fields together identify a function, and the builder alone applies that rule: a reader
 * passes on whatever its format says, and never merges namesakes. One without a file of its own
 * takes that of the first line that it was seen to run. */
typedef struct
{
  const char *name;
  const char *module; /* as the file gives it, perhaps with folders; or NULL */
  const char *file;   /* or NULL */
  const char
      *signature;  /* what tells overloads apart where the name does not, as "(int)"; or NULL */
  guint32 line;    /* where it starts, or 0 */
  guint32 variant; /* numbers namesakes that nothing else tells apart; normally 0 */
  FiresideKind kind;
} FiresideFunction;

/* Where a frame is running: a line of source code, and whether the compiler inlined the frame into
 * its caller. Location 0 is the unknown one. Only an inlined location can also lack its file. */
typedef struct
{
  const char *file;
  guint32 line;
  gboolean is_inlined;

  /* An inlined frame of a sample without callers has no frame above it. This is then the function
   * that holds its code, plus one; else 0. */
  guint32 holder;
} FiresideLocation;

typedef struct
{
  const char *name;   /* or NULL */
  gint64 pid;         /* or FIRESIDE_UNKNOWN */
  gint64 tid;         /* or FIRESIDE_UNKNOWN */
  const char *labels; /* "key=value" on a line each, or NULL */
  guint32 member;     /* in a sum, the member that it stands for; else FIRESIDE_NONE */
} FiresideThread;

/* The key of the label that keeps a member's own threads apart. */
#define FIRESIDE_THREAD_LABEL "thread="

/* A *sum* is a profile that was added up from several runs, its *members*. Each member is a thread
 * of the sum. The kind says what the members are to each other. */
typedef enum
{
  FIRESIDE_SUM_NONE,
  FIRESIDE_SUM_WHOLE,  /* parts of one job, such as ranks or workers */
  FIRESIDE_SUM_SERIES, /* one run after another, as of successive commits */
  FIRESIDE_SUM_BATCH,  /* repeats of one run, which a comparison takes as their mean */
} FiresideSumKind;

typedef struct
{
  const char *name;       /* unique, as "rank2.folded" */
  const char *short_name; /* without what all names share, as "rank2" */
  const char *file_name;
  gboolean is_cut_off;
} FiresideMember;

/* Returns "worker (1234)", which also picks exactly this thread in a query. */
char *fireside_thread_get_label (const FiresideThread *thread);

typedef struct
{
  guint32 stack;
  guint32 thread; /* or FIRESIDE_NONE */
  gint64 time;    /* in nanoseconds from any origin, or FIRESIDE_UNKNOWN */
} FiresideSample;

/* A line of a report without stacks. A function may have several. Their self costs add up, and so
 * do the totals of different threads. Totals within a thread may overlap, and give a range. */
typedef struct
{
  guint32 function;
  guint32 thread; /* or FIRESIDE_NONE */
  FiresideCost self;
  FiresideCost total;
  FiresideCost total_max; /* equal to total, unless only a range is known */
} FiresideRow;

/* Arcs between the same two functions add up. */
typedef struct
{
  guint32 caller;
  guint32 callee;
  gint64 calls;      /* or FIRESIDE_UNKNOWN */
  FiresideCost cost; /* the part of the callee's total that is due to these calls */
} FiresideArc;

/* What a function spent on one line of source, where no stacks tell it. Repeats add up. */
typedef struct
{
  guint32 function;
  guint32 file; /* any location in it */
  guint32 line;
  gboolean is_in_calls; /* the cost of the calls made from that line, as opposed to its own */
  FiresideCost cost;
} FiresideLineCost;

typedef enum
{
  FIRESIDE_TOTAL_EXACT = 0,
  FIRESIDE_TOTAL_ESTIMATED = 1 << 0, /* worked out from rounded percentages */
  FIRESIDE_TOTAL_CUT = 1 << 1,       /* the report leaves functions out */
} FiresideTotalFlags;

/* The items of an array from the first up to, and without, the end. */
typedef struct
{
  guint first;
  guint end;
} FiresideExtent;

/* What one member of a sum gave to a metric, and where that lies in the metric's arrays. */
typedef struct
{
  FiresideCost total;
  FiresideTotalFlags total_flags;
  FiresideExtent samples;
  FiresideExtent rows;
  FiresideExtent arcs;
  FiresideExtent lines;
} FiresidePortion;

typedef struct
{
  const char *event; /* NULL if the period is unknown */
  FiresideUnit unit;
  double amount; /* in base units */
} FiresidePeriod;

/* The name of a metric whose file does not say what it counts. */
#define FIRESIDE_METRIC_WEIGHT "weight"

typedef struct
{
  const char *name;
  const char *title;   /* a longer name, or NULL */
  gboolean is_derived; /* by a formula from other metrics */
  FiresideUnit unit;
  guint decimals;
  FiresideEvidence evidence;
  FiresideCost total;
  FiresideCost unlisted; /* the part of the total that is no function's known self cost */
  FiresideTotalFlags total_flags;

  /* In a difference of two profiles, shares are of this cost and not of the total. Otherwise 0. */
  FiresideCost baseline;

  /* The metric that counts the samples behind this one, which may be itself; or FIRESIDE_NONE. */
  guint32 sample_metric;

  /* What one sample stands for on average, in a metric that counts samples. */
  FiresidePeriod period;

  /* Whether equal runs give equal costs, as Callgrind's counts do, with no noise at all. */
  gboolean is_exact;

  /* Where costs were scaled up from samples that are not counted, about what one has; else 0. */
  double grain;

  /* These hold the costs of a metric with stacks. The metrics of one event share their samples. */
  GArray *samples;      /* FiresideSample */
  GArray *weights;      /* a FiresideCost per sample; NULL if each counts 1 */
  gboolean is_duration; /* each weight is the nanoseconds that its sample lasted */

  /* These hold the costs of a metric without stacks. */
  GArray *rows;  /* FiresideRow, those of one thread together */
  GArray *arcs;  /* FiresideArc */
  GArray *lines; /* FiresideLineCost */

  GArray *portions; /* a FiresidePortion per member of a sum; else NULL */
} FiresideMetric;

typedef enum
{
  FIRESIDE_COLUMN_COUNT, /* adds up when functions are merged */
  FIRESIDE_COLUMN_NUMBER,
  FIRESIDE_COLUMN_SECONDS,
  FIRESIDE_COLUMN_PERCENT,
  FIRESIDE_COLUMN_TEXT,
  FIRESIDE_COLUMN_MEASURE, /* one that the user added to a table; no profile has these */
} FiresideColumnType;

typedef struct
{
  double number;    /* NaN if unknown */
  const char *text; /* NULL if unknown */
} FiresideCell;

/* Something that a format tells about each function besides its cost. */
typedef struct
{
  const char *id;    /* for JSON, such as "calls" */
  const char *title; /* translated */
  FiresideColumnType type;
  GArray *cells; /* a FiresideCell per function */

  /* These are for a measure. */
  FiresideUnit unit;
  double whole; /* what its shares are of, or NaN for a ratio */
} FiresideColumn;

/* A line of the report's header, such as the command that was recorded. */
typedef struct
{
  const char *label;
  const char *value;
} FiresideFact;

/* The run's name: the file's own word for it, or else the file's name. */
const char *fireside_profile_get_name (FiresideProfile *self);

/* The name of the file, without its folders. */
const char *fireside_profile_get_file_name (FiresideProfile *self);
const char *fireside_profile_get_format (FiresideProfile *self);

/* The title inside the report, or NULL. */
const char *fireside_profile_get_title (FiresideProfile *self);

/* What the .fireside file that the run came from says besides its runs, or NULL. All runs of one
 * file return the same object. Its content has not been checked. */
GBytes *fireside_profile_get_investigation (FiresideProfile *self);

const FiresideFunction *fireside_profile_get_functions (FiresideProfile *self, guint *n_functions);
const FiresideStack *fireside_profile_get_stacks (FiresideProfile *self, guint *n_stacks);
const FiresideLocation *fireside_profile_get_locations (FiresideProfile *self, guint *n_locations);
const FiresideThread *fireside_profile_get_threads (FiresideProfile *self, guint *n_threads);
const FiresideMetric *fireside_profile_get_metrics (FiresideProfile *self, guint *n_metrics);
const FiresideColumn *fireside_profile_get_columns (FiresideProfile *self, guint *n_columns);
const FiresideFact *fireside_profile_get_facts (FiresideProfile *self, guint *n_facts);

/* A profile lists a thread once for each set of labels that its samples have, such as the kinds of
 * core that it ran on. This returns a new array that has, for each of them, the first that is the
 * same thread. */
guint32 *fireside_unite_threads (FiresideProfile *profile);

/* Whether any frame is known to be inlined. */
gboolean fireside_profile_has_inlining (FiresideProfile *self);

/* Whether it is known that no two functions have the same name. */
gboolean fireside_profile_has_unique_names (FiresideProfile *self);

FiresideSumKind fireside_profile_get_sum_kind (FiresideProfile *self);
const FiresideMember *fireside_profile_get_members (FiresideProfile *self, guint *n_members);

/* Returns the side table of addresses, or NULL if the profile has none. */
const FiresideAddressTable *fireside_profile_get_addresses (FiresideProfile *self);

/* @metric is one of the profile's. */
FiresideMetricSites fireside_profile_get_metric_sites (FiresideProfile *self,
                                                       const FiresideMetric *metric);

/* Returns a reference to the FiresideSiteCost of @metric, with its terms worked out, or NULL if it
 * has none. The array must not be changed. */
GArray *fireside_profile_list_site_costs (FiresideProfile *self, const FiresideMetric *metric);

/* Returns about how many bytes the profile takes. */
gsize fireside_profile_get_size (FiresideProfile *self);

/* This stands for the process of a file that does not tell which job it is a thread of. The job is
 * then the files of its folder that are named alike. */
#define FIRESIDE_JOB_OF_FOLDER (-1)

/* Whether the profile is one thread of such a job. */
gboolean fireside_profile_is_of_folder (FiresideProfile *self);

/* Whether the profiler wrote a file for each thread of one process, and these are two of them. */
gboolean fireside_profile_is_sibling (FiresideProfile *self, FiresideProfile *other);

/* What was skipped, cut or lost, as translated sentences. */
const char *const *fireside_profile_get_notes (FiresideProfile *self, guint *n_notes);

/* Whether @note is one of those, and does not change how the figures are read. */
gboolean fireside_profile_is_aside (FiresideProfile *self, const char *note);

/* Whether the file ended too early, so that an unknown part of the run is missing. */
gboolean fireside_profile_is_cut_off (FiresideProfile *self);

/* Whether loading it again with a folder of binaries could name more of its functions. */
gboolean fireside_profile_lacks_binaries (FiresideProfile *self);

/* The metric called @name, or NULL. With a NULL @name, the default one. Failing a metric of that
 * name, "samples" means the count behind the default metric, or weights of no stated kind. */
const FiresideMetric *fireside_profile_find_metric (FiresideProfile *self, const char *name);

/* The times of the first and the last sample. Returns FALSE if no sample has one. */
gboolean fireside_profile_get_time_range (FiresideProfile *self, gint64 *first, gint64 *last);

/* The nanoseconds that the recording lasted, if its file states them; else 0. */
gint64 fireside_profile_get_duration (FiresideProfile *self);

/* Whether it has only some of a run's samples. Its times and tracks are still the whole run's. */
gboolean fireside_profile_is_slice (FiresideProfile *self);

/* The words for these in JSON, which are never translated. */
const char *fireside_unit_to_string (FiresideUnit unit);
const char *fireside_evidence_to_string (FiresideEvidence evidence);

static inline FiresideCost
fireside_metric_get_weight (const FiresideMetric *metric, guint sample)
{
  return metric->weights != NULL ? g_array_index (metric->weights, FiresideCost, sample) : 1;
}

/* Returns the name with what explains it, as in "L1m: L1 misses (derived)". */
char *fireside_metric_get_label (const FiresideMetric *metric);

/* Returns the portion of @member, or all of the metric for FIRESIDE_NONE. */
FiresidePortion fireside_metric_get_portion (const FiresideMetric *metric, guint32 member);

/* Whether its costs are in samples, and not in rows. Flat evidence can be either. */
static inline gboolean
fireside_metric_has_samples (const FiresideMetric *metric)
{
  return metric->evidence == FIRESIDE_EVIDENCE_STACKS || metric->samples->len > 0;
}

static inline gboolean
fireside_metric_counts_samples (const FiresideMetric *metric)
{
  return metric->period.event != NULL
         || (metric->sample_metric != FIRESIDE_NONE && metric->weights == NULL);
}

/* This converts the bound of a stretch of time, which may be infinite. */
static inline gint64
fireside_to_nanoseconds (double seconds)
{
  return llround (
      CLAMP (seconds * 1e9, -(double) FIRESIDE_COST_LIMIT, (double) FIRESIDE_COST_LIMIT));
}

/* The part of a sample's weight that lies between two times, which count from @origin. */
static inline FiresideCost
fireside_metric_weigh_between (
    const FiresideMetric *metric, guint sample, gint64 origin, gint64 from, gint64 to)
{
  FiresideCost weight = fireside_metric_get_weight (metric, sample);
  gint64 time = g_array_index (metric->samples, FiresideSample, sample).time;

  if (time == FIRESIDE_UNKNOWN || time - origin > to)
    return 0;

  time -= origin;
  if (metric->is_duration)
    return MAX (MIN (weight, to - time) - (from > time ? from - time : 0), 0);
  return time >= from ? weight : 0;
}
