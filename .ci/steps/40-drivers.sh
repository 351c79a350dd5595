# The goldens, the reduced driver bugs and other people's glTF files, by every technique on every
# driver that needs no GPU. docs/drivers.md describes each failure in the baselines.
make -s -j"$(nproc)"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

scenes=(golden tests/gl/reduced/*.json)
if [ -d ../shared/data/gltf ]; then
    mapfile -tO ${#scenes[@]} scenes < <(find ../shared/data/gltf -name '*.gl*' -not -name 'IndexOutOfRange*')
else
    echo "SKIPPED, as there is no ../shared/data: the public glTF files"
fi
for driver in llvmpipe llvmpipe26 softpipe zink swiftshader zink-swiftshader; do
    baseline=tests/gl/baselines/$driver.csv
    [ -e $baseline ] || baseline=
    scripts/with-driver.sh $driver build/drawcheck check "${scenes[@]}" --timeout 120 \
        ${baseline:+--baseline $baseline} --out "$out/$driver" >"$out/log" 2>&1 ||
        { cat "$out/log" && exit 1; }
    echo "$driver: $(grep ' cases: ' "$out/log")"
done
