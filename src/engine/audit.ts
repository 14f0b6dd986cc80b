import { posix } from 'node:path'
import { checkBaseline } from '../checks/drift/baseline.ts'
import { checkOwners } from '../checks/owners/check.ts'
import type { Candidates } from '../checks/owners/codeowners.ts'
import { looseEndFinding } from '../checks/surface/loose-ends.ts'
import { checkLength } from '../checks/surface/padding.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { isFrom, type Finding } from '../core/finding.ts'
import { folderOf, isWithin } from '../core/paths.ts'
import { isInstalled, type Tree } from '../core/tree.ts'
import { TextCache } from '../surface/text-cache.ts'
import { walkSurface } from '../surface/walk.ts'
import { checkAgentFiles, checkCount, checkMentioned, readCodeowners, readProjectDocs } from './agent-files.ts'
import type { Analysis, AnalysisOptions } from './analysis.ts'
import { markApproved } from './approved.ts'
import { isPackedSkill, vetArchivesIn } from './archives.ts'
import { examineAll, MAX_AGENT_FILES, type Examined } from './examined.ts'
import { governed } from './governance.ts'
import { checkLinks } from './links-out.ts'
import { readPolicy, underPolicy } from './policy.ts'
import { joined } from './vetted.ts'
import { asOwnText } from './whose-text.ts'

/** Judges all that agents load from one tree. */
export async function analyseTree(tree: Tree, options: AnalysisOptions): Promise<Analysis> {
  const { policyPath, within = '', onProgress } = options
  const reader = new TextCache()
  const policyRead = options.policy ? governed(options.policy, options.governance) : readPolicy(tree, options)
  const walked = walkSurface(tree, { reader, policyPath, extraGlobs: policyRead.then(({ paths }) => paths) })
  const [policy, surface, ofLinks, codeowners] = await Promise.all([
    policyRead,
    walked,
    checkLinks(tree, tree.entries.keys(), { reader, surface: walked, inChange: false }),
    readCodeowners(reader, tree),
  ])

  const isWanted = (path: string) =>
    isWithin(within, path) || isWithin(within, surface.files.get(path)?.chain[0] ?? path)
  // Installed files go last, so that the limit cuts them before the project's own.
  const isInstalledAt = (path: string) => isInstalled({ path, id: tree.entries.get(path)?.id })
  const sorted = [...surface.files.keys()].filter(isWanted).sort()
  const paths = [...sorted.filter((path) => !isInstalledAt(path)), ...sorted.filter(isInstalledAt)]
  const mentioned = [...surface.mentioned].filter((path) => !surface.files.has(path) && isWanted(path))

  const [subjects, ofMentioned, docs] = await Promise.all([
    examineAll(reader, tree, surface.files, paths.slice(0, MAX_AGENT_FILES)),
    checkMentioned(reader, tree, mentioned),
    readProjectDocs(reader, tree, surface),
  ])
  const own = subjects.filter(({ path }) => !isInstalledAt(path))
  const context = { inChange: false, guard: policy.guard, surface, codeowners, onProgress }
  const { agentFiles, findings: ofAgentFiles } = checkAgentFiles(subjects, context)
  const ofWholeTree = [
    ...surface.looseEnds.map((end) => looseEndFinding(end, false)),
    ...ofLinks,
    ...checkLength(docs),
    ...checkOwners({ head: codeowners, agentPaths: needOwners(own, codeowners) }),
    ...(await checkBaseline({ head: tree, agentPaths: paths })),
  ].filter(({ path, rule }) => isWanted(path) || rule === surfaceRules.tooMany.id)

  const findings = [...ofAgentFiles, ...ofMentioned, ...checkCount(paths), ...ofWholeTree].map((finding) =>
    isInstalledAt(finding.path) ? asInstalled(finding) : finding,
  )
  const installed = new Set(paths.filter(isInstalledAt))
  const isPacked = (path: string) => isWithin(within, path) && isPackedSkill(path)
  const packed = joined(await vetArchivesIn(tree, agentFiles, isPacked, { onProgress }))
  const all = [...asOwnText(findings, installed), ...packed.findings]
  agentFiles.push(...packed.agentFiles)
  policy.ledger!.sawWholeTree = within === '' && !all.some((finding) => isFrom(finding, 'limit'))
  policy.ledger!.ordinaryFiles = [...tree.entries.keys()].filter((path) => !surface.files.has(path))
  return {
    policy,
    findings: underPolicy(markApproved(all, agentFiles, policy), policy),
    agentFiles,
    changedPaths: [],
    unreadFiles: 0,
  }
}

/** With no CODEOWNERS file, a link such as CLAUDE.md would only repeat what is said of the file that it points to. */
function needOwners(subjects: Examined[], codeowners: Candidates): string[] {
  const paths = new Set(subjects.map(({ path }) => path))
  const repeats = ({ path, after }: Examined) =>
    after?.entry.kind === 'symlink' && paths.has(posix.join(folderOf(path), after.content?.text ?? ''))
  return subjects.filter((subject) => codeowners.size > 0 || !repeats(subject)).map(({ path }) => path)
}

/**
 * Lowers a finding in an installed package. Packages ship their authors' settings by accident, and agents load no
 * settings from there. They do read instructions there, so hostile text keeps its severity.
 */
function asInstalled(finding: Finding): Finding {
  if (isFrom(finding, 'content', 'drift', 'limit')) return finding
  return { ...finding, severity: finding.severity === 'high' ? 'medium' : 'low' }
}
