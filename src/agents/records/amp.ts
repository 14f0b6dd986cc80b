import { AGENTS_MD, ANY_HOST, register } from '../record.ts'

register({
  name: 'Amp',
  files: [...AGENTS_MD, 'AGENT.md', 'CLAUDE.md', '.amp/**', '.agents/**'],
  runs: /(?:^|\/)\.amp\/(?:plugin|tool)s?\/[^/]+\.[cm]?[jt]s$/,
  home: { folder: '.agents', entries: ['skills/**'] },
  globalConfig: ['.config/amp'],
  keys: { AMP_API_KEY: ANY_HOST },
  program: { names: ['amp'], only: ['-x', '--execute'] },
  unguarded: { noPrompts: /^--dangerously-allow-all$/ },
  settings: ({ flag, denials, endpoint, commandPrefixes, ruleObjects }) => ({
    keys: {
      'amp.permissions': ruleObjects,
      'amp.commands.allowlist': commandPrefixes('allow'),
      'amp.dangerouslyAllowAll': flag('approval', 'approves every tool call', 'high'),
      'amp.url': endpoint('model requests, with the API key,'),
      'amp.tools.disable': denials('withholds the tool %'),
    },
  }),
})
