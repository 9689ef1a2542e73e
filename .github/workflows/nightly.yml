name: Nightly

on:
  schedule:
    # A private repository has 2,000 free minutes a month, so its jobs run only on the first of these.
    - cron: "17 2 * * 0"
    - cron: "17 2 * * 1-6"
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
  check:
    name: ${{ matrix.name }}
    if: ${{ !github.event.repository.private || github.event.schedule != '17 2 * * 1-6' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: properties
            run: XDG_STATE_HOME=/tmp/state scripts/test long
          - name: portable
            run: RUINS_WARNINGS_AS_ERRORS=ON scripts/test portable 13 14 '*'
            # The minimal Debian roots need mounts of their own.
            options: --privileged
          - name: sanitized
            run: scripts/test sanitized
          - name: toolchains
            run: scripts/test toolchains
          - name: lint
            run: scripts/lint --thorough
          - name: mutants
            run: scripts/mutate --part $((GITHUB_RUN_NUMBER % 4 + 1))/4
          - name: story
            run: scripts/test story
          - name: installed
            run: scripts/setup test package bench pages fuzz && scripts/build release &&
              cd props/end_to_end && RUINS_LONG_TESTS=1 /usr/bin/python3 -B -m unittest
              -k fetch_content -k from_a_clone -k long_guides install_test repository_test manual_test
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init ${{ matrix.options }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --system --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.name == 'portable' || matrix.name == 'toolchains'
      - run: ${{ matrix.run }}
      - uses: actions/upload-artifact@v4
        if: failure() && matrix.name == 'properties'
        with:
          name: counterexamples
          path: /tmp/state/ruins
      - if: always()
        run: echo "- ${{ matrix.name }} → ${{ job.status }}" >>"$GITHUB_STEP_SUMMARY"

  campaign:
    if: ${{ !github.event.repository.private || github.event.schedule != '17 2 * * 1-6' }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
        with:
          # Bisection builds earlier commits.
          fetch-depth: 0
      - run: git config --system --add safe.directory '*'
      - name: Find the last night's artifact
        uses: actions/github-script@v7
        id: last
        with:
          result-encoding: string
          script: |
            const { data } = await github.rest.actions.listArtifactsForRepo(
              { ...context.repo, name: "whole-campaign" });
            const isOurs = ({ expired, workflow_run: run }) => !expired &&
              run.head_repository_id === run.repository_id &&
              run.head_branch === process.env.GITHUB_REF_NAME;
            const ours = data.artifacts.filter(isOurs).sort((a, b) => b.id - a.id);
            if (!ours.length) core.warning("No earlier campaign is stored, so a new one begins.");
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
      - run: scripts/campaign run --dir /tmp/campaign --time ${{ github.event.repository.private && '1h' || '4h' }}
        id: search
      # Indented, so that nothing in it is taken for Markdown.
      - if: always()
        run: scripts/campaign status --dir /tmp/campaign 2>&1 | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
      # Also after a finding, so that the next night can mark it fixed.
      - uses: actions/upload-artifact@v4
        if: always() && steps.search.outcome != 'skipped'
        with:
          name: whole-campaign
          path: /tmp/campaign
          overwrite: true
