formats_sources += files(
  'fireside-opreport-bare.c',
  'fireside-opreport-calls.c',
  'fireside-opreport-common.c',
  'fireside-opreport-details.c',
  'fireside-opreport-preamble.c',
  'fireside-opreport-syntax.c',
  'fireside-opreport-table.c',
  'fireside-opreport-text.c',
  'fireside-opreport-xml.c',
  'fireside-opreport.c',
)
