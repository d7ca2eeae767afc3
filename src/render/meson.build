render_deps = [analysis_dep, pango_dep]

render_lib = static_library(
  'fireside-render',
  'fireside-sheet-cells.c',
  'fireside-sheet.c',
  'fireside-text-table.c',
  'fireside-value.c',
  'picture/fireside-cairo.c',
  'picture/fireside-callout.c',
  'picture/fireside-dot.c',
  'picture/fireside-flame-painter.c',
  'picture/fireside-flame-style.c',
  'picture/fireside-graph-drawing.c',
  'picture/fireside-minimap.c',
  'picture/fireside-page.c',
  'picture/fireside-palette.c',
  'picture/fireside-picture.c',
  'picture/fireside-ruler.c',
  'picture/fireside-svg-figures.c',
  'picture/fireside-svg.c',
  'picture/fireside-typeface.c',
  'text/fireside-costs.c',
  'text/fireside-describe.c',
  'text/fireside-filters.c',
  'text/fireside-findings.c',
  'text/fireside-graph-words.c',
  'text/fireside-headline.c',
  'text/fireside-number.c',
  'text/fireside-verdict.c',
  dependencies: render_deps,
)

render_dep = declare_dependency(link_with: render_lib, dependencies: render_deps)
