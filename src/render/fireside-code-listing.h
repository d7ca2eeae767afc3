/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-run.h"
#include "render/text/fireside-number.h"

/* Lines of source or instructions with their costs, as the window, the terminal and exports show
 * them. One thread fills it in and finishes it; after that any thread may read its fields. It owns
 * its texts, which are printable, and points to the metrics of its runs. */

/* Self and total, for each side of a comparison. */
#define FIRESIDE_MAX_LISTING_COLUMNS 4

/* Loops that lie deeper get no mark of their own. */
#define FIRESIDE_MAX_LOOP_MARKS 4

typedef struct
{
  const char *title;
  const char *run_name; /* in a comparison; else NULL */
  const FiresideMetric *metric;
  gboolean is_total;
  double whole; /* what the shares are of, or NaN */
  double most;  /* the largest cost in it, without its sign */
} FiresideListingColumn;

/* A line of a file, as the profile names it. The file is NULL where that is unknown. */
typedef struct
{
  const char *file;
  guint32 line;
} FiresidePlace;

typedef struct
{
  const char *label;  /* its line number or address */
  const char *text;   /* without tabs */
  const char *remark; /* or NULL */
  FiresideCost costs[FIRESIDE_MAX_LISTING_COLUMNS];
  double heat;         /* its cost for ranking, and once the listing is finished from 0 to 1 */
  gboolean is_own;     /* it has cost of the listed function */
  gboolean is_suspect; /* it has probably caused cost that was recorded after it */

  FiresidePlace place;
  FiresidePlace call_site; /* where inlined code was called in the function that holds it */

  guint32 target; /* the row that it jumps to, or FIRESIDE_NONE */
  guint lane;     /* of that jump's arrow, from 0 next to the text */
  guint loop_depth;
} FiresideListingRow;

typedef struct
{
  gboolean has_addresses;
  const char *function;
  const char *subject; /* the file or module, without its folder */
  const char *path;    /* of the source file that was read, and not printable; or NULL */
  GPtrArray *notes;    /* sentences that change how it is read */
  GArray *rows;        /* FiresideListingRow */
  FiresideListingColumn columns[FIRESIDE_MAX_LISTING_COLUMNS];
  guint n_columns;

  /* These are known once it is finished. */
  GArray *hottest; /* the function's own rows that have cost, the hottest first */
  guint n_lanes;
  guint n_loop_levels;
  guint label_length; /* in characters, of the longest */
  guint text_length;

  /*< private >*/
  GStringChunk *strings;
} FiresideCodeListing;

FiresideCodeListing *fireside_code_listing_new (void);
void fireside_code_listing_free (FiresideCodeListing *self);

/* Takes @text, which may be NULL, and returns a copy that lives as long as the listing. */
const char *fireside_code_listing_keep (FiresideCodeListing *self, char *text);

/* Returns a place whose file lives as long as the listing. */
FiresidePlace fireside_code_listing_keep_place (FiresideCodeListing *self,
                                                const char *file,
                                                guint32 line);

/* Takes @text, and makes it printable. NULL adds nothing. */
void fireside_code_listing_add_note (FiresideCodeListing *self, char *text);

/* The costs are in @metric of @run. Their shares are of what the query leaves, if they follow it.
 */
void fireside_code_listing_add_column (FiresideCodeListing *self,
                                       const FiresideRun *run,
                                       const FiresideMetric *metric,
                                       gboolean is_total,
                                       gboolean is_unfiltered,
                                       gboolean names_run);

/* Takes @label and copies @text. The result is valid until the next row is added. */
FiresideListingRow *fireside_code_listing_add_row (FiresideCodeListing *self,
                                                   char *label,
                                                   const char *text);

void fireside_code_listing_finish (FiresideCodeListing *self);

static inline FiresideListingRow *
fireside_code_listing_get_row (const FiresideCodeListing *self, guint32 row)
{
  return &g_array_index (self->rows, FiresideListingRow, row);
}

/* Returns whether the code of @row is from @place, or was inlined there. */
gboolean fireside_listing_row_is_at (const FiresideListingRow *row, FiresidePlace place);

/* Returns the row of source that @instruction is from, or else was inlined at; or FIRESIDE_NONE. */
guint32 fireside_code_listing_find_code (const FiresideCodeListing *self,
                                         const FiresideListingRow *instruction);

/* Returns the row to show for the cost that has this @rank: the hot row, or its suspect. */
guint32 fireside_code_listing_get_hot_row (const FiresideCodeListing *self, guint rank);

/* These return empty text for no cost. */
char *fireside_code_listing_format_cost (const FiresideListingColumn *column,
                                         FiresideCost cost,
                                         FiresideNumbers style);
char *fireside_code_listing_format_share (const FiresideListingColumn *column,
                                          FiresideCost cost,
                                          FiresideNumbers style);

/* These return "spin.c · cycles" and "spin · spin.c · cycles". */
char *fireside_code_listing_dup_subtitle (const FiresideCodeListing *self);
char *fireside_code_listing_dup_title (const FiresideCodeListing *self);

/* Returns all that a row shows, in words, for a screen reader. */
char *fireside_code_listing_describe_row (const FiresideCodeListing *self, guint32 index);

/* Returns the numbers of the rows for an excerpt, in order: the @count hottest, each with its
 * neighbours. With 0, or if the function has no more than @whole_up_to rows, it is all of the
 * function. @omission is set to a sentence on what is left out, or to NULL. */
GArray *fireside_code_listing_choose_rows (const FiresideCodeListing *self,
                                           guint count,
                                           guint whole_up_to,
                                           char **omission);

/* Returns those @rows lined up for a fixed-width font. */
char *fireside_code_listing_to_string (const FiresideCodeListing *self,
                                       const GArray *rows,
                                       FiresideNumbers style);

/* Returns the run that a listing sets beside the last: the last of the other side, or
 * FIRESIDE_NONE. */
guint fireside_find_opposite_run (const FiresideRun *runs, guint n_runs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideCodeListing, fireside_code_listing_free)
