// What whoever starts a run lays down for every policy in it. Each way to read a policy takes it as a required
// argument, so that no mode or command can miss the floor.
import { RULES } from '../checks/rules.ts'
import { LatchError, messageOf } from '../core/errors.ts'
import { lazily } from '../core/values.ts'
import { onFloor } from '../policy/floor.ts'
import type { Policy } from '../policy/policy.ts'

export interface Governance {
  floor?: () => Promise<Policy>
  /** It is an error for this policy file to be missing. */
  requiredPath?: string
}

/** For a command that takes no floor. */
export const UNGOVERNED: Governance = {}

export function floorFrom(text: string, name: string): Governance['floor'] {
  return lazily(async () => {
    const { parsePolicyFile } = await import('../policy/parse.ts')
    try {
      return parsePolicyFile(text, name, RULES)
    } catch (error) {
      // It is no `PolicyError`, since a change could claim to repair that.
      throw new LatchError(`The floor is broken. ${messageOf(error)}`)
    }
  })
}

/** A policy as it is in force: on the floor, and with a ledger. One that has been through this stays as it is. */
export async function governed(policy: Policy, { floor }: Governance): Promise<Policy> {
  if (policy.ledger) return policy
  return { ...(floor ? onFloor(policy, await floor()) : policy), ledger: { ignored: [] } }
}
