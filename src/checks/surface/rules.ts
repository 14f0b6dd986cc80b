import type { Rule } from '../../core/finding.ts'

export const surfaceRules = {} satisfies Record<string, Rule>
