# The reference meets the probes of a seeded sample of piglit's shader tests.
scripts/install-packages.sh real-programs probes
make -s -j"$(nproc)" all
scripts/with-driver.sh llvmpipe tests/piglit/probes.py "$(tests/piglit/unpack.sh)" --sample 250 | grep -v '^pass '
