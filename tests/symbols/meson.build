sample_folder = meson.current_source_dir() / '..' / 'fixtures' / 'symbols'
sample_sources = []
foreach name : ['frames.s', 'names.cpp', 'shop.c', 'till.c', 'weigh.h']
  sample_sources += files(sample_folder / name)
endforeach

# These are built without the project's flags, which would change their code.
samples = custom_target(
  'samples',
  output: 'samples',
  command: [find_program('make-samples.sh'), sample_folder, '@OUTPUT@', cc.cmd_array()],
  depend_files: [sample_sources, 'make-samples.sh'],
  build_by_default: true,
)

symbols_util_dep = declare_dependency(
  link_with: static_library('symbols-util', 'symbols-util.c', dependencies: symbols_dep),
  dependencies: symbols_dep,
)

foreach name : ['debug-files', 'disassembler', 'dwarf', 'elf-symbols', 'symbol-table', 'text-symbols', 'unwind-rule']
  program = executable('symbols-' + name, 'test-' + name + '.c', dependencies: symbols_util_dep)
  test(name, program, suite: 'symbols', env: test_env, protocol: 'tap', depends: samples)
endforeach
