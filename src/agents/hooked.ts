export const HOOK_AGENTS = ['codex', 'claude', 'gemini', 'cursor', 'copilot'] as const
export type HookAgent = (typeof HOOK_AGENTS)[number]

export function isHookAgent(name: string): name is HookAgent {
  return HOOK_AGENTS.some((agent) => agent === name)
}
