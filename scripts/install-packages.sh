#!/bin/sh
# Installs the missing packages of the named groups on Debian or Ubuntu; elsewhere, lists them.
# Usage: install-packages.sh GROUP...   (a group is a file in scripts/packages/)
set -eu

wanted=$(cd "$(dirname "$0")/packages" && sed 's/#.*//' "$@")

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "drawcheck needs this system's equivalents of these Debian packages:" $wanted >&2
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install$missing" >&2
        exit 2
    fi
    as_root=sudo
fi
echo "Installing missing packages:$missing" >&2
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
