import { createFinding, type Finding } from '../../core/finding.ts'
import { CODEOWNERS_PATHS } from '../../core/own-names.ts'
import type { LatchJob } from '../../settings/workflows/check-names.ts'
import { ownersRules } from './rules.ts'

/** One entry of `GET /repos/{owner}/{repo}/rules/branches/{branch}`. */
export interface BranchRule {
  type: string
  parameters?: {
    require_code_owner_review?: boolean
    required_status_checks?: { context: string }[]
    workflows?: { path: string }[]
  }
}

/** A field is absent if the token could not read it. */
export interface BranchFacts {
  branch: string
  rules?: BranchRule[]
  /** Classic branch protection. A branch known to have none is `{ codeOwnerReview: false, requiredChecks: [] }`. */
  classic: { codeOwnerReview?: boolean; requiredChecks?: string[] }
  /** `latchJobs` of each workflow on the branch, with the workflow's path. */
  jobs: (LatchJob & { path: string })[]
  /** Where to report: the CODEOWNERS file in force. */
  codeownersPath?: string
}

export function checkBranchRules(facts: BranchFacts): Finding[] {
  return [...checkOwnerReview(facts), ...checkRequiredCheck(facts)]
}

function checkOwnerReview({ branch, rules, classic, codeownersPath = CODEOWNERS_PATHS[0] }: BranchFacts): Finding[] {
  if (classic.codeOwnerReview || rules?.some((rule) => rule.parameters?.require_code_owner_review)) return []

  const known = rules !== undefined && classic.codeOwnerReview !== undefined
  const message = known
    ? `${branch} does not require code-owner review, so a pull request can edit or imitate its own check.`
    : `Unknown whether ${branch} requires code-owner review: ${unseen(rules)}.`
  const rule = known ? ownersRules.reviewOptional : ownersRules.unknown
  return [createFinding(rule, { path: codeownersPath, message, identity: 'review' })]
}

function checkRequiredCheck({ branch, rules, classic, jobs, codeownersPath }: BranchFacts): Finding[] {
  const judges = jobs.filter(({ blocks }) => blocks)
  const parameters = (rules ?? []).map((rule) => rule.parameters ?? {})
  const workflows = parameters.flatMap((rule) => rule.workflows ?? []).map(({ path }) => path)
  const contexts = parameters.flatMap((rule) => rule.required_status_checks ?? []).map(({ context }) => context)
  const required = [...contexts, ...(classic.requiredChecks ?? [])]
  const isRequired = (job: (typeof jobs)[number]) =>
    workflows.includes(job.path) || required.some((context) => reportsAs(job, context))
  if (judges.some(isRequired)) return []

  const job = judges.find(({ mode }) => mode === 'check')
  const place = { path: job?.path ?? codeownersPath ?? CODEOWNERS_PATHS[0], line: job?.line, identity: 'check' }
  const check = job ? `the check "${job.name}"` : 'an agent-latch check'
  if (rules && classic.requiredChecks && workflows.length === 0) {
    const message = `${branch} does not require ${check}${job ? '' : ', and no workflow runs one that can fail'}.`
    return [createFinding(ownersRules.checkOptional, { ...place, message })]
  }
  const cause = workflows.length > 0 ? 'it requires a workflow that this audit has not read' : unseen(rules)
  const message = `Unknown whether ${branch} requires ${check}: ${cause}.`
  return [createFinding(ownersRules.unknown, { ...place, message })]
}

/** GitHub names a check `job`, `job (matrix values)` or `job / called job`. */
function reportsAs({ name }: LatchJob, context: string): boolean {
  return context === name || context.startsWith(`${name} / `) || context.startsWith(`${name} (`)
}

function unseen(rules: BranchRule[] | undefined): string {
  return rules
    ? 'no ruleset does, and the token cannot read classic branch protection'
    : 'the token cannot read its rules'
}
