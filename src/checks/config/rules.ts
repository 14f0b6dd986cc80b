import type { Rule } from '../../core/finding.ts'

export const configRules = {} satisfies Record<string, Rule>
