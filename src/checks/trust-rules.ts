import type { Rule } from '../core/finding.ts'

export const trustRules = {} satisfies Record<string, Rule>
