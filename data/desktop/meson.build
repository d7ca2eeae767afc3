datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

mime_types = [
  'application/x-chrome-trace+json',
  'application/x-cpuprofile+json',
  'application/x-firefox-profile+json',
  'application/x-fireside',
  'application/x-jfr',
  'application/x-kcachegrind',
  'application/x-perf-data',
  'application/x-pprof',
  'application/x-profile+gzip',
  'application/x-profile+xz',
  'application/x-profile+zstd',
  'application/x-pstats',
  'application/x-speedscope+json',
  'application/x-stackprof+json',
  'application/x-sysprof-capture',
  'application/x-xhprof',
  'image/x-flamegraph+svg',
  'text/x-caliper-report',
  'text/x-nvidia-summary',
  'text/x-visual-studio-report',
  'text/x-vtune-report',
  'text/x-flamegraph',
  'text/x-folded-stacks',
  'text/x-ghc-profile',
  'text/x-gprof-report',
  'text/x-maqao-report',
  'text/x-oprofile-report',
  'text/x-perf-report',
  'text/x-perf-script',
  'text/x-rprof',
  'text/x-pprof-report',
  'text/x-pstats-report',
  'text/x-stack-counts',
  'text/x-v8-tick-report',
  'text/x-tau-profile',
]

values = {
  'bindir': get_option('prefix') / get_option('bindir'),
  'mime_types': ';'.join(mime_types) + ';',
}

desktop_file = i18n.merge_file(
  input: configure_file(input: app_id + '.desktop.in.in', output: '@BASENAME@', configuration: values),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: app_id + '.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

foreach extension, folder : {'service': 'dbus-1/services', 'thumbnailer': 'thumbnailers'}
  configure_file(
    input: app_id + '.' + extension + '.in',
    output: '@BASENAME@',
    configuration: values,
    install_dir: datadir / folder,
  )
endforeach

icons = datadir / 'icons' / 'hicolor'
install_data(data_dir / 'icons' / app_id + '.svg', install_dir: icons / 'scalable' / 'apps')
install_data(data_dir / 'icons' / app_id + '-symbolic.svg', install_dir: icons / 'symbolic' / 'apps')

gnome.post_install(gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
