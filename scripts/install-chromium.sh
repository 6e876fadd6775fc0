#!/usr/bin/env bash
# Makes sure that the browser tests find a Chromium.
set -euo pipefail

if [ -n "${CHROMIUM:-}" ] || command -v chromium chromium-browser google-chrome > /dev/null; then
  exit 0
fi
if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then
  echo "Install Chromium, or set CHROMIUM to a Chrome binary." >&2
  exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-noto-cjk
