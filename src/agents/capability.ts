import type { Severity } from '../core/finding.ts'
import type { Node } from '../formats/node.ts'

/** The kinds of thing that a setting can permit. The config check has a rule for each. */
export type Power =
  | 'hook'
  | 'server'
  | 'command'
  | 'task'
  | 'shellOnLoad'
  | 'dangerousCommand'
  | 'unpinned'
  | 'sandbox'
  | 'approval'
  | 'allowList'
  | 'network'
  | 'endpoint'
  | 'environment'
  | 'secret'
  | 'plugin'
  | 'instructions'
  | 'hooksOff'
  | 'protectionRemoved'
  | 'exceedsGuard'

/** A set of commands, paths or names. In `words` a `*` matches anything; in `path` it stays within one folder. */
export interface Extent {
  style: 'words' | 'path' | 'exact'
  text: string
}

/** What a capability needs, in the terms of the policy's `guard`. `run` is a pattern and `script` a real command. */
export interface Demand {
  kind: 'script' | 'run' | 'network' | 'write'
  text: string
}

/** One fact about what an agent may do. Every agent's settings are read into these, and only these are compared. */
export interface Capability {
  /** A grant matters when it appears and a protection when it goes. `none` concerns agents but permits nothing. */
  effect: 'grant' | 'protection' | 'none'
  power: Power
  /** In words that can follow "It", with secrets masked. A mode is `label: value`. */
  says: string
  /** Where it is written. */
  node: Node
  /** The dotted path of its setting. Capabilities are compared only within one key. */
  key: string
  /** What tells it from the others of its key. It may hold a secret, so it is never shown. */
  value: string
  /** Other values that include this one, as an unpinned package includes a pinned one. */
  within?: string[]
  /** What it applies to; absent for everything. */
  extent?: Extent[]
  /** It includes another only if it is at least as strong in each of these. */
  strength?: number[]
  /** For a mode. A rank below zero is safer than the agent's default, and one above is looser. */
  level?: { label: string; shown: string; rank: number }
  /** For a member of a list whose absence means no limit: it is news only if the list was there before. */
  inLimit?: boolean
  /** The agent allows it anyway, so it is news only if its key held that tool back before. */
  byDefault?: boolean
  /** The profile, server or sub-agent that it belongs to. Removing that whole thing loses no protection. */
  owner?: string
  /** Written in a way that the agent may not honour, so it cannot stand in for a sure protection. */
  doubtful?: boolean
  /** Its severity when a change brings it, if not the rule's. */
  severity?: Severity
  /** Its severity with no base. Without one it is not reported there. */
  standing?: Severity
  demand?: Demand
}

type Optional = 'key' | 'value'
export type Details = Omit<Capability, 'effect' | 'node' | Optional> & Partial<Pick<Capability, Optional>>
