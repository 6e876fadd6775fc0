#!/usr/bin/env bash
# Runs a command with the addresses of real servers in its environment. Servers that it starts, it also stops.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ ! -f .cache/services.env ]; then
  trap 'go run ./e2e/services/cmd stop' EXIT
fi
go run ./e2e/services/cmd start
while IFS= read -r setting; do export "${setting?}"; done < .cache/services.env
"$@"
