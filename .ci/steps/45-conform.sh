# The driver suite against its baselines. docs/driver-bugs.md describes each failure in them.
make -s -j"$(nproc)"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# One worker, so that each case follows the same others in every run: zink depends on that.
for baseline in baselines/*.csv; do
    driver=$(basename "$baseline" .csv)
    flakes=baselines/$driver.flakes
    [ -e "$flakes" ] || flakes=
    scripts/with-driver.sh "$driver" build/drawcheck conform --baseline "$baseline" \
        ${flakes:+--flakes "$flakes"} --jobs 1 --timeout 120 \
        --out "$out/$driver" >"$out/log" 2>&1 || { cat "$out/log" && exit 1; }
    if grep 'names in the baseline' "$out/log"; then exit 1; fi
    echo "$driver: $(grep ' cases: ' "$out/log")"
done

# Each bug's minimal case fails on the drivers that its row names.
sed -n 's/^| \([a-z0-9 ]*\) |.*`\(minimal[^`]*\)` |$/\2 \1/p' docs/driver-bugs.md | while read -r case drivers; do
    for driver in $drivers; do
        scripts/with-driver.sh "$driver" build/drawcheck conform "$case" --no-shrink --out "$out/one" \
            >"$out/log" 2>&1 && status=0 || status=$?
        [ $status = 1 ] || { cat "$out/log" && echo "$case does not fail on $driver" && exit 1; }
    done
done
