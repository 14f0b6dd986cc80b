import { LatchError } from '../core/errors.ts'
import type { Severity, Threshold } from '../core/finding.ts'

/** The hook's limits; an intent file has the same keys. An absent list is the default, an empty one allows nothing. */
export interface Guard {
  write?: string[]
  run?: string[]
  network?: string[]
}

export interface IgnoreEntry {
  fingerprint?: string
  rule?: string
  path?: string
  reason: string
}

export interface Policy {
  failOn: Threshold
  paths: string[]
  rules: Partial<Record<string, Severity | 'off'>>
  ignore: IgnoreEntry[]
  guard?: Guard
}

export const DEFAULT_POLICY: Policy = { failOn: 'high', paths: [], rules: {}, ignore: [] }

/** A policy or intent file that cannot be used. */
export class PolicyError extends LatchError {
  constructor(
    path: string,
    readonly line: number,
    problem: string,
  ) {
    super(`${path}, line ${line}: ${problem}.`)
  }
}
