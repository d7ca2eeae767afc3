symbols_lib = static_library(
  'fireside-symbols',
  'fireside-binary.c',
  'fireside-code.c',
  'fireside-demangle.c',
  'fireside-disassembler.c',
  'fireside-dwarf-functions.c',
  'fireside-dwarf-spelling.c',
  'fireside-dwarf-tree.c',
  'fireside-dwarf.c',
  'fireside-elf-file.c',
  'fireside-elf-symbols.c',
  'fireside-module.c',
  'fireside-namer.c',
  'fireside-symbol-table.c',
  'fireside-text-symbols.c',
  'fireside-unwind-rule.c',
  dependencies: [model_dep, gio_dep, archive_dep, dw_dep, iberty_dep, deflate_dep],
)

symbols_dep = declare_dependency(link_with: symbols_lib, dependencies: [model_dep, dw_dep])
