formats_sources += files(
  'fireside-sysprof-names.c',
  'fireside-sysprof-tracks.c',
  'fireside-sysprof.c',
)
