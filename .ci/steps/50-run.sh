# `run` on examples/grass: each mistake with and without a golden, and one golden on every driver.
scripts/install-packages.sh grass
make -s -j"$(nproc)" all grass build/tests/capture/programs/grass
xvfb-run -a tests/capture/grass-mistakes.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for driver in llvmpipe llvmpipe26 softpipe zink; do
    scripts/with-driver.sh $driver build/drawcheck run --out "$work" \
        --golden tests/capture/grass-golden -- build/tests/capture/programs/grass
done
