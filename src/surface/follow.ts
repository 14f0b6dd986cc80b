import { posix } from 'node:path'
import { isEnvFile } from '../core/file-kinds.ts'
import { isGlob } from '../core/glob.ts'
import { folderOf, foldPath, nameOf } from '../core/paths.ts'
import type { Entry } from '../core/tree.ts'
import { namesCredentialFile } from '../secrets/files.ts'
import type { Edge, LooseEnd, Visit } from './surface.ts'
import { catalogRole, chainThrough, roleAsTarget, TAKEN_FROM_FOLDER } from './targets.ts'
import type { Lookup, TreeIndex } from './tree-index.ts'

const URL_SCHEME = /^[a-z][a-z\d+.-]+:\/\//i
const MAX_LOOSE_ENDS = 1000

/** Takes one step in a tree: from a link, a reference or a mention to the files that it names. */
export class Follower {
  readonly looseEnds = new Map<string, LooseEnd>()
  private readonly followed = new Map<string, Set<string>>()

  constructor(readonly index: TreeIndex) {}

  /** Records that a visit could not be followed to its end. `edge` is the reference at fault, if there is one. */
  note(why: LooseEnd['why'], { entry: { path } }: { entry: { path: string } }, edge?: Edge): void {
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

  /** The visits are made as they are taken, so that the caller's order decides which edge is the first to lead to a file. */
  async edge(visit: Visit, edge: Edge): Promise<Iterable<Visit>> {
    const lookup = await this.lookUp(edge)
    const { through, astray } = lookup
    const { target, match, loadedAs, how } = edge
    const isSecret = match === 'import' && namesCredentialFile(target)
    // If a symlink on the way goes astray, the visit to that link reports it.
    if (loadedAs === 'instructions' && how !== 'ordered' && through.length === 0 && isWrittenFrom(visit, edge)) {
      if (astray && (how !== 'doubted' || isSecret)) this.note(astray, visit, edge)
      else if (isSecret) this.note('secret', visit, edge)
    }
    return this.visitsAlong(visit, edge, lookup)
  }

  private *visitsAlong(visit: Visit, edge: Edge, { found, through }: Lookup): Generator<Visit> {
    const { loadedAs, via = [] } = edge
    const mayNameItself = loadedAs === 'instructions' || loadedAs === 'script'
    if (mayNameItself && found.length > 1 && this.isRepeated(edge, visit.agents)) return
    for (const { entry, seenAt } of [...through.map((entry) => ({ entry, seenAt: entry.path })), ...found]) {
      const loadedAt = seenAt === entry.path || foldPath(seenAt) === foldPath(entry.path) ? entry.path : seenAt
      const role = entry === visit.entry && !mayNameItself ? undefined : roleAsTarget(edge, entry, loadedAt)
      if (!role) continue
      const chain = chainThrough(visit, ...via, stepTo(entry, edge))
      yield { entry, plugin: edge.plugin, agents: visit.agents, chain, ...role }
    }
  }

  /** Many files name the same folder or glob. All that it holds is visited once for each agent. */
  private isRepeated(edge: Edge, agents: string[]): boolean {
    const key = JSON.stringify({ ...edge, line: 0, via: [] })
    const known = this.followed.get(key)
    this.followed.set(key, new Set([...(known ?? []), ...agents]))
    return known !== undefined && agents.every((agent) => known.has(agent))
  }

  /** The files that a text names, seen from any of the folders `bases`. */
  async mentions(targets: string[], bases: string[]): Promise<Entry[]> {
    const found: Entry[] = []
    for (const target of targets.filter((target) => this.index.hasMarkdownNamed(nameOf(target)))) {
      for (const from of bases) {
        found.push(...(await this.index.find(from, target.replace(/^\//, ''))).found.map(({ entry }) => entry))
      }
    }
    return found
  }

  private async lookUp({ target, from, match, loadedAs, script, tooling }: Edge): Promise<Lookup> {
    if (URL_SCHEME.test(target)) return { found: [], through: [], astray: 'outside' }
    if (match === 'name') return this.index.find(from, `**/${target}`, true)
    const named = await this.index.find(from, target, match === 'glob' && isGlob(target))
    const isOneFile = match === 'import' || match === 'file' || isGlob(target) || Boolean(script ?? tooling)
    const inside = TAKEN_FROM_FOLDER[loadedAs]
    const isRoot = loadedAs !== 'script' && posix.join(from, target, '.') === '.'
    return named.found.length > 0 || isOneFile || isRoot || !inside
      ? named
      : this.index.find(from, `${target}/${inside}`, true)
  }
}

/** How a chain shows the file that an edge leads to. */
function stepTo({ path }: Entry, { match, script }: Edge): string {
  if (match === 'import') return `@${path}`
  return script ? `${path} script ${script}` : path
}

/** An import is tried from several folders, but is reported as astray only when tried from its own file's folder. */
function isWrittenFrom({ entry, kind }: Visit, { from, match }: Edge): boolean {
  const isImport = match === 'import' || (match === 'glob' && kind === 'instructions')
  return !isImport || from === folderOf(entry.path)
}
