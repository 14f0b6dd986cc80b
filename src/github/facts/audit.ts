import { checkBranchRules, reviewedGlobs } from '../../checks/owners/branch-rules.ts'
import { acceptedCodeowners, checkRejectedOwners } from '../../checks/owners/rejected.ts'
import { ownersRules } from '../../checks/owners/rules.ts'
import { worstFirst } from '../../core/finding.ts'
import { CODEOWNERS_PATHS } from '../../core/own-names.ts'
import { readCodeowners } from '../../engine/agent-files.ts'
import { analyseTree } from '../../engine/audit.ts'
import { readPolicy, underPolicy } from '../../engine/policy.ts'
import { TextCache } from '../../surface/text-cache.ts'
import type { Facts } from '../../trust/facts.ts'
import { defaultBranch } from '../api/commits.ts'
import { branchSettings, codeownersErrors } from '../api/protection.ts'
import { latchJobsIn } from '../../surface/agent-workflows.ts'
import type { Session } from './session.ts'

/** The default branch under every check, with what only the repository's settings can tell. */
export async function gatherAudit({ api, tree, policySource }: Session): Promise<{ facts: Facts; headSha: string }> {
  const { name: branch, tip } = await defaultBranch(api)
  const [head, settings] = await Promise.all([tree(tip), branchSettings(api, branch)])
  const codeownersPath = CODEOWNERS_PATHS.find((path) => head.entries.has(path))
  const written = await readPolicy(head, policySource)
  const reviewed = reviewedGlobs(settings.rules).flatMap((path) =>
    [ownersRules.uncovered, ownersRules.unprotected].map(({ id }) => ({
      rule: id,
      path,
      reason: 'a ruleset requires a review of it',
    })),
  )
  const policy = { ...written, ignore: [...written.ignore, ...reviewed] }
  const [found, jobs, candidates, errors] = await Promise.all([
    analyseTree(head, { ...policySource, policy }),
    latchJobsIn(head),
    readCodeowners(new TextCache(), head),
    codeownersPath ? codeownersErrors(api, tip) : undefined,
  ])
  const agentPaths = found.agentFiles.map(({ path }) => path)
  const fromSettings = [
    ...checkRejectedOwners(candidates, errors, agentPaths),
    ...checkBranchRules({ branch, ...settings, jobs, agentPaths, codeownersPath }),
  ]
  const codeowners = acceptedCodeowners(candidates, errors ?? [])
  const analysis = {
    ...found,
    findings: [...found.findings, ...underPolicy(fromSettings, policy)].sort(worstFirst),
    agentFiles: found.agentFiles.map((file) => ({ ...file, owners: codeowners.ownersOf(file.path) })),
  }
  const part = { isChange: false, gates: false, authors: [], pushers: [], vouches: [], analysis }
  return { facts: { policy, actors: [], parts: [part], flagged: [] }, headSha: tip }
}
