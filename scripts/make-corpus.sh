#!/usr/bin/env bash
# Regenerates corpus/generated, byte for byte. Usage: make-corpus.sh [FOLDER]
# PUZZLEMILL names a binary to use instead of building one.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$root/corpus/generated}

generate() {
  if [ -n "${PUZZLEMILL:-}" ]; then
    "$PUZZLEMILL" generate "$@"
  else
    cargo run --quiet --release --manifest-path "$root/Cargo.toml" -- generate "$@"
  fi
}

# --optimal and --status are not used, because the levels that they keep may change between releases.
mkdir -p "$folder"
generate curling --count 600 --seed 1 --width 4..12 --height 4..12 >"$folder/curling-small.txt"
generate curling --count 300 --seed 2 --width 20 --height 20 >"$folder/curling-20x20.txt"
generate push --count 1500 --seed 3 --width 5..7 --height 5..7 >"$folder/push-one-box.txt"
generate push --count 300 --seed 4 --boxes 2..5 >"$folder/push-many-boxes.xsb"
