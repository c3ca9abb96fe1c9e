#!/bin/sh
# Takes a loose brief and two changes through a new repository, with recorded replies. Usage: agent-demo.sh DEVLOOP FOLDER
set -eu
devloop=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
recording=$(cd "$(dirname "$0")/recording" && pwd)
mkdir -p "$2"
cd "$2"
git init -q
"$devloop" init >/dev/null
trap '"$devloop" stop >/dev/null' EXIT

step() { printf '\n== %s\n' "$1"; }
# The drafts that `send` and `decide` print are for an agent to read. Here the recording answers them.
play() { "$devloop" assist --run "sh '$recording/play.sh' '$PWD/.git/played'" >/dev/null || [ $? -eq 3 ]; }
waiting() { "$devloop" inbox 2>/dev/null | awk -F '\t' -v kinds="$1" '$3 ~ kinds { printf "%s,", $2 }'; }

for text in brief change-1 change-2; do
    step "RECORDING: a coding agent's replies to $text.md are played back; no model runs"
    "$devloop" send "$recording/$text.md" >/dev/null
    play
    if [ -n "$(waiting conflict)" ]; then
        "$devloop" next || [ $? -eq 3 ]
        echo "> The person agrees."
        "$devloop" decide "$(waiting conflict)" replace </dev/null >/dev/null 2>&1
        play
    fi
    "$devloop" next || [ $? -eq 3 ]
    echo "> The person agrees."
    "$devloop" decide "$(waiting 'question|change')" yes </dev/null >/dev/null 2>&1
done
step "The units"
"$devloop" units list
