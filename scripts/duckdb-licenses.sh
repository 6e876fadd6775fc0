#!/usr/bin/env bash
# Rewrites duckdb-licenses.txt from the source archive of DuckDB's Python package, since the Go module has only libraries.
# Fetch it with: pip download --no-deps --no-binary duckdb duckdb==VERSION
set -euo pipefail

archive=${1:?name the source archive, duckdb-VERSION.tar.gz}
name=$(basename "$archive" .tar.gz)
source=$name/external/duckdb
unpacked=$(mktemp -d)
trap 'rm -r "$unpacked"' EXIT
tar -C "$unpacked" -xzf "$archive" "$source/src" "$source/third_party" "$source/extension/icu"

{
  echo "Licences of the third-party code in DuckDB v${name#duckdb-}"
  cd "$unpacked/$source"
  find . -type f \( -name 'LICENSE*' -o -name 'NOTICE*' -o -name 'COPYING*' \) | LC_ALL=C sort | while read -r file; do
    printf '\n\n======== %s ========\n\n' "${file#./}"
    cat "$file"
  done
} > "$(dirname "$0")/duckdb-licenses.txt"
