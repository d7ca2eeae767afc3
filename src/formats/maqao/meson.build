formats_sources += files(
  'fireside-maqao.c',
)
