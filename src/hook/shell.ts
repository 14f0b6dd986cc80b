import { runInThisContext } from 'node:vm'
import type { Effects } from '../commands/effects.ts'
import { followScripts } from '../commands/follow-scripts.ts'
import { LatchError } from '../core/errors.ts'

/** Most agents let a call run if its hook times out, so we give up first. */
const TIME_LIMIT_MS = 5000

/** Follows a call's shell scripts. One that does not parse, or takes too long, throws. */
export function followInTime(effects: Effects): void {
  const malformed = (problem: string) => {
    throw new LatchError(`The shell command does not parse: ${problem}.`)
  }
  // Only a script's timeout can stop work that never yields.
  Object.assign(globalThis, { agentLatchWork: () => followScripts(effects, { malformed, spend: () => undefined }) })
  runInThisContext('agentLatchWork()', { timeout: TIME_LIMIT_MS })
}
