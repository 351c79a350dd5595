# The built-in scenes and other people's glTF files by OSMesa and by EGL.
make -s -j"$(nproc)"
drawcheck=$PWD/build/drawcheck
data=${DRAWCHECK_DATA:-../shared/data}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for driver in osmesa egl; do
    "$drawcheck" check --driver $driver --out "$out/$driver"
done
"$drawcheck" merge "$out/osmesa" "$out/egl" --out "$out/both"

if [ ! -d "$data" ]; then
    echo "SKIPPED, as there is no $data: the public glTF files"
    exit 0
fi
mapfile -t models < <(find "$data/gltf" -name '*.gl*' -not -name 'IndexOutOfRange*')
for driver in osmesa egl; do
    "$drawcheck" check "${models[@]}" --driver $driver --out "$out/$driver"
done
"$drawcheck" check "$data/gltf/assimp/IndexOutOfRange.gltf" --out "$out/invalid" && exit 1 || test $? = 2
