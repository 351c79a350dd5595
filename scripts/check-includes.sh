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
shader base
scene base|shader
ref base|shader|scene
gl base|shader|scene
compare base|shader|scene|ref
api base|shader|scene|ref|compare
results base|shader|scene|ref|compare
conform base|shader|scene|ref|gl|compare|results
capture base|shader|scene|ref|gl|compare|results
END
exit $status
