# Each push gets the laws and a comparison of speed. Each night gets a campaign and the history.
# Set the repository variable RUINS_URL to the address that ruins is cloned from, or a secret of that
# name if the address holds a token. RUINS_REF may name a tag or a branch to stay on.
#
# A night takes about 30 minutes, so a month of them uses half of a private repository's 2,000.
name: ruins
on:
  push:
  workflow_dispatch:
    inputs:
      finding: { description: "A finding to acknowledge, by its id" }
      why: { description: "The reason" }
  schedule:
    - cron: "23 2 * * *"

permissions:
  contents: read

concurrency: ${{ github.event_name == 'push' && github.sha || 'night' }}

jobs:
  ruins:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 50
    env:
      BUILD: ./build.sh
      NIGHT: ${{ github.event_name != 'push' }}
      RUINS_URL: ${{ secrets.RUINS_URL || vars.RUINS_URL }}
      RUINS_REF: ${{ vars.RUINS_REF || 'HEAD' }}
    steps:
      - name: Install git, and find the commit of ruins
        id: ruins
        run: |
          apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          head=$(git ls-remote --exit-code "${RUINS_URL:?set this repository variable}" "$RUINS_REF")
          echo "commit=${head%%[!0-9a-f]*}" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }

      - uses: actions/cache/restore@v4
        id: package
        with: { path: /tmp/package, key: "ruins-${{ steps.ruins.outputs.commit }}" }
      - name: Build its package
        if: steps.package.outputs.cache-hit != 'true'
        run: |
          git init --quiet /tmp/ruins
          cd /tmp/ruins
          git fetch --depth 1 "$RUINS_URL" "$RUINS_REF"
          git checkout --quiet FETCH_HEAD
          scripts/setup build
          apt-get install -y -qq dpkg-dev file
          cmake -S . -B .build/install -G Ninja -DRUINS_BUILD_TESTS=OFF
          cmake --build .build/install --target package
          mkdir /tmp/package && cp .build/install/ruins_*.deb /tmp/package
      - uses: actions/cache/save@v4
        if: steps.package.outputs.cache-hit != 'true'
        with: { path: /tmp/package, key: "ruins-${{ steps.ruins.outputs.commit }}" }
      - name: Install it
        id: installed
        run: apt-get install -y -qq /tmp/package/ruins_*.deb cmake make

      - name: Laws
        run: ruins laws --build "$BUILD" --keep corpus --out /tmp/found --junit /tmp/found/laws.xml
      - name: Speed
        if: env.NIGHT == 'false'
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          # A new branch has no commit before the push, and the first commit has no parent.
          git cat-file -e "$BEFORE" || BEFORE=$(git rev-list --first-parent -2 HEAD | tail -1)
          ruins bench compare --build "$BUILD" "$BEFORE" --markdown "$GITHUB_STEP_SUMMARY" || {
            [ $? = 125 ] || exit 1
            echo "::warning::ruins could not tell whether the speed changed. The log says why."
          }

      - uses: actions/cache/restore@v4
        if: ${{ !cancelled() && steps.installed.outcome == 'success' && env.NIGHT == 'true' }}
        id: nights
        with: { path: /tmp/nights, key: "nights-${{ github.run_id }}", restore-keys: nights- }
      - name: Campaign
        if: ${{ !cancelled() && steps.nights.outcome == 'success' }}
        env:
          FINDING: ${{ inputs.finding }}
          WHY: ${{ inputs.why }}
        run: |
          [ -z "$FINDING" ] || ruins campaign ack --dir /tmp/nights/campaign --why="$WHY" -- "$FINDING"
          ruins campaign run --build "$BUILD" --dir /tmp/nights/campaign --time 20m --bisect-time 5m
      - name: History
        if: ${{ !cancelled() && steps.nights.outcome == 'success' }}
        run: |
          # What is left is measured on later nights.
          timeout 5m ruins bench history --build "$BUILD" --history /tmp/nights/history.json || [ $? = 124 ]
          [ -e /tmp/nights/history.json ] || exit 0
          ruins bench plot --history /tmp/nights/history.json --out /tmp/nights/history.html
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && steps.nights.outcome == 'success' }}
        with: { path: /tmp/nights, key: "nights-${{ github.run_id }}-${{ github.run_attempt }}" }

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ruins
          retention-days: 7
          path: |
            /tmp/found
            /tmp/nights
            !/tmp/nights/campaign/engines
