test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'gc-friendly',
  'GIO_USE_VFS': 'local',
  'LC_ALL': 'C.UTF-8',
})

test_util_deps = [analysis_dep, formats_dep]
test_util_dep = declare_dependency(
  link_with: static_library('test-util', 'test-util.c', dependencies: test_util_deps),
  include_directories: include_directories('.'),
  dependencies: test_util_deps,
)

# Each name is a program SUITE/test-NAME.c.
suites = {
  'model': ['builder', 'span'],
  'analysis': ['arcs', 'call-graph', 'flame-layout', 'function-table', 'query'],
  'formats': [
    'caliper',
    'flamegraph-svg',
    'flamegraph-text',
    'folded',
    'gprof',
    'loader',
    'maqao',
    'opreport',
    'parallel',
    'perf-script',
  ],
}

foreach suite, names : suites
  foreach name : names
    source = suite / 'test-' + name + '.c'
    program = executable('test-' + name, source, dependencies: test_util_dep)
    test(name, program, suite: suite, env: test_env, protocol: 'tap', timeout: 120)
  endforeach
endforeach
