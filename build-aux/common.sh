# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What build-aux/run, build-aux/test and .ci/run share. Progress goes to standard error and nothing
# reads standard input, so both stay free for the program that is run afterwards.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck disable=SC2034 # for the scripts that source this file
build=$root/_build

say() {
  printf '%s\n' "$*" >&2
}

# packages_of GROUP...
packages_of() {
  local group
  for group; do
    awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' \
      "$root/build-aux/packages"
  done
}

is_installed() {
  dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_packages GROUP...
install_packages() {
  local package packages missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  mapfile -t packages < <(packages_of "$@")

  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. Fireside needs its equivalents of: ${packages[*]}"
    return
  fi

  for package in "${packages[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing missing packages: ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } \
    </dev/null >&2; then
    say "Could not install them. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
}

# configure FOLDER [MESON_OPTION...]
configure() {
  local folder=$1
  shift
  if [[ ! -e $folder/build.ninja ]]; then
    meson setup "$folder" "$root" "$@"
  elif (($#)); then
    meson configure "$folder" "$@"
  fi </dev/null >&2
}

# compile FOLDER [TARGET...]
compile() {
  ninja -C "$@" </dev/null >&2
}
