formats_sources += files(
  'fireside-perf-script-events.c',
  'fireside-perf-script-layout.c',
  'fireside-perf-script-line.c',
  'fireside-perf-script-stacks.c',
  'fireside-perf-script.c',
)
