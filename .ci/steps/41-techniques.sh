# Each technique makes the calls that it claims, by apitrace; and draws awkward scenes on every driver.
scripts/install-packages.sh apitrace
make -s -j"$(nproc)" all build/tests/gl/test_techniques
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

grep -v '^#' tests/gl/claimed-calls.txt | while read -r technique scene pattern; do
    calls=$work/$technique-$scene
    if [ ! -e "$calls" ]; then
        scripts/with-driver.sh llvmpipe apitrace trace --api egl -o "$calls.trace" build/drawcheck \
            render "golden/$scene.json" --technique "$technique" -o "$work/image.png" 2>"$work/log" ||
            { cat "$work/log" && exit 1; }
        apitrace dump "$calls.trace" | grep -v eglGetProcAddress >"$calls"
    fi
    case $pattern in
    !*) ! grep -Em1 "${pattern#!}" "$calls" ;;
    *) grep -Eq "$pattern" "$calls" ;;
    esac || { echo "$technique on $scene breaks its claim: $pattern" && exit 1; }
done

for driver in llvmpipe llvmpipe26 zink swiftshader zink-swiftshader; do
    scripts/with-driver.sh $driver build/tests/gl/test_techniques >"$work/log" 2>&1 ||
        { echo "on $driver:" && cat "$work/log" && exit 1; }
done
