page_resources = gnome.compile_resources(
  'fireside-page-resources',
  'page/page.gresource.xml',
  source_dir: 'page',
  c_name: 'fireside_page',
)

export_lib = static_library(
  'fireside-export',
  'fireside-csv-export.c',
  'fireside-export.c',
  'fireside-html-export.c',
  'fireside-html-flames.c',
  'fireside-html-table.c',
  'fireside-html.c',
  'fireside-markdown-export.c',
  'fireside-picture-export.c',
  'fireside-prose.c',
  'fireside-thumbnail.c',
  page_resources,
  dependencies: views_dep,
)

export_dep = declare_dependency(link_with: export_lib, dependencies: views_dep)
