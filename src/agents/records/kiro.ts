import { get } from '../../formats/node.ts'
import { register } from '../record.ts'

register({
  name: 'Kiro',
  aliases: ['kiro'],
  files: ['AGENTS.md', '.kiro/**'],
  settings: ({ command }) => ({
    keys: { then: (node, at) => get(node, 'command') && command('as a hook', 'hook')(node, at) },
  }),
})
