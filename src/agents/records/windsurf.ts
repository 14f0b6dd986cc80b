import { register } from '../record.ts'

register({
  name: 'Windsurf and Devin',
  aliases: ['windsurf'],
  files: ['AGENTS.md', '.windsurfrules', '.windsurf/**', '.devin/**'],
  globalConfig: ['.codeium'],
  ruleNames: { shell: ['exec'] },
})
