name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      ack:
        description: The id of a finding to mark as known before the run
      why:
        description: The reason

permissions:
  actions: read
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

  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/lint --thorough

  mutants:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup build
      - run: scripts/mutate --sample 300

  story:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: scripts/test story
      - run: RUINS_LONG_TESTS=1 /usr/bin/python3 -B -m unittest -k fetch_content install_test
        working-directory: props/end_to_end

  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
        with:
          # Bisection builds earlier commits.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: /tmp/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: campaign-
      - name: Find the last artifact, if the cache was evicted
        uses: actions/github-script@v7
        id: last
        if: steps.cache.outputs.cache-matched-key == ''
        with:
          result-encoding: string
          script: |
            const { data } = await github.rest.actions.listArtifactsForRepo(
              { ...context.repo, name: "whole-campaign" });
            const isOurs = ({ expired, workflow_run: run }) => !expired &&
              run.head_repository_id === run.repository_id &&
              run.head_branch === process.env.GITHUB_REF_NAME;
            const ours = data.artifacts.filter(isOurs).sort((a, b) => b.id - a.id);
            return ours[0]?.workflow_run.id ?? "";
      - uses: actions/download-artifact@v4
        if: steps.last.outputs.result != ''
        with:
          name: whole-campaign
          path: /tmp/campaign
          run-id: ${{ steps.last.outputs.result }}
          github-token: ${{ github.token }}
      - if: inputs.ack != ''
        env:
          ID: ${{ inputs.ack }}
          WHY: ${{ inputs.why }}
        run: scripts/campaign ack --dir /tmp/campaign --why="$WHY" -- "$ID"
      - run: scripts/campaign run --dir /tmp/campaign --time 4h
        id: search
      # Indented, so that nothing in it is taken for Markdown.
      - if: always()
        run: scripts/campaign status --dir /tmp/campaign 2>&1 | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      # Also after a finding, so that the next night can mark it fixed.
      - uses: actions/cache/save@v4
        if: always() && steps.search.outcome != 'skipped'
        with:
          path: /tmp/campaign
          key: campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always() && steps.search.outcome != 'skipped'
        with:
          name: whole-campaign
          path: /tmp/campaign
          overwrite: true

  summary:
    runs-on: ubuntu-latest
    needs: [properties, portable, lint, mutants, story, campaign]
    if: always()
    env:
      NEEDS: ${{ toJSON(needs) }}
    steps:
      - run: jq -r 'to_entries[] | "- \(.key) → \(.value.result)"' <<<"$NEEDS" >>"$GITHUB_STEP_SUMMARY"
