/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-script/fireside-perf-script-line.h"

#include "formats/common/fireside-frame-name.h"

/* perf prints a period in ten columns after a space; a thread id is narrower. */
#define PERIOD_WIDTH 11
#define ADDRESS_WIDTH 17
#define LONG_ADDRESS 12

static inline gboolean
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static gboolean
parse_ids (FiresideSpan word, gint64 *pid, gint64 *tid)
{
  const char *slash = memchr (word.data, '/', word.length);

  if (slash == NULL)
    return fireside_span_to_integer (word, tid);
  return fireside_span_to_integer (fireside_span_between (word.data, slash), pid)
         && fireside_span_to_integer (fireside_span_between (slash + 1, fireside_span_end (word)),
                                      tid);
}

static gboolean
is_ids (FiresideSpan word)
{
  gint64 pid, tid;

  return parse_ids (word, &pid, &tid);
}

static gboolean
is_cpu (FiresideSpan word)
{
  gint64 cpu;

  return fireside_span_strip_prefix (&word, "[") && fireside_span_strip_suffix (&word, "]")
         && fireside_span_to_integer (word, &cpu);
}

/* Returns whether @word is what -F +misc prints: "U" for user code, "K" for the kernel, and so
 * on. */
static gboolean
is_mode (FiresideSpan word)
{
  return word.length == 1 && *word.data != '\0' && strchr ("KUHGg", *word.data) != NULL;
}

static FiresideSpan
without_cpu_and_mode (FiresideSpan text)
{
  FiresideSpan rest = text;
  FiresideSpan word = fireside_span_take_last_word (&rest);

  if (is_mode (word))
    {
      FiresideSpan before_mode = rest;

      word = fireside_span_take_last_word (&rest);
      if (is_ids (word))
        text = before_mode;
    }
  return fireside_span_trim (is_cpu (word) ? rest : text);
}

FiresideSpan
fireside_perf_find_address (FiresideSpan text)
{
  FiresideSpan rest = text;

  while (rest.length > 0)
    {
      FiresideSpan word = fireside_span_take_last_word (&rest);
      guint64 address;

      /* Pasting may have taken the padding, but an address after a data address still follows a
       * module. */
      if ((fireside_span_end (word) - fireside_span_end (rest) >= ADDRESS_WIDTH
           || (word.length >= LONG_ADDRESS && fireside_span_has_suffix (rest, ")")))
          && fireside_span_to_hex (word, &address))
        return fireside_span_between (fireside_span_end (rest), fireside_span_end (text));
    }
  return FIRESIDE_NO_SPAN;
}

/* Returns whether the first word of @text is a padded address. */
static gboolean
starts_with_address (FiresideSpan text)
{
  FiresideSpan rest = text;
  FiresideSpan word = fireside_span_take_word (&rest);

  return fireside_perf_find_address (fireside_span_between (text.data, fireside_span_end (word)))
             .length
         > 0;
}

void
fireside_perf_parse_thread (FiresideSpan text, FiresideSpan *name, gint64 *pid, gint64 *tid)
{
  *name = text;
  *pid = *tid = FIRESIDE_UNKNOWN;
  if (!parse_ids (fireside_span_take_last_word (name), pid, tid))
    {
      *name = text;
      *pid = *tid = FIRESIDE_UNKNOWN;
    }
}

/* A comm may hold colons, so the first one need not end the time. */
FiresideSpan
fireside_perf_find_time (FiresideSpan line)
{
  const char *end = fireside_span_end (line);

  for (const char *colon = line.data; (colon = memchr (colon, ':', (gsize) (end - colon))) != NULL;
       colon++)
    {
      const char *start = colon;
      const char *point;

      while (start > line.data && is_digit (start[-1]))
        start--;
      if (start == colon || start == line.data || start[-1] != '.')
        continue;

      point = --start;
      while (start > line.data && is_digit (start[-1]))
        start--;
      if (start < point && (start == line.data || fireside_is_space (start[-1]))
          && (colon + 1 == end || fireside_is_space (colon[1])))
        return fireside_span_between (start, colon);
    }
  return FIRESIDE_NO_SPAN;
}

/* The largest unsigned numbers have twenty digits. */
static gboolean
parse_period (FiresideSpan word, gint64 *period, gboolean *is_wrapped)
{
  *is_wrapped = word.length == 20 && fireside_span_has_prefix (word, "18446");
  *period = 0;
  return *is_wrapped || fireside_span_to_integer (word, period);
}

static gboolean
parse_by_time (FiresideSpan line, FiresidePerfHeader *header)
{
  FiresideSpan time = fireside_perf_find_time (line);
  FiresideSpan rest, word;
  guint64 address;
  gint64 period;

  /* The sums of waits that --off-cpu writes have times just below 2^64 ns, which mean nothing. */
  if (!fireside_span_has_prefix (time, "18446744069.")
      && !fireside_span_to_cost (time, 9, &header->time))
    return FALSE;

  header->thread = without_cpu_and_mode (fireside_span_between (line.data, time.data));
  rest = fireside_span_between (fireside_span_end (time) + 1, fireside_span_end (line));
  header->payload = fireside_span_trim (rest);
  if (starts_with_address (rest))
    return TRUE;

  word = fireside_span_take_word (&rest);
  if (parse_period (word, &period, &header->is_period_wrapped))
    {
      FiresideSpan after_period = rest;

      /* With no event after it, the number may be an address that happens to have no letters. */
      word = fireside_span_take_word (&rest);
      if (word.length > 0 && !fireside_span_has_suffix (word, ":")
          && !fireside_span_to_hex (word, &address))
        return TRUE;

      header->period = period;
      header->payload = after_period;
    }

  if (fireside_span_strip_suffix (&word, ":"))
    {
      header->event = word;
      header->payload = rest;
    }
  return TRUE;
}

/* Splits what stands before the event, or a whole header that has none. */
static void
parse_thread_and_period (FiresideSpan text, FiresidePerfHeader *header)
{
  FiresideSpan rest = text = fireside_span_trim_end (text);
  FiresideSpan word = fireside_span_take_last_word (&rest);

  if ((text.length - rest.length >= PERIOD_WIDTH - (rest.length == 0)
       || (rest.length > 0 && is_ids (fireside_span_trim (rest))))
      && fireside_span_to_integer (word, &header->period))
    text = rest;
  header->thread = without_cpu_and_mode (text);
}

static gboolean
parse_by_event (FiresideSpan line, FiresidePerfHeader *header)
{
  FiresideSpan before = FIRESIDE_NO_SPAN;
  FiresideSpan rest = line = fireside_span_trim_end (line);

  for (gsize n_before = 0; rest.length > 0; n_before++)
    {
      FiresideSpan word = fireside_span_take_word (&rest);
      FiresideSpan after =
          fireside_span_between (fireside_span_end (word), fireside_span_end (line));

      if (word.length > 1 && fireside_span_has_suffix (word, ":")
          && (rest.length == 0 || starts_with_address (after)
              || (n_before > 1 && (is_ids (before) || is_cpu (before)))))
        {
          parse_thread_and_period (fireside_span_between (line.data, word.data), header);
          header->event = (FiresideSpan){ word.data, word.length - 1 };
          header->payload = rest;
          return TRUE;
        }
      before = word;
    }
  return FALSE;
}

static gboolean
parse_by_address (FiresideSpan line, FiresidePerfHeader *header)
{
  FiresideSpan frame = fireside_perf_find_address (line);

  if (frame.length == 0)
    return FALSE;

  parse_thread_and_period (fireside_span_between (line.data, frame.data), header);
  header->payload = fireside_span_trim (frame);
  return TRUE;
}

gboolean
fireside_perf_parse_header (FiresideSpan line,
                            FiresidePerfAnchor anchor,
                            FiresidePerfHeader *header)
{
  FiresidePerfFrame frame;

  *header = (FiresidePerfHeader){ FIRESIDE_NO_SPAN, FIRESIDE_UNKNOWN, FIRESIDE_UNKNOWN,
                                  FIRESIDE_NO_SPAN, FIRESIDE_NO_SPAN };

  if (anchor == FIRESIDE_PERF_BY_TIME)
    return parse_by_time (line, header);
  if (anchor == FIRESIDE_PERF_BY_EVENT)
    return parse_by_event (line, header);
  if (anchor == FIRESIDE_PERF_BY_ADDRESS)
    return parse_by_address (line, header);

  /* "dd 7831" is a header, though its comm looks like an address. */
  if (fireside_perf_parse_frame (line, &frame) && frame.symbol.length > 0
      && !is_ids (fireside_span_take_word (&frame.symbol)))
    return FALSE;

  parse_thread_and_period (line, header);
  return TRUE;
}

/* Takes the last balanced "(...)" off @text, if a space comes before it. */
static FiresideSpan
take_module (FiresideSpan *text)
{
  const char *end = fireside_span_end (*text);
  gsize depth = 0;

  if (!fireside_span_has_suffix (*text, ")"))
    return FIRESIDE_NO_SPAN;

  for (gsize i = text->length; i-- > 0;)
    {
      depth += text->data[i] == ')';
      if (text->data[i] == '(' && --depth == 0)
        {
          FiresideSpan module = fireside_span_between (text->data + i + 1, end - 1);

          /* With no dso field, "StubRoutines (1)" is all symbol. */
          if ((i > 0 && !fireside_is_space (text->data[i - 1])) || is_ids (module))
            break;

          *text = fireside_span_trim_end ((FiresideSpan){ text->data, i });
          return module;
        }
    }
  return FIRESIDE_NO_SPAN;
}

static FiresideSpan
without_offset (FiresideSpan symbol)
{
  const char *plus = memrchr (symbol.data, '+', symbol.length);
  FiresideSpan offset;
  guint64 value;

  if (plus == NULL)
    return symbol;

  offset = fireside_span_between (plus, fireside_span_end (symbol));
  if (fireside_span_strip_prefix (&offset, "+0x") && fireside_span_to_hex (offset, &value))
    return fireside_span_between (symbol.data, plus);
  return symbol;
}

gboolean
fireside_perf_parse_frame (FiresideSpan line, FiresidePerfFrame *frame)
{
  if (!fireside_span_to_hex (fireside_span_take_word (&line), &frame->address))
    return FALSE;

  frame->module = take_module (&line);
  frame->symbol = without_offset (line);
  frame->is_inlined = fireside_span_is (frame->module, "inlined");

  if (frame->is_inlined || fireside_span_is (frame->module, "[unknown]"))
    frame->module = FIRESIDE_NO_SPAN;
  fireside_span_strip_suffix (&frame->module, " (deleted)");
  return TRUE;
}

gboolean
fireside_perf_parse_source (FiresideSpan line,
                            FiresideSpan *file,
                            guint32 *number,
                            gboolean *is_inlined)
{
  FiresidePerfFrame frame;

  line = fireside_span_trim (line);
  if (fireside_perf_parse_frame (line, &frame))
    return FALSE;

  *is_inlined = fireside_span_strip_suffix (&line, " (inlined)");
  *file = FIRESIDE_NO_SPAN;
  *number = 0;

  /* Without debug information, the source line is "??:0", ":0" or "libc.so.6[2724a]". */
  if (fireside_span_is (line, "??:0") || fireside_span_is (line, ":0")
      || fireside_span_is (line, "??:?"))
    return TRUE;
  return fireside_split_file_line (line, file, number)
         || (fireside_span_has_suffix (line, "]") && !fireside_span_has_suffix (line, " ]"));
}

gboolean
fireside_perf_parse_offset (FiresideSpan line, const FiresidePerfFrame *frame, guint64 *offset)
{
  FiresideSpan rest =
      frame->symbol.length > 0
          ? fireside_span_between (fireside_span_end (frame->symbol), fireside_span_end (line))
          : FIRESIDE_NO_SPAN;

  return fireside_span_strip_prefix (&rest, "+0x")
         && fireside_span_to_hex (fireside_span_take_word (&rest), offset)
         && *offset <= G_MAXUINT32;
}
