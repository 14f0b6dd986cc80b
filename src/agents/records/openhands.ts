import { register } from '../record.ts'

register({
  name: 'OpenHands',
  aliases: ['openhands'],
  files: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.openhands/**'],
  runs: /(?:^|\/)\.openhands\/(?:setup|pre-commit)\.sh$/,
})
