document_deps = [formats_dep, export_dep, record_dep, record_dep]

document_lib = static_library(
  'fireside-document',
  'fireside-build-step.c',
  'fireside-camera.c',
  'fireside-derived-origin.c',
  'fireside-document-jobs.c',
  'fireside-document-selection.c',
  'fireside-document-state.c',
  'fireside-document.c',
  'fireside-export-task.c',
  'fireside-file-origin.c',
  'fireside-gathering.c',
  'fireside-history.c',
  'fireside-loaded-origin.c',
  'fireside-origin.c',
  'fireside-output-tail.c',
  'fireside-query-edits.c',
  'fireside-ranges.c',
  'fireside-readings.c',
  'fireside-record-form.c',
  'fireside-row-list.c',
  'fireside-run-list.c',
  'fireside-stream-origin.c',
  'fireside-task.c',
  'fireside-watcher.c',
  dependencies: document_deps,
)

document_dep = declare_dependency(link_with: document_lib, dependencies: document_deps)
