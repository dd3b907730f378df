name: CI

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    # As root in Debian, `make test` installs the browsers that it is developed with.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # `make check-package` installs from this repository
      - run: git config --global --add safe.directory '*' # the runner's user owns the checkout
      - run: .ci/run
