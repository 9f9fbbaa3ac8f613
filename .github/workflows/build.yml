# Builds and tests on each system. A tag such as v1.2.3 also makes a release with the bundles.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu that has the app's WebKitGTK, so that the .deb installs on later ones.
          - system: Linux
            runner: ubuntu-22.04
            test: scripts/test
            bundle: scripts/package
            bundles: dist/*.deb
          # The end-to-end tests need Linux, so these two run the crates' own.
          - system: macOS
            runner: macos-15
            test: cargo test --locked --workspace
            bundle: npm ci && npx tauri build --bundles dmg -- --locked
            bundles: target/release/bundle/dmg/*.dmg
          - system: Windows
            runner: windows-2025
            test: cargo test --locked --workspace
            bundle: npm ci && npx tauri build --bundles nsis -- --locked
            bundles: target/release/bundle/nsis/*.exe
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install the Rust that Cargo.toml names
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup default "$version"
      - uses: Swatinem/rust-cache@v2
      - name: Test
        run: ${{ matrix.test }}
      - name: Bundle
        if: github.event_name != 'pull_request'
        run: ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        if: github.event_name != 'pull_request'
        with:
          name: ${{ matrix.system }}
          path: ${{ matrix.bundles }}
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/download-artifact@v5
        with:
          path: bundles
          merge-multiple: true
      - name: Attach the bundles to the release, making it if need be
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" bundles/* --clobber
