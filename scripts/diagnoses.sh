#!/bin/sh
# Measures the diagnosis on real drivers, and prints a table. Exits 1 if a row falls short.
# Usage: diagnoses.sh PROGRAM WORLDS [DRIVER...]; `make diagnoses` runs it.
# SEED is the first seed.
set -eu

program=$1 worlds=$2
shift 2
[ $# -gt 0 ] || set -- llvmpipe llvmpipe26 softpipe zink swiftshader
goldens=${GOLDENS:-three-parts windmills lights strip-quads}
status=0

# row DRIVER LABEL ARGUMENT...: scenes and images that go wrong are kept beside the program.
row() {
    name=$1 label=$2
    shift 2
    cells=$(scripts/with-driver.sh "$name" "$program" "$program-failures/$name" "$@") ||
        status=$(($? > status ? $? : status))
    echo "| $name | $label $cells"
}

echo "| driver | images by | differ | fail | named | named first | vanished | misnamed | other bugs named |"
echo "|---|---|---|---|---|---|---|---|---|"
for driver; do
    row "$driver" "the buggy program" "${SEED:-0}" "$worlds"
    # shellcheck disable=SC2046,SC2086
    row "$driver" '`--mistake`' $(printf 'golden/%s.json ' $goldens)
done
exit "$status"
