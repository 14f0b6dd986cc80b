import { register } from '../record.ts'

register({
  name: 'Cline',
  aliases: ['cline'],
  files: ['AGENTS.md', '.clinerules', '.clinerules/**', '.cline/**'],
  runs: /(?:^|\/)\.(?:cline\/(?:plugin|tool)s?\/[^/]+\.[cm]?[jt]s|(?:cline|clinerules)\/hooks\/[^/.]+(?:\.(?:sh|ps1))?)$/,
})
