#!/usr/bin/env bash
# A study that is killed or interrupted again and again ends with the bytes of one left alone.
set -euo pipefail
coppice=$(realpath "$1")
cd "$TEST_TMPDIR"
study=("$coppice" study --taxa 4,5 --sites 100,1000 --rates 0.1 --replicates 20 --seed 1 --threads 2)
"${study[@]}" --out whole.csv

rows() { { cat stopped.csv.partial 2> /dev/null || true; } | wc -l; }
stops=0
for signal in KILL TERM KILL; do
  target=$(($(rows) + 25))
  "${study[@]}" --out stopped.csv &
  while [[ ! -e stopped.csv ]] && (($(rows) < target)) && kill -0 $!; do sleep 0.002; done
  kill -s $signal $! || true
  wait $! || stops=$((stops + 1))
done
((stops > 0))
"${study[@]}" --out stopped.csv
cmp whole.csv stopped.csv
[[ ! -e stopped.csv.partial ]]
