/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/saved/fireside-saved-schema.h"

#include "model/fireside-tracks.h"

/* Enums are stored as these words, so that their numbers are free to change. */

static const char *const kinds[] = {
  [FIRESIDE_KIND_NATIVE] = "native", [FIRESIDE_KIND_KERNEL] = "kernel",
  [FIRESIDE_KIND_JIT] = "jit",       [FIRESIDE_KIND_UNKNOWN] = "unknown",
  [FIRESIDE_KIND_GROUP] = "group",   NULL,
};

static const char *const units[] = {
  [FIRESIDE_UNIT_COUNT] = "count",
  [FIRESIDE_UNIT_SECONDS] = "seconds",
  [FIRESIDE_UNIT_BYTES] = "bytes",
  [FIRESIDE_UNIT_PERCENT] = "percent",
  NULL,
};

static const char *const evidences[] = {
  [FIRESIDE_EVIDENCE_STACKS] = "stacks",
  [FIRESIDE_EVIDENCE_ARCS] = "arcs",
  [FIRESIDE_EVIDENCE_FLAT] = "flat",
  [FIRESIDE_EVIDENCE_LOOSE] = "loose",
  NULL,
};

static const char *const sum_kinds[] = {
  [FIRESIDE_SUM_NONE] = "none",
  [FIRESIDE_SUM_WHOLE] = "whole",
  [FIRESIDE_SUM_SERIES] = "series",
  [FIRESIDE_SUM_BATCH] = "batch",
  NULL,
};

static const char *const module_types[] = {
  [FIRESIDE_MODULE_FILE] = "file",
  [FIRESIDE_MODULE_LINKED] = "linked",
  [FIRESIDE_MODULE_BY_SYMBOL] = "by-symbol",
  [FIRESIDE_MODULE_RELATIVE] = "relative",
  [FIRESIDE_MODULE_KERNEL] = "kernel",
  [FIRESIDE_MODULE_JIT] = "jit",
  NULL,
};

static const char *const column_types[] = {
  [FIRESIDE_COLUMN_COUNT] = "count",     [FIRESIDE_COLUMN_NUMBER] = "number",
  [FIRESIDE_COLUMN_SECONDS] = "seconds", [FIRESIDE_COLUMN_PERCENT] = "percent",
  [FIRESIDE_COLUMN_TEXT] = "text",       NULL,
};

static const char *const states[] = {
  [FIRESIDE_RUNNING] = "running",
  [FIRESIDE_PREEMPTED] = "preempted",
  [FIRESIDE_BLOCKED] = "blocked",
  NULL,
};

/* clang-format off */
#define WIDTH(row, field) \
  (sizeof (((row *) NULL)->field) == 8 ? FIRESIDE_FIELD_64_BITS : FIRESIDE_FIELD_32_BITS)
#define NUMBER(row, field) { WIDTH (row, field), offsetof (row, field) }
#define RISING_NUMBER(row, field) { WIDTH (row, field), offsetof (row, field), .is_rising = TRUE }
#define BOOLEAN(row, field) { FIRESIDE_FIELD_FLAG, offsetof (row, field) }
#define FLAG(row, field, bit) { FIRESIDE_FIELD_FLAG, offsetof (row, field), bit }
#define WORD(row, field, list) { FIRESIDE_FIELD_WORD, offsetof (row, field), .words = (list) }
#define ID(row, field, table) { FIRESIDE_FIELD_ID, offsetof (row, field), FIRESIDE_SAVED_##table }
#define RISING_ID(row, field, table) \
  { FIRESIDE_FIELD_ID, offsetof (row, field), FIRESIDE_SAVED_##table, .is_rising = TRUE }
#define OPTIONAL_ID(row, field, table) \
  { FIRESIDE_FIELD_ID, offsetof (row, field), FIRESIDE_SAVED_##table, .is_optional = TRUE }
#define TEXT(row, field, role) \
  { FIRESIDE_FIELD_TEXT, offsetof (row, field), FIRESIDE_TEXT_##role, .is_rising = TRUE }
#define OPTIONAL_TEXT(row, field, role) \
  { FIRESIDE_FIELD_TEXT, offsetof (row, field), FIRESIDE_TEXT_##role, .is_optional = TRUE }
#define SPAN(row, field, role) \
  { FIRESIDE_FIELD_SPAN, offsetof (row, field), FIRESIDE_TEXT_##role, .is_optional = TRUE }
#define FIELDS(fields) fields, G_N_ELEMENTS (fields)

static const FiresideField functions[] = {
  TEXT (FiresideFunction, name, VERBATIM),
  OPTIONAL_TEXT (FiresideFunction, module, MODULE),
  OPTIONAL_TEXT (FiresideFunction, file, FILE),
  OPTIONAL_TEXT (FiresideFunction, signature, NAME),
  NUMBER (FiresideFunction, line),
  NUMBER (FiresideFunction, variant),
  WORD (FiresideFunction, kind, kinds),
};

static const FiresideField locations[] = {
  OPTIONAL_TEXT (FiresideLocation, file, FILE),
  NUMBER (FiresideLocation, line),
  BOOLEAN (FiresideLocation, is_inlined),
  NUMBER (FiresideLocation, holder),
};

static const FiresideField stacks[] = {
  RISING_ID (FiresideStack, parent, STACKS),
  ID (FiresideStack, function, FUNCTIONS),
  ID (FiresideStack, location, LOCATIONS),
};

static const FiresideField members[] = {
  TEXT (FiresideMember, name, NAME),
  OPTIONAL_TEXT (FiresideMember, short_name, NAME),
  OPTIONAL_TEXT (FiresideMember, file_name, PROSE),
  BOOLEAN (FiresideMember, is_cut_off),
};

static const FiresideField threads[] = {
  OPTIONAL_TEXT (FiresideThread, name, NAME),
  NUMBER (FiresideThread, pid),
  NUMBER (FiresideThread, tid),
  OPTIONAL_TEXT (FiresideThread, labels, NAME),
  OPTIONAL_ID (FiresideThread, member, MEMBERS),
};

static const FiresideField modules[] = {
  SPAN (FiresideRecordedModule, info.path, MODULE),
  SPAN (FiresideRecordedModule, info.build_id, VERBATIM),
  WORD (FiresideRecordedModule, info.type, module_types),
  NUMBER (FiresideRecordedModule, info.inode),
  NUMBER (FiresideRecordedModule, info.generation),
  NUMBER (FiresideRecordedModule, info.recorded),
  SPAN (FiresideRecordedModule, info.anchor, VERBATIM),
  NUMBER (FiresideRecordedModule, info.anchor_address),
};

static const FiresideField frames[] = {
  ID (FiresideFrame, function, FUNCTIONS),
  ID (FiresideFrame, location, LOCATIONS),
};

static const FiresideField sites[] = {
  RISING_NUMBER (FiresideSite, address),
  ID (FiresideSite, module, MODULES),
  NUMBER (FiresideSite, offset),
  RISING_ID (FiresideSite, first_frame, FRAMES),
  NUMBER (FiresideSite, n_frames),
};

static const FiresideField traces[] = {
  RISING_ID (FiresideTrace, parent, TRACES),
  OPTIONAL_ID (FiresideTrace, site, SITES),
};

static const FiresideField metrics[] = {
  TEXT (FiresideSavedMetric, metric.name, VERBATIM),
  OPTIONAL_TEXT (FiresideSavedMetric, metric.title, PROSE),
  WORD (FiresideSavedMetric, metric.unit, units),
  NUMBER (FiresideSavedMetric, metric.decimals),
  WORD (FiresideSavedMetric, metric.evidence, evidences),
  NUMBER (FiresideSavedMetric, metric.total),
  FLAG (FiresideSavedMetric, metric.total_flags, FIRESIDE_TOTAL_ESTIMATED),
  FLAG (FiresideSavedMetric, metric.total_flags, FIRESIDE_TOTAL_CUT),
  NUMBER (FiresideSavedMetric, metric.baseline),
  OPTIONAL_ID (FiresideSavedMetric, metric.sample_metric, METRICS),
  OPTIONAL_TEXT (FiresideSavedMetric, metric.period.event, VERBATIM),
  WORD (FiresideSavedMetric, metric.period.unit, units),
  NUMBER (FiresideSavedMetric, metric.period.amount),
  NUMBER (FiresideSavedMetric, metric.grain),
  BOOLEAN (FiresideSavedMetric, metric.is_derived),
  BOOLEAN (FiresideSavedMetric, metric.is_exact),
  BOOLEAN (FiresideSavedMetric, metric.is_duration),
  ID (FiresideSavedMetric, leader, METRICS),
  BOOLEAN (FiresideSavedMetric, has_weights),
};

static const FiresideField run[] = {
  TEXT (FiresideSavedRun, format, VERBATIM),
  OPTIONAL_TEXT (FiresideSavedRun, file_name, PROSE),
  OPTIONAL_TEXT (FiresideSavedRun, name, PROSE),
  OPTIONAL_TEXT (FiresideSavedRun, title, PROSE),
  ID (FiresideSavedRun, default_metric, METRICS),
  WORD (FiresideSavedRun, sum_kind, sum_kinds),
  NUMBER (FiresideSavedRun, process),
  NUMBER (FiresideSavedRun, duration),
  NUMBER (FiresideSavedRun, first_time),
  NUMBER (FiresideSavedRun, last_time),
  BOOLEAN (FiresideSavedRun, is_cut_off),
  BOOLEAN (FiresideSavedRun, is_slice),
  BOOLEAN (FiresideSavedRun, lacks_callers),
};

static const FiresideField samples[] = {
  RISING_ID (FiresideSample, stack, STACKS),
  OPTIONAL_ID (FiresideSample, thread, THREADS),
  RISING_NUMBER (FiresideSample, time),
};

static const FiresideField sample_traces[] = {
  { FIRESIDE_FIELD_ID, 0, FIRESIDE_SAVED_TRACES, .is_rising = TRUE },
};

static const FiresideField weights[] = {
  { FIRESIDE_FIELD_64_BITS },
};

static const FiresideField rows[] = {
  RISING_ID (FiresideRow, function, FUNCTIONS),
  OPTIONAL_ID (FiresideRow, thread, THREADS),
  NUMBER (FiresideRow, self),
  NUMBER (FiresideRow, total),
  NUMBER (FiresideRow, total_max),
};

static const FiresideField arcs[] = {
  RISING_ID (FiresideArc, caller, FUNCTIONS),
  ID (FiresideArc, callee, FUNCTIONS),
  NUMBER (FiresideArc, calls),
  NUMBER (FiresideArc, cost),
};

static const FiresideField lines[] = {
  RISING_ID (FiresideLineCost, function, FUNCTIONS),
  RISING_ID (FiresideLineCost, file, LOCATIONS),
  RISING_NUMBER (FiresideLineCost, line),
  BOOLEAN (FiresideLineCost, is_in_calls),
  NUMBER (FiresideLineCost, cost),
};

static const FiresideField portions[] = {
  NUMBER (FiresidePortion, total),
  FLAG (FiresidePortion, total_flags, FIRESIDE_TOTAL_ESTIMATED),
  FLAG (FiresidePortion, total_flags, FIRESIDE_TOTAL_CUT),
  NUMBER (FiresidePortion, samples.first),
  NUMBER (FiresidePortion, samples.end),
  NUMBER (FiresidePortion, rows.first),
  NUMBER (FiresidePortion, rows.end),
  NUMBER (FiresidePortion, arcs.first),
  NUMBER (FiresidePortion, arcs.end),
  NUMBER (FiresidePortion, lines.first),
  NUMBER (FiresidePortion, lines.end),
};

static const FiresideField site_costs[] = {
  RISING_ID (FiresideSiteCost, site, SITES),
  OPTIONAL_ID (FiresideSiteCost, thread, THREADS),
  NUMBER (FiresideSiteCost, self),
  NUMBER (FiresideSiteCost, calls),
};

static const FiresideField site_terms[] = {
  ID (FiresideSiteTerm, metric, METRICS),
  NUMBER (FiresideSiteTerm, factor),
};

static const FiresideField columns[] = {
  TEXT (FiresideColumn, id, VERBATIM),
  TEXT (FiresideColumn, title, VERBATIM),
  WORD (FiresideColumn, type, column_types),
};

static const FiresideField cells[] = {
  NUMBER (FiresideCell, number),
  OPTIONAL_TEXT (FiresideCell, text, PROSE),
};

static const FiresideField facts[] = {
  TEXT (FiresideFact, label, PROSE),
  TEXT (FiresideFact, value, PROSE),
};

static const FiresideField notes[] = {
  TEXT (FiresideSavedNote, text, PROSE),
  BOOLEAN (FiresideSavedNote, is_aside),
};

static const FiresideField spells[] = {
  RISING_NUMBER (FiresideSpell, start),
  RISING_NUMBER (FiresideSpell, end),
  ID (FiresideSpell, thread, THREADS),
  ID (FiresideSpell, stack, STACKS),
  WORD (FiresideSpell, state, states),
};

static const FiresideField markers[] = {
  RISING_NUMBER (FiresideMarker, start),
  RISING_NUMBER (FiresideMarker, end),
  TEXT (FiresideMarker, name, PROSE),
  OPTIONAL_TEXT (FiresideMarker, group, NAME),
  OPTIONAL_TEXT (FiresideMarker, detail, PROSE),
  OPTIONAL_ID (FiresideMarker, thread, THREADS),
  BOOLEAN (FiresideMarker, is_partial),
};

static const FiresideField counters[] = {
  TEXT (FiresideCounter, name, NAME),
  WORD (FiresideCounter, unit, units),
  NUMBER (FiresideCounter, pid),
};

static const FiresideField points[] = {
  RISING_NUMBER (FiresideCounterPoint, time),
  NUMBER (FiresideCounterPoint, value),
};

static const FiresideSavedLayout layouts[FIRESIDE_SAVED_N_TABLES] = {
  [FIRESIDE_SAVED_FUNCTIONS] = { "FUNC", sizeof (FiresideFunction), FIELDS (functions) },
  [FIRESIDE_SAVED_LOCATIONS] = { "LOCN", sizeof (FiresideLocation), FIELDS (locations), 1 },
  [FIRESIDE_SAVED_STACKS] = { "STAK", sizeof (FiresideStack), FIELDS (stacks), 1 },
  [FIRESIDE_SAVED_MEMBERS] = { "MEMB", sizeof (FiresideMember), FIELDS (members) },
  [FIRESIDE_SAVED_THREADS] = { "THRD", sizeof (FiresideThread), FIELDS (threads) },
  [FIRESIDE_SAVED_MODULES] = { "MODL", sizeof (FiresideRecordedModule), FIELDS (modules) },
  [FIRESIDE_SAVED_FRAMES] = { "FRAM", sizeof (FiresideFrame), FIELDS (frames) },
  [FIRESIDE_SAVED_SITES] = { "SITE", sizeof (FiresideSite), FIELDS (sites) },
  [FIRESIDE_SAVED_TRACES] = { "TRAC", sizeof (FiresideTrace), FIELDS (traces), 1 },
  [FIRESIDE_SAVED_METRICS] = { "METR", sizeof (FiresideSavedMetric), FIELDS (metrics) },
  [FIRESIDE_SAVED_RUN] = { "PROF", sizeof (FiresideSavedRun), FIELDS (run) },
  [FIRESIDE_SAVED_SAMPLES] = { "SAMP", sizeof (FiresideSample), FIELDS (samples) },
  [FIRESIDE_SAVED_SAMPLE_TRACES] = { "STRC", sizeof (guint32), FIELDS (sample_traces) },
  [FIRESIDE_SAVED_WEIGHTS] = { "WGHT", sizeof (FiresideCost), FIELDS (weights) },
  [FIRESIDE_SAVED_ROWS] = { "ROWS", sizeof (FiresideRow), FIELDS (rows) },
  [FIRESIDE_SAVED_ARCS] = { "ARCS", sizeof (FiresideArc), FIELDS (arcs) },
  [FIRESIDE_SAVED_LINES] = { "LINE", sizeof (FiresideLineCost), FIELDS (lines) },
  [FIRESIDE_SAVED_PORTIONS] = { "PORT", sizeof (FiresidePortion), FIELDS (portions) },
  [FIRESIDE_SAVED_SITE_COSTS] = { "SCST", sizeof (FiresideSiteCost), FIELDS (site_costs) },
  [FIRESIDE_SAVED_SITE_TERMS] = { "STRM", sizeof (FiresideSiteTerm), FIELDS (site_terms) },
  [FIRESIDE_SAVED_COLUMNS] = { "COLS", sizeof (FiresideColumn), FIELDS (columns) },
  [FIRESIDE_SAVED_CELLS] = { "CELL", sizeof (FiresideCell), FIELDS (cells) },
  [FIRESIDE_SAVED_FACTS] = { "FACT", sizeof (FiresideFact), FIELDS (facts) },
  [FIRESIDE_SAVED_NOTES] = { "NOTE", sizeof (FiresideSavedNote), FIELDS (notes) },
  [FIRESIDE_SAVED_SPELLS] = { "SPEL", sizeof (FiresideSpell), FIELDS (spells) },
  [FIRESIDE_SAVED_MARKERS] = { "MARK", sizeof (FiresideMarker), FIELDS (markers) },
  [FIRESIDE_SAVED_COUNTERS] = { "CNTR", sizeof (FiresideCounter), FIELDS (counters) },
  [FIRESIDE_SAVED_POINTS] = { "PNTS", sizeof (FiresideCounterPoint), FIELDS (points) },
};
/* clang-format on */

const FiresideSavedLayout *
fireside_saved_get_layout (FiresideSavedTable table)
{
  return &layouts[table];
}
