formats_sources += files(
  'fireside-opreport.c',
)
