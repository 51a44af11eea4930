#!/usr/bin/env bash
# The figures have the same bytes whatever the threads, instruction set, folder, locale and time
# zone, and after a kill. Their rows are those of the command line.
set -euo pipefail
root=$PWD
cd "$TEST_TMPDIR"
export XDG_CACHE_HOME=$PWD/cache

"$root/experiments/paper" --replicates 1 --threads 2 --out first
for figure in fig{1..6}; do
  for kind in pdf png csv provenance.txt; do test -s "first/$figure.$kind"; done
done
test "$(grep -c '^kingman,' first/fig2.csv)" = 150
test "$(grep -c '^uniform,' first/fig3.csv)" = 150

again=(env TZ=Asia/Tokyo LC_ALL=de_DE.UTF-8 COPPICE_SIMD=avx2
  "$root/experiments/paper" --replicates=1 --threads 3 --out "second 100%")
"${again[@]}" &
until [[ -e "second 100%/true-trees-uniform.nwk" ]]; do kill -0 $! && sleep 0.1 || exit 1; done
sleep 0.5
kill -9 $!
wait $! || true
test ! -e "second 100%/fig6.png"
"${again[@]}"
diff -r first "second 100%"

"$root/experiments/fig6" --replicates 1 --out alone --keep-data kept
cmp first/fig6.png alone/fig6.png
test -s kept/uniform-n16-mu0.2-k100000-r1.fasta -a -s kept/kingman-n16-mu0.2-k100000-r1.nwk

"$root/core/cli/coppice" study --prior kingman --taxa 7 --sites 100 --rates 0.1 --replicates 1 \
  --seed 1 --out row.csv
grep -Fx "$(tail -n 1 row.csv)" first/fig2.csv

status=0
"$root/experiments/fig6" --replicates none 2> message || status=$?
test $status = 2
grep -- '--replicates needs a whole number' message
