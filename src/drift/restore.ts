import { isUtf8 } from 'node:buffer'
import { readdirSync, realpathSync } from 'node:fs'
import { LatchError } from '../core/errors.ts'
import { toText } from '../core/text.ts'
import { MAX_FILE_BYTES, type Entry, type Tree } from '../core/tree.ts'
import { folderTree } from '../disk/folder-tree.ts'
import { withSubmodules } from '../disk/git-tree.ts'
import type { PolicySource } from '../engine/analysis.ts'
import { readPolicy } from '../engine/policy.ts'
import { agentFilesOf, LEADS_TOO_FAR, type PolicyScope } from '../surface/agent-files.ts'
import { changesAgentPart } from '../surface/agent-part.ts'
import { MAX_LEVELS, type Loaded, type OpenCommand } from '../surface/surface.ts'
import { baseFiles } from './base-files.ts'
import { cannotRestore, Checkout, type Restored } from './checkout.ts'
import { switchOff } from './switch-off.ts'
import { keepOutOfCommits } from './uncommitted.ts'

interface RestoreRequest extends PolicySource {
  workspace: string
  /** The base branch's tip. */
  base: Tree
  /** Reads a file of the base that is too large for the tree to give. */
  readLarge: Tree['read']
  /** Whether open commands stay, because maintainers alone wrote the change. */
  keepsCommands: boolean
}

interface RestoreResult {
  changes: Restored[]
  switchedOff: OpenCommand[]
  /** The repositories in which git was told to overlook the changes. */
  marked: string[]
}

/** A path that is not as the base has it. With no `wanted`, the base has nothing there. */
interface Repair {
  path: string
  wanted?: { entry: Entry; bytes: Buffer }
}

// Each round settles one level of imports, or one clash of names that differ only in letter case.
const MAX_ROUNDS = MAX_LEVELS + 10

/** Makes the checked-out agent files those of the base, and leaves the rest of the change in place for review. */
export async function restoreAgentFiles(request: RestoreRequest): Promise<RestoreResult> {
  const { workspace, base, readLarge, policyPath, keepsCommands } = request
  const root = realpathSync.native(workspace)
  if (readdirSync(root).length === 0)
    throw new LatchError('The workspace is empty. Run mode restore after the checkout.')
  const scope = { policy: await readPolicy(base, request), policyPath }
  const trusted = withSubmodules(base, root)
  const { files: ofBase, openCommands } = await completeSurface(trusted, scope)
  // A file that is about to be edited starts from the base's text, so that a second run ends as the first did.
  for (const { path } of keepsCommands ? [] : openCommands) ofBase.set(path, { ...ofBase.get(path)!, shared: false })

  const checkout = new Checkout(root)
  const read: Tree['read'] = (entry) => ((entry.size ?? 0) > MAX_FILE_BYTES ? readLarge(entry) : trusted.read(entry))
  let open = await putBack(checkout, { entries: trusted.entries, read }, ofBase, scope)

  const switchedOff: OpenCommand[] = []
  // Each round takes commands away or throws. One file can be read in several ways, so a second may find more.
  while (!keepsCommands && open.length > 0) {
    switchOff(checkout, open)
    switchedOff.push(...open)
    open = (await completeSurface(folderTree(root), scope)).openCommands
  }
  const changes = checkout.changes()
  return {
    changes,
    switchedOff,
    marked: keepOutOfCommits(
      root,
      changes.map(({ path }) => path),
    ),
  }
}

/** Returns the open commands of the checkout as it then stands. */
async function putBack(
  checkout: Checkout,
  base: Tree,
  ofBase: Map<string, Loaded>,
  scope: PolicyScope,
): Promise<OpenCommand[]> {
  const bytesInBase = baseFiles(base, checkout)
  for (let round = 0; ; round++) {
    const folder = folderTree(checkout.root)
    for (const [path, { unreadable }] of folder.unlisted) throw cannotRestore(path, unreadable)
    const repairsOf = async (files: Map<string, Loaded>) => {
      const bytes = await bytesInBase([...files.keys()])
      return [...files].flatMap(([path, loaded]): Repair | [] => {
        const [entry, present] = [base.entries.get(path), folder.entries.get(path)]
        // On disk a submodule is a folder, whose files are judged one by one.
        if (!entry || entry.kind === 'submodule') return present ? { path } : []
        const wanted = { entry, bytes: bytes.get(path)! }
        return present?.kind === entry.kind && isAsWanted(checkout, wanted, loaded) ? [] : { path, wanted }
      })
    }

    // The base's files come first: once they are back, what the change made them import is ordinary work again.
    let repairs = await repairsOf(ofBase)
    if (repairs.length === 0) {
      const { files, cutShort, openCommands } = await agentFilesOf(folder, scope)
      // For the same reason a new agent file goes before what it leads to, which may then stay.
      const distance = ({ path }: Repair) => files.get(path)!.chain.length
      const all = await repairsOf(files)
      const nearest = all.reduce((least, repair) => Math.min(least, distance(repair)), Infinity)
      repairs = all.filter((repair) => distance(repair) === nearest)
      if (repairs.length === 0 && cutShort[0]) throw cannotRestore(cutShort[0], LEADS_TOO_FAR)
      if (repairs.length === 0) return openCommands
    }
    if (round === MAX_ROUNDS) throw cannotRestore(repairs[0]!.path, 'it still differs after being put back')
    for (const { path, wanted } of repairs) {
      if (wanted) checkout.put(wanted.entry, wanted.bytes)
      else checkout.remove(path)
    }
  }
}

async function completeSurface(tree: Tree, scope: PolicyScope) {
  const surface = await agentFilesOf(tree, scope)
  if (surface.cutShort[0]) throw cannotRestore(surface.cutShort[0], LEADS_TOO_FAR)
  return surface
}

function isAsWanted(checkout: Checkout, { entry, bytes }: NonNullable<Repair['wanted']>, loaded: Loaded): boolean {
  const disk = checkout.read(entry.path)
  if (!disk || (entry.kind === 'file' && disk.executable === !entry.executable)) return false
  if (bytes.equals(disk.bytes)) return true
  if (entry.kind !== 'file' || !isUtf8(disk.bytes) || disk.bytes.includes(0)) return false
  // The same text in other bytes is no work to review.
  const [before, after] = [toText(bytes), toText(disk.bytes)]
  return before !== after && !changesAgentPart(entry.path, loaded, before, after)
}
