#!/usr/bin/env bash
# Time and peak memory of `render` as instances and pixels grow. The allowance is the scene's own
# matrices, 16 bytes a pixel, and 64 MB.
. bench/common.bash

printf '%10s %12s %9s %9s %13s\n' instances size seconds "peak MB" "allowance MB"
while read -r count width height; do
    cat >"$work/scene.json" <<END
{"version": 1, "size": [$width, $height],
 "meshes": {"cube": {"shape": {"type": "cube"}}},
 "draws": [{"mesh": "cube", "cull": "back", "instances": {
   "scatter": {"count": $count, "min": [-900, -500, -50], "max": [900, 500, 50]}, "seed": 5}}]}
END
    # The first run pays for memory that a virtual machine has not touched yet.
    for _ in warm-up measured; do
        command time -f '%e %M' -o "$work/used" "$drawcheck" render "$work/scene.json" -o "$work/out.png"
    done
    read -r seconds kilobytes <"$work/used"
    printf '%10d %12s %9.2f %9d %13d\n' "$count" "${width}x$height" "$seconds" \
        $((kilobytes * 1024 / 1000000)) $(((64 * count + 16 * width * height) / 1000000 + 64))
done <<END
1000000 1920 1080
10000000 1920 1080
1000000 4096 4096
1000000 16384 16384
10000000 16384 16384
END
