formats_sources += files('fireside-pprof-tables.c', 'fireside-pprof.c')
