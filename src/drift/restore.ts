import { readdirSync, realpathSync } from 'node:fs'
import { LatchError } from '../core/errors.ts'
import { isBlob } from '../core/hash.ts'
import { toText } from '../core/text.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { folderTree } from '../disk/folder-tree.ts'
import { withSubmodules } from '../disk/git-tree.ts'
import { readPolicy } from '../engine/policy.ts'
import { changesAgentPart } from '../surface/references.ts'
import { MAX_LEVELS, type Loaded } from '../surface/surface.ts'
import { agentFilesOf, LEADS_TOO_FAR, type PolicyScope } from '../surface/walk.ts'
import { Checkout, type Restored } from './checkout.ts'

interface RestoreRequest {
  workspace: string
  /** The base branch's tip. */
  base: Tree
  policyPath?: string
}

/** A path that is not as the base has it. With no `wanted`, the base has nothing there. */
interface Repair {
  path: string
  wanted?: { entry: Entry; bytes: Buffer }
}

// Each round settles one level of imports, or one clash of names that differ only in letter case.
const MAX_ROUNDS = MAX_LEVELS + 10

/** Makes the checked-out agent files those of the base, and leaves the rest of the change in place for review. */
export async function restoreAgentFiles({ workspace, base, policyPath }: RestoreRequest): Promise<Restored[]> {
  const root = realpathSync.native(workspace)
  if (readdirSync(root).length === 0)
    throw new LatchError('The workspace is empty. Run mode restore after the checkout.')
  const scope = { policy: await readPolicy(base, policyPath), policyPath }
  const trusted = withSubmodules(base, root)
  const ofBase = await completeSurface(trusted, scope)
  const checkout = new Checkout(root)

  for (let round = 0; ; round++) {
    const folder = folderTree(root)
    for (const [path, { unreadable }] of folder.unlisted) throw cannotRestore(path, unreadable)
    const repairsOf = async (files: [string, Loaded][]) =>
      (await Promise.all(files.map(([path, loaded]) => repairOf(path, loaded, trusted, folder, checkout)))).flat()

    // The base's files come first: once they are back, what the change made them import is ordinary work again.
    let repairs = await repairsOf([...ofBase])
    if (repairs.length === 0) {
      const { files, cutShort } = await agentFilesOf(folder, scope)
      // For the same reason a new agent file goes before what it leads to, which may then stay.
      const distance = ({ path }: Repair) => files.get(path)!.chain.length
      const all = await repairsOf([...files])
      const nearest = all.reduce((least, repair) => Math.min(least, distance(repair)), Infinity)
      repairs = all.filter((repair) => distance(repair) === nearest)
      if (repairs.length === 0 && cutShort[0]) throw cannotRestore(cutShort[0], LEADS_TOO_FAR)
    }
    if (repairs.length === 0) return checkout.changes()
    if (round === MAX_ROUNDS) throw cannotRestore(repairs[0]!.path, 'it still differs after being put back')
    for (const { path, wanted } of repairs) {
      if (wanted) checkout.put(wanted.entry, wanted.bytes)
      else checkout.remove(path)
    }
  }
}

async function completeSurface(tree: Tree, scope: PolicyScope): Promise<Map<string, Loaded>> {
  const { files, cutShort } = await agentFilesOf(tree, scope)
  if (cutShort[0]) throw cannotRestore(cutShort[0], LEADS_TOO_FAR)
  return files
}

async function repairOf(path: string, loaded: Loaded, base: Tree, folder: Tree, checkout: Checkout): Promise<Repair[]> {
  const [entry, present] = [base.entries.get(path), folder.entries.get(path)]
  if (!entry) return [{ path }]
  // On disk a submodule is a folder, whose files are judged one by one.
  if (entry.kind === 'submodule') return present ? [{ path }] : []

  const disk = present?.kind === entry.kind ? checkout.read(path) : undefined
  const sameMode = disk && (disk.executable === undefined || disk.executable === Boolean(entry.executable))
  if (sameMode && isBlob(disk.bytes, entry.id)) return []

  const bytes = await base.read(entry)
  if ('unreadable' in bytes) throw cannotRestore(path, `in the base ${bytes.unreadable}`)
  if (sameMode) {
    const [before, after] = [bytes, disk.bytes].map((version) => (entry.kind === 'file' ? toText(version) : undefined))
    if (bytes.equals(disk.bytes) || !changesAgentPart(path, loaded, before, after)) return []
  }
  return [{ path, wanted: { entry, bytes } }]
}

function cannotRestore(path: string, why: string): LatchError {
  return new LatchError(`Cannot restore ${path}: ${why}. Do not run an agent in this checkout.`)
}
