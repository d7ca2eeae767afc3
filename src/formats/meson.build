formats_sources = files(
  'fireside-decompressor.c',
  'fireside-files.c',
  'fireside-folded.c',
  'fireside-format.c',
  'fireside-frame-name.c',
  'fireside-input.c',
  'fireside-loader.c',
  'fireside-parallel.c',
  'fireside-source.c',
  'fireside-tidy.c',
  'fireside-xml.c',
)

subdir('caliper')
subdir('flamegraph')
subdir('gprof')
subdir('maqao')
subdir('opreport')
subdir('perf-script')

formats_lib = static_library(
  'fireside-formats',
  formats_sources,
  dependencies: [model_dep, gio_dep, archive_dep, xml_dep],
)

formats_dep = declare_dependency(link_with: formats_lib, dependencies: [model_dep, gio_dep])
