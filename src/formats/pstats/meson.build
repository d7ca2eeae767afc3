formats_sources += files(
  'fireside-marshal.c',
  'fireside-pstats-sampled.c',
  'fireside-pstats-text.c',
  'fireside-pstats.c',
)
