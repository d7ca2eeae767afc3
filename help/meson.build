install_man('fireside-cli.1')
completions = get_option('datadir') / 'bash-completion' / 'completions'
install_data('completion.bash', rename: 'fireside-cli', install_dir: completions)

if adwaita_dep.found()
  install_man('fireside.1')
  install_symlink('fireside', pointing_to: 'fireside-cli', install_dir: completions)

  pages = ['index', 'record', 'open', 'views', 'narrow', 'compare', 'many-runs', 'export', 'save', 'shortcuts']
  foreach page : pages
    install_data('C' / page + '.page', install_dir: get_option('datadir') / 'help/C/fireside')
  endforeach
endif
