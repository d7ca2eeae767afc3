formats_sources += files(
  'fireside-callgrind-graph.c',
  'fireside-callgrind-header.c',
  'fireside-callgrind.c',
)
