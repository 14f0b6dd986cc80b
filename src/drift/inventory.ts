import { join } from 'node:path'
import { byteAllowance, type Tree, type Unreadable } from '../core/tree.ts'
import type { FolderTree } from '../disk/folder-tree.ts'
import { DEFAULT_POLICY_PATH, type Policy } from '../policy/policy.ts'
import type { Loaded } from '../surface/surface.ts'
import { TextCache } from '../surface/text-cache.ts'
import { walkSurface } from '../surface/walk.ts'
import { readDiskFile, type DiskFile } from './hashed-file.ts'

/** An agent file as it is on disk now. */
export interface Found {
  /** From the workspace's root; outside it, from `~` or absolute. */
  path: string
  file: string
  loaded: Loaded
  content: DiskFile | Unreadable
}

/** What says which files count, beside the catalog. */
export interface PolicyScope {
  policy: Policy
  policyPath?: string
}

export const LEADS_TOO_FAR = 'it leads to more files than can be followed'

/** A tree's agent files, and the paths past which there may be more that could not be followed. */
export async function agentFilesOf(tree: Tree, { policy, policyPath = DEFAULT_POLICY_PATH }: PolicyScope) {
  const extraGlobs = Promise.resolve(policy.paths)
  const { files, looseEnds } = await walkSurface(tree, { reader: new TextCache(), extraGlobs, policyPath })
  const cutShort = looseEnds.filter(({ why }) => why === 'too-deep' || why === 'too-wide').map(({ path }) => path)
  return { files, cutShort }
}

/** Every agent file in a folder. A folder that could not be listed stands for what it may hold. */
export async function workspaceFiles(root: string, tree: FolderTree, scope: PolicyScope): Promise<Found[]> {
  const { files, cutShort } = await agentFilesOf(tree, scope)
  // Past the limit a file is still hashed, but its bytes are not held.
  const refusal = byteAllowance()
  const found = [...files].map(([path, loaded]): Found => {
    const file = join(root, path)
    const content = cutShort.includes(path)
      ? { unreadable: LEADS_TOO_FAR }
      : (readDiskFile(file) ?? { unreadable: 'it has just gone, or its name is not UTF-8' })
    const overLimit = 'digest' in content && refusal(content.bytes?.length ?? 0)
    return { path, file, loaded, content: overLimit ? { ...content, bytes: undefined } : content }
  })
  const unlisted = [...tree.unlisted].map(([path, content]): Found => {
    const loaded: Loaded = { kind: 'asset', agents: [], chain: [], loadedAt: path }
    return { path, file: join(root, path), loaded, content }
  })
  return [...found, ...unlisted]
}

/** A package.json of which an agent only runs some scripts. The rest of it changes with every install. */
export function countsForScripts({ scripts, imported }: Loaded): boolean {
  return scripts !== undefined && !imported
}
