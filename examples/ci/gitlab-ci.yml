# Add to .gitlab-ci.yml. It expects drawcheck as a submodule in third_party/drawcheck, and your
# scenes with their goldens in tests/scenes. No GPU is needed.
drawcheck:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - third_party/drawcheck/scripts/install-packages.sh build
    - make -s -j"$(nproc)" -C third_party/drawcheck
    - third_party/drawcheck/build/drawcheck check tests/scenes
  artifacts:
    when: always
    paths: [drawcheck-out]
    reports:
      junit: drawcheck-out/junit.xml
