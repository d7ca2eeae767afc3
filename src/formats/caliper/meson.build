formats_sources += files(
  'fireside-caliper-report.c',
  'fireside-caliper.c',
)
