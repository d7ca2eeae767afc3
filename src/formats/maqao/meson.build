formats_sources += files(
  'fireside-maqao-heading.c',
  'fireside-maqao-html.c',
  'fireside-maqao-run.c',
  'fireside-maqao-table.c',
  'fireside-maqao-text.c',
  'fireside-maqao.c',
)
