#!/usr/bin/env bash
# Usage: reported-goldens.sh FOLDER, which has reported.c, state.c and one-vertex.c.
# Lint would fail many of them alone, so each must give a finding that only a golden can.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -w -o "$work/reported" "$1/reported.c" -lepoxy -lm
cc -w -o "$work/state" "$1/state.c" -lEGL -lOpenGL -lm
cc -w -o "$work/one-vertex" "$1/one-vertex.c" -lEGL -lOpenGL -lm

run() {
    scripts/with-driver.sh llvmpipe timeout -k 5 120 build/drawcheck run --out "$work/out" \
        --golden "$work/golden" "$@" 2>&1
}

right() { run --update -- "$work/$1" "${@:2}" >"$work/log" || { cat "$work/log" && failed=1; }; }

wrong() {
    local status=0 found
    run -- "$work/$1" "${@:2}" >"$work/log" || status=$?
    found=$(grep -m1 -oE '[a-z]+-(changed|missing|added|stale|unchecked): frame .*' "$work/log" || true)
    echo "$*: ${found:-no finding from the golden}"
    [[ $status == 1 && -n $found ]] || { cat "$work/log" && failed=1; }
}

failed=0
for name in $("$work/reported" --list | awk '{print $1}'); do
    pixels=$(for form in right wrong; do
        scripts/with-driver.sh llvmpipe "$work/reported" "$name" $form 2>/dev/null | grep checksum
    done | uniq | wc -l)
    [[ $pixels == 2 ]] || { echo "reported $name: both forms draw the same" && continue; }
    right reported "$name" right
    wrong reported "$name" wrong
done
right state ok
for mode in viewport viewport0 scissor wire colour ssbo-moved sampler badfbo nolink badtype negcount novao; do
    wrong state $mode
done
right state ssbo
wrong state ssbo-moved
right one-vertex mediump vertex 0
wrong one-vertex mediump vertex 70
exit $failed
