#!/bin/sh
# Submits `drawcheck conform` as a Slurm array of shards, and a job that merges them afterwards.
# Usage, from a folder that the nodes share: slurm.sh SHARDS [SBATCH OPTION...]
set -eu
shards=$1
shift

array=$(sbatch --parsable --array="1-$shards" "$@" --wrap "drawcheck conform \
    --shard \$SLURM_ARRAY_TASK_ID/$shards --out shards-\$SLURM_ARRAY_JOB_ID/\$SLURM_ARRAY_TASK_ID")
array=${array%%;*}

# afterany: a shard that finds a bug exits with 1, and must be merged all the same.
sbatch --dependency="afterany:$array" --wrap "drawcheck merge shards-$array/*"
