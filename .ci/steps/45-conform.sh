# The driver suite against its baselines. docs/driver-bugs.md describes each failure in them.
make -s -j"$(nproc)"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for baseline in baselines/*.csv; do
    driver=$(basename "$baseline" .csv)
    scripts/with-driver.sh "$driver" build/drawcheck conform --baseline "$baseline" --timeout 120 \
        --out "$out/$driver" >"$out/log" 2>&1 || { cat "$out/log" && exit 1; }
    if grep 'names in the baseline' "$out/log"; then exit 1; fi
    echo "$driver: $(grep ' cases: ' "$out/log")"
done
