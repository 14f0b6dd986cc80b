import type { Reference } from '../../core/file-versions.ts'
import { FormatLimitError, type FormatError, type Node } from '../../formats/node.ts'
import type { Capability } from './capability.ts'
import { configRules } from './rules.ts'

const MAX_CAPABILITIES = 5000

/** All that one version of one file says. */
export interface Reading {
  path: string
  /** The folder of the project that the file configures. */
  root: string
  /** A skill, command or sub-agent: its settings last only as long as it does. */
  isPrompt: boolean
  capabilities: Capability[]
  references: Reference[]
  owners: Set<string>
  /** The line of each known key, for pointing at the place where something used to be. */
  lines: Map<string, number>
  fault?: FormatError
}

type Optional = 'key' | 'value'
export type Details = Omit<Capability, 'effect' | 'node' | Optional> & Partial<Pick<Capability, Optional>>

/** Reads one setting's value into the reading. */
export type Reader = (node: Node, at: Place) => void

/** A key of a file that is being read. */
export class Place {
  readonly reading: Reading
  readonly key: string
  /** The last part of the key, as written. */
  readonly name: string
  private readonly context: Pick<Capability, 'owner' | 'doubtful'>

  constructor(reading: Reading, key = '', name = '', context: Place['context'] = {}) {
    this.reading = reading
    this.key = key
    this.name = name
    this.context = context
  }

  child(name: string): Place {
    return new Place(this.reading, this.key ? `${this.key}.${name}` : name, name, this.context)
  }

  doubted(): Place {
    return new Place(this.reading, this.key, this.name, { ...this.context, doubtful: true })
  }

  /** Marks this key as a profile, server or sub-agent, which owns what is read under it. */
  owning(): Place {
    this.reading.owners.add(this.key)
    return new Place(this.reading, this.key, this.name, { ...this.context, owner: this.key })
  }

  add(effect: Capability['effect'], node: Node, details: Details): void {
    const count = this.reading.capabilities.push({
      effect,
      node,
      key: this.key,
      value: '',
      ...this.context,
      ...details,
    })
    if (count > MAX_CAPABILITIES) throw new FormatLimitError(`it has over ${MAX_CAPABILITIES} settings`, node.line)
  }

  grant(node: Node, details: Details): void {
    this.add('grant', node, details)
  }

  protect(node: Node, details: Omit<Details, 'rule'>): void {
    this.add('protection', node, { rule: configRules.protectionRemoved, ...details })
  }

  /** Records a setting that concerns agents and permits nothing, so that a change to a shared file is noticed. */
  note(node: Node, value: string): void {
    this.add('none', node, { rule: configRules.instructions, says: '', value })
  }
}
