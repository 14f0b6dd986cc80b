import { classify } from '../agents/catalog.ts'
import { checkBaseline } from '../checks/drift/baseline.ts'
import { checkOwners } from '../checks/owners/check.ts'
import { changeNotice } from '../checks/surface/changed.ts'
import { checkLockFiles } from '../checks/surface/lock-files.ts'
import { looseEndFinding } from '../checks/surface/loose-ends.ts'
import { checkPadding } from '../checks/surface/padding.ts'
import { distinctFindings } from '../core/finding.ts'
import { BASELINE_PATHS } from '../core/own-names.ts'
import type { Tree } from '../core/tree.ts'
import { countsForScripts } from '../surface/surface.ts'
import { TextCache } from '../surface/text-cache.ts'
import { checkAgentFiles, checkCount, checkMentioned, readCodeowners, readProjectDocs } from './agent-files.ts'
import type { Analysis, AnalysisOptions, Change } from './analysis.ts'
import { markApproved } from './approved.ts'
import { reEncodingFiles } from './attributes.ts'
import { checkCallers } from './callers.ts'
import { carryOverRenames, type Carried } from './carried.ts'
import { checkChangedLinks } from './links-out.ts'
import { MAX_AGENT_FILES, type Examined } from './examined.ts'
import { OtherFiles } from './other-files.ts'
import { policyForChange, underPolicy } from './policy.ts'
import { newLooseEnds, overlay, pathsThatDiffer, walker, walkSides, type Walk } from './sides.ts'
import { newlyMentioned, posingWorkflows, touchedAgentFiles } from './touched.ts'
import { asOwnText } from './whose-text.ts'

/** Judges what a change introduces since its merge base, under the policy and the code owners of the base's tip. */
export async function analyseChange(change: Change, options: AnalysisOptions): Promise<Analysis> {
  const { tip } = change.base
  const changedPaths = pathsThatDiffer(change.base.mergeBase, change.head)
  const reader = new TextCache()
  const otherFiles = new OtherFiles(change, changedPaths)
  const catalogTexts = changedTextInCatalog(changedPaths)

  // Each round of reads costs an API request, so all that an ordinary change needs is asked for in this one tick.
  const policyRead = policyForChange({ tip, head: change.head }, new Set(changedPaths), options)
  const extraGlobs = policyRead.then(({ policy }) => policy.paths)
  const walk = walker({ reader, extraGlobs, policyPath: options.policyPath }, options.walk)
  const [{ policy, findings: ofPolicy }, sides, tipOwners] = await Promise.all([
    policyRead,
    readSides(change, changedPaths, { reader, walk }),
    readCodeowners(reader, tip),
    prefetch(change.head, catalogTexts),
    prefetch(change.base.mergeBase, catalogTexts),
    otherFiles.prefetch(),
  ])
  const { trees, changed, causes, surfaces, mergedOwners, ofLinks } = sides
  const { head, mergeBase } = trees

  const comparison = { reader, trees, surfaces, changed }
  const [touched, posing, reEncoding, ofNewlyMentioned, ofCallers] = await Promise.all([
    touchedAgentFiles(comparison),
    posingWorkflows(comparison, options),
    reEncodingFiles(comparison),
    checkMentioned(reader, head, newlyMentioned(comparison)),
    checkCallers(comparison),
  ])
  const subjects = [...touched.subjects, ...posing, ...reEncoding.map(({ subject }) => subject)]
  const { onProgress } = options
  const context = { inChange: true, guard: policy.guard, surface: surfaces.merged, codeowners: tipOwners, onProgress }
  const { agentFiles, findings: ofAgentFiles } = checkAgentFiles(subjects, context)

  // The rest of a package.json, beside the scripts that an agent runs, is an ordinary file.
  const skipped = new Set(subjects.filter(({ loaded }) => !countsForScripts(loaded)).map(({ path }) => path))
  const mentioned = new Set(Object.values(surfaces).flatMap((side) => [...side.mentioned]))
  const [others, ofBaseline, docsBefore, docsAfter] = await Promise.all([
    otherFiles.check(mentioned, skipped, onProgress),
    checkBaseline({ head, agentPaths: [...surfaces.head.files.keys()], change: { tip, changedPaths } }),
    readProjectDocs(reader, tip, surfaces.tip),
    readProjectDocs(reader, trees.merged, surfaces.merged),
  ])
  const installed = checkLockFiles(agentFiles.slice(0, touched.subjects.length), changedPaths, (path) =>
    head.entries.has(path),
  )
  const remaining = touched.subjects.filter(({ status }) => status !== 'deleted').map(({ path }) => path)
  const findings = [
    ofPolicy,
    agentFiles.map((file, at) => changeNotice(file, howItChanged(subjects[at]!, mergeBase, causes))),
    installed.findings,
    checkCount(touched.all),
    newLooseEnds(surfaces, changed).map((end) => looseEndFinding(end, true)),
    ofLinks,
    reEncoding.flatMap(({ findings }) => findings),
    checkPadding(docsBefore, docsAfter),
    checkOwners({
      head: mergedOwners,
      agentPaths: [...surfaces.merged.files.keys()],
      change: { tip: tipOwners, touched: remaining },
    }),
    ofAgentFiles,
    ofCallers,
    ofNewlyMentioned,
    ofBaseline,
    others.findings,
  ].flat()
  // Finding out who pushed costs a request, so it is asked only when the answer matters.
  const isOwn = findings.some(({ severityIfOwn }) => severityIfOwn) && ((await options.byMaintainers?.()) ?? true)
  const weighed = isOwn ? asOwnText(findings, installed.arrivals) : findings
  const { unreadFiles } = others
  // A package.json, for one, is checked both as an agent file and as an ordinary file.
  const marked = markApproved(distinctFindings(weighed), agentFiles, policy)
  return { policy, findings: underPolicy(marked, policy), agentFiles, changedPaths, unreadFiles }
}

/** The four trees of a change, with what agents load from each. */
async function readSides(change: Change, changedPaths: string[], { reader, walk }: { reader: TextCache; walk: Walk }) {
  const { tip } = change.base
  const carried = await carryOverRenames(change, changedPaths, { reader, ofTip: () => walk(tip) })
  const { head, mergeBase, causes } = carried
  const changed = new Set([...changedPaths, ...causes.keys()])
  const trees = { tip, mergeBase, head, merged: tip === mergeBase ? head : overlay(tip, head, [...changed]) }
  const [surfaces, mergedOwners, ofLinks] = await Promise.all([
    walkSides(trees, walk),
    readCodeowners(reader, trees.merged),
    checkChangedLinks(trees, changedPaths, { reader, walk }),
    prefetch(trees.merged, BASELINE_PATHS),
  ])
  return { trees, changed, causes, surfaces, mergedOwners, ofLinks }
}

function changedTextInCatalog(changedPaths: string[]): string[] {
  return changedPaths.filter((path) => (classify(path)?.kind ?? 'asset') !== 'asset').slice(0, MAX_AGENT_FILES)
}

function prefetch(tree: Tree, paths: string[]): Promise<unknown> {
  return Promise.all(paths.flatMap((path) => tree.entries.get(path) ?? []).map((entry) => tree.read(entry)))
}

function howItChanged(
  { path, status, after }: Examined,
  mergeBase: Tree,
  causes: Carried['causes'],
): string | undefined {
  if (causes.has(path)) return `a merge follows renames, and would carry the change of ${causes.get(path)} here`
  const [old, current] = [mergeBase.entries.get(path), after?.entry]
  if (!old || !current) return undefined
  if (status === 'added') return 'it was there, and agents now load it'
  if (old.kind !== current.kind) return `it was a ${old.kind} and is now a ${current.kind}`
  if (old.executable === current.executable) return undefined
  return current.executable ? 'it is now executable' : 'it is no longer executable'
}
