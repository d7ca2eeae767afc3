formats_sources += files(
  'fireside-saved-privacy.c',
  'fireside-saved-run.c',
  'fireside-saved-schema.c',
  'fireside-saved-tables.c',
  'fireside-saved-writer.c',
  'fireside-saved.c',
)
