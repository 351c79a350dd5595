#!/bin/sh
# Fails if a folder includes one that docs/architecture.md does not allow it.
set -eu

status=0
while read -r folder allowed; do
    if grep -rnE '^#include "[a-z]+/' "$folder" | grep -vE "\"($folder|$allowed)/"; then
        echo "$folder/ may include only: $allowed" >&2
        status=1
    fi
done <<END
base base
scene base
ref base|scene
gl base|scene
compare base|scene|ref
api base|scene|ref|compare
results base|scene|ref|compare
conform base|scene|ref|gl|compare|results
capture base|scene|ref|gl|compare|results
END
exit $status
