import type { FileKind } from '../core/file-kinds.ts'
import type { Reference } from '../core/file-versions.ts'
import type { Entry } from '../core/tree.ts'

/** Why a file is an agent file. */
export interface Loaded {
  kind: FileKind
  /** Display names of the agents that load it. */
  agents: string[]
  /** How it is reached, such as `['CLAUDE.md', '@docs/style.md']`; empty for a catalog file. */
  chain: string[]
  /** The path by which the agent knows it: the link's, for a file behind a symlink. */
  loadedAt: string
  /** Set when only its agent-related keys count. */
  shared?: boolean
  /** Set when its text is pulled into the agent's context. */
  imported?: boolean
  /** For a package.json, the scripts that an agent runs. Unless it is `imported` too, the rest of it is ordinary. */
  scripts?: string[]
  /** Set for a script that a command runs, as against one that merely lies in an agent's folder. */
  runs?: boolean
}

export interface Visit extends Loaded {
  entry: Entry
  /** The folder of the plugin that it is a part of, where its own path may not tell. */
  plugin?: string
}

/** A step from a file of any kind to those that it makes an agent load or run. */
export interface Edge extends Omit<Reference, 'match' | 'loadedAs'> {
  /** `import` and `file` name one file: no folder is expanded. */
  match: Reference['match'] | 'import' | 'file'
  /** `resource` is what a skill or a local action ships. */
  loadedAs: Reference['loadedAs'] | 'resource'
  /** For a package.json, the one script that counts. */
  script?: string
  /** It is the config of a package manager or a build tool, and no script. */
  tooling?: boolean
  /** The scripts between the file and the target. */
  via?: string[]
  plugin?: string
  /** `doubted`: only some agents would take it for an import. `ordered`: the text tells the agent to read it. */
  how?: 'doubted' | 'ordered'
}

/** A command that an agent starts by itself, and that ordinary files of the repository can affect. */
export interface OpenCommand {
  /** The file that holds it, and the name that agents know that file by. */
  path: string
  loadedAt: string
  line: number
  /** Absent when the file itself is what runs, as a Cline hook does. */
  script?: string
  /** Completes "It is open because ...". */
  why: string
}

/** A link, an import or a chain of them that we cannot follow to its end, or an import of a credential file. */
export interface LooseEnd {
  why: 'outside' | 'secret' | 'loop' | 'too-deep' | 'too-wide'
  /** The file that holds the link or the reference. */
  path: string
  line: number
  /** The reference as written; a link has none. */
  target?: string
}

/** All that agents load from one tree. */
export interface Surface {
  files: Map<string, Loaded>
  /** Markdown files that an instruction file points the agent to. They are no agent files. */
  mentioned: Set<string>
  looseEnds: LooseEnd[]
  openCommands: OpenCommand[]
  /** The folded paths that the walk looked up. A new file elsewhere can be an agent file only by its name. */
  sought: ReadonlySet<string>
}

export const MAX_LEVELS = 100

/** A file that is reached in several ways is judged as the last of these kinds. */
const PRECEDENCE: FileKind[] = [
  'asset',
  'script',
  'instructions',
  'config',
  'workflow',
  'codeowners',
  'baseline',
  'policy',
  'submodule',
]

/** Whether `role` has agents treat the file in a way that `known` did not. */
export function supersedes(path: string, role: Loaded, known: Loaded): boolean {
  if (role.kind !== known.kind) return PRECEDENCE.indexOf(role.kind) > PRECEDENCE.indexOf(known.kind)
  // A symlink can give an unread settings file a name that an agent does read.
  return role.kind === 'config' && role.loadedAt !== path && role.loadedAt !== known.loadedAt
}

/** One role that is as strict as any of these. */
export function mergeRoles(path: string, roles: (Loaded | undefined)[]): Loaded | undefined {
  const present = roles.filter((role) => role !== undefined)
  if (present.length < 2) return present[0]
  const scripts = [...new Set(present.flatMap((role) => role.scripts ?? []))]
  const { kind, chain, loadedAt } = present.reduce((known, role) => (supersedes(path, role, known) ? role : known))
  return {
    kind,
    chain,
    loadedAt,
    agents: [...new Set(present.flatMap(({ agents }) => agents))],
    shared: present.every(({ shared }) => shared),
    imported: present.some(({ imported }) => imported),
    runs: present.some(({ runs }) => runs),
    scripts: scripts.length > 0 && present.every((role) => role.scripts ?? role.imported) ? scripts : undefined,
  }
}

/** Whether this is a package.json of which only some scripts count. The rest of it changes with every install. */
export function countsForScripts({ scripts, imported }: Loaded): boolean {
  return scripts !== undefined && !imported
}
