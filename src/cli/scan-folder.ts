import { dirname, join } from 'node:path'
import { isAgentFolder } from '../agents/catalog.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { createFinding, type Finding } from '../core/finding.ts'
import { folderOf, foldersUp, isInDependency, overlaps, relativePath, withSlashes } from '../core/paths.ts'
import type { FolderTree } from '../disk/folder-tree.ts'
import { repositoryRoot } from '../disk/locations.ts'
import type { CheckedFiles } from '../engine/agent-files.ts'
import { withoutWorkFiles } from '../drift/inventory.ts'
import { closedFolders } from '../drift/out-of-reach.ts'
import type { Analysis, AnalysisOptions } from '../engine/analysis.ts'
import { analyseTree } from '../engine/audit.ts'
import { analyseFile, keeperOfState } from '../engine/lone-file.ts'
import { underPolicy } from '../engine/policy.ts'
import { agentFilesOf } from '../surface/agent-files.ts'
import { fileReader } from './targets.ts'
import { showProgress } from './terminal.ts'
import { listWithProgress } from './workspace.ts'

export type GivenPolicy = Pick<AnalysisOptions, 'policy' | 'governance'>
export type Scanned = Pick<Analysis, 'policy' | 'findings' | 'agentFiles'>

/** Paths are from the folder's root, or from the current folder where several roots could be confused. */
export async function scanFolder(folder: string, source: GivenPolicy, { alone }: { alone: boolean }): Promise<Scanned> {
  const repository = repositoryRoot(folder)
  const root = repository ?? aboveAgentFolder(folder) ?? folder
  const within = relativePath(root, folder)
  // A file elsewhere in the repository may import one that is in the folder.
  const tree = listWithProgress(
    root,
    (path) => overlaps(within, path) || (repository !== undefined && !isInDependency(`${path}/`)),
  )
  const analysis = await analyseTree(tree, { ...source, within, onProgress: showProgress })
  const atTop = [...tree.entries.keys()].filter((path) => folderOf(path) === within)
  const more = await scanStateFiles(root, atTop, analysis)
  const closed = tree.unlisted.size > 0 ? closedFolders(root, tree, (await agentFilesOf(tree, analysis)).sought) : []
  const findings = [
    ...unlistedFindings(tree, (path) => overlaps(within, path)).map((finding) =>
      closed.includes(finding.path) ? { ...finding, severity: 'low' as const } : finding,
    ),
    ...(await withoutWorkFiles(analysis.findings, root, tree, analysis)),
    ...underPolicy(
      more.flatMap((each) => each.findings),
      analysis.policy,
    ),
  ]
  const agentFiles = [...analysis.agentFiles, ...more.flatMap((each) => each.agentFiles)]
  if (alone || root === repositoryRoot(process.cwd())) return { ...analysis, findings, agentFiles }

  const fromHere = <Item extends { path: string }>(item: Item): Item => ({
    ...item,
    path: relativePath('', join(root, item.path)),
  })
  return { ...analysis, findings: findings.map(fromHere), agentFiles: agentFiles.map(fromHere) }
}

export function unlistedFindings({ unlisted }: FolderTree, isWanted: (path: string) => boolean): Finding[] {
  return [...unlisted]
    .filter(([path]) => isWanted(path))
    .map(([path, { unreadable }]) =>
      createFinding(surfaceRules.unreadable, { path, message: `This folder could not be listed: ${unreadable}.` }),
    )
}

/** A home folder holds these. No agent loads one from a project, so the walk does not know them. */
function scanStateFiles(root: string, paths: string[], { policy, agentFiles }: Scanned): Promise<CheckedFiles[]> {
  const read = fileReader()
  const scans = paths
    .filter((path) => keeperOfState(path) && !agentFiles.some((file) => file.path === path))
    .map(async (path) => {
      const content = await read({ typed: path, real: join(root, path) })
      return analyseFile({ path, fullPath: path, bytes: 'bytes' in content ? content.bytes : content.archive }, policy)
    })
  return Promise.all(scans)
}

/** The files in `.claude` are known by that name, so a scan of it, or of a folder in it, starts above it. */
export function aboveAgentFolder(folder: string): string | undefined {
  const outermost = foldersUp(folder).findLast((each) => isAgentFolder(withSlashes(each)))
  return outermost && dirname(outermost)
}
