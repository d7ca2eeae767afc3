formats_sources += files(
  'fireside-perf-report-graph.c',
  'fireside-perf-report-paste.c',
  'fireside-perf-report-row.c',
  'fireside-perf-report-run.c',
  'fireside-perf-report-table.c',
  'fireside-perf-report.c',
)
