ui_util_dep = declare_dependency(
  link_with: static_library('ui-util', 'ui-util.c', dependencies: [document_util_dep, adwaita_dep]),
  dependencies: [document_util_dep, ui_dep],
)

# Nothing of the user's desktop takes part: not its display, its bus, its settings or its files.
ui_env = test_env + {
  'ASAN_OPTIONS': 'detect_leaks=0',
  'G_SLICE': 'always-malloc',
  'ADW_DISABLE_PORTAL': '1',
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
  'GDK_BACKEND': 'x11',
  'GDK_SCALE': '1',
  'GSETTINGS_BACKEND': 'memory',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'src' / 'ui',
  'GTK_A11Y': 'none',
  'GTK_IM_MODULE': 'simple',
  'G_DEBUG': 'gc-friendly,fatal-warnings',
}

xvfb_run = find_program('xvfb-run', required: false)
can_run = xvfb_run.found() and find_program('xdotool', required: false).found()

# What goes before a test's program, by suite.
displays = {'ui': []}
if find_program('weston', required: false).found()
  displays += {'wayland': files('with-weston')}
else
  test('wayland', skip, args: 'it needs weston', suite: 'wayland')
endif

foreach name : ['code', 'compare', 'export', 'flame', 'graph', 'many-runs', 'monkey', 'open', 'query', 'record', 'renderer', 'save', 'sheets', 'soak', 'timeline', 'window']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: ui_util_dep)
  foreach suite, wrapper : displays
    home = meson.current_build_dir() / 'home-' + suite + '-' + name
    if not can_run
      test(name, skip, args: 'it needs xvfb-run and xdotool', suite: suite)
      continue
    endif
    test(
      name,
      xvfb_run,
      args: ['-a', '-s', '-screen 0 1280x800x24 -noreset', wrapper, program],
      depends: fireside,
      suite: suite,
      env: ui_env + {
        'XDG_CACHE_HOME': home / 'cache',
        'XDG_CONFIG_HOME': home / 'config',
        'XDG_DATA_HOME': home / 'data',
        'XDG_STATE_HOME': home / 'state',
      },
      protocol: 'tap',
      timeout: 120,
    )
  endforeach
endforeach
