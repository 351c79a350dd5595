#!/usr/bin/env bash
# Tests a second on llvmpipe: conform against piglit's tests of the same features, each on all
# cores, first with an empty shader cache and then with the one that this left.
# piglit's skips count and ours do not, and its time is its own figure, without its start-up.
. bench/common.bash
scripts/install-packages.sh piglit >&2
export MESA_SHADER_CACHE_DIR=$work/cache

features='draw_instanced|instanced_arrays|base_instance|base_vertex|draw_indirect'
features+='|indirect_parameters|draw_parameters|primitive.restart|point-vertex-id'

# Each prints its tests and its seconds.
time_piglit() {
    xvfb-run -a scripts/with-driver.sh llvmpipe piglit run --overwrite --all-concurrent \
        --log-level dummy --include-tests "$features" --platform mixed_glx_egl quick "$work/piglit" >/dev/null
    bzcat "$work/piglit/results.json.bz2" |
        jq -r '[(.tests | length), .time_elapsed.end - .time_elapsed.start] | @tsv'
}

time_conform() {
    local start=$EPOCHREALTIME
    scripts/with-driver.sh llvmpipe "$drawcheck" conform --baseline baselines/llvmpipe.csv \
        --out "$work/conform" >/dev/null
    echo "$(grep -vc ,Skip, "$work/conform/results.csv") $(jq -n "$EPOCHREALTIME - $start")"
}

for cache in cold warm; do
    piglit=$(time_piglit)
    conform=$(time_conform)
    echo "$piglit $conform" | awk -v cache=$cache '{
        printf "%s cache: piglit %d tests in %.1f s, %.0f a second; ", cache, $1, $2, $1 / $2
        printf "conform %d in %.1f s, %.0f a second: %.1fx\n", $3, $4, $3 / $4, $3 / $4 / ($1 / $2) }'
done
