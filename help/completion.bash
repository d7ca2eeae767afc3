# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Completion for fireside and fireside-cli. Verbs, options and choices come from their --help.

_fireside() {
  local program=$1 current=$2 previous=$3 help words=

  if [[ $program != *-cli ]]; then
    help=$(LC_ALL=C "$program" --help 2>/dev/null)
  elif ((COMP_CWORD > 1)); then
    help=$(LC_ALL=C "$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
  else
    words="--help --version $(LC_ALL=C "$program" --help | awk '/^  [a-z]/ { print $1 }')"
  fi

  # Bash splits --option=value into three words.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ -z $words && $current == -* ]]; then
    words=$(grep -oE '^ +(-., )?--[a-z-]+' <<<"$help" | grep -oE -- '--[a-z-]+')
  elif [[ -z $words && $previous == --* ]]; then
    words=$(grep -F -- " $previous=" <<<"$help" | grep -oE '=[a-z-]+(\|[a-z-]+)+' | tr '=|' '  ')
  fi

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _fireside fireside fireside-cli
