import { dirname, join, relative } from 'node:path'
import { surfaceRules } from '../checks/surface/rules.ts'
import { createFinding } from '../core/finding.ts'
import { analyse } from '../engine/analyse.ts'
import type { Analysis } from '../engine/analysis.ts'
import { withSlashes } from '../hook/paths/real-path.ts'
import type { Policy } from '../policy/policy.ts'
import { repositoryRoot } from '../sources/checkout.ts'
import { folderTree } from '../sources/folder.ts'
import { isAgentFolder } from '../surface/catalog.ts'
import { isInDependency, isWithin } from '../surface/paths.ts'
import { showProgress } from './progress.ts'

const MANY_FILES = 300

export type Scanned = Pick<Analysis, 'policy' | 'findings' | 'agentFiles'>

/** Paths are from the folder's root, or from the current folder where several roots could be confused. */
export async function scanFolder(
  folder: string,
  policy: Policy | undefined,
  { alone }: { alone: boolean },
): Promise<Scanned> {
  const repository = repositoryRoot(folder)
  const root = repository ?? aboveAgentFolder(folder) ?? folder
  const within = withSlashes(relative(root, folder))
  const isOnTheWay = (path: string) => isWithin(within, path) || isWithin(path, within)
  let listed = 0
  const tree = folderTree(root, {
    enter: (path) => {
      showProgress('Listing folders', ++listed)
      // A file elsewhere in the repository may import one that is in the folder.
      return isOnTheWay(path) || (repository !== undefined && !isInDependency(`${path}/`))
    },
  })
  if (tree.entries.size > MANY_FILES) await keepHeapSmall()
  const analysis = await analyse({ head: tree }, { policy, within, onProgress: showProgress })
  const unlisted = [...tree.unlisted]
    .filter(([path]) => isOnTheWay(path))
    .map(([path, { unreadable }]) =>
      createFinding(surfaceRules.unreadable, { path, message: `This folder could not be listed: ${unreadable}.` }),
    )
  const findings = [...unlisted, ...analysis.findings]
  if (alone || root === repositoryRoot(process.cwd())) return { ...analysis, findings }

  const fromHere = <Item extends { path: string }>(item: Item): Item => ({
    ...item,
    path: withSlashes(relative('', join(root, item.path))),
  })
  return { ...analysis, findings: findings.map(fromHere), agentFiles: analysis.agentFiles.map(fromHere) }
}

/** The texts that a scan holds make V8 enlarge its young heap, which adds a fifth to peak memory and saves no time. */
async function keepHeapSmall(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8')
  setFlagsFromString('--semi-space-growth-factor=1')
  // The code cache is saved at exit, and the next run accepts it only under the default flags.
  process.prependOnceListener('exit', () => setFlagsFromString('--semi-space-growth-factor=2'))
}

/** The files in `.claude` are known by that name, so a scan of it, or of a folder in it, starts above it. */
function aboveAgentFolder(folder: string): string | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return aboveAgentFolder(parent) ?? (isAgentFolder(withSlashes(folder)) ? parent : undefined)
}
