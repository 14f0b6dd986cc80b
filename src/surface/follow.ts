import { isEnvFile } from '../core/file-kinds.ts'
import { isGlob } from '../core/glob.ts'
import { folderOf, inFolder, isInDependency, nameOf } from '../core/paths.ts'
import type { Entry } from '../core/tree.ts'
import type { Edge } from './references.ts'
import type { LooseEnd, Visit } from './surface.ts'
import { catalogRole, chainThrough, roleAsTarget, takenFromFolder } from './targets.ts'
import type { TreeIndex } from './tree-index.ts'

const URL_SCHEME = /^[a-z][a-z\d+.-]+:\/\//i
const MAX_LOOSE_ENDS = 1000

/** Takes one step in a tree: from a link, a reference or a mention to the files that it names. */
export class Follower {
  readonly looseEnds = new Map<string, LooseEnd>()

  constructor(readonly index: TreeIndex) {}

  /** Records that a visit could not be followed to its end. `edge` is the reference at fault, if there is one. */
  note(why: LooseEnd['why'], { entry: { path } }: Visit, edge?: Edge): void {
    const end = { why, path, line: edge?.line ?? 1, target: edge?.target }
    const key = [why, path, end.target && end.line].join('\0')
    if (!this.looseEnds.has(key) && this.looseEnds.size < MAX_LOOSE_ENDS) this.looseEnds.set(key, end)
  }

  /** Whether there was too much to follow. The first time, a loose end is noted for the file being visited. */
  hasGivenUp({ entry }: Visit): boolean {
    const isOver = this.index.exhausted || this.looseEnds.size >= MAX_LOOSE_ENDS
    if (isOver && !this.looseEnds.has('')) this.looseEnds.set('', { why: 'too-wide', path: entry.path, line: 1 })
    return isOver
  }

  /** The files behind a symlink, each in the role that it would have at the link's path. */
  async link(visit: Visit): Promise<Visit[]> {
    const { entry, loadedAt } = visit
    const { through, path, astray } = await this.index.resolve('', `./${entry.path}`)
    if (astray && !(visit.shared && isEnvFile(loadedAt))) this.note(astray, visit)
    const reached = (target: Entry): Visit => ({ ...visit, entry: target, chain: chainThrough(visit, target.path) })
    if (path === undefined) return through.slice(1).map(reached)

    const depth = path === '' ? 0 : path.split('/').length
    const inside = this.index.under(path).flatMap((file) => {
      const role = catalogRole(file, [loadedAt, ...file.path.split('/').slice(depth)].join('/'))
      return role ? { ...role, entry: file, chain: chainThrough(visit, file.path) } : []
    })
    return [...[...through.slice(1), ...this.index.at(path)].map(reached), ...inside]
  }

  async edge(visit: Visit, edge: Edge): Promise<Visit[]> {
    const { agents } = visit
    if (edge.match === 'package-script') {
      return this.manifestsAbove(edge.from).map((entry) => {
        const chain = chainThrough(visit, `${entry.path} script ${edge.target}`)
        return { entry, agents, chain, kind: 'script', loadedAt: entry.path, scripts: [edge.target] }
      })
    }
    const entries = await this.entriesOf(visit, edge)
    // Scripts that a package manager installed are left out. Committed ones, which have a git id, still count.
    const wanted = entries.filter(
      ({ id, path }) => id !== undefined || edge.loadedAs !== 'script' || !isInDependency(path),
    )
    return wanted.map((entry) => {
      const chain = chainThrough(visit, edge.match === 'import' ? `@${entry.path}` : entry.path)
      return { entry, agents, chain, loadedAt: entry.path, ...roleAsTarget(edge.loadedAs, entry.path) }
    })
  }

  /** The files that a text names, seen from any of the folders `bases`. */
  async mentions(targets: string[], bases: string[]): Promise<Entry[]> {
    const found: Entry[] = []
    for (const target of targets.filter((target) => this.index.hasMarkdownNamed(nameOf(target)))) {
      for (const from of bases) {
        const { path } = await this.index.resolve(from, target.replace(/^\//, ''))
        if (path !== undefined) found.push(...this.index.at(path))
      }
    }
    return found
  }

  private async entriesOf(visit: Visit, edge: Edge): Promise<Entry[]> {
    const { target, from, match } = edge
    const names = (match === 'name' ? `**/${target}` : target).split('/')
    const firstGlob = match === 'glob' || match === 'name' ? names.findIndex(isGlob) : -1
    const literal = firstGlob === -1 ? target : [...names.slice(0, firstGlob), '.'].join('/')
    const { through, path, astray } = URL_SCHEME.test(target)
      ? { through: [], astray: 'outside' as const }
      : await this.index.resolve(from, literal)

    // If a symlink on the way goes astray, the visit to that link reports it.
    if (astray && through.length === 0 && edge.loadedAs === 'instructions' && isWrittenFrom(visit, edge)) {
      this.note(astray, visit, edge)
    }
    if (path === undefined) return through
    if (firstGlob === -1) {
      const named = this.index.at(path)
      if (match === 'import' || named.length > 0) return [...through, ...named]
      return [...through, ...takenFromFolder(this.index.under(path), edge, path)]
    }
    return [...through, ...this.index.matching(path, names.slice(firstGlob).join('/'))]
  }

  /** A package manager takes the nearest package.json. */
  private manifestsAbove(folder: string): Entry[] {
    const found = this.index.at(inFolder(folder, 'package.json'))
    return found.length > 0 || folder === '' ? found : this.manifestsAbove(folderOf(folder))
  }
}

/** An import is tried from several folders, but is reported as astray only when tried from its own file's folder. */
function isWrittenFrom({ entry, kind }: Visit, { from, match }: Edge): boolean {
  const isImport = match === 'import' || (match === 'glob' && kind === 'instructions')
  return !isImport || from === folderOf(entry.path)
}
