#!/usr/bin/env bash
# Runs `waygrid check` on every scenario file in a folder of Moving AI maps.
# Usage: check_maps.sh WAYGRID FOLDER [EVERY]
# Of a voxel map's rows, one in EVERY is checked. The default is all.
set -euo pipefail
waygrid=$1
folder=${2:?name a folder: make check-maps MAPS=FOLDER}
every=${3:-1}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for scenario in "$folder"/*.3dscen; do
  [ -e "$scenario" ] || continue
  checked=yes
  sample=$scratch/$(basename "$scenario")
  # The rows left out become blank lines, so a fault is reported with its own line number.
  awk -v every="$every" '{ print (NR % every ? "" : $0) }' "$scenario" >"$sample"
  "$waygrid" check "${scenario%.3dscen}" "$sample"
done

for map in "$folder"/*.map; do
  for scenario in "${map%.map}"{.map,-*}.scen; do
    [ -e "$scenario" ] || continue
    checked=yes
    if [ "$(basename "$map")" = battleground.map ]; then
      # Its scenario is stale as published, and the checker has to say so.
      { "$waygrid" check "$map" "$scenario" || [ $? = 1 ]; } | grep ', 70 disagree'
    else
      "$waygrid" check "$map" "$scenario"
    fi
  done
done
: "${checked:?there are no maps with scenario files in $folder}"
