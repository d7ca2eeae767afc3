formats_sources += files(
  'fireside-pprof-names.c',
  'fireside-pprof-parts.c',
  'fireside-pprof-tables.c',
  'fireside-pprof-text.c',
  'fireside-pprof.c',
)
