import { register } from '../record.ts'

register({
  name: 'Roo Code',
  aliases: ['roo'],
  files: ['AGENTS.md', '.roo/**', '.roorules*', '.roomodes', '.clinerules*'],
})
