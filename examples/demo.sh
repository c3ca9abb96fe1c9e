#!/bin/sh
# Plays a coding agent's recorded drafts; then, with no model, takes a brief through feedback, a conflict and its units,
# and drafts a Chinese one. Usage: demo.sh DEVLOOP FOLDER
set -eu
devloop=$1
examples=$(dirname "$0")
mkdir -p "$2"
# A folder remembers its project, so each demo gets a new one.
out=$(mktemp -d "$2/$(date +%Y%m%d-%H%M%S)-XXX")

# Progress is most of what the commands print. Errors go the same way, so they are shown if one fails.
exec 3>&2 2>"$out/progress.log"
trap '[ $? -eq 0 ] || tail -n 20 "$out/progress.log" >&3' EXIT

step() { printf '\n== %s\n' "$1"; }

sh "$examples/agent-demo.sh" "$devloop" "$out/bakery"

step "A brief, with no model"
"$devloop" draft "$examples/clinic-booking.md" --out "$out/clinic"

step "Feedback that adds to it"
"$devloop" draft "Patients can join a waiting list for a full day." --out "$out/clinic"

step "Feedback that contradicts it"
said=$("$devloop" draft "Send the reminder 24 hours before each appointment." --out "$out/clinic") || [ $? -eq 3 ]
echo "$said"

step "A person decides"
"$devloop" decide "$(echo "$said" | sed -n 's/^  devloop decide \([^ ]*\).*/\1/p')" replace --out "$out/clinic"

step "A scripted coder takes the units"
sh "$examples/work-demo.sh" "$devloop" "$out/clinic" "$out/clinic-code"

step "A brief in Chinese"
"$devloop" draft "$examples/community-groupbuy.zh.md" --out "$out/groupbuy"

printf '\nThe results:\n'
printf '  %s (from the recording)\n' "$out/bakery/docs/PRD.md" "$out/bakery/openspec" "$out"/bakery/.git/devloop/companies/*/projects/*/prd/index.html
printf '  %s\n' "$out/clinic/prd/index.html" "$out/clinic/sdd/index.html" "$out/clinic/openspec" "$out/clinic-code" \
    "$out/groupbuy/prd/index.html" "$out/groupbuy/sdd/index.html"
