formats_sources += files(
  'fireside-flamegraph-export.c',
  'fireside-flamegraph-frames.c',
  'fireside-flamegraph-nesting.c',
  'fireside-flamegraph-svg.c',
  'fireside-flamegraph-text.c',
  'fireside-flamegraph-tooltip.c',
)
