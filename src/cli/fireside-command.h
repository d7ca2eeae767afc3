/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/compare/fireside-function-list.h"
#include "analysis/fireside-analysis.h"
#include "cli/fireside-terminal.h"
#include "document/fireside-gathering.h"
#include "document/fireside-run-list.h"
#include "views/fireside-view-state.h"

/* One call of fireside-cli: the options that its verbs share, its inputs and its output. */
typedef struct
{
  char **argv;       /* from the verb on */
  const char *usage; /* translated */
  const char *summary;

  /* After fireside_command_parse(). */
  char **arguments;
  guint n_arguments;
  guint n_files; /* the first of those; all of them, unless the verb says otherwise */
  char **base;   /* the files of each side, in place of the arguments */
  char **new;
  gboolean json;
  FiresideViewState *state;
  FiresideQuery *query; /* that of the state */

  /* A verb sets this before its analysis if it lists instructions or saves the runs. */
  gboolean needs_addresses;

  /* After an analysis. Of a lone saved file, the state is then the file's, with the options in it.
   */
  FiresideRunList *run_list;

  /* What the program exits with, unless the verb fails. */
  int status;

  /*< private >*/
  char *format;
  char *run;
  char *symfs;
  gboolean reverses;
  gboolean skips_unreadable;
  gboolean keeps_order;
  gboolean adds_up;
  gboolean starts_afresh;
  char *mode;
  char *against;
  char **pairs;
  GPtrArray *inputs;
} FiresideCommand;

typedef enum
{
  FIRESIDE_TAKES_JSON = 1 << 0,
  FIRESIDE_TAKES_QUERY = 1 << 1,
  FIRESIDE_TAKES_SIDES = 1 << 2,    /* --base, --new, --same, --against, --mode and --sum */
  FIRESIDE_TAKES_SWITCHES = 1 << 3, /* those of the views */
  FIRESIDE_TAKES_SERIES = 1 << 4,   /* --keep-order */
} FiresideSharedOptions;

void fireside_command_clear (FiresideCommand *self);

/* Parses the verb's own @entries and the @shared ones, and checks the number of arguments. */
gboolean fireside_command_parse (FiresideCommand *self,
                                 const GOptionEntry *entries,
                                 FiresideSharedOptions shared,
                                 guint min_arguments,
                                 guint max_arguments,
                                 GError **error);

/* --sort and --group, either of which may be NULL. */
gboolean fireside_parse_table_options (const char *sort_word,
                                       const char *group_word,
                                       FiresideSort *sort,
                                       FiresideGrouping *grouping,
                                       GError **error);

/* --fail-above, which may be NULL. */
gboolean fireside_parse_threshold (const char *text, double *percent, GError **error);

/* All runs of a file, a URI or "-". */
GPtrArray *fireside_command_load (FiresideCommand *self, const char *argument, GError **error);

/* Returns the run of @argument that --run names, or else its last. That is no new reference. */
FiresideProfile *fireside_command_pick_run (FiresideCommand *self,
                                            const char *argument,
                                            GPtrArray *runs,
                                            GError **error);

/* Names the file in @error if there is only one, and returns FALSE. */
gboolean fireside_command_blame (FiresideCommand *self, GError **error);

/* Answers the query on the files as a series, and prints its notes. */
FiresideAnalysis *fireside_command_analyse_series (FiresideCommand *self, GError **error);

/* Answers the query on the sum of the files, or on one run of the only file, and prints its notes.
 * That sum, or all of the file's runs, are returned in @runs. */
FiresideAnalysis *fireside_command_analyse (FiresideCommand *self,
                                            GPtrArray **runs,
                                            GError **error);

/* Answers the query on the runs of all arguments, or of --base and --new, and prints the notes.
 * With @one_per_file, or with --run, each file gives only one of its runs. */
FiresideAnalysis *fireside_command_analyse_all (FiresideCommand *self,
                                                guint min_runs,
                                                gboolean one_per_file,
                                                GError **error);

/* The entries of the functions that the user calls @wanted, the costliest first. Several modules
 * may have one. Fails if there are none. */
GArray *fireside_find_functions (FiresideAnalysis *analysis, const char *wanted, GError **error);

/* For the verbs that take FILE… FUNCTION: parses the command, analyses the files as
 * fireside_command_analyse() does, and finds the function's @entries. */
FiresideAnalysis *fireside_command_analyse_function (FiresideCommand *self,
                                                     const GOptionEntry *options,
                                                     GPtrArray **runs,
                                                     GArray **entries,
                                                     GError **error);

/* Has @state seek source files beside the last file of the arguments, and in @folders. */
void fireside_command_locate_sources (FiresideCommand *self,
                                      GStrv folders,
                                      FiresideViewState *state);

/* The option that gives those @folders. */
#define FIRESIDE_SOURCE_FOLDER_OPTION(folders)                                                     \
  {                                                                                                \
    "source-folder", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, folders,                                   \
        N_ ("Where to look for source files that have moved; may be repeated"), N_ ("FOLDER")      \
  }

/* To a file, a URI or "-". */
gboolean fireside_command_write (FiresideCommand *self,
                                 const char *argument,
                                 GBytes *bytes,
                                 GError **error);

/* The verbs. */
gboolean fireside_run_info (FiresideCommand *command, GError **error);
gboolean fireside_run_top (FiresideCommand *command, GError **error);
gboolean fireside_run_tree (FiresideCommand *command, GError **error);
gboolean fireside_run_calls (FiresideCommand *command, GError **error);
gboolean fireside_run_lines (FiresideCommand *command, GError **error);
gboolean fireside_run_asm (FiresideCommand *command, GError **error);
gboolean fireside_run_diff (FiresideCommand *command, GError **error);
gboolean fireside_run_trend (FiresideCommand *command, GError **error);
gboolean fireside_run_record (FiresideCommand *command, GError **error);
gboolean fireside_run_export (FiresideCommand *command, GError **error);
gboolean fireside_run_convert (FiresideCommand *command, GError **error);
gboolean fireside_run_thumbnail (FiresideCommand *command, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FiresideCommand, fireside_command_clear)
