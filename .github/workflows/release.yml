name: Release

# A tag makes a draft release. A run by hand only builds.
on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST: 1.95.0

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        # The containers have glibc 2.28, so that the binaries run on RHEL 8 and later.
        include:
          - {runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64}
          - {runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64}
          - {runner: macos-15-intel, container: ""}
          - {runner: macos-15, container: ""}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: ${{ env.RUST }}
      - run: cargo build --locked --release --bin whydown
        env:
          CARGO_PROFILE_RELEASE_STRIP: symbols
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/release/whydown --version)" = "whydown ${GITHUB_REF_NAME#v}"
      - name: It diagnoses an example
        run: target/release/whydown analyze examples/evidence/single-node-etcd --fail-on never | grep member-orphaned
        shell: bash
      - run: integrations/pipelines/archive.sh target/release/whydown dist
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  # The stable ABI makes one wheel serve every Python on its platform.
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUST }}
          manylinux: "2_28"
          args: --locked --release --strip --manifest-path integrations/python/Cargo.toml --out dist
      - name: It diagnoses an example
        run: |
          pip install dist/*-abi3-*.whl
          python -c 'import whydown; assert whydown.analyze("examples/evidence/single-node-etcd").verdict == "fault"'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: [binary, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
