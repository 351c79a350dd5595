#!/usr/bin/env bash
# Frame time and draw calls by each technique, at 100, 1,000 and 100,000 instances. EGL, because
# OSMesa has no ES.
. bench/common.bash

scripts/with-driver.sh llvmpipe "$drawcheck" bench --technique all --frames "${RUNS:-5}"
