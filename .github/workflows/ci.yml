name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests leave orphans to be reaped, on purpose.
      options: --init
    timeout-minutes: 60
    steps:
      # Without git, the checkout would be a plain archive.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          # The parent is measured where the baseline has no figures for this compiler.
          fetch-depth: 2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: junit
          path: .build/*/junit*.xml
          include-hidden-files: true
