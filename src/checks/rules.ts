import type { Check, Rule, RuleList } from '../core/finding.ts'
import { configRules } from './config/rules.ts'
import { contentRules } from './content/rules.ts'
import { driftRules } from './drift/rules.ts'
import { ownersRules } from './owners/rules.ts'
import { surfaceRules } from './surface/rules.ts'
import { trustRules } from './trust-rules.ts'
import { workflowRules } from './workflow/rules.ts'

const GROUPS: Record<string, Rule>[] = [
  surfaceRules,
  contentRules,
  configRules,
  workflowRules,
  ownersRules,
  driftRules,
  trustRules,
]

/** A policy never waives an approval, nor passes what was not read. A reviewer may not see hidden text. */
const DEFAULTS: Record<Check, Pick<Required<Rule>, 'waivable' | 'reviewable'>> = {
  surface: { waivable: true, reviewable: true },
  config: { waivable: true, reviewable: true },
  workflow: { waivable: true, reviewable: true },
  owners: { waivable: true, reviewable: true },
  content: { waivable: true, reviewable: false },
  drift: { waivable: true, reviewable: false },
  trust: { waivable: false, reviewable: true },
  limit: { waivable: false, reviewable: false },
}

export const RULES: RuleList = new Map(
  GROUPS.flatMap((group) => Object.values(group)).map((rule) => [
    rule.id,
    { ...DEFAULTS[rule.id.split('/')[0] as Check], ...rule },
  ]),
)
