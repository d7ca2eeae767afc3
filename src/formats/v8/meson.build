formats_sources += files(
  'fireside-chrome-trace.c',
  'fireside-cpuprofile.c',
  'fireside-trace-markers.c',
  'fireside-trace-samples.c',
  'fireside-trace-threads.c',
  'fireside-v8-decoder.c',
  'fireside-v8-prof-text.c',
  'fireside-v8-profile.c',
)
