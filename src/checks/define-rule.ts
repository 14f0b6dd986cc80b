import type { Check, Rule, Severity } from '../core/finding.ts'

type Allowances = Pick<Required<Rule>, 'waivable' | 'reviewable'>

/**
 * A policy may not waive a missing approval or a file that was not read. An approving review does not accept hostile
 * text or drift, because the reviewer may not have seen it in the diff.
 */
const DEFAULTS: Record<Check, Allowances> = {
  surface: { waivable: true, reviewable: true },
  config: { waivable: true, reviewable: true },
  workflow: { waivable: true, reviewable: true },
  owners: { waivable: true, reviewable: true },
  content: { waivable: true, reviewable: false },
  drift: { waivable: true, reviewable: false },
  trust: { waivable: false, reviewable: true },
  limit: { waivable: false, reviewable: false },
}

export function defineRule(id: Rule['id'], severity: Severity, rest: Omit<Rule, 'id' | 'severity'>): Required<Rule> {
  return { ...DEFAULTS[id.split('/')[0] as Check], id, severity, ...rest }
}
