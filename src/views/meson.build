views_lib = static_library(
  'fireside-views',
  'fireside-bars-view.c',
  'fireside-chart-view.c',
  'fireside-diff-view.c',
  'fireside-flame-view.c',
  'fireside-flames.c',
  'fireside-functions-view.c',
  'fireside-graph-view.c',
  'fireside-hot-path.c',
  'fireside-parts.c',
  'fireside-presentation.c',
  'fireside-rows-picture.c',
  'fireside-sandwich-view.c',
  'fireside-side-by-side-view.c',
  'fireside-tree-view.c',
  'fireside-trend-view.c',
  'fireside-view-state-variant.c',
  'fireside-view-state.c',
  'fireside-view.c',
  dependencies: render_dep,
)

views_dep = declare_dependency(link_with: views_lib, dependencies: render_dep)
