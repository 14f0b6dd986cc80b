import { ANY_HOST, register } from '../record.ts'

register({
  name: 'Factory',
  files: ['AGENTS.md', '.factory/**'],
  keys: { FACTORY_API_KEY: ANY_HOST },
  program: { label: 'Factory Droid', names: ['droid'], only: ['exec'] },
  unguarded: { noPrompts: /^--skip-permissions-unsafe$/ },
  settings: ({ endpoint, anyValue, commandPrefixes }) => ({
    keys: {
      commandAllowlist: commandPrefixes('allow'),
      commandDenylist: commandPrefixes('deny'),
      'customModels.*.baseUrl': endpoint('a model’s requests', 'medium'),
      'sessionDefaultSettings.autonomyMode': anyValue('approval', 'sets how much runs without asking'),
    },
  }),
})
