src_include = include_directories('.')

# Each folder may use only those above it.
subdir('model')
subdir('analysis')
subdir('symbols')
subdir('formats')
subdir('render')
subdir('document')
subdir('cli')
if adwaita_dep.found()
  subdir('ui')
endif
