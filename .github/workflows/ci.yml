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
