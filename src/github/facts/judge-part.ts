import { lazily } from '../../core/values.ts'
import type { Analysis } from '../../engine/analysis.ts'
import { analyseTree } from '../../engine/audit.ts'
import { readPolicy } from '../../engine/policy.ts'
import { analyseChange } from '../../engine/review.ts'
import { isMaintainer, type JudgedPart, type Person } from '../../trust/facts.ts'
import { pushesTo, type Push } from '../api/people.ts'
import type { Part } from '../event/subject.ts'
import type { Session } from './session.ts'
import { standingVouches } from './vouches.ts'

export async function judgePart(session: Session, part: Part): Promise<JudgedPart> {
  const { pull } = part
  const authorsLookup = Promise.all(part.authors.map(session.person))
  const readHistory = lazily(() => historyOf(session, part))
  const readPushers = async (): Promise<Person[] | 'unknown'> => {
    // An outside author needs an approval anyway, whoever pushed.
    if (!pull || !(await authorsLookup).every(isMaintainer)) return []
    const pushes = await readHistory()
    return pushes ? Promise.all(pushes.map(({ by }) => session.person(by))) : 'unknown'
  }
  const byMaintainers = async () => {
    const pushers = await readPushers()
    return pushers !== 'unknown' && [...(await authorsLookup), ...pushers].every(isMaintainer)
  }
  const analyseRange = (range: Part) => analysePart(session, range, byMaintainers)

  const [authors, analysis] = await Promise.all([authorsLookup, analyseRange(part)])
  const [pushers, vouches] = await Promise.all([
    analysis.agentFiles.length > 0 ? readPushers() : [],
    standingVouches(session, part, { analysis, analyseRange, readHistory }),
  ])
  const vouchable = pull && { number: pull.request.number, sha: pull.sha }
  const isChange = part.base !== undefined
  return { pull: vouchable, isChange, gates: !part.checkOnly, authors, pushers, analysis, vouches }
}

async function historyOf({ api }: Session, { pull }: Part): Promise<Push[] | undefined> {
  if (!pull?.request.head.repository) return undefined
  const { repository, branch } = pull.request.head
  const recorded = await pushesTo(api, repository, branch)
  const pushes = recorded && [...(pull.push ? [pull.push] : []), ...recorded]
  // GitHub's history can lag. Without the push of this very commit it is unknown who pushed last, so it is not used.
  return pushes?.length === 0 || pushes?.some(({ after }) => after === pull.sha) ? pushes : undefined
}

async function analysePart(session: Session, part: Part, byMaintainers: () => Promise<boolean>): Promise<Analysis> {
  const { tree, policyPath } = session
  const [head, tip, mergeBase] = await Promise.all([tree(part.head), tree(part.tip), part.base && tree(part.base)])
  if (mergeBase) {
    const change = { head, base: { tip, mergeBase }, knownAdditions: part.comparison?.additions }
    return analyseChange(change, { policyPath, byMaintainers })
  }
  return analyseTree(head, { policyPath, policy: head === tip ? undefined : await readPolicy(tip, policyPath) })
}
