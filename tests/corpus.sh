#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# usage: tests/corpus.sh FIRESIDE_CLI
# Checks the figures of other people's real profiles, for each format that FIRESIDE_CLI reads. They
# are kept beside the project, in ../shared; without them this exits with 77, which means skipped.
set -euo pipefail

cli=${1:?usage: tests/corpus.sh FIRESIDE_CLI}
shared=$(dirname "$(realpath "$0")")/../../shared

if [[ ! -d $shared/corpus ]]; then
  echo "Skipped: there is no corpus in $(realpath -m "$shared")"
  exit 77
fi

# The refusal of an unknown format ends in a list of the known ones.
refusal=$(LC_ALL=C "$cli" info --format '?' /dev/null 2>&1 || true)
IFS=', ' read -ra formats <<<"${refusal##*only: }"

status=0
for format in "${formats[@]}"; do
  if [[ ! -d $shared/corpus/$format ]]; then
    echo "ok - $format # SKIP the corpus has no such files"
  elif "$shared/check-corpus" "$cli" "$shared/corpus/$format"; then
    echo "ok - $format"
  else
    echo "not ok - $format"
    status=1
  fi
done
((${#formats[@]} > 0)) && exit "$status"
