#!/usr/bin/env bash
# Gathers the licence of everything that the binary holds into a folder.
set -euo pipefail
mkdir -p "${1:?name the folder to fill}/go"
into=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
export GOWORK=off

cp dashboard/dist/licenses.md "$into/dashboard.md"
cat "$(go env GOROOT)/LICENSE" > "$into/go/LICENSE"

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/hoptrail | sort -u |
  while read -r module folder; do
    found=$(cd "$folder" && find . -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' ! -path '*/testdata/*')
    if [ -z "$found" ]; then
      echo "$module has no licence file" >&2
      exit 1
    fi
    while read -r file; do
      mkdir -p "$into/$module/$(dirname "$file")"
      cat "$folder/$file" > "$into/$module/$file"
    done <<< "$found"
  done

bindings=$(go list -m -f '{{.Dir}}' github.com/duckdb/duckdb-go-bindings)
duckdb=$(sed -n 's/^DUCKDB_VERSION=//p' "$bindings/Makefile")
if [ "$(head -n 1 scripts/duckdb-licenses.txt)" != "Licences of the third-party code in DuckDB $duckdb" ]; then
  echo "scripts/duckdb-licenses.txt is not that of DuckDB $duckdb; run scripts/duckdb-licenses.sh" >&2
  exit 1
fi
cp scripts/duckdb-licenses.txt "$into/duckdb-third-party.txt"
