formats_sources += files('fireside-sysprof-names.c', 'fireside-sysprof.c')
