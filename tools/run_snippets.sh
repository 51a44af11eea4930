#!/usr/bin/env bash
# Usage: run_snippets.sh PAGE PROGRAM EXAMPLE...
# Runs a page's ```sh fences in one shell and then its ```r fences in one R session, in an empty
# folder that holds the example files.
set -euo pipefail
page=$(realpath "$1")
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/folder"
ln -s "$(realpath "$2")" "$work/bin/coppice"
shift 2
(($# == 0)) || install -m 644 "$@" "$work/folder"
for language in sh r; do
  awk -v fence='```'$language '/^ *```/ { inside = $1 == fence; next } inside' "$page" > "$work/$language"
done
cd "$work/folder"
export PATH=$work/bin:$PATH
bash -euxo pipefail "$work/sh"
[[ ! -s $work/r ]] || R --no-save --quiet --file="$work/r"
