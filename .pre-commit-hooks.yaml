# For https://pre-commit.com. Both read the staged change themselves, since any file can be an imported agent file.
- id: agent-latch
  name: agent-latch (agent files need ALLOW_AGENTS_MD=1)
  description: Stops a commit that changes a file which coding agents obey, unless ALLOW_AGENTS_MD=1.
  entry: agent-latch pre-commit
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
- id: agent-latch-diff
  name: agent-latch (high findings)
  description: Stops a commit only when it introduces a high finding.
  entry: agent-latch diff --staged
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
