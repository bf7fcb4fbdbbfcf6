name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The container's user does not own the checkout, and the linters ask git for the files.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # Debian 12 has neither Catch2 3 nor actionlint, so the scripts get them from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test
      - run: scripts/lint
      - run: scripts/compat --short

  example:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    env:
      BUILD: cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build
    steps:
      - uses: actions/checkout@v7
      - run: sudo apt-get update && sudo apt-get install --yes libgtest-dev
      - run: bash -ec "$BUILD"
        working-directory: examples
      - name: The example is within its budgets
        uses: ./
        with:
          working-directory: examples
          base-build-command: ${{ env.BUILD }}

      - run: cmake -B build -DREGRESSION=instructions && cmake --build build
        working-directory: examples
      - name: A planted regression is found
        id: planted
        uses: ./
        with:
          name: planted
          working-directory: examples
          base-build-command: ${{ env.BUILD }}
          comment: false
          fail-on-regression: false
      - run: test "$VERDICT" = regressed
        env:
          VERDICT: ${{ steps.planted.outputs.verdict }}
