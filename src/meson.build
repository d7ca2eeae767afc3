src_include = include_directories('.')

# Each folder may use only those above it, which .ci/check-layers checks.
subdir('base')
subdir('model')
subdir('symbols')
subdir('analysis')
subdir('io')
subdir('formats')
subdir('render')
subdir('views')
subdir('export')
subdir('record')
subdir('document')
subdir('cli')
if adwaita_dep.found()
  subdir('ui')
endif
