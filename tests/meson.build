test_env = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'gc-friendly',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
}

test_util_deps = [analysis_dep, formats_dep]
test_util_dep = declare_dependency(
  link_with: static_library('test-util', 'test-util.c', 'test-dump.c', 'test-exercise.c', dependencies: test_util_deps),
  include_directories: include_directories('.'),
  dependencies: test_util_deps,
)

document_util_deps = [test_util_dep, document_dep]
document_util_dep = declare_dependency(
  link_with: static_library(
    'document-util',
    'document/document-util.c',
    dependencies: document_util_deps,
  ),
  dependencies: document_util_deps,
)

# Each name is a program SUITE/test-NAME.c.
suites = {
  'model': ['builder', 'name', 'path', 'sort', 'span', 'stack-tree'],
  'analysis': [
    'arcs',
    'call-tree',
    'causes',
    'comparison',
    'flame-layout',
    'function-table',
    'matching',
    'noise',
    'ownership',
    'query',
    'reversal',
    'soundness',
    'transforms',
    'trend',
  ],
  'formats': [
    'apple',
    'caliper',
    'callgrind',
    'callgrind-annotate',
    'claims',
    'cuts',
    'findings',
    'firefox',
    'flamegraph-svg',
    'flamegraph-text',
    'folded',
    'gprof',
    'jfr',
    'loader',
    'maqao',
    'opreport',
    'parallel',
    'perf-report',
    'perf-report-graphs',
    'perf-script',
    'pprof',
    'printed-tables',
    'printed-reports',
    'pstats',
    'round-trip',
    'runtimes',
    'saved',
    'speedscope',
    'stack-counts',
    'stack-readers',
    'threads',
    'tracks',
    'v8',
  ],
  'render': ['elapsed', 'memory', 'number', 'picture', 'verdict'],
  'document': ['camera', 'document', 'history', 'investigation', 'run-list', 'sides', 'source-file'],
}

suite_deps = {'formats': zstd_dep, 'render': export_dep, 'document': document_util_dep}

foreach suite, names : suites
  foreach name : names
    source = suite / 'test-' + name + '.c'
    deps = [test_util_dep, suite_deps.get(suite, [])]
    program = executable(suite + '-' + name, source, dependencies: deps)
    test(name, program, suite: suite, env: test_env, protocol: 'tap', timeout: 120)
  endforeach
endforeach

subdir('symbols')

# The exit status decides for these, and 77 skips. .ci/count-tests counts each TAP line that a
# program prints as a case, whatever its protocol, and a program that prints none as one case.
script_options = {'env': test_env, 'protocol': 'exitcode', 'timeout': 120}
scripts = [
  'asm',
  'bad_input',
  'cli',
  'convert',
  'diff',
  'export',
  'files',
  'graph',
  'hpc',
  'html',
  'identity',
  'inlining',
  'measures',
  'passed_round',
  'perf_data',
  'perf_records',
  'perf_waits',
  'query',
  'record',
  'recordings',
  'sums',
  'saving',
  'source',
  'trend',
]
foreach name : scripts
  test(
    name,
    find_program('python3'),
    args: ['-B', files('cli/test_' + name + '.py'), fireside_cli],
    suite: 'cli',
    kwargs: script_options,
  )
endforeach
test('corpus', find_program('corpus.sh'), args: fireside_cli, suite: 'corpus', kwargs: script_options)

# A suite that cannot run is reported as skipped.
skip = find_program('skip.sh')
if adwaita_dep.found()
  subdir('ui')
  subdir('bench')
else
  test('window', skip, args: 'the window is not built', suite: 'ui')
endif

executable(
  'fuzz-load',
  'fuzz/fuzz-load.c',
  dependencies: test_util_dep,
  link_args: get_option('fuzzer') ? '-fsanitize=fuzzer' : [],
  build_by_default: get_option('fuzzer'),
)

# For .ci/check-threads.
shared_module('tsan-glib', 'tsan-glib.c', dependencies: gio_dep, build_by_default: false)
