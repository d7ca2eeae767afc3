/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/catalog/fireside-label.h"
#include "analysis/compare/fireside-function-list.h"
#include "analysis/fireside-analysis.h"
#include "render/fireside-value.h"
#include "render/text/fireside-number.h"

/* The columns of a table of functions or of a call tree, and what is in each cell. The window, the
 * terminal and exports all show a sheet. A row is an entry in a table and a node in a tree.
 * It never changes, but belongs to the thread of its graph if that is lazy. */
#define FIRESIDE_TYPE_SHEET (fireside_sheet_get_type ())
G_DECLARE_FINAL_TYPE (FiresideSheet, fireside_sheet, FIRESIDE, SHEET, GObject)

typedef enum
{
  FIRESIDE_FIELD_NAME,
  FIRESIDE_FIELD_SELF,
  FIRESIDE_FIELD_TOTAL,
  FIRESIDE_FIELD_SELF_CHANGE,
  FIRESIDE_FIELD_TOTAL_CHANGE,
  FIRESIDE_FIELD_RATIO,    /* of the change in the column before it */
  FIRESIDE_FIELD_INTERVAL, /* of the ratio in the column before it */
  FIRESIDE_FIELD_SPREAD,   /* the figure of the spread that it sorts by */
  FIRESIDE_FIELD_MOST_IN,
  FIRESIDE_FIELD_SPARKS,
  FIRESIDE_FIELD_CALLS,
  FIRESIDE_FIELD_INLINING,
  FIRESIDE_FIELD_MODULE,
  FIRESIDE_FIELD_FILE,
  FIRESIDE_FIELD_OWN, /* one of the format's columns */
} FiresideFieldKind;

typedef struct
{
  FiresideFieldKind kind;
  guint index;      /* the run, or the format's column */
  gboolean is_mean; /* of all runs on that run's side */
  char *title;      /* printable */
  char *run_name;   /* where several runs have such a column; else NULL */
  gboolean is_numeric;
  gboolean has_share;
  gboolean has_change_bar;
  gboolean is_sortable;
  guint slack; /* where room is short, the columns with the most go first, together; 0 stays */
  FiresideSort sort; /* in the direction that is wanted first */
} FiresideField;

FiresideSheet *fireside_sheet_new_for_table (FiresideAnalysis *analysis,
                                             FiresideFunctionTable *table);
FiresideSheet *fireside_sheet_new_for_tree (FiresideAnalysis *analysis, FiresideCallTree *tree);

/* The same sheet, but with a column for each of repeated runs, in place of their mean. */
FiresideSheet *fireside_sheet_new_by_run (FiresideSheet *other);

FiresideAnalysis *fireside_sheet_get_analysis (FiresideSheet *self);

/* A sheet has either a table or a tree, and the other is NULL. */
FiresideFunctionTable *fireside_sheet_get_table (FiresideSheet *self);
FiresideCallTree *fireside_sheet_get_tree (FiresideSheet *self);

/* The name is first. */
const FiresideField *fireside_sheet_get_fields (FiresideSheet *self, guint *n_fields);

/* Whether the columns of one can show the other. */
gboolean fireside_sheet_has_same_fields (FiresideSheet *self, FiresideSheet *other);

FiresideInlining fireside_sheet_get_inlining (FiresideSheet *self, guint32 row);
guint32 fireside_sheet_get_entry (FiresideSheet *self, guint32 row);
const FiresideFunction *fireside_sheet_get_function (FiresideSheet *self, guint32 row);
const char *fireside_sheet_get_module (FiresideSheet *self, guint32 row); /* or its package */
char *fireside_sheet_get_whole_label (FiresideSheet *self, guint32 row);
FiresideValue fireside_sheet_get_value (FiresideSheet *self,
                                        guint32 row,
                                        guint field,
                                        FiresideNumbers style);

/* The same as text that stands alone, and so is in the unit that suits it best. */
char *fireside_sheet_describe (FiresideSheet *self,
                               guint32 row,
                               guint field,
                               FiresideNumbers style);

/* In a tree, only the costs are filled in. */
FiresideFigures fireside_sheet_get_figures (FiresideSheet *self, guint32 row, guint run);

/* The titles and some @rows, with whole names and with tabs between the cells, for the clipboard.
 */
char *fireside_sheet_copy_rows (FiresideSheet *self, const guint32 *rows, guint n_rows);

/* The change in a row's self or total cost, where there are several runs. */
FiresideChange fireside_sheet_get_change (FiresideSheet *self, guint32 row, gboolean of_total);

/* The title with the name of the run, if it has one, after @separator. */
char *fireside_field_get_title (const FiresideField *field, const char *separator);
