project(
  'fireside',
  'c',
  version: '1.0.1',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'app.fireside.Fireside'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

glib_dep = dependency('gobject-2.0', version: '>= 2.74')
gio_dep = dependency('gio-unix-2.0', version: '>= 2.74')
archive_dep = dependency('libarchive')
xml_dep = dependency('libxml-2.0')
yajl_dep = dependency('yajl')
xxhash_dep = dependency('libxxhash', version: '>= 0.8').partial_dependency(compile_args: true)
deflate_dep = dependency('libdeflate')
zstd_dep = dependency('libzstd')
dw_dep = [dependency('libdw'), dependency('libelf')]
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
pango_dep = dependency('pangocairo')
math_dep = cc.find_library('m')
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('window'))
source_view_dep = dependency('gtksourceview-5', version: '>= 5.6', required: adwaita_dep.found())

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('SCHEMA_DIR', get_option('prefix') / get_option('datadir') / 'glib-2.0' / 'schemas')
config.set('_GNU_SOURCE', 1)
config.set_quoted('G_LOG_DOMAIN', 'Fireside')
config.set('XXH_INLINE_ALL', 1)
# Pinned to Debian 12, so that one source builds without warnings there and on the newest stack.
foreach bound : ['MIN_REQUIRED', 'MAX_ALLOWED']
  config.set('GLIB_VERSION_' + bound, 'GLIB_VERSION_2_74')
  config.set('GDK_VERSION_' + bound, 'GDK_VERSION_4_8')
  config.set('ADW_VERSION_' + bound, 'ADW_VERSION_1_2')
endforeach
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  ['-include', meson.project_build_root() / 'config.h'],
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

subdir('data')
subdir('src')
subdir('po')
subdir('help')
if get_option('tests')
  subdir('tests')
endif
