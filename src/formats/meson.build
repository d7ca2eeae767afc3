formats_sources = files(
  'fireside-decompressor.c',
  'fireside-files.c',
  'fireside-folded.c',
  'fireside-format.c',
  'fireside-frame-name.c',
  'fireside-input.c',
  'fireside-json-reader.c',
  'fireside-loader.c',
  'fireside-parallel.c',
  'fireside-source.c',
  'fireside-tidy.c',
  'fireside-timeline.c',
  'fireside-xml.c',
)

subdir('caliper')
subdir('flamegraph')
subdir('gprof')
subdir('maqao')
subdir('opreport')
subdir('perf-script')
subdir('writers')

formats_lib = static_library(
  'fireside-formats',
  formats_sources,
  dependencies: [analysis_dep, archive_dep, xml_dep, yajl_dep],
)

formats_dep = declare_dependency(link_with: formats_lib, dependencies: analysis_dep)
