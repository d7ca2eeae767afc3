<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/fireside/Fireside">
    <file preprocess="xml-stripblanks" alias="fireside-code-page.ui">details/fireside-code-page.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-details.ui">details/fireside-details.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-export-dialog.ui">shell/fireside-export-dialog.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-filter-bar.ui">bars/fireside-filter-bar.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-flame-pane.ui">flame/fireside-flame-pane.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-graph-page.ui">graph/fireside-graph-page.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-pair-dialog.ui">shell/fireside-pair-dialog.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-query-bar.ui">bars/fireside-query-bar.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-record-dialog.ui">shell/fireside-record-dialog.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-runs-popover.ui">bars/fireside-runs-popover.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-search-bar.ui">bars/fireside-search-bar.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-sheet-view.ui">table/fireside-sheet-view.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-shortcuts.ui">shell/fireside-shortcuts.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-start-page.ui">shell/fireside-start-page.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-tab.ui">shell/fireside-tab.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-threads-popover.ui">bars/fireside-threads-popover.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-transform-menu.ui">bars/fireside-transform-menu.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-verdict-bar.ui">bars/fireside-verdict-bar.ui</file>
    <file preprocess="xml-stripblanks" alias="fireside-window.ui">shell/fireside-window.ui</file>
    <file>style.css</file>
    <file>example/example.perf.gz</file>
  </gresource>
  <gresource prefix="/app/fireside/Fireside/icons/scalable/actions">
    <file alias="fireside-bars-symbolic.svg">icons/fireside-bars-symbolic.svg</file>
    <file alias="fireside-trend-symbolic.svg">icons/fireside-trend-symbolic.svg</file>
    <file alias="fireside-chart-symbolic.svg">icons/fireside-chart-symbolic.svg</file>
    <file alias="fireside-compare-symbolic.svg">icons/fireside-compare-symbolic.svg</file>
    <file alias="fireside-difference-symbolic.svg">icons/fireside-difference-symbolic.svg</file>
    <file alias="fireside-export-symbolic.svg">icons/fireside-export-symbolic.svg</file>
    <file alias="fireside-filter-symbolic.svg">icons/fireside-filter-symbolic.svg</file>
    <file alias="fireside-flame-symbolic.svg">icons/fireside-flame-symbolic.svg</file>
    <file alias="fireside-graph-symbolic.svg">icons/fireside-graph-symbolic.svg</file>
    <file alias="fireside-panes-symbolic.svg">icons/fireside-panes-symbolic.svg</file>
    <file alias="fireside-sandwich-symbolic.svg">icons/fireside-sandwich-symbolic.svg</file>
    <file alias="fireside-swap-symbolic.svg">icons/fireside-swap-symbolic.svg</file>
    <file alias="fireside-table-symbolic.svg">icons/fireside-table-symbolic.svg</file>
    <file alias="fireside-tree-symbolic.svg">icons/fireside-tree-symbolic.svg</file>
  </gresource>
  <gresource prefix="/app/fireside/Fireside/icons/scalable/apps">
    <file alias="app.fireside.Fireside.svg">icons/app.fireside.Fireside.svg</file>
  </gresource>
</gresources>
