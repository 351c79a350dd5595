# A short form of `make diagnoses`: real GL calls make each mistake, and the diagnosis names it.
make -s -j"$(nproc)" build/diagnoses
GOLDENS="three-parts lights" scripts/diagnoses.sh build/diagnoses 3 llvmpipe

# In this world two mistakes fill the picture with triangles, as transposing would.
scripts/with-driver.sh llvmpipe build/diagnoses build/diagnoses-failures/llvmpipe 40005 1
