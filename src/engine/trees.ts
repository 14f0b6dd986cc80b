import type { Entry, Tree } from '../core/tree.ts'

/** Every path whose content, mode or type differs, in order. */
export function pathsThatDiffer(before: Tree, after: Tree): string[] {
  const paths: string[] = []
  for (const [path, entry] of after.entries) if (!isSame(before.entries.get(path), entry)) paths.push(path)
  for (const path of before.entries.keys()) if (!after.entries.has(path)) paths.push(path)
  return paths.sort()
}

/** The base's tip with each changed path as the head has it: near enough what the merge will give. */
export function overlay(tip: Tree, head: Tree, changedPaths: readonly string[]): Tree {
  const entries = new Map(tip.entries)
  for (const path of changedPaths) {
    const entry = head.entries.get(path)
    if (entry) entries.set(path, entry)
    else entries.delete(path)
  }
  return {
    entries,
    read: (entry, options) => (head.entries.get(entry.path) === entry ? head : tip).read(entry, options),
  }
}

function isSame(before: Entry | undefined, after: Entry): boolean {
  if (before === after) return true
  if (before?.id === undefined) return false
  return (
    before.id === after.id && before.kind === after.kind && Boolean(before.executable) === Boolean(after.executable)
  )
}
