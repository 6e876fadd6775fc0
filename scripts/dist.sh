#!/usr/bin/env bash
# Builds the release archives in dist/, for this machine and for linux/arm64, each with the licence of everything that
# its binary holds.
set -euo pipefail
cd "$(dirname "$0")/.."
export GOWORK=off
version=${1:-dev}

archive() {
  local name stage
  name=hoptrail-$version-$(go env GOOS)-$(go env GOARCH)
  stage=dist/$name
  mkdir -p "$stage"

  go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/hoptrail" ./cmd/hoptrail
  cp -r README.md LICENSE NOTICE.md docs deploy "$stage"
  scripts/licenses.sh "$stage/licenses"

  tar -C dist -czf "dist/$name.tar.gz" "$name"
  rm -r "$stage"
  echo "dist/$name.tar.gz"
}

rm -rf dist
archive
if [ "$(go env GOOS)/$(go env GOARCH)" = linux/arm64 ]; then
  exit 0
elif command -v aarch64-linux-gnu-g++ > /dev/null; then
  GOOS=linux GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ archive
else
  echo "There is no archive for linux/arm64, since aarch64-linux-gnu-g++ is not installed." >&2
fi
