#!/bin/sh
# Runs the placeholder coder on a drafted project, then on what one more requirement touches.
# Usage: work-demo.sh DEVLOOP DRAFTED_FOLDER NEW_REPOSITORY. It needs git.
set -eu
devloop=$(cd "$(dirname "$(command -v "$1")")" && pwd)/$(basename "$1")
coder=$(cd "$(dirname "$0")" && pwd)/placeholder-coder.sh
git init --quiet --initial-branch=main "$3"
git -C "$3" -c user.name=Demo -c user.email=demo@localhost commit --quiet --no-gpg-sign --allow-empty --message Start
repository=$(cd "$3" && pwd)

: > "$repository.log"
"$devloop" up --port 0 --data-dir "$2" >> "$repository.log" 2>&1 &
server=$!
trap 'kill $server; wait $server' EXIT
until url=$(grep -om1 'http://[0-9.:]*' "$repository.log"); do
    kill -0 $server || { cat "$repository.log"; exit 1; }
    sleep 0.1
done

export DEVLOOP_URL="$url" DEVLOOP_PROJECT=draft DEVLOOP_TOKEN= DEVLOOP_COMPANY=

approve_and_work() {
    "$devloop" changes approve
    echo "The coder is a script that writes a placeholder for each unit, and no code."
    (cd "$repository" && CODER=$coder XDG_STATE_HOME=$repository.state \
        "$devloop" work --keep-env CODER --run 'sh "$CODER"' --verify 'test -s "placeholders/$DEVLOOP_UNIT.md"')
}

approve_and_work

feedback="Patients can download a receipt for each appointment."
printf '\nFeedback: %s\n' "$feedback"
"$devloop" send "$feedback"
approve_and_work
