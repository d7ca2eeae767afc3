formats_sources = files(
  'common/fireside-addresses.c',
  'common/fireside-code-runs.c',
  'common/fireside-cost-table.c',
  'common/fireside-event-stack.c',
  'common/fireside-frame-name.c',
  'common/fireside-idle.c',
  'common/fireside-indented-tree.c',
  'common/fireside-listing-line.c',
  'common/fireside-listing-text.c',
  'common/fireside-listing.c',
  'common/fireside-marker-pairs.c',
  'common/fireside-namesakes.c',
  'common/fireside-parent-links.c',
  'common/fireside-perf-event.c',
  'common/fireside-perf-waits.c',
  'common/fireside-printed-table.c',
  'common/fireside-stack-prints.c',
  'common/fireside-units.c',
  'common/fireside-valgrind-stack.c',
  'common/fireside-wait-stacks.c',
  'fireside-async-profiler-html.c',
  'fireside-cali-json.c',
  'fireside-dhat.c',
  'fireside-format.c',
  'fireside-ghc-prof.c',
  'fireside-heaptrack.c',
  'fireside-instruments-text.c',
  'fireside-loader.c',
  'fireside-macos-sample.c',
  'fireside-massif.c',
  'fireside-nvidia-summary.c',
  'fireside-reading.c',
  'fireside-rprof.c',
  'fireside-speedscope.c',
  'fireside-stack-counts.c',
  'fireside-stackprof.c',
  'fireside-tau.c',
  'fireside-unsupported.c',
  'fireside-visual-studio.c',
  'fireside-vtune.c',
  'fireside-xctrace.c',
  'fireside-xhprof.c',
)

subdir('caliper')
subdir('callgrind')
subdir('firefox')
subdir('flamegraph')
subdir('folded')
subdir('gprof')
subdir('jfr')
subdir('maqao')
subdir('opreport')
subdir('perf-data')
subdir('perf-report')
subdir('perf-script')
subdir('pprof')
subdir('pstats')
subdir('saved')
subdir('sysprof')
subdir('v8')
subdir('writers')

formats_lib = static_library(
  'fireside-formats',
  formats_sources,
  dependencies: [analysis_dep, io_dep, symbols_dep, xml_dep, zstd_dep],
)

formats_dep = declare_dependency(link_with: formats_lib, dependencies: [analysis_dep, io_dep])
