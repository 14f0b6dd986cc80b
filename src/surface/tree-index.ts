import { posix } from 'node:path'
import { entriesWith } from '../core/entries.ts'
import { isMarkdown } from '../core/file-kinds.ts'
import { globCost, globMatcher, isGlob } from '../core/glob.ts'
import { foldersAbove, foldPath, inFolder, nameOf } from '../core/paths.ts'
import { MAX_LINK_HOPS, type Entry, type Tree } from '../core/tree.ts'
import { getOrInsert, groupBy, lazily } from '../core/values.ts'
import type { Content, TextCache } from './text-cache.ts'

interface Resolved {
  /** The symlinks and the submodule that the path goes through, in order. */
  through: Entry[]
  /** Where it ends, which need not exist. Absent when it ends in a submodule or goes astray. */
  path?: string
  astray?: 'outside' | 'loop'
}

/** What a path or a glob names. */
export interface Lookup extends Omit<Resolved, 'path'> {
  /** Each entry with the path at which it shows, which is not its own if a link leads to it. */
  found: { entry: Entry; seenAt: string }[]
}

interface Search {
  glob: string
  /** The folder where it began, as written. */
  top: string
  /** Each link is entered once, which ends every loop. */
  entered: Set<Entry>
}

const MAX_PATH_LENGTH = 4096
// Limits the work on a tree built so that many links or globs each cover everything. It counts paths, not time, so that
// a slow machine reaches the same verdict.
const BASE_ALLOWANCE = 1_000_000
const ALLOWANCE_PER_ENTRY = 30
const ABSOLUTE = /^(?:[/\\]|~[^/]*\/|[a-z]:[/\\])/i
const LEAVES_OR_SPREADS = /(?:^|\/)\.(?:\.|git)(?:\/|$)|\*/i
const IDLE_STEP = /(?:^|\/)\.?(?:\/|$)/

const notFolded = entriesWith(({ path }) => foldPath(path) !== path)
const markdownIn = entriesWith(({ path }) => isMarkdown(path))
const doorsIn = entriesWith(({ kind }) => kind !== 'file')

/** Finds paths as a checkout would: through symlinks, and in any letter case. */
export class TreeIndex {
  /** Each path that was asked for, and each folder with a slash at its end. The root is the empty string. */
  readonly sought = new Set<string>()
  private allowance: number

  /** Each entry whose path is not in folded form, under that form. The tree itself finds the others. */
  private readonly unfolded = lazily(() => groupBy(notFolded(this.tree), ({ path }) => foldPath(path)))
  private readonly sortedPaths = lazily(() => {
    const plain = [...this.tree.entries.keys()].filter((path) => foldPath(path) === path && !this.unfolded().has(path))
    return plain.concat([...this.unfolded().keys()]).sort()
  })
  private readonly markdownNames = lazily(
    () => new Set(markdownIn(this.tree).map(({ path }) => foldPath(nameOf(path)))),
  )
  /** A path needs looking up on the way only where it passes one of these. */
  private readonly doors = lazily(() => new Set(doorsIn(this.tree).map(({ path }) => foldPath(path))))

  private readonly searches = new Map<string, Promise<Lookup>>()

  constructor(
    private readonly tree: Tree,
    private readonly reader: TextCache,
  ) {
    this.allowance = BASE_ALLOWANCE + ALLOWANCE_PER_ENTRY * tree.entries.size
  }

  /** Once this is true, look-ups find nothing, and the caller must say that it did not see everything. */
  get exhausted(): boolean {
    return this.allowance < 0
  }

  spend(amount: number): void {
    this.allowance -= amount
  }

  read(entry: Entry): Promise<Content> {
    return this.reader.read(this.tree, entry)
  }

  /** The one way to look a path or a glob up. It goes through every link, and stops at a submodule. */
  find(from: string, target: string, isPattern = false): Promise<Lookup> {
    if (!isPattern) return this.lookUp(from, target, false)
    // Many files name the same glob, and each search goes through a whole folder.
    return getOrInsert(this.searches, `${from}\0${target}`, () => this.lookUp(from, target, true)).then((lookup) => {
      this.allowance -= lookup.found.length
      return lookup
    })
  }

  private async lookUp(from: string, target: string, isPattern: boolean): Promise<Lookup> {
    const names = target.split('/')
    const firstGlob = isPattern ? names.findIndex(isGlob) : -1
    const literal = firstGlob === -1 ? target : [...names.slice(0, firstGlob), '.'].join('/')
    const { path, through, astray } = await this.resolve(from, literal)
    const lookup: Lookup = { through, astray, found: [] }
    if (path === undefined) return lookup

    const seenAt = through.length === 0 ? path : posix.join(from, literal).replace(/^\.$|\/$/, '')
    const glob = firstGlob === -1 ? undefined : foldPath(names.slice(firstGlob).join('/'))
    if (glob === undefined || glob === '**') lookup.found = this.at(path).map((entry) => ({ entry, seenAt }))
    if (glob !== undefined) await this.match({ glob, top: seenAt, entered: new Set() }, path, '', lookup)
    return lookup
  }

  /** Whether `find` could give anything. This does not wait, and rules out most of the paths that a text names. */
  mayHold(from: string, target: string): boolean {
    if (ABSOLUTE.test(target)) return true
    const written = inFolder(from, target)
    if (LEAVES_OR_SPREADS.test(written)) return true
    const path = foldPath(IDLE_STEP.test(written) ? posix.join(`./${written}`, '.').replace(/^\.$/, '') : written)
    this.allowance -= 1 + path.length / 50
    if (this.exhausted || this.foldedTo(path).length > 0) return true
    if (path !== '') this.sought.add(path)
    return this.doors().size > 0 && foldersAbove(path).some((folder) => this.doors().has(folder))
  }

  /** Adds the matches in `folder`, which shows at `below` in the folder where the search began. */
  private async match(search: Search, folder: string, below: string, lookup: Lookup): Promise<void> {
    const { glob, top, entered } = search
    const entries = this.under(folder, below === '' ? /^[^*?[{/]*/.exec(glob)![0] : '')
    if (entries.length === 0) return
    const [matches, cost] = [globMatcher(glob), globCost(glob)]
    const depth = folder === '' ? 0 : folder.split('/').length
    const doors: [Entry, string][] = []
    this.allowance -= cost / 10
    for (const entry of entries) {
      const path = inFolder(below, depth === 0 ? entry.path : entry.path.split('/').slice(depth).join('/'))
      this.allowance -= (cost * path.length) / 1000
      if (this.exhausted) return
      if (matches(foldPath(path))) lookup.found.push({ entry, seenAt: inFolder(top, path) })
      if (entry.kind === 'file' || entered.has(entry) || !mayHoldMatch(glob, foldPath(path))) continue
      entered.add(entry)
      doors.push([entry, path])
    }
    const enter = async ([door, path]: [Entry, string]) => {
      const { through, path: behind } = await this.resolve('', `./${door.path}`)
      if (behind !== undefined && this.at(behind).length > 0) return
      const inner: Lookup = { found: [], through: [] }
      if (behind !== undefined) await this.match(search, behind, path, inner)
      // A name that counts at any depth does not put every link and submodule on an agent's path.
      if (inner.found.length === 0 && top === '' && glob.startsWith('**')) return
      lookup.found = lookup.found.concat(inner.found)
      lookup.through = lookup.through.concat(through, inner.through)
    }
    await Promise.all(doors.map(enter))
  }

  at(path: string): Entry[] {
    const folded = foldPath(path)
    if (path !== '') this.sought.add(folded)
    return this.foldedTo(folded)
  }

  private foldedTo(folded: string): Entry[] {
    const [others = [], plain] = [this.unfolded().get(folded), this.tree.entries.get(folded)]
    return plain ? [...others, plain] : others
  }

  /** Whether any folder holds a Markdown file of this name. This rules out most mentions without resolving them. */
  hasMarkdownNamed(name: string): boolean {
    return this.markdownNames().has(foldPath(name))
  }

  /** All that lies in a folder, or only in its entries whose folded names begin with `nameStart`. */
  under(folder: string, nameStart = ''): Entry[] {
    if (this.exhausted) return []
    this.sought.add(inFolder(foldPath(folder), ''))
    const prefix = inFolder(foldPath(folder), nameStart)
    const paths = this.sortedPaths()
    let [start, high] = [0, paths.length]
    while (start < high) {
      const middle = (start + high) >> 1
      if (paths[middle]! < prefix) start = middle + 1
      else high = middle
    }
    let end = start
    while (paths[end]?.startsWith(prefix)) end++
    this.allowance -= end - start
    return paths.slice(start, end).flatMap((path) => this.foldedTo(path))
  }

  async resolve(from: string, target: string): Promise<Resolved> {
    const through: Entry[] = []
    if (ABSOLUTE.test(target)) return { through, astray: 'outside' }
    const ahead = inFolder(from, target).split('/').reverse()
    const behind: string[] = []
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue
      if (name === '..' && behind.pop() !== undefined) continue
      // Git's own folder holds the checkout's token, and is no part of the tree.
      if (name === '..' || name.toLowerCase() === '.git') return { through, astray: 'outside' }

      const path = inFolder(behind.at(-1) ?? '', name)
      this.allowance -= 0.2 + path.length / 200
      if (this.exhausted) return { through }
      const mayBeDoor = this.doors().size > 0 && this.doors().has(foldPath(path))
      const entry = mayBeDoor ? (this.tree.entries.get(path) ?? this.foldedTo(foldPath(path))[0]) : undefined
      if (entry?.kind !== 'symlink' && entry?.kind !== 'submodule') {
        behind.push(path)
        continue
      }
      through.push(entry)
      if (entry.kind === 'submodule') return { through }
      if (through.length > MAX_LINK_HOPS) return { through, astray: 'loop' }
      const { text } = await this.read(entry)
      if (text === undefined || text.length > MAX_PATH_LENGTH || ABSOLUTE.test(text))
        return { through, astray: 'outside' }
      this.allowance -= text.length / 50
      ahead.push(...text.split('/').reverse())
    }
    return { through, path: behind.at(-1) ?? '' }
  }
}

/** Whether a glob could match something in a folder of this name. */
function mayHoldMatch(glob: string, folder: string): boolean {
  const segments = glob.split('/')
  const leading = segments.slice(1).map((_, at) => segments.slice(0, at + 1).join('/'))
  return glob === '**' || /\{[^{}]*\//.test(glob) || leading.some((each) => globMatcher(each)(folder))
}
