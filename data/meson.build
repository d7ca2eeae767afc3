data_dir = meson.current_source_dir()

if adwaita_dep.found()
  subdir('desktop')
endif
