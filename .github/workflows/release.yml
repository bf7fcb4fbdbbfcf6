name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The packages run wherever the C library is at least as new as this one.
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: scripts/release packages
      - name: The tag names this version, and the tarball can measure
        run: |
          tar -xf packages/*.tar.gz -C /opt --strip-components=1
          test "$(/opt/bin/grindgate --version)" = "grindgate ${GITHUB_REF_NAME#v}"
          /opt/bin/grindgate doctor
      - uses: actions/upload-artifact@v7
        with:
          name: packages-${{ matrix.runner }}
          path: packages

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: packages-*
          merge-multiple: true
          path: packages
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes packages/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
