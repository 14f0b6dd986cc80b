import { edited, pathsEdited } from '../core/entries.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { distinctBy, memoize } from '../core/values.ts'
import { mergeRoles, type Loaded, type LooseEnd, type Surface } from '../surface/surface.ts'
import { walkSurface, type WalkOptions } from '../surface/walk.ts'

/**
 * The author chooses the merge base, so comparing it with the head is not enough: a change from an old base can supply
 * a file that only the tip imports. `merged` is the tip with the change laid over it.
 */
export type Sides<Side> = Record<'tip' | 'mergeBase' | 'head' | 'merged', Side>

export type Walk = (tree: Tree) => Promise<Surface>

/** Returns a function that walks a tree. A tree that is on two sides is walked once. */
export function walker(options: WalkOptions, walk = walkSurface): Walk {
  return memoize((tree: Tree) => walk(tree, options))
}

export async function walkSides(trees: Sides<Tree>, walk: Walk): Promise<Sides<Surface>> {
  const sides = Object.entries(trees).map(async ([side, tree]) => [side, await walk(tree)] as const)
  return Object.fromEntries(await Promise.all(sides)) as Sides<Surface>
}

/** A file's role without the change and with it. */
export function rolesOf(path: string, surfaces: Sides<Surface>): { was?: Loaded; is?: Loaded } {
  const roleIn = (...sides: Surface[]) => {
    const roles = [...new Set(sides)].map(({ files }) => files.get(path))
    return mergeRoles(path, roles)
  }
  return { was: roleIn(surfaces.tip, surfaces.mergeBase), is: roleIn(surfaces.head, surfaces.merged) }
}

/** The loose ends that the change brings, and any walk that was given up, which may hide agent files. */
export function newLooseEnds({ tip, mergeBase, head, merged }: Sides<Surface>, changed: Set<string>): LooseEnd[] {
  const keyOf = ({ why, path, target }: LooseEnd) => [why, path, target].join('\0')
  const old = [...tip.looseEnds, ...mergeBase.looseEnds]
  const known = new Set(old.map(keyOf))
  const isNew = (end: LooseEnd) => !known.has(keyOf(end)) || (end.target === undefined && changed.has(end.path))
  const tooWide = old.filter(({ why }) => why === 'too-wide')
  return distinctBy([...tooWide, ...[...merged.looseEnds, ...head.looseEnds].filter(isNew)], keyOf)
}

/** Every path whose content, mode or type differs, in order. */
export function pathsThatDiffer(before: Tree, after: Tree): string[] {
  const candidates = pathsEdited(before.entries, after.entries)
  if (candidates) return candidates.filter((path) => !isSame(before.entries.get(path), after.entries.get(path))).sort()

  const paths: string[] = []
  // Two trees mostly list the same paths in the same order, and stepping through both is faster than looking each up.
  const inOrder = before.entries.values()
  let next = inOrder.next().value
  let shared = 0
  for (const entry of after.entries.values()) {
    const old = next?.path === entry.path ? next : before.entries.get(entry.path)
    if (old === next) next = inOrder.next().value
    if (old) shared++
    if (!isSame(old, entry)) paths.push(entry.path)
  }
  if (shared < before.entries.size)
    for (const path of before.entries.keys()) if (!after.entries.has(path)) paths.push(path)
  return paths.sort()
}

/** `under` with each of the paths as `over` has it. The head over the base's tip is near enough what a merge gives. */
export function overlay(under: Tree, over: Tree, paths: readonly string[]): Tree {
  return {
    entries: edited(under.entries, new Map(paths.map((path) => [path, over.entries.get(path)]))),
    read: (entry, options) => (over.entries.get(entry.path) === entry ? over : under).read(entry, options),
  }
}

function isSame(before: Entry | undefined, after: Entry | undefined): boolean {
  if (before === after) return true
  if (before?.id === undefined || !after) return false
  return (
    before.id === after.id && before.kind === after.kind && Boolean(before.executable) === Boolean(after.executable)
  )
}
