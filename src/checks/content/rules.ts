import type { Rule } from '../../core/finding.ts'

export const contentRules = {} satisfies Record<string, Rule>
