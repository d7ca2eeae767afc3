ui_deps = [document_dep, adwaita_dep, source_view_dep, dependency('epoxy')]

ui_resources = gnome.compile_resources(
  'fireside-resources',
  'fireside.gresource.xml',
  source_dir: [meson.current_source_dir(), data_dir],
  c_name: 'fireside',
)

ui_lib = static_library(
  'fireside-ui',
  'bars/fireside-activity-strip.c',
  'bars/fireside-callout-bar.c',
  'bars/fireside-column-menu.c',
  'bars/fireside-filter-bar.c',
  'bars/fireside-query-bar.c',
  'bars/fireside-runs-popover.c',
  'bars/fireside-search-bar.c',
  'bars/fireside-threads-popover.c',
  'bars/fireside-transform-menu.c',
  'bars/fireside-verdict-bar.c',
  'details/fireside-code-page.c',
  'details/fireside-details-overview.c',
  'details/fireside-details-section.c',
  'details/fireside-details-selection.c',
  'details/fireside-details.c',
  'details/fireside-highlighter.c',
  'details/fireside-listing-widget.c',
  'details/fireside-measure-grid.c',
  'details/fireside-strand-chart.c',
  'flame/fireside-flame-input.c',
  'flame/fireside-flame-minimap.c',
  'flame/fireside-flame-pane.c',
  'flame/fireside-flame-widget.c',
  'graph/fireside-graph-input.c',
  'graph/fireside-graph-page.c',
  'graph/fireside-graph-widget.c',
  'shell/fireside-application.c',
  'shell/fireside-compare-menu.c',
  'shell/fireside-export-dialog.c',
  'shell/fireside-pair-dialog.c',
  'shell/fireside-record-dialog.c',
  'shell/fireside-renderer.c',
  'shell/fireside-start-page.c',
  'shell/fireside-tab-actions.c',
  'shell/fireside-tab.c',
  'shell/fireside-view-widgets.c',
  'shell/fireside-window-open.c',
  'shell/fireside-window-record.c',
  'shell/fireside-window-save.c',
  'shell/fireside-window.c',
  'table/fireside-functions-page.c',
  'table/fireside-name-cell.c',
  'table/fireside-sheet-view.c',
  'table/fireside-tree-page.c',
  'table/fireside-value-cell.c',
  'timeline/fireside-timeline-input.c',
  'timeline/fireside-timeline-page.c',
  'timeline/fireside-timeline-widget.c',
  'widgets/fireside-canvas.c',
  'widgets/fireside-cell-text.c',
  'widgets/fireside-compat.c',
  'widgets/fireside-legend.c',
  'widgets/fireside-picture-widget.c',
  'widgets/fireside-recent.c',
  'widgets/fireside-scrollable.c',
  'widgets/fireside-settings.c',
  'widgets/fireside-share.c',
  'widgets/fireside-snapshot.c',
  'widgets/fireside-view-page.c',
  'widgets/fireside-wrap-box.c',
  ui_resources,
  dependencies: ui_deps,
)

# Whole, because nothing refers to the resources but their constructor.
ui_dep = declare_dependency(link_whole: ui_lib, dependencies: ui_deps)

# Compiled beside the program, which can then run from the build folder.
schema = app_id + '.gschema.xml'
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
gnome.post_install(glib_compile_schemas: true)

fireside = executable(
  'fireside',
  'main.c',
  dependencies: ui_dep,
  link_depends: compiled_schemas,
  install: true,
)
