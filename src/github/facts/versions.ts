import type { Analysis } from '../../engine/analysis.ts'
import { analyseTree } from '../../engine/audit.ts'
import { readPolicy } from '../../engine/policy.ts'
import { analyseChange } from '../../engine/review.ts'
import type { Version } from '../../trust/versions.ts'
import { compareUnrelated } from '../api/commits.ts'
import type { Part } from '../event/subject.ts'
import type { Session } from './session.ts'

export async function analysePart(
  session: Session,
  part: Part,
  byMaintainers: () => Promise<boolean>,
): Promise<Analysis> {
  const { tree, policySource } = session
  const [head, tip, mergeBase] = await Promise.all([tree(part.head), tree(part.tip), part.base && tree(part.base)])
  if (mergeBase) {
    const change = { head, base: { tip, mergeBase }, knownAdditions: part.comparison?.additions }
    return analyseChange(change, { ...policySource, byMaintainers })
  }
  return analyseTree(head, { ...policySource, policy: head === tip ? undefined : await readPolicy(tip, policySource) })
}

/** The change as it stood at `head`. It is read as an outsider's, which makes the most files count as agent files. */
export async function versionAt(
  session: Session,
  part: Part,
  head: string,
  byMaintainers = () => Promise.resolve(false),
): Promise<Version> {
  let range = part
  if (head !== part.head) {
    const comparison = await compareUnrelated(session.api, part.base!, head)
    range = { ...part, head, base: comparison.mergeBase, comparison }
  }
  const [analysis, { entries }] = await Promise.all([analysePart(session, range, byMaintainers), session.tree(head)])
  return { ...analysis, entries }
}
