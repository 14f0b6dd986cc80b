name: agent-latch

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  schedule:
    - cron: '17 5 * * 1'

permissions:
  contents: read
  pull-requests: read

jobs:
  agent-latch:
    runs-on: ubuntu-latest
    steps:
      # The default branch's bundle, so that a pull request is not judged by its own code.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          path: .agent-latch
          sparse-checkout: dist
          persist-credentials: false
      - uses: ./.agent-latch
        with:
          mode: check
