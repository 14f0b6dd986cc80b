import { entriesWith } from '../core/entries.ts'
import { hasBinaryName, isEnvFile } from '../core/file-kinds.ts'
import { policyGlob } from '../core/glob.ts'
import type { Tree } from '../core/tree.ts'
import { getOrInsert, groupBy, lazily } from '../core/values.ts'
import { concernsAgents } from './agent-part.ts'
import { agentWorkflows } from './agent-workflows.ts'
import { edgesOf, type Command } from './commands.ts'
import { Follower } from './follow.ts'
import { basesAndRoot, canRefer, outgoingOf, type Outgoing } from './references.ts'
import {
  MAX_LEVELS,
  mergeRoles,
  type Edge,
  type Loaded,
  type OpenCommand,
  type Surface,
  type Visit,
} from './surface.ts'
import { catalogRole, kindAsText } from './targets.ts'
import { orderEdges } from './text-edges.ts'
import { TextCache } from './text-cache.ts'
import { trace } from './trace-in-tree.ts'
import { TreeIndex } from './tree-index.ts'

export interface WalkOptions {
  reader: TextCache
  /** The policy's `paths`. A promise, so that the policy and the catalog's files are read in one batch. */
  extraGlobs: Promise<readonly string[]>
  /** A policy file that is not at the usual path. */
  policyPath?: string
}

/** The visits that the last step led to, by the edge or link that leads to them. */
type Level = Iterable<Visit>[]

// Symlinks into one another's folders can be reached under endlessly many names.
const MAX_NAMES_PER_LINK = 16
const MAX_ROLES_PER_FILE = 1000

const inCatalog = entriesWith((entry) => catalogRole(entry, entry.path) !== undefined)

/** Follows all that the catalog leads to, a level at a time, so that each level is one batch of reads. */
export async function walkSurface(tree: Tree, { reader, extraGlobs, policyPath }: WalkOptions): Promise<Surface> {
  const walk = new Walk(tree, reader)
  const policy = policyPath === undefined ? undefined : tree.entries.get(policyPath)
  const seeds = [...new Set(inCatalog(tree).concat(policy ?? []))].map((entry): Visit => {
    const role = entry === policy ? policyRole(entry.path) : catalogRole(entry, entry.path)!
    return { ...role, entry, chain: [] }
  })
  const [second, globs] = await Promise.all([walk.step([seeds]), extraGlobs])
  let level = second.concat(await walk.step([await walk.listedInPolicy(globs)]))
  while (level.length > 0) level = await walk.step(level)
  return walk.result()
}

function policyRole(loadedAt: string): Omit<Loaded, 'chain'> {
  return { kind: 'policy', agents: [], loadedAt }
}

class Walk {
  private readonly files = new Map<string, Loaded>()
  private readonly mentioned = new Set<string>()
  /** For each path and role, the agents for which it has been visited already. */
  private readonly visited = new Map<string, Map<string, Set<string>>>()
  /** For each path and role, where it leads. That is the same for every agent. */
  private readonly edges = new Map<string, Promise<Edge[]>>()
  private readonly openCommands = new Map<string, OpenCommand>()
  private readonly follow: Follower
  private readonly workflows = lazily(() => agentWorkflows(this.tree, this.follow.index, this.reader))

  constructor(
    private readonly tree: Tree,
    private readonly reader: TextCache,
  ) {
    this.follow = new Follower(new TreeIndex(tree, reader))
  }

  async step(level: Level): Promise<Level> {
    const news: Visit[] = []
    for (const visits of level) for (const visit of visits) if (this.isNews(visit)) news.push(visit)
    return (await Promise.all(news.map((visit) => this.visit(visit)))).flat()
  }

  async listedInPolicy(globs: readonly string[]): Promise<Visit[]> {
    const lookups = await Promise.all(globs.map((glob) => this.follow.index.find('', policyGlob(glob), true)))
    return lookups
      .flatMap(({ found, through }) => [...through, ...found.map(({ entry }) => entry)])
      .map((entry) => {
        const kind = hasBinaryName(entry.path) ? 'asset' : kindAsText(entry.path)
        return { entry, kind, agents: [], chain: [], loadedAt: entry.path }
      })
  }

  result(): Surface {
    const { files, mentioned, follow } = this
    const [looseEnds, openCommands] = [[...follow.looseEnds.values()], [...this.openCommands.values()]]
    return { files, mentioned, looseEnds, openCommands, sought: follow.index.sought }
  }

  private isNews(visit: Visit): boolean {
    const roles = getOrInsert(this.visited, visit.entry.path, () => new Map())
    const role = roleKey(visit)
    const known = roles.get(role)
    if (known && visit.agents.every((agent) => known.has(agent))) return false
    if (!known && visit.entry.kind === 'symlink' && roles.size >= MAX_NAMES_PER_LINK) return false
    if (!known && roles.size >= MAX_ROLES_PER_FILE) {
      this.follow.note('too-wide', visit)
      return false
    }
    roles.set(role, new Set([...(known ?? []), ...visit.agents]))
    return true
  }

  private async visit(visit: Visit): Promise<Level> {
    const { entry, shared } = visit
    if (!shared || (entry.kind !== 'file' && !isEnvFile(visit.loadedAt))) this.record(visit)
    if (visit.chain.length > MAX_LEVELS) {
      this.follow.note('too-deep', visit)
      return []
    }
    if (entry.kind === 'symlink') {
      const behind = await this.follow.link(visit)
      return this.follow.hasGivenUp(visit) ? [] : [behind]
    }
    if (entry.kind === 'submodule' || !canRefer(visit)) return []

    const isPlainWorkflow = shared && visit.kind === 'workflow'
    const [content, workflows] = await Promise.all([this.follow.index.read(entry), isPlainWorkflow && this.workflows()])
    const { text } = content
    if (text === undefined) {
      this.record(visit)
      return []
    }
    // Instructions lead to the same files whether or not they were imported.
    const key = `${entry.path}\0${roleKey(visit.kind === 'instructions' ? { ...visit, imported: false } : visit)}`
    if (workflows && !workflows.has(entry.path)) return []
    if (workflows || (shared && this.reader.once(content, `concerns\0${key}`, () => concernsAgents(visit, text)))) {
      this.record(visit)
    }

    const outgoing = this.reader.once(content, `outgoing\0${key}`, () => outgoingOf(visit, text))
    const reached: Level = []
    for (const edge of await getOrInsert(this.edges, key, () => this.edgesFrom(visit, outgoing))) {
      if (this.follow.hasGivenUp(visit)) return []
      reached.push(await this.follow.edge(visit, edge))
    }
    return this.follow.hasGivenUp(visit) ? [] : reached
  }

  private async edgesFrom(visit: Visit, { edges, mentions, tooDeep, commands }: Outgoing): Promise<Edge[]> {
    if (tooDeep) this.follow.note('too-deep', visit)
    const traced = await Promise.all(alike(commands).map((group) => this.followCommand(visit, group)))
    const bases = basesAndRoot(visit)
    const named = mentions.filter(({ target }) =>
      bases.some((from) => this.follow.index.mayHold(from, target.replace(/^\//, ''))),
    )
    const targets = named.map(({ target }) => target)
    for (const { path } of await this.follow.mentions(targets, bases)) this.mentioned.add(path)
    const ordered = named.flatMap(({ mention }) => (mention?.isOrdered ? orderEdges(mention, bases) : []))
    return [...edges, ...ordered, ...traced.flat()]
  }

  private async followCommand({ entry: { path }, loadedAt }: Visit, group: Command[]) {
    const command = group[0]!
    const result = await trace(command, this.follow.index, this.reader)
    if (result.tooDeep) this.follow.note('too-deep', { entry: { path: result.tooDeep } })
    const script = command.use === 'setting' ? command.script : undefined
    for (const { use, line } of group) {
      if (!result.open || (use !== 'setting' && use !== 'file')) continue
      this.openCommands.set(JSON.stringify([path, line, script]), { path, loadedAt, line, script, why: result.open })
    }
    return edgesOf(result, command)
  }

  private record({ entry, ...role }: Visit): void {
    // Only a regular config file counts in part. A workflow that runs an agent counts as a whole.
    const shared = role.shared && role.kind === 'config' && entry.kind === 'file'
    const loaded = { ...role, shared, kind: entry.kind === 'submodule' ? entry.kind : role.kind }
    this.files.set(entry.path, mergeRoles(entry.path, [this.files.get(entry.path), loaded])!)
  }
}

/** Groups the commands that differ only in their line, as one script that several hooks run does. */
function alike(commands: Command[]): Command[][] {
  const keyOf = (command: Command) =>
    typeof command.use === 'string' ? JSON.stringify({ ...command, line: 0 }) : command
  return [...groupBy(commands, keyOf).values()]
}

function roleKey({ kind, loadedAt, imported, shared, runs, scripts, plugin }: Visit): string {
  return [kind, loadedAt, Boolean(imported), Boolean(shared), Boolean(runs), scripts, plugin].join('\0')
}
