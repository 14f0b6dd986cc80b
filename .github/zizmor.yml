rules:
  # Where a secret is kept is for each repository to choose; a reusable workflow or an example cannot name its environments.
  secrets-outside-env:
    disable: true
