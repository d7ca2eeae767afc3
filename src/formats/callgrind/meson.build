formats_sources += files(
  'fireside-callgrind-annotate.c',
  'fireside-callgrind-annotation.c',
  'fireside-callgrind-functions.c',
  'fireside-callgrind-graph.c',
  'fireside-callgrind-header.c',
  'fireside-callgrind-sites.c',
  'fireside-callgrind.c',
)
