# A tag such as v1.2.3 makes a draft release with an archive and a wheel for each platform and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

env:
  GH_REPO: ${{ github.repository }}
  TAG: ${{ github.ref_name }}

jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - run: gh release create "$TAG" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install musl, which makes the Linux binaries static
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal --component llvm-tools --target "$TARGET"
          RUSTUP_TOOLCHAIN=1.95 scripts/build-optimized "$TARGET"
      - name: Try it
        run: |
          binary=target/$TARGET/optimized/terravet
          test "$("$binary" --version)" = "terravet ${TAG#v}"
          "$binary" check --fail-on never fixtures/demo
      - name: Package
        run: |
          scripts/package-archive "target/$TARGET/optimized/terravet" "$TARGET" dist
          # The binary is static, so one wheel suits Linux with either C library.
          if [ "$RUNNER_OS" = Linux ]; then tags=(--compatibility manylinux2014 musllinux_1_2); fi
          RUSTUP_TOOLCHAIN=1.95 pipx run 'maturin==1.*' build --release --target "$TARGET" --out dist "${tags[@]}"
      - name: Upload
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload "$TAG" dist/terravet-*

  checksums:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$TAG" --pattern 'terravet-*'
          sha256sum terravet-* > SHA256SUMS
          gh release upload "$TAG" SHA256SUMS
