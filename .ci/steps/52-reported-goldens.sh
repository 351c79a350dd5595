# Bugs that people have reported: each that changes the picture fails against its right form's golden.
cases=../shared/cases/programs
if [ ! -d $cases ]; then
    echo "SKIPPED: $cases is absent"
    exit 0
fi
scripts/install-packages.sh reported
make -s -j"$(nproc)" all
tests/capture/reported-goldens.sh $cases
