#!/bin/sh
# Files past each stated limit must be refused with exit status 2, and with the limit named.
# Usage: limits.sh DRAWCHECK   (CI runs it under caps on memory and time)
set -eu
drawcheck=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

refused() { # FILE WORDS
    status=0
    message=$("$drawcheck" render "$folder/$1" -o "$folder/out.png" 2>&1) || status=$?
    case "$status $message" in
    "2 "*"$2"*) ;;
    *) echo "$1 should be refused with \"$2\", but gave $status: $message" >&2 && exit 1 ;;
    esac
}

draw() { # DRAW WORDS
    echo "{\"draws\": [{$1}]}" >"$folder/scene.json"
    refused scene.json "$2"
}

for size in '16385, 1' '65536, 65536' '4294967297, 1'; do
    echo "{\"size\": [$size], \"draws\": []}" >"$folder/size.json"
    refused size.json 16384
done

surface() { # SURFACE WORDS
    echo "{\"surfaces\": {\"a\": {$1}}, \"draws\": []}" >"$folder/scene.json"
    refused scene.json "$2"
}

surface '"size": [16385, 1]' 16384
surface '"kind": "2d_array", "size": [1, 1, 4294967295]' 2048
surface '"kind": "3d", "size": [16384, 16384, 2048], "mipmaps": true' '2 GiB'
surface '"levels": [{"file": "scene.json", "inflated": 2000000000}]' 'not zlib data'

cube='"mesh": {"shape": "cube"}'
draw "$cube"', "instances": {"scatter": {"count": 50000001}}' 'limit of 50000000'
draw "$cube"', "instances": {"grid": {"count": [65536, 65536, 1]}}' 'limit of 50000000'
draw "$cube"', "instances": {"count": 4294967297}' 'limit of 50000000'
draw "$cube"', "instances": {"positions": [0,0,0, 1,1,1], "divisor": 2147483648}' 'limit of 50000000'
draw "$cube"', "instances": {"grid": {"count": [7000, 7000, 1]}}' 'limit of 2 GiB'
draw '"mesh": {"shape": "sphere"}, "instances": {"grid": {"count": [5000, 5000, 1]}}' 'limit of 2000000000'
draw '"mesh": {"shape": "cube", "subdivide": 11}' 'limit of 10'
draw '"mesh": {"shape": "sphere", "subdivide": 10}' 'limit of 16777216'
draw '"mesh": {"shape": {"type": "terrain", "cells": [99999, 99999]}}' 'limit of 2048'
draw '"mesh": {"positions": [], "parts": [{"index_count": 4294967299}]}' 'limit of 2147483647'

# A PNG header that declares 100,000 pixels a side.
printf '\211PNG\r\n\032\n\0\0\0\rIHDR\0\001\206\240\0\001\206\240\010\006\0\0\0\250\122\013\310' >"$folder/huge.png"
draw "$cube"', "texture": {"file": "huge.png"}' 16384

truncate -s 3G "$folder/huge.bin" "$folder/huge.glb"
draw '"mesh": {"positions": {"file": "huge.bin", "type": "f32"}}' 'limit of 2 GiB'
refused huge.glb 'limit of 2 GiB'
truncate -s 600M "$folder/huge.json"
refused huge.json 'limit of 512 MiB'

head -c 100000 /dev/zero | tr '\0' '[' >"$folder/deep.json"
refused deep.json 'maximum parsing depth'

cat >"$folder/many.gltf" <<'END'
{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3},
               {"componentType": 5126, "type": "VEC3", "count": 2000000000}],
 "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}}]}
END
refused many.gltf 'limit of 50000000'
