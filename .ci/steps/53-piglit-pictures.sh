# The reference draws the frames of a sample of piglit's texture, blending and framebuffer programs.
scripts/install-packages.sh real-programs probes
make -s -j"$(nproc)" all
programs=$(grep -v '^#' tests/piglit/picture-programs.txt | paste -sd'|')
scripts/with-driver.sh llvmpipe tests/piglit/pictures.py "$(tests/piglit/unpack.sh)" \
    --filter " ($programs)( |$)" --variants 2 --seconds 20 | grep -v '^pass: '
