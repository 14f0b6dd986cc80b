# Runs the check again when an approval is given or withdrawn. It checks out nothing from the pull request.
name: agent-latch recheck

on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [agent-latch review signal]
    types: [completed]
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  recheck:
    if: >-
      github.event_name == 'workflow_run' ||
      (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/agent-latch') || contains(github.event.changes.body.from, '/agent-latch')))
    permissions:
      actions: write
      contents: read
      pull-requests: read
    uses: OWNER/agent-latch/.github/workflows/recheck.yml@REF
