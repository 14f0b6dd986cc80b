import type { Entry, Tree } from '../core/tree.ts'
import { isMarkdown } from './file-kinds.ts'
import { foldPath, inFolder, nameOf } from './paths.ts'
import type { Reader } from './reader.ts'

export interface Resolved {
  /** The symlinks and the submodule that the path goes through, in order. */
  through: Entry[]
  /** Where it ends, which need not exist. Absent when it ends in a submodule or goes astray. */
  path?: string
  astray?: 'outside' | 'loop'
}

const MAX_LINK_HOPS = 40
const ABSOLUTE = /^(?:[/\\]|~[^/]*\/|[a-z]:[/\\])/i

/** Finds paths as a checkout would: through symlinks, and in any letter case. */
export class TreeIndex {
  private readonly tree: Tree
  private readonly reader: Reader
  private byFoldedPath?: Map<string, Entry[]>
  private sortedPaths?: string[]
  private markdownNames?: Set<string>

  constructor(tree: Tree, reader: Reader) {
    this.tree = tree
    this.reader = reader
  }

  at(path: string): Entry[] {
    return this.folded().get(foldPath(path)) ?? []
  }

  /** Whether any folder holds a Markdown file of this name: a quick no for most of the names that a text mentions. */
  hasMarkdownNamed(name: string): boolean {
    this.markdownNames ??= new Set(
      [...this.tree.entries.keys()].filter(isMarkdown).map((path) => foldPath(nameOf(path))),
    )
    return this.markdownNames.has(foldPath(name))
  }

  under(folder: string): Entry[] {
    const prefix = inFolder(foldPath(folder), '')
    const paths = (this.sortedPaths ??= [...this.folded().keys()].sort())
    let [start, high] = [0, paths.length]
    while (start < high) {
      const middle = (start + high) >> 1
      if (paths[middle]! < prefix) start = middle + 1
      else high = middle
    }
    let end = start
    while (paths[end]?.startsWith(prefix)) end++
    return paths.slice(start, end).flatMap((path) => this.folded().get(path)!)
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
      const entry = this.tree.entries.get(path) ?? this.at(path)[0]
      if (entry?.kind !== 'symlink' && entry?.kind !== 'submodule') {
        behind.push(path)
        continue
      }
      through.push(entry)
      if (entry.kind === 'submodule') return { through }
      if (through.length > MAX_LINK_HOPS) return { through, astray: 'loop' }
      const link = await this.reader.read(this.tree, entry)
      if (!('text' in link) || link.text.length > 4096 || ABSOLUTE.test(link.text))
        return { through, astray: 'outside' }
      ahead.push(...link.text.split('/').reverse())
    }
    return { through, path: behind.at(-1) ?? '' }
  }

  private folded(): Map<string, Entry[]> {
    if (this.byFoldedPath) return this.byFoldedPath
    const index = new Map<string, Entry[]>()
    for (const entry of this.tree.entries.values()) {
      const path = foldPath(entry.path)
      const alike = index.get(path)
      if (alike) alike.push(entry)
      else index.set(path, [entry])
    }
    return (this.byFoldedPath = index)
  }
}
