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
  'GDK_DEBUG': 'gl-disable', # older GTK
  'GDK_DISABLE': 'gl,vulkan', # newer GTK
  'GDK_SCALE': '1',
  'GSETTINGS_BACKEND': 'memory',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'src' / 'ui',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'none',
  'GTK_IM_MODULE': 'simple',
  'G_DEBUG': 'gc-friendly,fatal-warnings',
}

xvfb_run = find_program('xvfb-run', required: false)
xdotool = find_program('xdotool', required: false)

foreach name : ['code', 'compare', 'export', 'flame', 'graph', 'many-runs', 'monkey', 'open', 'query', 'record', 'save', 'sheets', 'soak', 'timeline', 'window']
  home = meson.current_build_dir() / 'home-' + name
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: ui_util_dep)
  if not xvfb_run.found() or not xdotool.found()
    test(name, skip, args: 'it needs xvfb-run and xdotool', suite: 'ui')
    continue
  endif
  test(
    name,
    xvfb_run,
    args: ['-a', '-s', '-screen 0 1280x800x24 -noreset', program],
    depends: fireside,
    suite: 'ui',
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
