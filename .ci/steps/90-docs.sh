# The commands that the README and the docs show.
make -s -j"$(nproc)"
scripts/run-doc-commands.sh README.md docs/*.md
