import { register } from '../record.ts'

register({
  name: 'Augment',
  aliases: ['augment', 'auggie'],
  files: ['AGENTS.md', '.augment-guidelines', '.augment/**'],
  settings: ({ ruleObjects }) => ({ keys: { toolPermissions: ruleObjects } }),
})
