#!/usr/bin/env bash
# Usage: slurm_check.sh COPPICE, where sbatch works, in a folder that the nodes share.
# A job array in which one task is killed and run again gives the bytes of a study on one thread.
set -euo pipefail
coppice=$(realpath "$1")
work=$(mktemp -d "$PWD/slurm-check.XXXXXX")
cd "$work"
grid='--taxa 7,16 --sites 100,1000 --rates 0.1 --replicates 40 --seed 1 --threads 1'
cat > task.sh <<TASK
#!/bin/sh
exec "$coppice" study $grid --shard \$SLURM_ARRAY_TASK_ID/4 --out shard-\$SLURM_ARRAY_TASK_ID.csv
TASK

job=$(sbatch --parsable --array=1-4 task.sh)
until (($(grep -c '^[a-z]*,[0-9]' shard-3.csv.partial 2> /dev/null || true) + 0 > 0)); do
  [[ ! -e shard-3.csv ]] || { echo "Task 3 ended before it could be killed."; exit 1; }
  sleep 0.02
done
scancel --batch --signal=KILL "${job}_3"
while [[ $(squeue --noheader --jobs "$job") ]]; do sleep 1; done

if "$coppice" merge shard-*.csv --out merged.csv 2> merge.log; then exit 1; fi
grep 'Shard 3 of 4 is missing' merge.log
sbatch --wait --array=3 task.sh
"$coppice" merge shard-*.csv --out merged.csv
# shellcheck disable=SC2086
"$coppice" study $grid --out whole.csv
cmp merged.csv whole.csv
echo "The array and the single thread agree on $(grep -c '^[a-z]*,[0-9]' whole.csv) rows."
rm -r "$work"
