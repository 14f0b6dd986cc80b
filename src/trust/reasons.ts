// The words of a decision: why it passed, and what to do next.
import { isFrom, type Finding } from '../core/finding.ts'
import { plural } from '../core/text.ts'
import type { Facts, JudgedPart } from './facts.ts'
import { ignoreEntries, type Refusal } from './refusals.ts'
import { opensGate } from './vouches.ts'

/** What a check that only reports would otherwise have failed on. */
export interface Trial {
  blockers: Finding[]
  refusal?: Refusal
}

export function whyAllowed({ parts }: Facts): string {
  const vouch = parts.flatMap(({ gates, vouches }) => (gates ? vouches : [])).find(opensGate)
  return vouch
    ? `${vouch.by.login} vouched for commit ${vouch.sha}.`
    : 'Everyone involved may start an agent, and nothing found stands in the way.'
}

/** `denials` is absent where nobody asked for an agent, as in an audit. */
export function whyReportOnly(findings: Finding[], { blockers, refusal }: Trial, denials?: Refusal[]): string {
  const outcome = refusal ? `The check would fail. ${refusal.reason}` : 'The check would pass.'
  const counted = refusal ? ` In all, ${plural(blockers.length, 'finding')} would have blocked it.` : ''
  const answer = denials?.length ? `refuse an agent, for ${plural(denials.length, 'reason')}` : 'let an agent run'
  const ofGate = denials ? ` The gate would ${answer}.` : ''
  return `Report only (fail-on: none): ${plural(findings.length, 'finding')}. ${outcome}${counted}${ofGate}`
}

export function whyMergeable(parts: JudgedPart[]): string {
  const approval = parts.flatMap(({ vouches }) => vouches).find(({ kind }) => kind !== 'run')
  if (approval) return `${approval.by.login} approved commit ${approval.sha}.`
  if (!parts.some(({ isChange }) => isChange)) return 'Nothing was found that blocks.'
  const changed = parts.flatMap(({ analysis }) => analysis.agentFiles).length
  const updated = parts.reduce((sum, { refUpdates = 0 }) => sum + refUpdates, 0)
  const what = [
    changed > 0 && `A maintainer changed ${plural(changed, 'agent file')}`,
    updated > 0 && `Dependabot or Renovate updated only action refs in ${plural(updated, 'agent file')}`,
  ].filter(Boolean)
  return `${what.join(', ') || 'No agent file changed'}, and nothing was found that blocks.`
}

/** A check that passes still says what an agent would need. */
export function stepsFor(refusals: Refusal[], denials: Refusal[]): Refusal['step'][] {
  if (refusals.length > 0) return distinctSteps(refusals)
  return distinctSteps(denials.filter(({ step }) => step.paste)).map((step) => ({
    ...step,
    text: `Nothing is needed for this check. ${step.text}`,
  }))
}

function distinctSteps(refusals: Refusal[]): Refusal['step'][] {
  const steps = new Map(refusals.map(({ step }) => [step.paste ?? step.text, step]))
  // An approval opens the gate too, so `/agent-latch run` is not offered beside `/agent-latch approve`.
  return [...steps.values()].filter(
    ({ paste }) => !paste?.startsWith('/agent-latch run') || !steps.has(paste.replace(' run ', ' approve ')),
  )
}

export function quietTheAudit(accepted: Finding[]): Refusal['step'][] {
  const lasting = accepted.filter(
    (finding) => finding.severity !== 'low' && isFrom(finding, 'content', 'config', 'workflow'),
  )
  const text = 'To keep the audit quiet about what was accepted, add this to the policy file:'
  return lasting.length > 0 ? [{ text, paste: ignoreEntries(lasting) }] : []
}
