import { join } from 'node:path'
import { toText } from '../core/text.ts'
import { byteAllowance, type Unreadable } from '../core/tree.ts'
import { GONE } from '../disk/files.ts'
import type { FolderTree } from '../disk/folder-tree.ts'
import { maskFile, secretMasker } from '../secrets/mask.ts'
import type { Loaded } from '../surface/surface.ts'
import { agentFilesOf, LEADS_TOO_FAR, type PolicyScope } from '../surface/walk.ts'
import { hashFile, type HashedFile } from './hashed-file.ts'

/** An agent file as it is on disk now. */
export interface Found {
  /** From the workspace's root; outside it, from `~` or absolute. */
  path: string
  file: string
  loaded: Loaded
  content: HashedFile | Unreadable
}

/** Every agent file in a folder. A folder that could not be listed stands for what it may hold. */
export async function workspaceFiles(root: string, tree: FolderTree, scope: PolicyScope): Promise<Found[]> {
  const { files, cutShort } = await agentFilesOf(tree, scope)
  // Past the limit a file is still hashed, but its bytes are not held.
  const refusal = byteAllowance()
  const found = [...files].map(([path, loaded]): Found => {
    const file = join(root, path)
    const content = cutShort.includes(path) ? { unreadable: LEADS_TOO_FAR } : (hashFile(file) ?? GONE)
    const overLimit = 'digest' in content && refusal(content.bytes?.length ?? 0)
    return { path, file, loaded, content: overLimit ? { ...content, bytes: undefined } : content }
  })
  const unlisted = [...tree.unlisted].map(([path, content]): Found => {
    const loaded: Loaded = { kind: 'asset', agents: [], chain: [], loadedAt: path }
    return { path, file: join(root, path), loaded, content }
  })
  return [...found, ...unlisted]
}

const MAX_SHOWN_BYTES = 256 * 1024
const MAX_SHOWN_IN_ALL = 8 * 1024 * 1024

/** Returns a function that makes a file fit to keep in a record, unless it is large or binary. */
export function shownText(env: NodeJS.ProcessEnv): (bytes: Buffer | undefined, loaded: Loaded) => string | undefined {
  const mask = secretMasker(env)
  let left = MAX_SHOWN_IN_ALL
  return (bytes, loaded) => {
    if (!bytes || bytes.length > Math.min(left, MAX_SHOWN_BYTES) || bytes.includes(0)) return undefined
    left -= bytes.length
    return maskFile(mask, toText(bytes), loaded, 'private')
  }
}
