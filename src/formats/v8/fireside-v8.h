/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "io/fireside-json-reader.h"

/* Reads V8's tree of nodes and its samples, in any of their layouts: a .cpuprofile or .heapprofile,
 * or the pieces of one in a trace. All of it runs on the reader's thread. */

/* A decoder parses profiles, and holds the functions of all profiles in one file. */
typedef struct _FiresideV8Decoder FiresideV8Decoder;

/* One thread's profile as it is being read. */
typedef struct _FiresideV8Profile FiresideV8Profile;

/* Adds a function that starts at @line, counted from 1. Returns FIRESIDE_NONE for V8's root. */
guint32 fireside_v8_add_function (FiresideBuilder *builder,
                                  FiresideSpan name,
                                  FiresideSpan url,
                                  gint64 line);

/* @json and @builder must outlive the decoder. */
FiresideV8Decoder *fireside_v8_decoder_new (FiresideJsonReader *json, FiresideBuilder *builder);
void fireside_v8_decoder_free (FiresideV8Decoder *self);

/* Reads an object, and adds the parts of a profile that it holds to @profile. */
void fireside_v8_decoder_read (FiresideV8Decoder *self, FiresideV8Profile *profile);

/* Settles which function each node belongs to. Call it once, when all profiles have been read. */
void fireside_v8_decoder_finish (FiresideV8Decoder *self);

FiresideV8Profile *fireside_v8_profile_new (void);
void fireside_v8_profile_free (FiresideV8Profile *self);

/* Moves the contents of @piece to the end of @self, or discards them if @self is NULL. */
void fireside_v8_profile_take (FiresideV8Profile *self, FiresideV8Profile *piece);

/* Puts the samples in the order of their times, if every one has a time. Call it once, when all
 * pieces are there. */
void fireside_v8_profile_sort (FiresideV8Profile *self);

/* Gives the times of the first and the last sample of a sorted profile, in nanoseconds. Returns
 * FALSE if it has no times. */
gboolean fireside_v8_profile_get_times (const FiresideV8Profile *self, gint64 *start, gint64 *end);

gboolean fireside_v8_profile_has_samples (const FiresideV8Profile *self);

/* Adds the metrics "samples" and, if @timed, "wall"; or "bytes" for a heap. All profiles of one
 * builder must agree on @timed. */
void fireside_v8_profile_build (const FiresideV8Profile *self,
                                const FiresideV8Decoder *decoder,
                                FiresideBuilder *builder,
                                guint32 thread,
                                gboolean timed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideV8Decoder, fireside_v8_decoder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FiresideV8Profile, fireside_v8_profile_free)
