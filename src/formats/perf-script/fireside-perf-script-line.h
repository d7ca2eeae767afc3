/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "base/fireside-span.h"

/* Parses single lines of `perf script`. Results point into the line. Any thread may call. */

/* -F can remove any field of a sample's header. The anchor is the best remaining field by which to
 * recognise a header. */
typedef enum
{
  FIRESIDE_PERF_BY_TIME,
  FIRESIDE_PERF_BY_EVENT,
  FIRESIDE_PERF_BY_BLANK_LINE,
  FIRESIDE_PERF_BY_ADDRESS, /* without call chains */
} FiresidePerfAnchor;

/* Missing fields are empty or FIRESIDE_UNKNOWN. */
typedef struct
{
  FiresideSpan thread; /* "comm pid/tid", for fireside_perf_parse_thread() */
  gint64 time;
  gint64 period;
  FiresideSpan event;
  FiresideSpan payload;       /* a tracepoint's text, or the only frame */
  gboolean is_period_wrapped; /* perf printed a negative period as unsigned; @period is then 0 */
} FiresidePerfHeader;

typedef struct
{
  guint64 address;
  FiresideSpan symbol;
  FiresideSpan module;
  gboolean is_inlined;
} FiresidePerfFrame;

/* perf pads an address to 16 columns. Returns the end of @text from the padding of the last such
 * address on, or an empty span. */
FiresideSpan fireside_perf_find_address (FiresideSpan text);

/* Returns the first word of the form "digits.digits:", without its colon; or an empty span. */
FiresideSpan fireside_perf_find_time (FiresideSpan line);

gboolean fireside_perf_parse_header (FiresideSpan line,
                                     FiresidePerfAnchor anchor,
                                     FiresidePerfHeader *header);
void fireside_perf_parse_thread (FiresideSpan text, FiresideSpan *name, gint64 *pid, gint64 *tid);
gboolean fireside_perf_parse_frame (FiresideSpan line, FiresidePerfFrame *frame);

/* Reads the "+0x1f" after the symbol of @frame, which was parsed from @line. */
gboolean fireside_perf_parse_offset (FiresideSpan line,
                                     const FiresidePerfFrame *frame,
                                     guint64 *offset);

/* Parses the line that -F +srcline puts under a frame. @file is empty where perf found none. */
gboolean fireside_perf_parse_source (FiresideSpan line,
                                     FiresideSpan *file,
                                     guint32 *number,
                                     gboolean *is_inlined);

/* Returns whether fireside_perf_parse_frame() would succeed. Nearly every frame starts with a tab
 * and an address in 16 columns, which are checked all at once. */
static inline gboolean
fireside_perf_is_frame (FiresideSpan line)
{
  FiresidePerfFrame frame;

  if (line.length > 17 && line.data[0] == '\t' && line.data[16] != ' ' && line.data[17] == ' ')
    {
      guint8 columns __attribute__ ((vector_size (16)));
      guint64 fits __attribute__ ((vector_size (16)));

      memcpy (&columns, line.data + 1, sizeof columns);
      fits = (__typeof__ (fits)) ((columns == ' ') | (columns - '0' < 10) | (columns - 'a' < 6));
      if ((fits[0] & fits[1]) == G_MAXUINT64)
        return TRUE;
    }
  return fireside_perf_parse_frame (line, &frame);
}
