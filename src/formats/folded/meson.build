formats_sources += files('fireside-folded-stacks.c', 'fireside-folded.c')
