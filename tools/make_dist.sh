#!/usr/bin/env bash
# Usage: make_dist.sh OUT TOOLCHAIN PROGRAM FILE...
# Packs the program and the files into OUT, with the same bytes each time.
set -euo pipefail
out=$1 toolchain=$2 program=$3
shift 3
stage=$(mktemp -d); trap 'rm -rf "$stage"' EXIT
install -D -m 755 "$program" "$stage/coppice/bin/coppice"
install -m 644 "$@" "$stage/coppice"
"$toolchain/bin/x86_64-conda-linux-gnu-strip" "$stage/coppice/bin/coppice"
if ldd "$program" | grep -F "$toolchain"; then
  echo "The program loads the libraries above from the build cache. Link them statically." >&2
  exit 1
fi
tar -C "$stage" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=go=rX -c coppice |
  gzip -9n > "$out"
