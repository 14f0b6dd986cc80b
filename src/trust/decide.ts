import { trustRules } from '../checks/rules.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { blocking, createFinding, distinctFindings, worstFirst, type Finding, type Threshold } from '../core/finding.ts'
import { isComment } from '../core/thread.ts'
import { distinctBy } from '../core/values.ts'
import { policyAccount } from '../engine/policy.ts'
import type { Policy } from '../policy/policy.ts'
import {
  isMaintainer,
  isStranger,
  isOrganisation,
  writersOf,
  type Facts,
  type FlaggedPost,
  type JudgedPart,
  type Person,
} from './facts.ts'
import { quietTheAudit, stepsFor, whyAllowed, whyMergeable, whyReportOnly, type Trial } from './reasons.ts'
import {
  loginOf,
  refuseActor,
  refuseAuthor,
  refuseFindings,
  refuseText,
  refuseUnread,
  type Refusal,
} from './refusals.ts'
import type { Report } from './verdict.ts'
import { accepts, opensGate } from './vouches.ts'

export interface Settings {
  mode: 'gate' | 'check'
  thread: 'deny' | 'drop'
  failOn?: Threshold
}

interface SettledPart {
  part: JudgedPart
  open: Finding[]
  accepted: Finding[]
}

type ThresholdOf = (policy: Policy) => Threshold

/** Answers both questions: may this merge, and may an agent run? The mode picks which one is the verdict. */
export function decide(facts: Facts, settings: Settings): Report {
  const parts = facts.parts.map(settlePart)
  const texts = facts.flagged.map((flagged) => settleText(flagged, settings))
  const denials = [
    ...refuseEvent(facts),
    ...refuseParts(
      parts.filter(({ part }) => part.gates),
      gateOn(settings),
    ),
    ...refusePeople(facts),
    ...texts.flatMap(({ refusal }) => refusal ?? []),
  ]
  const gate = { allowed: denials.length === 0, reason: denials[0]?.reason ?? whyAllowed(facts) }

  const isGate = settings.mode === 'gate'
  const shown = parts.filter(({ part }) => isGate || !part.gateOnly)
  const refusals = isGate ? denials : facts.isUnjudged ? refuseEvent(facts) : refuseParts(shown, mergeOn(settings))
  const { findings, accepted, agentFiles } = foundIn(shown, texts)
  const policies = [...shown.map(({ part }) => part.analysis.policy), facts.policy]
  const trial = mergeOn(settings)(policies[0]!) === 'none' ? ifEnforced(shown, gateOn(settings)) : undefined
  const asksForAgent = facts.actors.length > 0 || facts.parts.some(({ gates }) => gates)
  const whyPassed = () =>
    trial
      ? whyReportOnly(findings, trial, asksForAgent ? denials : undefined)
      : whyMergeable(shown.map(({ part }) => part))
  return {
    verdict: refusals.length > 0 ? 'fail' : 'pass',
    reason: isGate ? gate.reason : (refusals[0]?.reason ?? whyPassed()),
    gate,
    wouldBlock: trial && { findings: trial.blockers.length, gate: denials.length },
    ...policyAccount(policies),
    findings,
    accepted,
    agentFiles,
    nextSteps: [...stepsFor(refusals, denials), ...quietTheAudit(acceptedIn(shown))],
  }
}

function mergeOn({ failOn }: Settings): ThresholdOf {
  return (policy) => failOn ?? policy.failOn
}

/** `fail-on: none` lets a change merge, and never opens the gate. */
function gateOn({ failOn }: Settings): ThresholdOf {
  return (policy) => [failOn, policy.failOn].find((level) => level && level !== 'none') ?? 'high'
}

function refuseEvent({ refusal }: Facts): Refusal[] {
  return refusal ? [{ reason: refusal, step: { text: 'Run this from another event.' } }] : []
}

function refuseParts(parts: SettledPart[], thresholdOf: ThresholdOf): Refusal[] {
  return parts.flatMap(({ part, open }) => {
    const failing = blocking(open, thresholdOf(part.analysis.policy))
    return failing.length > 0 ? refuseFindings(failing, part) : []
  })
}

function ifEnforced(parts: SettledPart[], thresholdOf: ThresholdOf): Trial {
  const blockers = parts.flatMap(({ part, open }) => blocking(open, thresholdOf(part.analysis.policy)))
  return { blockers: distinctFindings(blockers), refusal: refuseParts(parts, thresholdOf)[0] }
}

/** A push and the branch that it went to can hold the same change, so each thing is listed once. */
function foundIn(parts: SettledPart[], texts: ReturnType<typeof settleText>[]) {
  const open = [...parts.flatMap((part) => part.open), ...texts.flatMap((text) => text.findings)]
  return {
    findings: distinctFindings(open).sort(worstFirst),
    accepted: [...acceptedIn(parts), ...texts.flatMap((text) => text.accepted)],
    agentFiles: distinctBy(
      parts.flatMap(({ part }) => part.analysis.agentFiles),
      ({ path, before, after }) => JSON.stringify([path, before, after]),
    ),
  }
}

function acceptedIn(parts: SettledPart[]): Finding[] {
  return distinctFindings(parts.flatMap(({ accepted }) => accepted))
}

function settlePart(part: JudgedPart): SettledPart {
  const findings = withApprovalsNeeded(part)
  const isAccepted = (finding: Finding) => part.vouches.some((vouch) => accepts(vouch, finding))
  return { part, open: findings.filter((finding) => !isAccepted(finding)), accepted: findings.filter(isAccepted) }
}

/** A changed agent file is only a notice if maintainers made the change. Otherwise it needs an approval. */
function withApprovalsNeeded(part: JudgedPart): Finding[] {
  const { isChange, authors, pushers, analysis } = part
  const outsider = writersOf(part).find((person) => !isMaintainer(person))
  if (!isChange || (!outsider && pushers !== 'unknown')) return analysis.findings
  const branch = part.branch ? `the branch ${part.branch}` : 'this branch'
  const blame = (person: Person) =>
    isOrganisation(person)
      ? `it comes from a fork of ${loginOf(person)}, where others can push`
      : `${loginOf(person)} ${authors.includes(person) ? 'wrote this change' : `pushed to ${branch}`} and is not a maintainer`
  const why = outsider ? blame(outsider) : `it could not be read who pushed to ${branch}`
  const isNotice = ({ rule }: Finding) => rule === surfaceRules.changed.id
  const notices = new Map(analysis.findings.filter(isNotice).map((notice) => [notice.path, notice]))
  const needed = analysis.agentFiles.map(({ path, status }) => {
    const { message = `This agent file was ${status}.`, line } = notices.get(path) ?? {}
    return createFinding(trustRules.unapproved, {
      path,
      line,
      message: `${message} It needs an approval: ${why}.`,
      identity: status,
    })
  })
  // The approval replaces the notice, unless the policy has raised the notice's severity.
  return [...analysis.findings.filter((finding) => !isNotice(finding) || finding.severity !== 'low'), ...needed]
}

function refusePeople({ actors, parts }: Facts): Refusal[] {
  const isVouched = (part: JudgedPart) => part.vouches.some(opensGate)
  const byPart = parts
    .filter(({ gates }) => gates)
    .flatMap((part) => {
      const stranger = !isVouched(part) && part.authors.find(isStranger)
      const isApproved = part.vouches.some((vouch) => opensGate(vouch) && vouch.kind !== 'run')
      const unread =
        (part.analysis.unreadFiles > 0 || part.unlisted) &&
        !isApproved &&
        (part.branch || !part.authors.every(isMaintainer))
      return unread ? refuseUnread(part) : stranger ? refuseAuthor(stranger, part) : []
    })
  const byActor = actors.filter(isStranger).flatMap((actor) => {
    const [ownPull] = parts
    if (!actor.asAuthor || !ownPull) return refuseActor(actor)
    if (!isVouched(ownPull)) return refuseAuthor(actor, ownPull)
    const isCovered = ownPull.vouches.some((vouch) => opensGate(vouch) && (!actor.actedAt || vouch.at > actor.actedAt))
    return isCovered ? [] : refuseActor(actor, ', and sent this event after the vouch')
  })
  return [...byPart, ...byActor]
}

/** Text outside the files never blocks a merge. It can only keep an agent from running. */
function settleText(flagged: FlaggedPost, { mode, thread }: Settings) {
  const { post, owner, isTrigger, isAccepted, part } = flagged
  const accepted = flagged.findings.filter(({ rule }) => isAccepted && rule !== trustRules.editedLate.id)
  const findings = flagged.findings.filter((finding) => !accepted.includes(finding))
  const isAside = isComment(post) && !isTrigger && (thread === 'drop' || owner.account.type === 'Bot')
  const denying = findings.filter(
    (finding) =>
      finding.severity === 'high' &&
      !isMaintainer(owner) &&
      !isAside &&
      !part?.vouches.some((vouch) => accepts(vouch, finding)),
  )
  const staysHigh = (finding: Finding) => mode === 'gate' && denying.includes(finding)
  return {
    // A check is often re-run after later edits, and these do not bear on the merge, so only the gate reports them.
    findings: findings
      .filter(({ rule }) => mode === 'gate' || rule !== trustRules.editedLate.id)
      .map((finding): Finding =>
        finding.severity === 'high' && !staysHigh(finding) ? { ...finding, severity: 'medium' } : finding,
      ),
    accepted,
    refusal: denying.length > 0 ? refuseText(flagged, denying) : undefined,
  }
}
