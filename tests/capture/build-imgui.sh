#!/usr/bin/env bash
# Builds Dear ImGui's SDL example in the given folder, once, and prints its path.
set -euo pipefail
examples=/usr/share/doc/libimgui-dev/examples
[ -x "$1/imgui" ] || g++ -o "$1/imgui" $examples/example_sdl_opengl3/main.cpp \
    $examples/backends/imgui_impl_{sdl,opengl3}.cpp -I/usr/include/imgui{,/backends} \
    $(pkg-config --cflags --libs sdl2 imgui) -lGL -ldl
echo "$1/imgui"
