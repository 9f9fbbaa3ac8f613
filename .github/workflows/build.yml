# Builds and tests on each system, and publishes the static site from main.
# A tag such as v1.2.3 also makes a release with the bundles.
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
  test:
    name: Test on ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          # Ubuntu's AppArmor forbids the user namespaces in which tests make a small disk.
          - system: Linux
            runner: ubuntu-24.04
            test: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && scripts/test
          # The end-to-end tests need Linux, so these two run the crates' own.
          - system: macOS
            runner: macos-15
            test: cargo test --locked --workspace
          - system: Windows
            runner: windows-2025
            test: cargo test --locked --workspace
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: ${{ matrix.test }}

  bundle:
    name: Bundle for ${{ matrix.system }}
    if: github.event_name != 'pull_request'
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu that has the app's WebKitGTK, so that the .deb installs on later ones.
          # It is a container, because GitHub retires the runners of old releases.
          - system: Linux
            runner: ubuntu-24.04
            container: ubuntu:22.04
            bundle: scripts/package
            bundles: dist/*.deb
          # One app for both Apple silicon and Intel.
          - system: macOS
            runner: macos-15
            bundle: |
              rustup target add aarch64-apple-darwin x86_64-apple-darwin
              npm ci
              npx tauri build --target universal-apple-darwin --bundles dmg -- --locked
            bundles: target/universal-apple-darwin/release/bundle/dmg/*.dmg
          - system: Windows
            runner: windows-2025
            bundle: npm ci && npx tauri build --bundles nsis -- --locked
            bundles: target/release/bundle/nsis/*.exe
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install rustup, which a bare container lacks
        if: matrix.container
        run: |
          source scripts/setup.sh
          need_rust
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: ./.github/actions/tools
      - run: ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: ${{ matrix.bundles }}
          if-no-files-found: error

  # The repository's Settings, Pages must have GitHub Actions as the source.
  site:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/site
      - id: publish
        uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: [test, bundle]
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
