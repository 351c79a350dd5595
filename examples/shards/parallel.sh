#!/bin/sh
# Runs `drawcheck conform` in shards with GNU parallel, and merges them into drawcheck-out/.
# Usage: parallel.sh HOSTS SHARDS [CONFORM OPTION...]
# HOSTS is as for parallel's --sshlogin: "box1,box2", or ":" for this machine. Each needs the same
# drawcheck on its PATH, and any file that the options name.
set -eu
hosts=$1 shards=$2
shift 2

# A shard of an earlier run must not stand in for one that fails to come back.
work=drawcheck-shards-$$
mkdir "$work"
trap 'rm -rf "$work"' EXIT

# One shard at a time on each host, since a shard uses every core. merge gives the exit status.
seq "$shards" | parallel --sshlogin "$hosts" --jobs 1 --quote --return "$work/{}" \
    drawcheck conform --shard "{}/$shards" --out "$work/{}" "$@" >/dev/null || true
drawcheck merge "$work"/*
