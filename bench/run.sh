#!/usr/bin/env bash
# What `drawcheck run` adds to a frame on llvmpipe, beside what `apitrace trace` adds: the best of
# three runs of the median frame, as the program itself times it.
. bench/common.bash

frame_ms() {
    for _ in 1 2 3; do
        scripts/with-driver.sh llvmpipe "$@" 2>/dev/null | sed -n 1p
    done | sort -n | sed -n 1p
}

printf '%-10s %9s %9s %9s %12s %12s\n' load alone run apitrace 'run adds' 'apitrace adds'
for load in still:15 moving:15 uniform:60 array:60; do
    program=(build/bench/many_draws "${load%:*}" "${load#*:}")
    alone=$(frame_ms "${program[@]}")
    watched=$(frame_ms "$drawcheck" run --out "$work/out" -- "${program[@]}")
    traced=$(frame_ms apitrace trace --api egl -o "$work/trace" "${program[@]}")
    printf '%-10s %6.2f ms %6.2f ms %6.2f ms %11.0f%% %11.0f%%\n' "${load%:*}" "$alone" "$watched" \
        "$traced" "$(jq -n "100 * ($watched / $alone - 1)")" "$(jq -n "100 * ($traced / $alone - 1)")"
done
