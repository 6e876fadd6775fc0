#!/usr/bin/env bash
# Makes sure that the test which saves a result sheet again finds LibreOffice Calc.
set -euo pipefail

if command -v soffice > /dev/null; then
  exit 0
fi
if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then
  echo "Install LibreOffice Calc, so that soffice is on the PATH." >&2
  exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libreoffice-calc-nogui
