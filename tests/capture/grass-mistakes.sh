#!/usr/bin/env bash
# Prints what `drawcheck run` finds for each of examples/grass's mistakes, with no golden and with
# one, and fails if that is less than it should be. Needs an X display and `make all grass`.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# These leave legal, plausible state.
need_golden=' part-transform-missing winding-reversed depth-test-off instance-moved '
# These change no position and no state of a draw.
change_no_draw=' normal-matrix image-flipped '

ids() {
    { build/drawcheck run --frames 1 --out "$work/out" "$@" 2>/dev/null || true; } |
        sed -n 's/^\([a-z-]*\): frame .*/\1/p' | sort -u | paste -sd' '
}

build/drawcheck run --frames 1 --out "$work/out" --golden "$work/golden" --update -- build/grass
failed=0
for mistake in $(build/grass --list); do
    alone=$(ids -- build/grass --mistake "$mistake")
    golden=$(ids --golden "$work/golden" -- build/grass --mistake "$mistake")
    printf '%-26s alone: %-26s golden: %s\n' "$mistake" "${alone:--}" "${golden:--}"
    case $change_no_draw$need_golden in
    *" $mistake "*) [[ -z $alone && (-n $golden || $change_no_draw == *" $mistake "*) ]] ;;
    *) [[ " $alone " == *" $mistake "* ]] ;;
    esac || { echo "  that is wrong" && failed=1; }
done
exit $failed
