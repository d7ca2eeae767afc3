formats_sources += files(
  'fireside-gprof.c',
)
