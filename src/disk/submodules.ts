import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { withSlashes } from '../core/paths.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { commitOf, gitTree } from './git-tree.ts'
import { realPath } from './real-path.ts'

/**
 * `tree` with the files of each checked-out submodule, at the commit that `tree` pins. Where the checkout lacks that
 * commit nothing is added, so nothing vouches for the agent files in it.
 */
export function withSubmodules(tree: Tree, root: string): Tree {
  const added = new Map<string, { entry: Entry; read: () => ReturnType<Tree['read']> }>()
  for (const { path, kind, id } of tree.entries.values()) {
    if (kind !== 'submodule' || !id) continue
    const folder = join(root, path)
    if (!existsSync(join(folder, '.git')) || realPath(folder) !== withSlashes(folder) || !commitOf(folder, id)) continue
    const inner = withSubmodules(gitTree(folder, id), folder)
    for (const entry of inner.entries.values()) {
      const outer = { ...entry, path: `${path}/${entry.path}` }
      added.set(outer.path, { entry: outer, read: () => inner.read(entry) })
    }
  }
  if (added.size === 0) return tree
  const entries = new Map(tree.entries)
  for (const [path, { entry }] of added) entries.set(path, entry)
  return { entries, read: (entry) => added.get(entry.path)?.read() ?? tree.read(entry) }
}
