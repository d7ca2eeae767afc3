model_deps = [base_dep]

model_lib = static_library(
  'fireside-model',
  'fireside-address-copier.c',
  'fireside-builder-addresses.c',
  'fireside-builder-columns.c',
  'fireside-builder-merger.c',
  'fireside-builder-metrics.c',
  'fireside-builder-tracks.c',
  'fireside-builder.c',
  'fireside-members.c',
  'fireside-name.c',
  'fireside-path.c',
  'fireside-profile.c',
  'fireside-reverse.c',
  'fireside-slice.c',
  'fireside-stack-tree.c',
  dependencies: model_deps,
)

model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
