document_deps = [formats_dep, render_dep]

document_lib = static_library(
  'fireside-document',
  'fireside-camera.c',
  'fireside-document.c',
  'fireside-export.c',
  'fireside-lineup.c',
  'fireside-origin.c',
  'fireside-results.c',
  'fireside-row-list.c',
  'fireside-task.c',
  'fireside-watcher.c',
  dependencies: document_deps,
)

document_dep = declare_dependency(link_with: document_lib, dependencies: document_deps)
