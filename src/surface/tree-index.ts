import { isMarkdown } from '../core/file-kinds.ts'
import { globCost, globMatcher } from '../core/glob.ts'
import { foldPath, inFolder, nameOf } from '../core/paths.ts'
import type { Entry, Tree } from '../core/tree.ts'
import { lazily } from '../core/values.ts'
import type { TextCache } from './text-cache.ts'

interface Resolved {
  /** The symlinks and the submodule that the path goes through, in order. */
  through: Entry[]
  /** Where it ends, which need not exist. Absent when it ends in a submodule or goes astray. */
  path?: string
  astray?: 'outside' | 'loop'
}

const MAX_LINK_HOPS = 40
const MAX_PATH_LENGTH = 4096
// Limits the work on a tree built so that many links or globs each cover everything. It counts paths, not time, so that
// a slow machine reaches the same verdict.
const BASE_ALLOWANCE = 1_000_000
const ALLOWANCE_PER_ENTRY = 30
const ABSOLUTE = /^(?:[/\\]|~[^/]*\/|[a-z]:[/\\])/i

/** Finds paths as a checkout would: through symlinks, and in any letter case. */
export class TreeIndex {
  /** Each path that was asked for, and each folder with a slash at its end. The root is the empty string. */
  readonly sought = new Set<string>()
  private allowance: number

  private readonly folded = lazily(() => {
    const index = new Map<string, Entry[]>()
    for (const entry of this.tree.entries.values()) {
      const path = foldPath(entry.path)
      if (!index.get(path)?.push(entry)) index.set(path, [entry])
    }
    return index
  })
  private readonly sortedPaths = lazily(() => [...this.folded().keys()].sort())
  private readonly markdownNames = lazily(
    () => new Set([...this.tree.entries.keys()].filter(isMarkdown).map((path) => foldPath(nameOf(path)))),
  )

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

  at(path: string): Entry[] {
    if (path !== '') this.sought.add(foldPath(path))
    return this.folded().get(foldPath(path)) ?? []
  }

  /** Whether any folder holds a Markdown file of this name. This rules out most mentions without resolving them. */
  hasMarkdownNamed(name: string): boolean {
    return this.markdownNames().has(foldPath(name))
  }

  under(folder: string): Entry[] {
    if (this.exhausted) return []
    const prefix = inFolder(foldPath(folder), '')
    this.sought.add(prefix)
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
    return paths.slice(start, end).flatMap((path) => this.folded().get(path)!)
  }

  matching(folder: string, glob: string): Entry[] {
    const [matches, cost] = [globMatcher(foldPath(glob)), globCost(glob)]
    const start = inFolder(foldPath(folder), '').length
    this.allowance -= cost / 10
    return this.under(folder).filter(({ path }) => {
      this.allowance -= (cost * path.length) / 1000
      return !this.exhausted && matches(foldPath(path).slice(start))
    })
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
      const entry = this.tree.entries.get(path) ?? this.folded().get(foldPath(path))?.[0]
      if (entry?.kind !== 'symlink' && entry?.kind !== 'submodule') {
        behind.push(path)
        continue
      }
      through.push(entry)
      if (entry.kind === 'submodule') return { through }
      if (through.length > MAX_LINK_HOPS) return { through, astray: 'loop' }
      const { text } = await this.reader.read(this.tree, entry)
      if (text === undefined || text.length > MAX_PATH_LENGTH || ABSOLUTE.test(text))
        return { through, astray: 'outside' }
      this.allowance -= text.length / 50
      ahead.push(...text.split('/').reverse())
    }
    return { through, path: behind.at(-1) ?? '' }
  }
}
