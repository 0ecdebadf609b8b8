name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: api-reference
          path: site

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: cargo test --locked --profile quick --package rankwise-core
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2014"
      - name: Install the wheel
        run: |
          python -m pip install --upgrade pip
          wheels=(dist/*.whl)
          python -m pip install pytest pandas polars "${wheels[0]}[${{ matrix.os == 'windows-11-arm' && 'learn,plot' || 'all' }}]"
      - run: rankwise consensus --example
      - run: pytest --quiet --doctest-modules --pyargs rankwise
      - name: Run the tests, which need PyArrow
        if: matrix.os != 'windows-11-arm'
        run: |
          python -m pip install --group test
          pytest --quiet
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build from the sdist, with the oldest declared dependencies
        run: |
          python -m pip install uv
          uv pip install --system --resolution lowest-direct --all-extras --requirement pyproject.toml
          python -m pip install --no-deps dist/*.tar.gz
          python -m pip install pytest pandas polars
      - run: rankwise consensus --example
      - run: pytest --quiet --doctest-modules --pyargs rankwise
      - name: Check known optima on generated instances
        run: pytest --quiet --noconftest tests/consensus/test_known_optima.py
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist
