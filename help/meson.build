install_man('fireside-cli.1')
completions = get_option('datadir') / 'bash-completion' / 'completions'
install_data('completion.bash', rename: 'fireside-cli', install_dir: completions)

if adwaita_dep.found()
  install_man('fireside.1')
  install_symlink('fireside', pointing_to: 'fireside-cli', install_dir: completions)

  help_dir = get_option('datadir') / 'help/C/fireside'
  pages = [
    'compare',
    'export',
    'find-change',
    'find-slow',
    'guard',
    'index',
    'many-runs',
    'narrow',
    'open',
    'profilers',
    'record',
    'save',
    'shortcuts',
    'views',
  ]
  foreach page : pages
    install_data('C' / page + '.page', install_dir: help_dir)
  endforeach

  # build-aux/make-figures makes these.
  install_subdir('C/figures', install_dir: help_dir)
endif
