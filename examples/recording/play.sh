#!/bin/sh
# Stands in for a coding agent: each call prints the next recorded reply, and reads nothing. Usage: play.sh COUNTER_FILE
set -eu
cat >/dev/null
echo >>"$1"
cat "$(dirname "$0")/replies/$(wc -l <"$1" | tr -d ' ')"-*.json
