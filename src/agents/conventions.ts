// What several agents have in common.

export const AGENTS_MD = ['AGENTS.md', 'AGENTS.local.md']
export const SKILLS = ['SKILL.md', '.agents/skills/**']
export const CLAUDE_SETTINGS = '.claude/settings*.json'
export const COPILOT_INSTRUCTIONS = '.github/copilot-instructions.md'
export const COPILOT_FILES = [
  ...[...AGENTS_MD, ...SKILLS, COPILOT_INSTRUCTIONS, 'CLAUDE.md'],
  ...folders('.github/instructions', '.github/agents', '.github/skills', '.github/hooks', '.claude/skills'),
  CLAUDE_SETTINGS,
]
/** For a key that gateways and other services take too. */
export const ANY_HOST = /^/

/** An agent's own dot-folder is watched whole, so that a file which its next release reads is covered already. */
export function folders(...names: string[]): string[] {
  return names.map((name) => `${name}/**`)
}

export function blockingEntry(command: string, timeout: number): object {
  return { matcher: '.*', hooks: [{ type: 'command', command, timeout, onFailure: 'block' }] }
}
