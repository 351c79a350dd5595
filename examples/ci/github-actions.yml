# Copy to .github/workflows/drawcheck.yml. It expects drawcheck as a submodule in
# third_party/drawcheck, and your scenes with their goldens in tests/scenes. No GPU is needed.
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
          third_party/drawcheck/scripts/install-packages.sh build
          make -s -j"$(nproc)" -C third_party/drawcheck
      - name: Check the scenes
        run: third_party/drawcheck/build/drawcheck check tests/scenes
      - name: Keep the report
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: drawcheck-report
          path: drawcheck-out
