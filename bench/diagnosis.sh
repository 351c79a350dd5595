#!/usr/bin/env bash
# What a failure adds to `verify`: the diagnosis, the wrong pixels' bounds and the report.
# The target is under a second, or under 20 of the reference's frames.
. bench/common.bash

build/bench/make_scenes "$work" "${SEED:-105}" cubes
printf '%-22s %-24s %9s %9s %9s %7s\n' scene mistake "frame ms" "right ms" "added ms" frames
while read -r scene mistakes; do
    frame=$("$drawcheck" bench "$scene" --driver ref --json 2>/dev/null | jq '.[0].ref_ms')
    "$drawcheck" render "$scene" -o "$work/right.png"
    right=$(RUNS=2 milliseconds "$drawcheck" verify "$scene" "$work/right.png")
    for mistake in $mistakes; do
        "$drawcheck" render "$scene" --mistake "$mistake" -o "$work/wrong.png" 2>/dev/null
        wrong=$(RUNS=2 milliseconds "$drawcheck" verify "$scene" "$work/wrong.png" --out "$work/out")
        added=$(jq -n "$wrong - $right")
        printf '%-22s %-24s %9.1f %9.0f %9.0f %7.0f\n' "${scene#"$work/"}" "$mistake" "$frame" \
            "$right" "$added" "$(ratio "$added" "$frame")"
    done
done <<END
golden/windmills.json base-vertex-missing part-transform-missing
golden/grass.json base-vertex-missing divisor-missing-column
golden/cubes.json instance-count=9999 instance-count matrix-transposed divisor-missing-column
$work/cubes.json instance-count=99990 instance-count
END
