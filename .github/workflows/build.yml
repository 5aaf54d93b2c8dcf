name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    # A .deb needs at least the C library that it was built with.
    container: ${{ matrix.system == 'linux' && 'rust:1.95-bookworm' || null }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04, test: .ci/run }
          - { system: windows, runner: windows-2025, test: scripts/test }
          - { system: macos, runner: macos-15, test: scripts/test }
    steps:
      # Tests compare sample files byte by byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - if: matrix.system != 'linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: matrix.system == 'windows'
        run: choco install nsis --yes --no-progress
      - name: Test
        run: ${{ matrix.test }}
      - name: Package
        run: python3 packaging/${{ matrix.system }}.py
      - uses: actions/upload-artifact@v4
        with:
          name: pluck-${{ matrix.system }}
          path: target/packages/pluck*
          if-no-files-found: error
