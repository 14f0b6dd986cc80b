import { secretVariables } from '../secret-variables.ts'

const OWN_KEYS = new Map([
  ['codex', ['OPENAI_API_KEY', 'CODEX_API_KEY']],
  ['claude', ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN']],
  ['gemini', ['GEMINI_API_KEY', 'GOOGLE_API_KEY']],
  ['cursor-agent', ['CURSOR_API_KEY']],
  ['copilot', ['COPILOT_GITHUB_TOKEN']],
  ['amp', ['AMP_API_KEY']],
  ['droid', ['FACTORY_API_KEY']],
  ['qwen', ['DASHSCOPE_API_KEY']],
])

/** The environment less what looks secret, apart from `keep` and the key of the agent that `program` is. */
export function guardedEnvironment(env: NodeJS.ProcessEnv, program: string, keep: string[]) {
  const name = program.split(/[/\\]/).at(-1)!.toLowerCase()
  const kept = new Set([...keep, ...(OWN_KEYS.get(name.replace(/\.(?:exe|cmd|[cm]?js)$/, '')) ?? [])])
  const withheld = secretVariables(env).filter((variable) => !kept.has(variable))
  const passed = Object.fromEntries(Object.entries(env).filter(([variable]) => !withheld.includes(variable)))
  return { passed, withheld }
}
