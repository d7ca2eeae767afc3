/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/maqao/fireside-maqao-heading.h"

/* In lower case and without spaces. "*" is where the name of a run may stand. The first match
 * counts, so a heading comes before any shorter one that it starts with.
 *
 * "Inclusive" and "exclusive" are about a function's own loops, not its callees: the inclusive
 * figure is the self cost. */
static const struct
{
  const char *pattern;
  FiresideMaqaoField field;
} headings[] = {
  /* CSV */
  { "function_name", FIRESIDE_MAQAO_NAME },
  { "source_info", FIRESIDE_MAQAO_SOURCE },
  { "time_p", FIRESIDE_MAQAO_COVERAGE },
  { "time_s", FIRESIDE_MAQAO_TIME },
  { "time_s_min", FIRESIDE_MAQAO_TIME_MIN },
  { "time_s_avg", FIRESIDE_MAQAO_TIME_AVERAGE },
  { "time_s_max", FIRESIDE_MAQAO_TIME_MAX },
  { "nb_threads", FIRESIDE_MAQAO_THREADS },
  { "cov_deviation", FIRESIDE_MAQAO_COVERAGE_DEVIATION },
  { "time_deviation", FIRESIDE_MAQAO_TIME_DEVIATION },
  { "exc_time_p", FIRESIDE_MAQAO_COVERAGE_OUTSIDE_LOOPS },
  { "exc_time_s", FIRESIDE_MAQAO_TIME_OUTSIDE_LOOPS },
  { "exc_*", FIRESIDE_MAQAO_IGNORED },
  { "function_id", FIRESIDE_MAQAO_IGNORED },
  { "label_name", FIRESIDE_MAQAO_IGNORED },
  { "cats", FIRESIDE_MAQAO_IGNORED },

  /* LProf */
  { "functionname", FIRESIDE_MAQAO_NAME },
  { "sourceinfo", FIRESIDE_MAQAO_SOURCE },
  { "time%", FIRESIDE_MAQAO_COVERAGE },
  { "time(%)", FIRESIDE_MAQAO_COVERAGE },
  { "timeaverage(%)", FIRESIDE_MAQAO_COVERAGE },
  { "timeaverage(s)", FIRESIDE_MAQAO_TIME_AVERAGE },
  { "timemin(s)[tid]", FIRESIDE_MAQAO_TIME_MIN },
  { "timemax(s)[tid]", FIRESIDE_MAQAO_TIME_MAX },

  /* ONE View */
  { "name", FIRESIDE_MAQAO_NAME },
  { "function", FIRESIDE_MAQAO_NAME },
  { "module", FIRESIDE_MAQAO_MODULE },
  { "coverage*(%)", FIRESIDE_MAQAO_COVERAGE },
  { "timew.r.t.walltime*(s)", FIRESIDE_MAQAO_TIME },
  { "time*(s)", FIRESIDE_MAQAO_TIME },
  { "maxtimeoverthreads*(s)", FIRESIDE_MAQAO_TIME_MAX },
  { "maxinclusivetimeoverthreads*(s)", FIRESIDE_MAQAO_TIME_MAX },
  { "nbthreads*", FIRESIDE_MAQAO_THREADS },
  { "deviation(coverage)*", FIRESIDE_MAQAO_COVERAGE_DEVIATION },
  { "deviation(time)*", FIRESIDE_MAQAO_TIME_DEVIATION },
  { "deviation(walltime)*", FIRESIDE_MAQAO_TIME_DEVIATION },
  { "exclusivecoverage*(%)", FIRESIDE_MAQAO_COVERAGE_OUTSIDE_LOOPS },
  { "exclusivetimew.r.t.walltime*(s)", FIRESIDE_MAQAO_TIME_OUTSIDE_LOOPS },
  { "maxexclusivetimeoverthreads*", FIRESIDE_MAQAO_IGNORED },
  { "", FIRESIDE_MAQAO_IGNORED },
};

/* Takes @letters off the start of @text, in any case and with any spaces between them. */
static gboolean
strip_letters (FiresideSpan *text, FiresideSpan letters)
{
  FiresideSpan rest = *text;

  for (gsize i = 0; i < letters.length; i++)
    {
      rest = fireside_span_trim (rest);
      if (rest.length == 0 || g_ascii_tolower (*rest.data) != letters.data[i])
        return FALSE;
      rest = fireside_span_between (rest.data + 1, fireside_span_end (rest));
    }

  *text = fireside_span_trim (rest);
  return TRUE;
}

static gboolean
match (FiresideSpan heading, const char *pattern, FiresideSpan *run)
{
  const char *star = strchrnul (pattern, '*');

  if (!strip_letters (&heading, fireside_span_between (pattern, star)))
    return FALSE;
  if (*star == '\0' ? heading.length > 0 : !fireside_span_strip_suffix (&heading, star + 1))
    return FALSE;

  *run = fireside_span_trim (heading);
  return TRUE;
}

FiresideMaqaoField
fireside_maqao_parse_heading (const char *heading, FiresideSpan *run)
{
  FiresideSpan text = fireside_span (heading);

  if (!strip_letters (&text, fireside_span ("inclusive")))
    strip_letters (&text, fireside_span ("inc_"));

  for (guint i = 0; i < G_N_ELEMENTS (headings); i++)
    if (match (text, headings[i].pattern, run))
      return headings[i].field;

  *run = FIRESIDE_NO_SPAN;
  return FIRESIDE_MAQAO_OTHER;
}
