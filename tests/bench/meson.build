bench_programs = [
  executable('bare-window', 'bare-window.c', dependencies: adwaita_dep, build_by_default: false),
  executable('bench-compare', 'bench-compare.c', dependencies: [formats_dep, render_dep], build_by_default: false),
  executable('bench-instructions', 'bench-instructions.c', dependencies: ui_util_dep, build_by_default: false),
  executable('bench-timeline', 'bench-timeline.c', dependencies: ui_util_dep, build_by_default: false),
  executable('bench-window', 'bench-window.c', dependencies: ui_util_dep, build_by_default: false),
]

# What bench.py needs to time the window and its comparisons.
alias_target('bench-programs', bench_programs, fireside, fireside_cli)
