fireside_cli = executable(
  'fireside-cli',
  'fireside-calls-verb.c',
  'fireside-command.c',
  'fireside-diff-verb.c',
  'fireside-export-verb.c',
  'fireside-info-verb.c',
  'fireside-json.c',
  'fireside-top-verb.c',
  'fireside-tree-verb.c',
  'main.c',
  dependencies: [formats_dep, render_dep, yajl_dep],
  install: true,
)
