name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  properties:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      XDG_STATE_HOME: /tmp/state
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test long
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: counterexamples
          path: /tmp/state/ruins

  portable:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: RUINS_WARNINGS_AS_ERRORS=ON scripts/test portable 13 14 '*'

  mutants:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup build
      - run: scripts/mutate --sample 300

  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Findings name their commit.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache/restore@v4
        with:
          path: /tmp/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      - run: scripts/campaign run --dir /tmp/campaign --time 4h
      # Also after a finding, so that the next night can mark it fixed.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: /tmp/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: campaign
          path: |
            /tmp/campaign/report.*
            /tmp/campaign/findings
