import type { Rule } from '../../core/finding.ts'

export const workflowRules = {} satisfies Record<string, Rule>
