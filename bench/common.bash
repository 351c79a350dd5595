# What the benchmark scripts share. They run from the project's root, after `make bench-programs`.
set -euo pipefail
export LC_ALL=C

drawcheck=$PWD/build/drawcheck
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The median wall time of a command, in milliseconds, after one run to warm the caches.
milliseconds() {
    hyperfine --shell=none --ignore-failure --warmup 1 --runs "${RUNS:-5}" --style none \
        --export-json "$work/times.json" "$(printf '%q ' "$@")" 2>/dev/null
    jq '.results[0].median * 1000' "$work/times.json"
}

ratio() {
    jq -n "$1 / $2"
}
