// Git's merge follows renames. If the base has moved a file or a folder since the fork, an edit of the old path lands
// at the new one, which may be an agent file. Every place where it could land counts, so git's own choice is among them.
import { classify } from '../agents/catalog.ts'
import { edited } from '../core/entries.ts'
import { folderOf, foldersAbove, foldersToRoot, inFolder, isWithin, nameOf } from '../core/paths.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { countsOf, memoize, takeOne } from '../core/values.ts'
import type { Surface } from '../surface/surface.ts'
import type { TextCache } from '../surface/text-cache.ts'
import type { Change } from './analysis.ts'

/** Git takes half for a rename. This is lower, because git counts in a slightly different way. */
const ALIKE = 0.3
/** Past this many comparisons, the files are taken to be alike. */
const MAX_COMPARISONS = 2500

export interface Carried {
  head: Tree
  mergeBase: Tree
  /** For each path that the merge may change and the head does not, the changed path that causes it. */
  causes: Map<string, string>
}

/** The head and the merge base, with the change written out at every path that the merge could carry it to. */
export async function carryOverRenames(
  { head, base: { tip, mergeBase } }: Change,
  changedPaths: string[],
  { reader, ofTip }: { reader: TextCache; ofTip: () => Promise<Surface> },
): Promise<Carried> {
  const causes = new Map<string, string>()
  if (tip === mergeBase) return { head, mergeBase, causes }
  const [inTip, inBase, inHead] = [tip, mergeBase, head].map(foldersOf) as [Set<string>, Set<string>, Set<string>]
  const movedAway = (path: string, now: Set<string>) =>
    foldersAbove(path).filter((each) => inBase.has(each) && !now.has(each))
  const arrived = [...tip.entries.values()].filter(({ path }) => !mergeBase.entries.has(path))
  const orphans = changedPaths.filter((path) => mergeBase.entries.has(path) && !tip.entries.has(path))
  const strays = changedPaths.filter((path) => !mergeBase.entries.has(path) && movedAway(path, inTip).length > 0)
  const followers = arrived.filter(({ path }) => !head.entries.has(path) && movedAway(path, inHead).length > 0)
  if (orphans.length + strays.length + followers.length === 0) return { head, mergeBase, causes }

  const { files } = await ofTip()
  // A shared file or a workflow may hold nothing for agents until the change is merged into it.
  const arrivedForAgents = arrived.filter(({ path }) => files.has(path) || classify(path))
  let comparisons = 0
  const successorsOf = async (old: Entry) => {
    const isAlike = async (entry: Entry) => {
      if (entry.id === old.id) return true
      if (entry.kind !== 'file' || old.kind !== 'file') return false
      if (comparisons++ > MAX_COMPARISONS) return true
      const [before, after] = await Promise.all([reader.read(mergeBase, old), reader.read(tip, entry)])
      return before.text === undefined || after.text === undefined || likeness(before.text, after.text) >= ALIKE
    }
    const alike = await Promise.all(arrivedForAgents.map(isAlike))
    return arrivedForAgents.filter((_, at) => alike[at]).map(({ path }) => path)
  }
  const newHomesOf = memoize(async (folder) => {
    const left = [...mergeBase.entries.values()].filter(({ path }) => isWithin(folder, path))
    const moves = left.map(async (old) => {
      const plain = arrived.filter(({ id, path }) => id === old.id || nameOf(path) === nameOf(old.path))
      const depth = old.path.slice(folder.length).split('/').length - 1
      return [...plain.map(({ path }) => path), ...(await successorsOf(old))].flatMap((path) =>
        foldersToRoot(path).slice(depth - 1, depth),
      )
    })
    return new Set((await Promise.all(moves)).flat())
  })

  await Promise.all([
    ...orphans.map(async (path) => {
      for (const landing of await successorsOf(mergeBase.entries.get(path)!)) causes.set(landing, path)
    }),
    ...strays.flatMap((path) =>
      movedAway(path, inTip).map(async (folder) => {
        for (const home of await newHomesOf(folder)) causes.set(inFolder(home, path.slice(folder.length + 1)), path)
      }),
    ),
  ])
  for (const path of causes.keys()) if (head.entries.has(path)) causes.delete(path)
  const [before, after] = [withCopies(mergeBase, mergeBase, causes), withCopies(head, head, causes)]

  // The other way round, the change moves a folder, and takes along what the base has put in it since.
  const taken = followers.filter(({ path }) => files.has(path) && !causes.has(path)).map(({ path }) => path)
  for (const path of taken) causes.set(path, `${movedAway(path, inHead)[0]}/`)
  return { head: after, mergeBase: withCopies(before, tip, new Map(taken.map((path) => [path, path]))), causes }
}

/** `tree` with a copy, at each key of `origins`, of what `source` holds at its value. */
function withCopies(tree: Tree, source: Tree, origins: Map<string, string>): Tree {
  const copies = new Map<Entry, Entry>()
  for (const [path, origin] of origins) {
    const entry = source.entries.get(origin)
    if (entry) copies.set({ ...entry, path }, entry)
  }
  if (copies.size === 0) return tree
  return {
    entries: edited(tree.entries, new Map([...copies.keys()].map((copy) => [copy.path, copy]))),
    read: (entry, options) =>
      copies.has(entry) ? source.read(copies.get(entry)!, options) : tree.read(entry, options),
  }
}

/** The share of the longer text that the two have in common, in git's pieces: lines, of at most 64 characters. */
function likeness(before: string, after: string): number {
  const piecesOf = (text: string) => text.match(/[^\n]{1,64}\n?|\n/g) ?? []
  const left = countsOf(piecesOf(before))
  let shared = 0
  for (const piece of piecesOf(after)) if (takeOne(left, piece)) shared += piece.length
  return shared / Math.max(before.length, after.length, 1)
}

function foldersOf({ entries }: Tree): Set<string> {
  const folders = new Set<string>()
  for (const path of entries.keys()) {
    for (let folder = folderOf(path); folder !== '' && !folders.has(folder); folder = folderOf(folder))
      folders.add(folder)
  }
  return folders
}
