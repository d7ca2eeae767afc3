formats_sources += files(
  'fireside-jfr-chunk.c',
  'fireside-jfr-collections.c',
  'fireside-jfr-sampling.c',
  'fireside-jfr-signature.c',
  'fireside-jfr-waits.c',
  'fireside-jfr.c',
)
