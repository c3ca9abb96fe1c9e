#!/bin/sh
# Stands in for a coding agent under `devloop work`. It writes no code: only a placeholder file for each unit.
# Usage: devloop work --run /full/path/placeholder-coder.sh --verify 'test -s "placeholders/$DEVLOOP_UNIT.md"'
set -eu
mkdir -p placeholders
{
    echo "PLACEHOLDER: no code was written for this unit. A coding agent would have worked from what follows."
    echo
    sed '/^## How to work$/,$d' "$DEVLOOP_CONTEXT"
} > "placeholders/$DEVLOOP_UNIT.md"
echo "Wrote placeholders/$DEVLOOP_UNIT.md, and no code."
