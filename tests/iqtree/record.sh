#!/usr/bin/env bash
# Usage: record.sh. Fills the last column of values.tsv with the log-likelihoods of Debian's iqtree2.
# The alignments were simulated by coppice on tree.nwk; some cells were then made ambiguous.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
declare -A types=([dna]=DNA [protein]=AA [binary]=BIN [morph]=MORPH)
{
  printf 'alignment\tmodel\t%s\n' "$(iqtree2 --version | grep -o -m1 'IQ-TREE.*version [0-9.]*')"
  tail -n +2 values.tsv | while IFS=$'\t' read -r alignment model _; do
    # IQ-TREE takes the number of states from the data.
    theirs=$(sed -E 's/^(MK|ORDERED)\{[0-9]+\}/\1/' <<< "$model")
    iqtree2 -s "$alignment" -st "${types[${alignment%%[-.]*}]}" -te tree.nwk -m "$theirs" -blfix \
      -keep-ident -nt 1 -quiet -redo -pre "$work/out" < /dev/null >&2
    printf '%s\t%s\t%s\n' "$alignment" "$model" "$(awk '/^Log-likelihood of the tree/ { print $5 }' "$work/out.iqtree")"
  done
} > "$work/values.tsv"
cp "$work/values.tsv" .
