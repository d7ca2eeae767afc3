symbols_lib = static_library(
  'fireside-symbols',
  'fireside-symbol-table.c',
  dependencies: model_dep,
)

symbols_dep = declare_dependency(link_with: symbols_lib, dependencies: model_dep)
