# A tag such as v0.2.0 builds a binary and a wheel for each system, and attaches them to a GitHub release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          rust-toolchain: "1.95"
          args: --out wheels
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Run an audit from the wheel
        run: |
          python -m pip install --no-index --find-links wheels skills-audit
          skills-audit audit fixtures --fail-on never
      - name: Pack the binary
        run: |
          mkdir assets
          cp wheels/*.whl assets
          python -m zipfile --extract wheels/*.whl unpacked
          mkdir "skills-audit-$TARGET"
          cp unpacked/*.data/scripts/skills-audit* LICENSE README.md "skills-audit-$TARGET"
          chmod +x "skills-audit-$TARGET"/skills-audit*
          tar -czf "assets/skills-audit-$TARGET.tar.gz" "skills-audit-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: assets
          merge-multiple: true
      - name: Create the release
        working-directory: assets
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./* ../SHA256SUMS
