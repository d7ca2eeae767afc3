formats_sources += files(
  'fireside-callgrind-functions.c',
  'fireside-callgrind-graph.c',
  'fireside-callgrind-header.c',
  'fireside-callgrind-sites.c',
  'fireside-callgrind.c',
)
