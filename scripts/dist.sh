#!/usr/bin/env bash
# Builds the release archive in dist/, with the licence of everything that the binary holds.
set -euo pipefail
cd "$(dirname "$0")/.."
export GOWORK=off

version=${1:-dev}
name=hoptrail-$version-$(go env GOOS)-$(go env GOARCH)
stage=dist/$name
rm -rf dist
mkdir -p "$stage/licenses/go"

go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/hoptrail" ./cmd/hoptrail
cp -r README.md LICENSE NOTICE.md docs deploy "$stage"
cp dashboard/dist/licenses.md "$stage/licenses/dashboard.md"
cp "$(go env GOROOT)/LICENSE" "$stage/licenses/go/LICENSE"

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/hoptrail | sort -u |
  while read -r module folder; do
    found=$(cd "$folder" && find . -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' ! -path '*/testdata/*')
    if [ -z "$found" ]; then
      echo "$module has no licence file" >&2
      exit 1
    fi
    while read -r file; do
      mkdir -p "$stage/licenses/$module/$(dirname "$file")"
      cat "$folder/$file" > "$stage/licenses/$module/$file"
    done <<< "$found"
  done

tar -C dist -czf "dist/$name.tar.gz" "$name"
rm -r "$stage"
echo "dist/$name.tar.gz"
