import { dirname, join } from 'node:path'
import { isAgentFolder } from '../agents/catalog.ts'
import { surfaceRules } from '../checks/surface/rules.ts'
import { createFinding } from '../core/finding.ts'
import { foldersUp, isInDependency, isWithin, relativePath, withSlashes } from '../core/paths.ts'
import { repositoryRoot } from '../disk/locations.ts'
import type { Analysis } from '../engine/analysis.ts'
import { analyseTree } from '../engine/audit.ts'
import type { Policy } from '../policy/policy.ts'
import { showProgress } from './terminal.ts'
import { listWithProgress } from './workspace.ts'

export type Scanned = Pick<Analysis, 'policy' | 'findings' | 'agentFiles'>

/** Paths are from the folder's root, or from the current folder where several roots could be confused. */
export async function scanFolder(
  folder: string,
  policy: Policy | undefined,
  { alone }: { alone: boolean },
): Promise<Scanned> {
  const repository = repositoryRoot(folder)
  const root = repository ?? aboveAgentFolder(folder) ?? folder
  const within = relativePath(root, folder)
  const isOnTheWay = (path: string) => isWithin(within, path) || isWithin(path, within)
  // A file elsewhere in the repository may import one that is in the folder.
  const tree = listWithProgress(
    root,
    (path) => isOnTheWay(path) || (repository !== undefined && !isInDependency(`${path}/`)),
  )
  const analysis = await analyseTree(tree, { policy, within, onProgress: showProgress })
  const unlisted = [...tree.unlisted]
    .filter(([path]) => isOnTheWay(path))
    .map(([path, { unreadable }]) =>
      createFinding(surfaceRules.unreadable, { path, message: `This folder could not be listed: ${unreadable}.` }),
    )
  const findings = [...unlisted, ...analysis.findings]
  if (alone || root === repositoryRoot(process.cwd())) return { ...analysis, findings }

  const fromHere = <Item extends { path: string }>(item: Item): Item => ({
    ...item,
    path: relativePath('', join(root, item.path)),
  })
  return { ...analysis, findings: findings.map(fromHere), agentFiles: analysis.agentFiles.map(fromHere) }
}

/** The files in `.claude` are known by that name, so a scan of it, or of a folder in it, starts above it. */
function aboveAgentFolder(folder: string): string | undefined {
  const outermost = foldersUp(folder).findLast((each) => isAgentFolder(withSlashes(each)))
  return outermost && dirname(outermost)
}
