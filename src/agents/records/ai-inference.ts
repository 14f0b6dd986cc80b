import { register } from '../record.ts'

register({
  name: 'AI inference',
  files: [],
  actions: [
    { uses: /\/ai-inference$/i, toolsInput: 'enable-github-mcp', grantingInputs: ['enable-github-mcp', 'endpoint'] },
  ],
})
