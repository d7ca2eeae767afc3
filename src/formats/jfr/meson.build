formats_sources += files('fireside-jfr-chunk.c', 'fireside-jfr.c')
