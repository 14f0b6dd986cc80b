import type { ChangedFile } from '../checks/surface/changed.ts'
import type { Finding } from '../core/finding.ts'
import type { AddedBlock } from '../core/line-diff.ts'
import type { Tree } from '../core/tree.ts'
import type { Policy } from '../policy/policy.ts'
import type { walkSurface } from '../surface/walk.ts'
import type { Governance } from './governance.ts'

export interface Change {
  head: Tree
  base: { tip: Tree; mergeBase: Tree }
  /** Added lines that the source already knows, which saves reading both versions of files that no agent loads. */
  knownAdditions?: ReadonlyMap<string, AddedBlock[]>
}

export interface PolicySource {
  /** The policy file. For a change it is read from the base's tip. */
  policyPath?: string
  governance: Governance
}

export interface AnalysisOptions extends PolicySource {
  /** A policy from outside the trees, which stands in for that file. */
  policy?: Policy
  /**
   * Whether only maintainers wrote the change. If not, a new workflow or a renamed job counts as an agent file, since
   * it could pose as the required check. It is called only when the change has one.
   */
  byMaintainers?: () => Promise<boolean>
  /** For `analyseTree`: only the agent files in this folder, and those that they reach. */
  within?: string
  /** For a series of changes, a walk that remembers. */
  walk?: typeof walkSurface
  onProgress?: (doing: string, done: number, total: number) => void
}

export interface AgentFile extends ChangedFile {
  /** The name that agents know it by. It decides how the text is masked. */
  loadedAt: string
  /** Unmasked, like every text in a report until `maskReport` has seen it. */
  before?: string
  after?: string
  /** Its code owners. */
  owners: string[]
  /** For a config, what it permits, in words. */
  permits: string[]
}

export interface Analysis {
  policy: Policy
  /** After the policy's `rules` and `ignore`, worst first. */
  findings: Finding[]
  /** For a change, the agent files that it touches, each of which needs an approval. For a tree, all of them. */
  agentFiles: AgentFile[]
  /** Every path that differs between the merge base and the head. */
  changedPaths: string[]
  /** How many other files lay past the limit, so that their added lines were not read. */
  unreadFiles: number
}
