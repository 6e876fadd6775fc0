#!/usr/bin/env bash
# Makes sure that the release tests can build the linux/arm64 binary, and run it.
set -euo pipefail

if command -v aarch64-linux-gnu-g++ > /dev/null && command -v qemu-aarch64 > /dev/null; then
  exit 0
fi
if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then
  echo "Install aarch64-linux-gnu-g++ and qemu-aarch64. Debian's packages are g++-aarch64-linux-gnu and qemu-user." >&2
  exit 1
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends g++-aarch64-linux-gnu qemu-user
