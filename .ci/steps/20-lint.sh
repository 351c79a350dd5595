make format-check tidy
scripts/check-includes.sh
make -s -j"$(nproc)"
scripts/check-circles.sh
