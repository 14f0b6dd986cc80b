import { COPILOT_INSTRUCTIONS, register } from '../record.ts'

register({
  name: 'CodeRabbit',
  files: [
    ...['.coderabbit.y*ml', '.rules/**', '.claude/REVIEW.md', 'AGENTS.md', 'AGENT.md', 'CLAUDE.md', 'GEMINI.md'],
    ...['.cursorrules', '.cursor/rules/**', '.windsurfrules', '.clinerules/**', COPILOT_INSTRUCTIONS],
  ],
  settings: ({ files }) => ({ keys: { 'knowledge_base.code_guidelines.filePatterns': files() } }),
})
