formats_sources += files(
  'fireside-folded-writer.c',
  'fireside-ledger.c',
  'fireside-pprof-writer.c',
  'fireside-speedscope-writer.c',
)
