#!/usr/bin/env bash
# Output does not depend on the threads, the instruction set, the folder, the locale or the time zone.
set -euo pipefail
coppice=$(realpath "$1")

# Usage: work FOLDER THREADS
work() (
  mkdir -p "$TEST_TMPDIR/$1" && cd "$TEST_TMPDIR/$1"
  "$coppice" study --taxa 4,10 --sites 1,100,3000 --rates 0.0125,0.2 --replicates 1 --seed 1 \
    --threads "$2" --keep-data kept --out binary.csv
  for model in 'GTR{1,3,1,2,4}+I{0.1}+G4{0.7}' LG 'Q{-1,1,0;0,-2,2;0.5,0,-0.5}'; do
    "$coppice" study --prior kingman,rooted-uniform --model "$model" --taxa 5 --sites 50 \
      --rates 0.2 --replicates 1 --seed 2 --threads "$2" >> general.csv
  done
  "$coppice" simulate --taxa 6 --sites 200 --model 'HKY{3}+G4{0.5}' --param 'branch=exp(10)' --seed 3
  "$coppice" run simulated/alignment.fasta --ess 100 --seed 4 --threads "$2" --out run &> /dev/null
  # These say how to resume the run: with which options, and from where.
  rm -f run/checkpoint* run/sources.tsv
)

work first 1
(($(grep -c '^uniform,' "$TEST_TMPDIR/first/binary.csv") == 12))
for simd in avx512 avx2 scalar; do
  # The setting is a cap, so this says which sets the processor let us compare.
  COPPICE_SIMD=$simd "$coppice" --version
  COPPICE_SIMD=$simd LC_ALL=C.UTF-8 TZ=XYZ-13 work "deeper/$simd run" 3
  diff -r "$TEST_TMPDIR/first" "$TEST_TMPDIR/deeper/$simd run"
done
[[ $(COPPICE_SIMD=scalar "$coppice" --version) == *scalar* ]]
