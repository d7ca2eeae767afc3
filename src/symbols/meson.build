symbols_lib = static_library(
  'fireside-symbols',
  'fireside-binary.c',
  'fireside-dwarf.c',
  'fireside-elf-symbols.c',
  'fireside-module.c',
  'fireside-symbol-table.c',
  'fireside-text-symbols.c',
  'fireside-unwind-rule.c',
  dependencies: [model_dep, dw_dep, iberty_dep],
)

symbols_dep = declare_dependency(link_with: symbols_lib, dependencies: [model_dep, dw_dep])
