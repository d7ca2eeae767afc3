base_deps = [declare_dependency(include_directories: src_include), glib_dep, xxhash_dep, math_dep]

base_lib = static_library(
  'fireside-base',
  'fireside-digest-map.c',
  'fireside-error.c',
  'fireside-id-map.c',
  'fireside-index.c',
  'fireside-large-array.c',
  'fireside-sort.c',
  'fireside-span.c',
  'fireside-string-pool.c',
  'fireside-workers.c',
  dependencies: base_deps,
)

base_dep = declare_dependency(link_with: base_lib, dependencies: base_deps)
