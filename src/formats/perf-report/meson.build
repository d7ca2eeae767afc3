formats_sources += files('fireside-perf-report-row.c', 'fireside-perf-report.c')
