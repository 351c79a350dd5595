# A short run of the tables in docs/tolerance.md: no right image fails, and a wrong instance does.
make -s -j"$(nproc)" accuracy SCENES=40 TRIALS=2
