#!/bin/sh
# Keeps robots busy with a tree, one mission after another.
# Usage: SORTIE_URL=http://127.0.0.1:8080 TOKEN=... demo.sh TREE ROBOT...
set -u
tree=$1
shift

call() {
  curl --silent --show-error --fail --output /dev/null --header "Authorization: Bearer $TOKEN" "$@"
}

for robot; do
  while sleep 1; do
    mission=$(call --write-out '%header{location}' --header 'Content-Type: application/xml' --data-binary "@$tree" \
      "$SORTIE_URL/missions?robot=$robot&name=demo&timeoutMs=120000") || continue
    # A mission's event stream closes when the mission ends.
    call "$SORTIE_URL/missions/${mission##*/}/events"
  done &
done
wait
