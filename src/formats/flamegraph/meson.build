formats_sources += files(
  'fireside-flamegraph-svg.c',
  'fireside-flamegraph-text.c',
)
