# A short, seeded run of each fuzz target.
make -s fuzz FUZZ_FLAGS="-seed=1 -runs=3000"
