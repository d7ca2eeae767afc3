formats_sources += files(
  'fireside-caliper.c',
)
