import type { Rule } from '../core/finding.ts'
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

export const RULES: ReadonlyMap<string, Rule> = new Map(
  GROUPS.flatMap((group) => Object.values(group)).map((rule) => [rule.id, rule]),
)
