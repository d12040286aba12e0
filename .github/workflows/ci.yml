name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The linters' verdicts depend on their versions, which are Debian 12's.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/warpsieve
          key: ci-${{ github.sha }}
          restore-keys: ci-
      - run: .ci/run

  # These have no GPU, and build with the system's own compiler.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: test "$(scripts/run count 1e10)" = 455052511
      - run: scripts/test
