# Copy to .github/workflows/drawcheck.yml. It expects drawcheck as a submodule in
# third_party/drawcheck, your program's golden in tests/level1, and scenes with their goldens in
# tests/scenes. Keep the checks that you use. No GPU is needed.
name: drawcheck
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build drawcheck
        run: |
          third_party/drawcheck/scripts/install-packages.sh build display
          make -s -j"$(nproc)" -C third_party/drawcheck
      - name: Check the program
        run: |
          make game
          xvfb-run -a third_party/drawcheck/build/drawcheck run --golden tests/level1 -- ./game level1
      - name: Check the scenes
        run: third_party/drawcheck/build/drawcheck check tests/scenes
      - name: Keep the report
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: drawcheck-report
          path: drawcheck-out
