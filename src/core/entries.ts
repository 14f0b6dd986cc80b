// The commits of a large repository hold nearly the same entries, so one is kept as a few edits of another.
import type { Entry, Tree } from './tree.ts'
import { getOrInsert } from './values.ts'

type Entries = Tree['entries']
/** A path with no entry is taken out. */
export type Edits = ReadonlyMap<string, Entry | undefined>

/** Past this, carrying the edits along saves little over a copy. */
const MAX_EDITS = 10_000
const NO_EDITS: Edits = new Map()

/** `entries` with the edits made. An edited entry keeps its place, and new ones go last. */
export function edited(entries: Entries, edits: Edits): Entries {
  const [base, earlier] = partsOf(entries)
  const view = new EditedEntries(base, new Map([...earlier, ...edits]))
  return view.edits.size > MAX_EDITS ? new Map(view) : view
}

/** The only paths at which the two can differ. Undefined unless they are edits of the same entries. */
export function pathsEdited(one: Entries, other: Entries): string[] | undefined {
  const [[base, edits], [otherBase, otherEdits]] = [partsOf(one), partsOf(other)]
  return base === otherBase ? [...new Set([...edits.keys(), ...otherEdits.keys()])] : undefined
}

/** Returns a filter that goes once through the entries which several trees share. `isWanted` must be pure. */
export function entriesWith(isWanted: (entry: Entry) => boolean): (tree: Tree) => readonly Entry[] {
  const known = new WeakMap<Entries, Entry[]>()
  const wantedAmong = (entries: Iterable<Entry | undefined>) => {
    const wanted: Entry[] = []
    for (const entry of entries) if (entry && isWanted(entry)) wanted.push(entry)
    return wanted
  }
  return ({ entries }) => {
    const [base, edits] = partsOf(entries)
    const inBase = getOrInsert(known, base, () => wantedAmong(base.values()))
    if (edits.size === 0) return inBase
    const inEdits = new Set(wantedAmong(edits.values()))
    const kept: Entry[] = []
    for (const old of inBase) {
      const entry = edits.get(old.path)
      if (!edits.has(old.path)) kept.push(old)
      else if (entry && inEdits.delete(entry)) kept.push(entry)
    }
    return [...kept, ...inEdits]
  }
}

function partsOf(entries: Entries): [base: Entries, edits: Edits] {
  return entries instanceof EditedEntries ? [entries.base, entries.edits] : [entries, NO_EDITS]
}

class EditedEntries implements Entries {
  readonly size: number

  constructor(
    readonly base: Entries,
    readonly edits: Edits,
  ) {
    this.size = base.size
    for (const [path, entry] of edits) this.size += Number(entry !== undefined) - Number(base.has(path))
  }

  get(path: string): Entry | undefined {
    return this.edits.has(path) ? this.edits.get(path) : this.base.get(path)
  }

  has(path: string): boolean {
    return this.get(path) !== undefined
  }

  *values(): MapIterator<Entry> {
    const { base, edits } = this
    for (const old of base.values()) {
      const entry = edits.has(old.path) ? edits.get(old.path) : old
      if (entry) yield entry
    }
    for (const [path, entry] of edits) if (entry && !base.has(path)) yield entry
  }

  *keys(): MapIterator<string> {
    for (const { path } of this.values()) yield path
  }

  *entries(): MapIterator<[string, Entry]> {
    for (const entry of this.values()) yield [entry.path, entry]
  }

  [Symbol.iterator](): MapIterator<[string, Entry]> {
    return this.entries()
  }

  forEach(visit: (entry: Entry, path: string, entries: Entries) => void): void {
    for (const entry of this.values()) visit(entry, entry.path, this)
  }
}
