#!/bin/sh
# Runs a command on one of the GL drivers that need no GPU, fetching the driver if it is missing.
# Usage: with-driver.sh NAME COMMAND...
# NAME is llvmpipe, llvmpipe26, softpipe, zink, swiftshader or zink-swiftshader.
# Downloads are kept in $DRAWCHECK_DRIVER_CACHE, by default ~/.cache/drawcheck/drivers.
set -eu

scripts=$(dirname "$0")
cache=${DRAWCHECK_DRIVER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/drawcheck/drivers}

fail() {
    echo "with-driver.sh: $*" >&2
    exit 2
}

# Runs fetch_NAME, once. A folder counts only when NAME.done says that it is whole.
fetch() {
    [ ! -e "$cache/$1.done" ] || return 0
    mkdir -p "$cache"
    (
        flock 9
        [ ! -e "$cache/$1.done" ] || exit 0
        echo "Fetching $1 into $cache" >&2
        rm -rf "${cache:?}/$1"
        "fetch_$1" "$cache/$1" >&2
        touch "$cache/$1.done"
    ) 9>"$cache/$1.lock"
}

fetch_mesa26() {
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "llvmpipe26 comes from conda-forge: install micromamba, mamba or conda"
    "$conda" create -y -q -p "$1" -c conda-forge 'mesalib=26.2' libegl
}

# From version 156 on, Debian's Chromium has only stubs in place of ANGLE's libraries.
fetch_chromium() {
    version=$(apt-cache madison chromium-common | awk '$3 + 0 < 156 { print $3; exit }')
    [ -n "$version" ] ||
        fail "SwiftShader comes from Debian's chromium-common below version 156: apt lists none"
    mkdir "$1"
    (cd "$1" && apt-get download -qq "chromium-common=$version" && dpkg-deb -x ./*.deb . && rm ./*.deb)
}

use_zink() {
    "$scripts/install-packages.sh" zink >&2
    use_system_mesa zink
    # Mesa's device-select layer would look for a display, and complain that there is none.
    export NODEVICE_SELECT=1
}

use_system_mesa() {
    export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER="$1"
    export __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json
}

[ $# -ge 2 ] || fail "usage: with-driver.sh NAME COMMAND..."
name=$1
shift
unset DRAWCHECK_EGL_LIBRARY
export DRAWCHECK_DRIVER=egl
chromium=$cache/chromium/usr/lib/chromium

case $name in
llvmpipe | softpipe)
    use_system_mesa "$name"
    ;;
llvmpipe26)
    fetch mesa26
    export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe
    export LD_LIBRARY_PATH="$cache/mesa26/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    export __EGL_VENDOR_LIBRARY_FILENAMES="$cache/mesa26/share/glvnd/egl_vendor.d/50_mesa.json"
    # Mesa 22 would shorten the index of a shared cache while 26 has it mapped, which is a SIGBUS.
    export MESA_SHADER_CACHE_DIR="${MESA_SHADER_CACHE_DIR:-$cache}/mesa26-shaders"
    ;;
zink)
    use_zink
    VK_ICD_FILENAMES=$(find /usr/share/vulkan/icd.d -name 'lvp_icd*.json' | paste -sd:)
    export VK_ICD_FILENAMES
    ;;
swiftshader)
    fetch chromium
    export DRAWCHECK_EGL_LIBRARY="$chromium/libEGL.so"
    ;;
zink-swiftshader)
    fetch chromium
    use_zink
    export VK_ICD_FILENAMES="$chromium/vk_swiftshader_icd.json"
    ;;
*)
    fail "\"$name\" is not one of llvmpipe, llvmpipe26, softpipe, zink, swiftshader, zink-swiftshader"
    ;;
esac
exec "$@"
