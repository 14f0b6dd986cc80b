import type { Rule } from '../../core/finding.ts'

export const ownersRules = {} satisfies Record<string, Rule>
