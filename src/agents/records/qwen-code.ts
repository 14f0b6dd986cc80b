import { ANY_HOST, register } from '../record.ts'

register({
  name: 'Qwen Code',
  files: ['QWEN.md', 'QWEN.local.md', '.qwen/**'],
  runs: /(?:^|\/)\.qwen\/sandbox\.(?:bashrc|dockerfile)$/,
  globalConfig: ['.qwen'],
  keys: { DASHSCOPE_API_KEY: ANY_HOST },
  variables: { prefixes: ['QWEN'] },
  program: { names: ['qwen', 'qwen-code'] },
  unguarded: { noPrompts: /^(?:-y|--yolo|--approval-mode=yolo)$/ },
})
