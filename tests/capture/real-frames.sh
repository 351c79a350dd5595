# Real programs, for a script that sources this and defines `try NAME FRAME PROGRAM...`.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/drawcheck/programs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$cache"
export ALSOFT_DRIVERS=null XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work

love() {
    try love 20 love tests/capture/love
}

imgui() {
    try imgui 5 env -C "$work" "$(tests/capture/build-imgui.sh "$cache")"
}

glmark2() {
    local scene
    for scene in $(command glmark2 --list-scenes | sed -n 's/^\[Scene\] //p' | grep -vx clear); do
        # ideas opens on black.
        try "glmark2-$scene" 6 glmark2 --size 400x300 -b "${scene/ideas/ideas:speed=20}:duration=1000"
    done
    try glmark2-es2-jellyfish 6 glmark2-es2 --size 400x300 -b jellyfish:duration=1000
}

godot() {
    cp -r tests/capture/godot "$work"
    try godot 10 godot3 --audio-driver Dummy --path "$work/godot"
}

osg() {
    mkdir "$work/Images" && cp golden/textures/emblem.png "$work/Images/osg128.png"
    # Its shader has no #version, and Mesa refuses it as GLSL 1.10.
    try osgdrawinstanced 6 env force_glsl_version=120 OSG_FILE_PATH="$work" OSG_WINDOW='0 0 640 400' osgdrawinstanced
}

three() {
    [ -d "$cache/node_modules/three" ] || npm install --silent --prefix "$cache" three@0.188.0
    cp tests/capture/three/index.html "$work"
    cp -r "$cache/node_modules/three/build" "$work/three"
    try three 6 chromium --use-gl=angle --use-angle=gl --ignore-gpu-blocklist --in-process-gpu \
        --disable-gpu-compositing --no-sandbox --allow-file-access-from-files --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --disable-quic \
        --user-data-dir="$work/profile" "file://$work/index.html"
}

supertuxkart() {
    mkdir -p "$work/supertuxkart/config-0.10"
    # No internet access; and no anisotropic filter, with which llvmpipe takes many seconds a frame.
    echo '<stkconfig version="8"><enable_internet value="2"/><GFX anisotropic="0"/></stkconfig>' \
        >"$work/supertuxkart/config-0.10/config.xml"
    try supertuxkart 60 env XDG_CACHE_HOME="$work" /usr/games/supertuxkart --no-sound --windowed --screensize=640x480 \
        --disable-dynamic-lights --race-now --track=lighthouse --numkarts=4
}
