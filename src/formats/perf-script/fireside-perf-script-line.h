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

/* The length of a tab, an address in 16 columns and a space, with which nearly every frame starts.
 */
#define FIRESIDE_PERF_ADDRESS_LENGTH 18

/* Returns whether @line starts so. All columns are checked at once. */
static inline gboolean
fireside_perf_has_usual_address (FiresideSpan line)
{
  typedef guint8 Bytes __attribute__ ((vector_size (16)));
  typedef guint64 Words __attribute__ ((vector_size (16)));
  Bytes columns, before;
  Words fits;

  if (line.length < FIRESIDE_PERF_ADDRESS_LENGTH || line.data[0] != '\t' || line.data[16] == ' '
      || line.data[17] != ' ')
    return FALSE;

  memcpy (&before, line.data, sizeof before);
  memcpy (&columns, line.data + 1, sizeof columns);
  fits =
      (Words) ((columns - '0' < 10) | (columns - 'a' < 6) | ((columns == ' ') & (before <= ' ')));
  return (fits[0] & fits[1]) == G_MAXUINT64;
}
