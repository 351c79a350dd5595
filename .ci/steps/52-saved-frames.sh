# The reference redraws frames of real programs as llvmpipe drew them. The slow ones are left out.
scripts/install-packages.sh real-programs saved-frames
make -s -j"$(nproc)"
xvfb-run -a tests/capture/saved-frames.sh love imgui godot osg
