// What a repository's agents use, as typed rows, from the settings that the checks parse.
import { posix } from 'node:path'
import type { Capability } from '../agents/vocabulary.ts'
import { codeownersInForce } from '../checks/owners/codeowners.ts'
import { packageOf, parseSpec, runnerUse, type Package } from '../commands/fetched-package.ts'
import { hostsIn } from '../core/hosts.ts'
import type { Tree } from '../core/tree.ts'
import { distinctBy } from '../core/values.ts'
import { parseFrontMatter } from '../formats/front-matter.ts'
import { FormatError, get, textOf, type Node } from '../formats/node.ts'
import type { Launch } from '../policy/allow.ts'
import type { Policy } from '../policy/policy.ts'
import { readSettingsFile } from '../settings/read.ts'
import { readAgentWorkflow, unlessBroken } from '../settings/workflows/read.ts'
import { simpleCommands } from '../shell/commands.ts'
import { programName } from '../shell/options.ts'
import { TextCache } from '../surface/text-cache.ts'
import { walkSurface } from '../surface/walk.ts'
import { readCodeowners } from './agent-files.ts'
import type { AgentFile } from './analysis.ts'
import { describeFile, refusalOf } from './check-file.ts'
import { examineAll } from './examined.ts'

export const ITEM_TYPES = ['mcp-server', 'hook', 'skill', 'plugin', 'instructions', 'workflow'] as const

/** Every string here may hold other people's text and secrets, until it is masked. */
export interface Item {
  type: (typeof ITEM_TYPES)[number]
  name: string
  path: string
  line?: number
  registry?: Launch['registry']
  package?: string
  version?: string
  host?: string
  /** The code owners of its file. */
  owner?: string
  /** What a server or a hook runs, or the URL that it calls. */
  command?: string
  url?: string
  /** The repository in which it was found, in an organisation's report. */
  repository?: string
}

type Details = Omit<Item, 'path' | 'owner'>

export function inventoryOf(files: AgentFile[]): Item[] {
  const items = files.flatMap((file) => {
    const { path, owners, loadedAt, after, permits } = file
    const settings = permits.length > 0 ? readSettingsFile(loadedAt, after).capabilities.flatMap(itemOf) : []
    const rows = distinctBy([...itemsOfFile(file), ...settings], (row) => JSON.stringify(row))
    return rows.map(({ type, name, ...rest }) => ({
      type,
      name: name || posix.basename(path),
      path,
      ...rest,
      owner: owners.join(' ') || undefined,
    }))
  })
  return items.sort((a, b) => ITEM_TYPES.indexOf(a.type) - ITEM_TYPES.indexOf(b.type))
}

/** The inventory without the checks, which take most of a scan's time. `unread` files may hold more. */
export async function takeInventory(tree: Tree, { paths }: Policy, isWanted: (path: string) => boolean) {
  const reader = new TextCache()
  const [surface, candidates] = await Promise.all([
    walkSurface(tree, { reader, extraGlobs: Promise.resolve(paths) }),
    readCodeowners(reader, tree),
  ])
  const subjects = await examineAll(reader, tree, surface.files, [...surface.files.keys()].filter(isWanted).sort())
  const codeowners = codeownersInForce(candidates)
  const files = subjects.map((subject) => describeFile(subject, codeowners.ownersOf(subject.path)))
  const isUnread = ({ kind, loadedAt, after }: AgentFile, at: number) =>
    refusalOf(subjects[at]!, { inChange: false }).length > 0 ||
    (kind === 'config' && subjects[at]!.after?.entry.kind === 'file' && readSettingsFile(loadedAt, after).fault)
  return { inventory: inventoryOf(files), unread: files.filter(isUnread).map(({ path }) => path) }
}

function itemsOfFile({ kind, loadedAt, after }: AgentFile): Details[] {
  const { base, dir } = posix.parse(loadedAt)
  const described = (parsed?: Node): Pick<Item, 'name' | 'version'> => {
    const version = textOf(get(parsed, 'version') ?? get(parsed, 'metadata', 'version'))
    return { name: textOf(get(parsed, 'name')) || posix.basename(dir) || base, version }
  }
  if (base.toLowerCase() === 'skill.md') return [{ type: 'skill', ...described(frontMatterOf(after)) }]
  if (kind === 'config' && /^(?:plugin|gemini-extension)\.json$/i.test(base))
    return [{ type: 'plugin', ...described(readSettingsFile(loadedAt, after).parsed) }]
  if (kind === 'instructions') return [{ type: 'instructions', name: base }]
  const agents = kind === 'workflow' ? (unlessBroken(readAgentWorkflow(after))?.agents ?? []) : []
  return agents.map(({ name, line, step }) => {
    const [action, version] = textOf(get(step.node, 'uses'))?.split('@') ?? []
    return { type: 'workflow', name, line, package: action, version }
  })
}

/** A skill whose front matter is broken is still listed, under its folder's name. */
function frontMatterOf(text = ''): Node | undefined {
  try {
    return parseFrontMatter(text, ['name', 'version', 'metadata'])
  } catch (error) {
    if (error instanceof FormatError) return undefined
    throw error
  }
}

/** The server, hook or plugin that a capability brings, if it is one. */
export function itemOf({ effect, power, key, value, extent, demand, node }: Capability): Details[] {
  if (effect !== 'grant') return []
  const { line } = node
  if (power === 'server' && !/(?:^|\.)lsp/i.test(key)) {
    // A server's own name may hold dots.
    const name = /servers\.(.*)$/is.exec(key)?.[1] ?? key.replace(/^(?:mcp|extensions|dependencies\.tools)\./, '')
    return [{ type: 'mcp-server', name, line, ...targetOf(demand, value) }]
  }
  if (power === 'hook') return [{ type: 'hook', name: key.split('.').at(-1)!, line, ...targetOf(demand, textOf(node)) }]
  if (power !== 'plugin') return []
  const [member] = extent ?? []
  const id = member?.text ?? /^plugins\.(.*)\.enabled$/s.exec(key)?.[1]
  if (id !== undefined) return [{ type: 'plugin', name: id, line, ...sourceOf(node, id) }]
  if (value === '') return [{ type: 'plugin', name: key, line }]
  const spec = nameAndVersion(parseSpec(value.replace(/^npm:/, '')))
  return [{ type: 'plugin', name: spec.package, line, registry: 'npm', ...spec, host: hostsIn(value)[0] }]
}

function targetOf(demand: Capability['demand'], url?: string): Partial<Item> {
  if (demand?.kind === 'network') return { host: demand.text, url }
  if (!demand) return {}
  const command = demand.text
  const [launch] = simpleCommands(command).flatMap((argv) => fetchedBy(argv) ?? [])
  return { ...launch, host: hostsIn(command)[0], command }
}

export function fetchedBy(argv: string[]): Pick<Item, 'registry' | 'package' | 'version'> | undefined {
  const found = packageOf(argv)
  if (!found) return undefined
  const [program = '', ...args] = programName(argv[0]!) === 'cmd' ? argv.slice(2) : argv
  const ecosystem = runnerUse(programName(program), args)?.ecosystem
  return { registry: ecosystem === 'pip' ? 'pypi' : ecosystem ? 'npm' : 'docker', ...nameAndVersion(found) }
}

function nameAndVersion({ spec, name }: Package) {
  return { package: name, version: spec.slice(name.length).replace(/^(?:==|[@:#])/, '') || undefined }
}

/** Where a marketplace comes from. */
function sourceOf(node: Node, id: string): Partial<Item> {
  const source = get(node, 'source')
  const [repository, url = textOf(source) ?? id] = [textOf(get(source, 'repo')), textOf(get(source, 'url'))]
  const version = textOf(get(source, 'ref') ?? get(node, 'ref'))
  return { package: repository, version, host: repository ? 'github.com' : hostsIn(url)[0] }
}
