formats_sources += files(
  'fireside-firefox-frames.c',
  'fireside-firefox-tables.c',
  'fireside-firefox-tracks.c',
  'fireside-firefox.c',
  'fireside-json-slabs.c',
  'fireside-samply-symbols.c',
)
