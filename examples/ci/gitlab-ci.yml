# Add to .gitlab-ci.yml. It expects drawcheck as a submodule in third_party/drawcheck, your
# program's golden in tests/level1, and scenes with their goldens in tests/scenes. Keep the checks
# that you use. No GPU is needed.
drawcheck:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - third_party/drawcheck/scripts/install-packages.sh build display
    - make -s -j"$(nproc)" -C third_party/drawcheck
    - make game
    - xvfb-run -a third_party/drawcheck/build/drawcheck run --golden tests/level1 -- ./game level1
    - third_party/drawcheck/build/drawcheck check tests/scenes
  artifacts:
    when: always
    paths: [drawcheck-out]
    reports:
      junit: drawcheck-out/junit.xml
