import { register } from '../record.ts'

register({
  name: 'Goose',
  files: ['AGENTS.md', '.goosehints', '.goose/**'],
  imports: { inCode: /\.goosehints$/i },
  program: { names: ['goose'], only: ['run'] },
  settings: ({ servers }) => ({ keys: { extensions: (node, at) => node.kind === 'list' && servers(node, at) } }),
})
