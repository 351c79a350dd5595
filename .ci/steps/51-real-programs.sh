# `run` sees the draws of right programs from Debian, and raises no false alarm.
scripts/install-packages.sh grass real-programs
make -s -j"$(nproc)" all grass
xvfb-run -a tests/capture/real-programs.sh
