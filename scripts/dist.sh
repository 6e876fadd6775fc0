#!/usr/bin/env bash
# Builds the release archive in dist/, with the licence of everything that the binary holds.
set -euo pipefail
cd "$(dirname "$0")/.."
export GOWORK=off

version=${1:-dev}
name=hoptrail-$version-$(go env GOOS)-$(go env GOARCH)
stage=dist/$name
rm -rf dist
mkdir -p "$stage"

go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/hoptrail" ./cmd/hoptrail
cp -r README.md LICENSE NOTICE.md docs deploy "$stage"
scripts/licenses.sh "$stage/licenses"

tar -C dist -czf "dist/$name.tar.gz" "$name"
rm -r "$stage"
echo "dist/$name.tar.gz"
