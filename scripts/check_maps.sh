#!/usr/bin/env bash
# Runs `waygrid check` on every scenario file in a folder of Moving AI maps.
# Usage: check_maps.sh WAYGRID FOLDER
set -euo pipefail
waygrid=$1
folder=${2:?name a folder: make check-maps MAPS=FOLDER}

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
