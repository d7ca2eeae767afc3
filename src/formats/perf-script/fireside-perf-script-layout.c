/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-script/fireside-perf-script-layout.h"

static gboolean
starts_like_name (FiresideSpan symbol)
{
  return symbol.length > 0
         && (g_ascii_isalpha (*symbol.data) || *symbol.data == '_' || *symbol.data == '[');
}

/* Whether @line starts with one character and an address that is padded to 16 digits. */
static gboolean
has_leading_address (FiresideSpan line)
{
  return line.length > 17 && line.data[16] != ' ' && line.data[17] == ' ';
}

static gboolean
is_bare_sample (FiresideSpan header, FiresideSpan next_line)
{
  FiresidePerfFrame frame;

  if (!fireside_perf_parse_frame (next_line, &frame) || frame.symbol.length == 0)
    return FALSE;

  /* After a tab, such an address is perf's whatever stands above it. */
  if (next_line.data[0] == '\t' && has_leading_address (next_line))
    return header.length == 0 || !fireside_is_space (*header.data);

  return fireside_is_space (*next_line.data) && header.length > 0
         && !fireside_is_space (*header.data)
         && g_ascii_isdigit (fireside_span_end (fireside_span_trim_end (header))[-1])
         && starts_like_name (frame.symbol);
}

/* A sample with neither time nor event nor call chain, as opposed to a row of some table. */
static gboolean
is_lone_frame (FiresideSpan line)
{
  FiresideSpan text = fireside_perf_find_address (line);
  FiresidePerfFrame frame;

  /* Indented further, it is part of a call chain whose tabs were expanded. */
  if (text.length == 0 || (text.data == line.data && !has_leading_address (line)))
    return FALSE;
  return fireside_perf_parse_frame (text, &frame) && frame.address > G_MAXUINT16
         && starts_like_name (frame.symbol) && frame.symbol.data[-2] != ' ';
}

/* Prose has words that end in a colon too, but no ids before them and no addresses after. */
static gboolean
has_ids_or_address (const FiresidePerfHeader *header, FiresideSpan line, FiresideSpan next_line)
{
  FiresideSpan name;
  gint64 pid, tid;

  fireside_perf_parse_thread (header->thread, &name, &pid, &tid);
  return tid != FIRESIDE_UNKNOWN || fireside_perf_find_address (line).length > 0
         || fireside_perf_find_address (next_line).length > 0;
}

static gboolean
is_sample (FiresideSpan line, FiresideSpan following, FiresidePerfAnchor anchor)
{
  FiresideSpan next_line = FIRESIDE_NO_SPAN;
  FiresidePerfHeader header, next_header;
  FiresidePerfFrame frame;

  fireside_span_next (&following, '\n', &next_line);
  if (anchor == FIRESIDE_PERF_BY_BLANK_LINE)
    return is_bare_sample (line, next_line);
  if (anchor == FIRESIDE_PERF_BY_ADDRESS)
    return is_lone_frame (line) && is_lone_frame (next_line);

  if (!fireside_perf_parse_header (line, anchor, &header))
    return FALSE;
  if (next_line.length == 0)
    fireside_span_next (&following, '\n', &next_line);
  if (anchor == FIRESIDE_PERF_BY_EVENT && !has_ids_or_address (&header, line, next_line))
    return FALSE;

  if (fireside_perf_parse_frame (header.payload, &frame) && frame.symbol.length > 0
      && (frame.module.length > 0 || fireside_perf_parse_header (next_line, anchor, &next_header)))
    return TRUE;

  /* Tracepoints that were recorded without call chains have no frames at all. */
  if (anchor == FIRESIDE_PERF_BY_TIME && header.event.length > 0 && header.thread.length > 0)
    return TRUE;
  return fireside_perf_parse_frame (next_line, &frame) && frame.symbol.length > 0;
}

gboolean
fireside_perf_find_anchor (const FiresideHead *head, FiresidePerfAnchor *anchor)
{
  for (*anchor = FIRESIDE_PERF_BY_TIME; *anchor <= FIRESIDE_PERF_BY_ADDRESS; (*anchor)++)
    {
      FiresideSpan text = head->text;
      FiresideSpan line;

      while (fireside_span_next (&text, '\n', &line))
        if (!fireside_span_has_prefix (line, "#") && is_sample (line, text, *anchor))
          return TRUE;
    }
  return FALSE;
}

void
fireside_perf_find_fields (FiresideSpan text, FiresidePerfLayout *layout)
{
  FiresideSpan line;

  while (fireside_span_next (&text, '\n', &line))
    {
      FiresidePerfHeader header;
      FiresidePerfFrame frame;

      if (fireside_perf_parse_header (line, layout->anchor, &header))
        {
          layout->has_events |= header.event.length > 0;
          line = header.payload;
        }
      layout->has_modules |= fireside_perf_parse_frame (line, &frame) && frame.module.length > 0;
    }
}
