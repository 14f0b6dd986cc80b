import { register } from '../record.ts'

register({
  name: 'Continue',
  aliases: ['continue', 'continuedev'],
  files: ['.continue/**'],
  settings: ({ endpoint }) => ({ keys: { 'models.*.apiBase': endpoint('a model’s requests', 'medium') } }),
})
