#!/usr/bin/env bash
# Saves a frame of real programs, and holds the reference's picture against the driver's: 99% of the
# pixels must be within 16 levels, and every call must be redrawn. Needs an X display and `make`.
# Usage: saved-frames.sh [PROGRAM...]   (the functions below; default: all)
# With SAVED set to a folder, the frames are kept there.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/drawcheck/programs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
saved=${SAVED:-$work}
mkdir -p "$cache" "$saved"
export ALSOFT_DRIVERS=null XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work
failed=0

# save NAME FRAME PROGRAM...
save() {
    local folder=$saved/$1 status=0
    timeout -k 5 300 build/drawcheck run --json --out "$work/out" --start "$2" --save "$folder" -- \
        "${@:3}" >"$work/run.json" 2>"$work/log" || status=$?
    build/drawcheck compare --json --out "$work/out" --color-tolerance 16 \
        "$folder/frame.png" "$folder/screenshot.png" >"$work/compare.json" 2>>"$work/log" || true
    local row
    if [ $status = 0 ] && row=$(jq -rs --arg size "$(du -sh "$folder" | cut -f1)" '
        (100 - 100 * .[1].different_pixels / (.[1].golden_size | .[0] * .[1])) as $share | .[0].checked |
        "\(.calls) | \(.redrawn) | \($share * 100 | floor / 100)% | \($size) |" +
        if $share < 99 or .redrawn < .calls then " FAILED" else "" end' "$work/run.json" "$work/compare.json") &&
        [[ $row != *FAILED ]]; then
        echo "| $1 | $row"
    else
        echo "| $1 | ${row:-FAILED}" && jq -r '.notes[]?, .findings[]?.message' "$work/run.json" >&2
        [ $status = 0 ] || tail -5 "$work/log" >&2
        failed=1
    fi
}

love() {
    save love 20 love tests/capture/love
}

imgui() {
    save imgui 5 env -C "$work" "$(tests/capture/build-imgui.sh "$cache")"
}

glmark2() {
    local scene
    for scene in $(command glmark2 --list-scenes | sed -n 's/^\[Scene\] //p' | grep -vx clear); do
        save "glmark2-$scene" 6 glmark2 --size 400x300 -b "$scene:duration=1000"
    done
    save glmark2-es2-jellyfish 6 glmark2-es2 --size 400x300 -b jellyfish:duration=1000
}

godot() {
    cp -r tests/capture/godot "$work"
    save godot 10 godot3 --audio-driver Dummy --path "$work/godot"
}

osg() {
    mkdir "$work/Images" && cp golden/textures/emblem.png "$work/Images/osg128.png"
    # Its shader has no #version, and Mesa refuses it as GLSL 1.10.
    save osgdrawinstanced 6 env force_glsl_version=120 OSG_FILE_PATH="$work" OSG_WINDOW='0 0 640 400' osgdrawinstanced
}

three() {
    [ -d "$cache/node_modules/three" ] || npm install --silent --prefix "$cache" three@0.188.0
    cp tests/capture/three/index.html "$work"
    cp -r "$cache/node_modules/three/build" "$work/three"
    save three 6 chromium --use-gl=angle --use-angle=gl --ignore-gpu-blocklist --in-process-gpu \
        --disable-gpu-compositing --no-sandbox --allow-file-access-from-files --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --disable-quic \
        --user-data-dir="$work/profile" "file://$work/index.html"
}

supertuxkart() {
    mkdir -p "$work/supertuxkart/config-0.10"
    # No internet access; and no anisotropic filter, with which llvmpipe takes many seconds a frame.
    echo '<stkconfig version="8"><enable_internet value="2"/><GFX anisotropic="0"/></stkconfig>' \
        >"$work/supertuxkart/config-0.10/config.xml"
    save supertuxkart 60 env XDG_CACHE_HOME="$work" /usr/games/supertuxkart --no-sound --windowed --screensize=640x480 \
        --disable-dynamic-lights --race-now --track=lighthouse --numkarts=4
}

echo '| program | calls | redrawn | pixels within 16 levels | size |'
echo '|---|---|---|---|---|'
for program in ${@:-love imgui glmark2 godot osg three supertuxkart}; do
    "$program"
done
exit $failed
