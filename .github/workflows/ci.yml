name: CI

# Once for each change: a branch is tested through its pull request.
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  ci:
    name: ${{ matrix.part }}
    strategy:
      fail-fast: false
      matrix:
        part: [test, lint, sanitized, tools, bench, campaign]
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests leave orphans to be reaped, on purpose.
      options: --init
    timeout-minutes: 45
    env:
      CCACHE_DIR: /tmp/ccache
      CCACHE_MAXSIZE: 400M
    steps:
      # Without git, the checkout would be a plain archive.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
        with:
          # The benchmarks are timed beside the commit that last changed the baseline.
          fetch-depth: 0
      # The checkout belongs to the runner's user, and the container's is root.
      - run: git config --system --add safe.directory '*'
      - uses: actions/cache/restore@v4
        id: cache
        if: matrix.part != 'lint'
        with:
          path: /tmp/ccache
          key: ccache-${{ matrix.part }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.part }}-
      - run: .ci/run ${{ matrix.part }}
      # Also after a failure, so that the run with the fix does not compile everything again.
      - uses: actions/cache/save@v4
        if: always() && steps.cache.outcome == 'success' && steps.cache.outputs.cache-hit != 'true'
        with:
          path: /tmp/ccache
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: junit-${{ matrix.part }}
          path: .build/*/junit*.xml
          include-hidden-files: true
          if-no-files-found: ignore
