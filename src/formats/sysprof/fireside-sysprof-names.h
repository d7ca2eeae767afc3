/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "formats/common/fireside-addresses.h"
#include "io/fireside-cursor.h"

/* Gathers what a Sysprof capture tells about its addresses. All of it may come after the samples,
 * so frames are collected first and named at the end. It runs on the reader's thread. */
typedef struct _FiresideSysprofNames FiresideSysprofNames;

typedef struct
{
  guint64 address;
  gint32 pid;
  guint16 is_kernel;
  guint16 is_return; /* the address lies just past a call */
} FiresideSysprofFrame;

FiresideSysprofNames *fireside_sysprof_names_new (FiresideInput *input, FiresideBuilder *builder);
void fireside_sysprof_names_free (FiresideSysprofNames *self);

/* These functions read the body of one of the capture's records, which follows its header. */
void fireside_sysprof_names_read_map (FiresideSysprofNames *self,
                                      FiresideCursor body,
                                      gint32 pid,
                                      gint64 time);
void fireside_sysprof_names_read_jit_map (FiresideSysprofNames *self, FiresideCursor body);
void fireside_sysprof_names_read_chunk (FiresideSysprofNames *self, FiresideCursor body);

void fireside_sysprof_names_add_fork (FiresideSysprofNames *self, gint32 parent, gint32 child);

/* Returns the same number whenever it is given the same frame. */
guint32 fireside_sysprof_names_add_frame (FiresideSysprofNames *self,
                                          FiresideSysprofFrame frame,
                                          gint64 time);

void fireside_sysprof_names_resolve (FiresideSysprofNames *self, gboolean big_endian);

/* Pushes the functions of a resolved @frame onto @stack. It can serve as a FiresidePushFunc. */
guint32 fireside_sysprof_names_push (gpointer names, guint32 stack, guint32 frame);

/* Does the same for the address of @frame and a @trace. */
guint32 fireside_sysprof_names_trace (gpointer names, guint32 trace, guint32 frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideSysprofNames, fireside_sysprof_names_free)
