#!/usr/bin/env bash
# Solves a corpus as a Slurm job array, with one task for each shard and a final job that merges them.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
usage: slurm-solve.sh SHARDS FOLDER PATH... [OPTIONS OF SOLVE] [-- OPTIONS OF SBATCH]

  slurm-solve.sh 32 runs/night levels/ --budget 7h -- --cpus-per-task 8 --time 8:00:00

The merged run and its reports go to FOLDER/merged, and the jobs' output to FOLDER/logs.
Run the same command again to finish what is left. It prints the ids of the array and of the merge job.
To run at most 4 shards at a time, give sbatch --array %4.
PUZZLEMILL names the binary, if it is not on the PATH. The nodes must see it, the corpus and FOLDER.
USAGE
  exit 2
}

# Slurm runs a copy of this script for each job, with --job-solve or --job-merge as its first argument.
# This function solves the shard of one array task.
solve_shard() {
  local program=$1 shards=$2 folder=$3 threads=(--threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}")
  local options=() option
  shift 3
  for option; do
    case $option in
      -j* | --threads | --threads=*) threads=() ;;
      # A requeued task must keep what it found the first time.
      --fresh) [ "${SLURM_RESTART_COUNT:-0}" -eq 0 ] || continue ;;
    esac
    options+=("$option")
  done
  # With exec, the SIGTERM at the time limit or from scancel reaches the solver.
  exec "$program" solve --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/shard-$SLURM_ARRAY_TASK_ID-of-$shards" \
    ${threads[@]+"${threads[@]}"} "${options[@]}"
}

# Merges the shards that have started, and writes their reports.
merge_shards() {
  local program=$1 shards=$2 folder=$3 runs=() reports=csv,json,html run
  shift 3
  while [ $# -gt 0 ]; do
    case $1 in --reports) reports=$2 ;; --reports=*) reports=${1#*=} ;; esac
    shift
  done
  for run in "$folder"/shard-*-of-"$shards"; do
    if [ -e "$run/puzzlemill.journal" ]; then runs+=("$run"); fi
  done
  if [ ${#runs[@]} -eq 0 ]; then
    echo "no shard has started; see the other logs in $folder/logs" >&2
    exit 2
  fi
  exec "$program" report "${runs[@]}" --out "$folder/merged" --reports "$reports"
}

# Checks the arguments, submits the array and the merge job, and prints their ids.
submit() {
  if [ $# -lt 3 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then usage; fi
  local shards=$1 folder=$2 options=() slurm=() wanted='' throttle='' program array merge
  shift 2
  while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in --out | --out=* | --shard | --shard=*) echo "$1 is set by this script" >&2 && exit 2 ;; esac
    options+=("$1")
    shift
  done
  shift || true
  [ ${#options[@]} -gt 0 ] || usage
  # --array is taken out of the options of sbatch, because the merge job is not an array.
  while [ $# -gt 0 ]; do
    case $1 in
      -a | --array) [ $# -gt 1 ] || usage; wanted=$2; shift ;;
      --array=*) wanted=${1#*=} ;;
      -a*) wanted=${1#-a} ;;
      *) slurm+=("$1") ;;
    esac
    shift
  done
  case $wanted in *%*) throttle=%${wanted##*%} ;; esac
  case ${wanted%\%*} in
    '' | "1-$shards") ;;
    *) echo "the array is always 1-$shards; of --array, only a limit such as %4 is used" >&2 ;;
  esac
  set -- ${slurm[@]+"${slurm[@]}"}
  program=$(command -v "${PUZZLEMILL:-puzzlemill}") || { echo "puzzlemill not found; set PUZZLEMILL" >&2 && exit 2; }
  "$program" solve --dry-run "${options[@]}"
  mkdir -p "$folder/logs"

  # Every shard is submitted every time. One that is finished reads its levels, reuses its results and ends.
  array=$(sbatch --parsable --job-name puzzlemill "$@" --array "1-$shards$throttle" \
    --output "$folder/logs/%A-shard-%a.log" "$0" --job-solve "$program" "$shards" "$folder" "${options[@]}")
  array=${array%%;*}
  merge=$(sbatch --parsable --job-name puzzlemill-merge "$@" --dependency "afterany:$array" \
    --output "$folder/logs/$array-merge.log" "$0" --job-merge "$program" "$shards" "$folder" "${options[@]}")
  echo "$array ${merge%%;*}"
}

case ${1:-} in
  --job-solve) solve_shard "${@:2}" ;;
  --job-merge) merge_shards "${@:2}" ;;
  *) submit "$@" ;;
esac
