#!/usr/bin/env bash
# Real programs, unchanged, must give the same golden every time, and pass it on another driver.
# Also times a check against a run that only counts the same frames. Needs an X display and `make`.
# Usage: real-goldens.sh [PROGRAM...]   (the functions in real-frames.sh)
# RUNS is how many goldens to write (10), OTHER the other driver (softpipe), ONLY a pattern of names.
set -euo pipefail
. tests/capture/real-frames.sh
failed=0

# on DRIVER ARGUMENT...: runs `drawcheck run`, and prints the seconds that it took.
on() {
    local start=$EPOCHREALTIME
    rm -rf "$work/profile"
    timeout -k 5 600 scripts/with-driver.sh "$1" build/drawcheck run --timeout 300 --out "$work/out" \
        "${@:2}" >"$work/log" 2>&1 || { tail "$work/log" >&2 && return 1; }
    awk "BEGIN { printf \"%.2f\", $EPOCHREALTIME - $start }"
}

try() {
    [[ $1 =~ ${ONLY:-.} ]] || return 0
    local golden=$work/$1-golden same=0 other=passes own check run
    for run in $(seq "${RUNS:-10}"); do
        rm -rf "$work/new"
        on llvmpipe --start "$2" --frames 2 --golden "$work/new" --update -- "${@:3}" >/dev/null || continue
        [ -d "$golden" ] || cp -r "$work/new" "$golden"
        ! diff -rq "$golden" "$work/new" >&2 || same=$((same + 1))
    done
    on "${OTHER:-softpipe}" --golden "$golden" -- "${@:3}" >/dev/null || other=FAILS
    own=$(on llvmpipe --frames $(($2 + 2)) -- "${@:3}") || own=FAILS
    check=$(on llvmpipe --golden "$golden" -- "${@:3}") || check=FAILS
    echo "| $1 | $same of $run | $other | $(du -sk "$golden" | cut -f1) KB | $own s | $check s |"
    [[ $same = "$run" && $other$own$check != *FAILS* ]] || failed=1
}

echo "| program | same golden | on ${OTHER:-softpipe} | size | its own time | checking |"
echo '|---|---|---|---|---|---|'
for program in ${@:-glmark2 love godot three}; do
    "$program"
done
exit $failed
