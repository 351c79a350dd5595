#!/bin/bash
# Prints a folder with the parts of piglit that CI runs, and fetches them the first time. The whole
# package unpacks to 2 GB.
set -euo pipefail
programs=$(grep -hv '^#' tests/capture/piglit-tests.txt tests/piglit/picture-programs.txt | cut -d' ' -f1 | sort -u)
folder=${XDG_CACHE_HOME:-$HOME/.cache}/drawcheck/piglit-$(cat "$0" - <<<"$programs" | cksum | cut -d' ' -f1)
if [ ! -e "$folder/done" ]; then
    mkdir -p "$folder"
    (cd "$folder" && apt-get download -qq piglit >&2)
    dpkg-deb --fsys-tarfile "$folder"/piglit_*.deb | tar -x -C "$folder" --wildcards --strip-components=5 \
        '*/piglit/lib/lib*' '*/tests/opengl.xml.gz' '*/glsl-[13e]*.shader_test' \
        $(printf ' */bin/%s' $programs shader_runner shader_runner_gles2 shader_runner_gles3 | tr ' ' '\n' | sort -u)
    rm "$folder"/piglit_*.deb
    touch "$folder/done"
fi
echo "$folder"
