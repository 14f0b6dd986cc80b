import type { Rule } from '../../core/finding.ts'

export const driftRules = {} satisfies Record<string, Rule>
