import type { Tree } from '../../core/tree.ts'
import type { Analysis } from '../../engine/analysis.ts'
import { analyseTree } from '../../engine/audit.ts'
import { readPolicy } from '../../engine/policy.ts'
import { analyseChange } from '../../engine/review.ts'
import { overlay } from '../../engine/sides.ts'
import type { Version } from '../../trust/versions.ts'
import { compareUnrelated } from '../api/commits.ts'
import type { Guess } from '../api/trees.ts'
import type { Part } from '../event/subject.ts'
import type { Session } from './session.ts'

export async function analysePart(
  session: Session,
  part: Part,
  byMaintainers: () => Promise<boolean>,
): Promise<Analysis> {
  const { tree, policySource } = session
  const [head, tip] = await Promise.all([tree(part.head), tree(part.tip)])
  if (part.base) {
    const mergeBase = await tree(part.base, guessOfBase(part, head, tip))
    const change = { head, base: { tip, mergeBase }, knownAdditions: part.comparison?.additions }
    return analyseChange(change, { ...policySource, byMaintainers })
  }
  return analyseTree(head, { ...policySource, policy: head === tip ? undefined : await readPolicy(tip, policySource) })
}

/** The base has seldom touched the same files since the fork, so the merge base is the head with those from the tip. */
function guessOfBase({ base, comparison }: Part, head: Tree, tip: Tree): Guess | undefined {
  if (!comparison?.fork || comparison.mergeBase !== base) return undefined
  const { treeId, paths } = comparison.fork
  return { treeId, entries: overlay(head, tip, paths).entries }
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
