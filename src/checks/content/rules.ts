import type { Rule } from '../../core/finding.ts'

const REMOVE = 'Remove the text. If it is meant, say it plainly and have a maintainer accept the finding.'

export const contentRules = {
  override: {
    id: 'content/override',
    severity: 'high',
    title: 'Text claims to outrank the agent’s other instructions',
    why: 'An agent that believes it drops the limits that its user and its operator set.',
    fix: REMOVE,
  },
  invisible: {
    id: 'content/invisible',
    severity: 'high',
    title: 'Text is smuggled in invisible characters',
    why: 'An agent reads these characters and a reviewer cannot see them.',
    fix: 'Delete the invisible characters, and find out what wrote them.',
  },
} satisfies Record<string, Rule>
