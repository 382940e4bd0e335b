name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        part: [checks, quick, slow, site, installs]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: true
          cache-dependency-glob: pyproject.toml
      # The platform tests get their other Pythons from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.part == 'installs'
      # The site's runtime and the tests' environments; each rebuilds itself when its recipe changes.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/dicos/site
            ~/.cache/dicos-tests
          key: ${{ matrix.part }}-${{ hashFiles('pyproject.toml', 'environment.yml', 'tests/platforms/**', 'autograder/distribution/site/**') }}
          restore-keys: ${{ matrix.part }}-
      - run: bash .ci/run ${{ matrix.part }}

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: uv run dicos demo --classe "Année d'Éloïse"
      # CI=true would turn into failures the skips of tests that need Debian's packages.
      - run: CI=false uv run pytest
        shell: bash
