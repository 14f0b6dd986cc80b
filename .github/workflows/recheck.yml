name: agent-latch recheck

on:
  workflow_call:
    inputs:
      runs-on:
        description: The runner label.
        type: string
        default: ubuntu-latest

permissions: {}

jobs:
  recheck:
    runs-on: ${{ inputs.runs-on }}
    timeout-minutes: 10
    permissions:
      actions: write # to re-run the check; no other workflow of ours holds it
      contents: read
      pull-requests: read
    steps:
      # Without these two values the checkout below would fetch the caller's repository, and the next step run it.
      - name: Require this workflow's own commit
        if: ${{ !job.workflow_repository || !job.workflow_sha }}
        run: |
          echo "::error::This runner does not tell a reusable workflow its own commit. Use the agent-latch action directly."
          exit 1
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .agent-latch
          sparse-checkout: dist
          persist-credentials: false
      - uses: ./.agent-latch
        with:
          mode: recheck
