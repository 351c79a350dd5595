#!/usr/bin/env bash
# `drawcheck run` must see the draws of right programs from Debian, and find nothing in them.
# Needs an X display and `make all grass`.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/drawcheck/programs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$cache"
failed=0

# watch NAME OPTION... -- PROGRAM...
watch() {
    if build/drawcheck run --out "$work/out" "${@:2}" >"$work/log" 2>&1; then
        echo "$1: $(grep '^PASS' "$work/log")"
    else
        echo "$1 failed:" && cat "$work/log" && failed=1
    fi
}

export ALSOFT_DRIVERS=null XDG_DATA_HOME=$work
watch LÖVE --frames 3 --golden "$work/love" --update -- love tests/capture/love

scenes=(build:use-vbo=false build:interleave=true texture shading bump effect2d pulsar desktop ideas
    jellyfish shadow refract conditionals buffer:update-method={map,subdata})
for glmark in glmark2 glmark2-es2; do
    watch $glmark -- $glmark --size 200x150 $(printf -- '-b %s:nframes=3 ' "${scenes[@]}")
done

watch 'Dear ImGui' --frames 5 -- env -C "$work" "$(tests/capture/build-imgui.sh "$cache")"

apitrace trace -o "$work/grass.trace" build/grass --frames 3 2>/dev/null
build/drawcheck run --out "$work/out" --golden "$work/grass" --update -- build/grass --frames 3 >/dev/null
watch 'apitrace replay' --golden "$work/grass" -- glretrace --benchmark "$work/grass.trace"

piglit=$(tests/piglit/unpack.sh)
while read -r test; do
    watch "piglit $test" -- env LD_LIBRARY_PATH="$piglit/lib" $piglit/bin/$test -auto -fbo
done < <(grep -v '^#' tests/capture/piglit-tests.txt)
exit $failed
