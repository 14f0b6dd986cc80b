// The words in which a record rates its agent's settings. src/settings implements them and passes them in, so that the
// hook can load the records without the parsers.
import type { Reference } from '../core/file-versions.ts'
import type { Severity } from '../core/finding.ts'
import type { Node } from '../formats/node.ts'
import type { Details, Extent, Power } from './capability.ts'

/** A key of the file that is being read. */
export interface SettingKey {
  path: string
  /** The dotted key, and its last part as written. */
  key: string
  name: string
  child(name: string): SettingKey
  /** The same key, where the agent may not honour it. */
  doubted(): SettingKey
  grant(node: Node, details: Details): void
  protect(node: Node, details: Omit<Details, 'power'>): void
  note(node: Node, value: string): void
}

export type SettingReader = { read(node: Node, at: SettingKey): void }['read']

/** Settings by dotted key. A key may list several, with white space or one `{a,b}`; `*` is any name or list item. */
export type Table = Record<string, SettingReader>

/** A mode's values. Those of equal rank share one string. */
export interface Ladder {
  /** Safer than the agent's default, the safest last. */
  safer?: string[]
  /** The same as leaving it unset. */
  usual?: string
  /** Looser than that, the loosest last, each with its severity when there is no base. */
  looser: Record<string, Severity>
}

export interface Naming {
  loadedAs?: Reference['loadedAs']
  /** `name`: a bare file name counts in every folder. */
  match?: 'name'
  /** Whether a path starts at the config's own folder, not at the project's. */
  besideConfig?: boolean
  /** For a folder of which the agent loads only some files: their glob. */
  only?: string
}

/** In a `says`, `%` stands for a list's member. A `standing` is the severity when there is no base to compare with. */
export interface Vocabulary extends Record<FixedReader, SettingReader> {
  /** A mode. A value that the ladder lacks counts as the loosest. */
  level: (power: Power, label: string, ladder: Ladder) => SettingReader
  /** A switch that permits something when it has one of `values`, by default `true`. */
  flag: (power: Power, says: string, standing: Severity, values?: string) => SettingReader
  /** A switch that protects when it has one of `values`. `says` follows "no longer". */
  safeguard: (says: string, values?: string) => SettingReader
  /** A list of which each member permits something. */
  grants: (power: Power, says: string, style?: Extent['style'], standing?: Severity) => SettingReader
  /** A list of which each member forbids something. */
  denials: (says: string, style?: Extent['style']) => SettingReader
  /** A list outside which nothing is allowed, and without which everything is. */
  limit: (what: string, power?: Power) => SettingReader
  /** A base URL or proxy. */
  endpoint: (what: string, standing?: Severity) => SettingReader
  /** A setting of which any value permits something. The value is not shown. */
  anyValue: (power: Power, says: string, standing?: Severity) => SettingReader
  /** One command, perhaps as `{ command, args }`. `when` ends the sentence "It runs X ...". */
  command: (when: string, power?: Power, standing?: Severity) => SettingReader
  commandList: (when: string) => SettingReader
  /** Commands that may start with the language that they are for. */
  languageCommands: (when: string) => SettingReader
  /** A dev container's command, or its map of named commands. */
  lifecycleCommand: (when: string) => SettingReader
  commandPrefixes: (decision: 'allow' | 'deny') => SettingReader
  restrictedTools: (decision: 'ask' | 'deny') => SettingReader
  /** Variables that are set for `receiver`: the agent, a hook or a server. */
  variables: (receiver: string) => SettingReader
  /** A setting that names files for the agent to load. */
  files: (naming?: Naming) => SettingReader
  /** A map whose keys these tables rate. */
  settings: (...tables: Table[]) => SettingReader
  /** A profile or sub-agent, whose protections go when it goes. */
  owned: (reader: SettingReader) => SettingReader
  /** Text from a setting as a code span, with its secrets masked. */
  quoted: (text: string) => string
  refer(this: void, written: string, node: Node, at: SettingKey, naming?: Naming): void
  forwards(this: void, variable: string, node: Node, at: SettingKey, receiver: string): void
  readSecret(this: void, node: Node, at: SettingKey, receiver: string): boolean
  readShellOnLoad(this: void, text: string, at: SettingKey, line?: number): void
  recordToolRule(
    this: void,
    tool: string,
    specifier: string,
    decision: string,
    node: Node,
    at: SettingKey,
    written: string,
  ): void
}

/** Readers for forms that several agents share. */
type FixedReader =
  | 'hooks'
  | 'servers'
  | 'allowedTools'
  | 'toolLimit'
  | 'toolSwitches'
  | 'permissionMode'
  | 'orderedPermissions'
  | 'ruleObjects'
  | 'sharedVariables'
  | 'commandPrompt'
  | 'embeddedFiles'
  | 'folderOpenTasks'
  | 'pluginPackages'

export interface AgentSettings {
  /** Looked for in every config, because agents read each other's files and a link can give a file any name. */
  keys: Table
  /** Readers of a whole file, each for the paths that match. */
  forms?: [path: RegExp, reader: SettingReader][]
}
