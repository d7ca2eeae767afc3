/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "analysis/fireside-analysis.h"
#include "analysis/fireside-instruction.h"

/* Lists a function's machine instructions with their costs in one run. Any thread may call.
 *
 * A function's code may lie in several *parts*: itself, its cold half, its clones, and the
 * functions that it is inlined into. Each part is listed whole, the costliest first. A part that
 * cannot be disassembled has only the function's recorded addresses, without text. */

typedef struct
{
  const char *name;   /* of the function that holds the code, as "parse.cold" */
  const char *module; /* as the profile has it */
  guint first;        /* its instructions, in order of address */
  guint end;
} FiresideCodePart;

typedef struct
{
  const FiresideMetric *metric; /* the run's metric, or the count of its samples */
  GArray *instructions;         /* FiresideInstruction */
  GArray *parts;                /* FiresideCodePart */

  FiresideCost self; /* of the function's own instructions, so with what is inlined into it */
  guint32
      hottest; /* the own instruction with the most self cost, or else total; or FIRESIDE_NONE */
  guint n_lanes;
  const char *reason;     /* why some or all instructions have no text, translated; or NULL */
  gboolean is_unfiltered; /* the figures ignore the query's filters */

  /*< private >*/
  GStringChunk *texts;
} FiresideInstructions;

/* Returns whether any run has addresses for @entry. It opens no file. */
gboolean fireside_has_instructions (FiresideAnalysis *analysis, guint32 entry);

/* Reads the binary and runs the disassembler, so it blocks. The result points into @analysis, and
 * is empty if @run has no addresses for @entry. It is NULL only once @cancellable is cancelled. */
FiresideInstructions *fireside_instructions_new (FiresideAnalysis *analysis,
                                                 guint32 entry,
                                                 guint run,
                                                 GCancellable *cancellable);
void fireside_instructions_free (FiresideInstructions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideInstructions, fireside_instructions_free)
