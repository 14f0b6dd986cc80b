# Annotates pull requests without ever failing one: a trial before the check is made required.
name: agent-latch trial

on:
  pull_request:

permissions:
  contents: read
  pull-requests: read

jobs:
  agent-latch-trial:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/agent-latch@REF
        with:
          mode: check
          fail-on: none
