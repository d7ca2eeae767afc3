analysis_lib = static_library(
  'fireside-analysis',
  'fireside-analysis.c',
  'fireside-arc-walk.c',
  'fireside-arcs.c',
  'fireside-call-graph.c',
  'fireside-calls.c',
  'fireside-catalog.c',
  'fireside-estimate.c',
  'fireside-flame-layout.c',
  'fireside-function-list.c',
  'fireside-function-table.c',
  'fireside-inversion.c',
  'fireside-outline.c',
  'fireside-query.c',
  'fireside-run-setup.c',
  'fireside-search.c',
  'fireside-stack-set.c',
  'fireside-top-down.c',
  'fireside-transform.c',
  dependencies: [model_dep, gio_dep],
)

analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: [model_dep, gio_dep])
