record_lib = static_library(
  'fireside-record',
  'fireside-guard.c',
  'fireside-native-profilers.c',
  'fireside-perf-profiler.c',
  'fireside-profiler.c',
  'fireside-program.c',
  'fireside-recording.c',
  'fireside-runtime-profilers.c',
  dependencies: formats_dep,
)

record_dep = declare_dependency(link_with: record_lib, dependencies: formats_dep)
