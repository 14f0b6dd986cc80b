import type { RuleList } from '../core/finding.ts'
import { configRules } from './config/rules.ts'
import { contentRules } from './content/rules.ts'
import { defineRule } from './define-rule.ts'
import { driftRules } from './drift/rules.ts'
import { ownersRules } from './owners/rules.ts'
import { surfaceRules } from './surface/rules.ts'
import { workflowRules } from './workflow/rules.ts'

export const trustRules = {
  unapproved: defineRule('trust/unapproved', 'high', {
    title: 'An agent file was changed without write access',
    why: 'Agents obey this file, and text can be worded to pass any scanner. So the change waits for a maintainer, whatever it says.',
    fix: 'A maintainer reads the change, then approves the pull request or comments `/agent-latch approve <full commit SHA>`.',
  }),
  editedLate: defineRule('trust/edited-after-trigger', 'high', {
    title: 'Text was edited after the run was started',
    why: 'Whoever started the agent read an earlier version. Swapping the text in between is a way to steer it unseen.',
    fix: 'Read the text as it stands, then start the agent afresh. A re-run keeps the old trigger, so it is refused too.',
  }),
}

const GROUPS = [surfaceRules, contentRules, configRules, workflowRules, ownersRules, driftRules, trustRules]

export const RULES: RuleList = new Map(GROUPS.flatMap((group) => Object.values(group)).map((rule) => [rule.id, rule]))
