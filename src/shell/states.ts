import { LatchError } from '../core/errors.ts'
import { derivedFrom } from './marks.ts'
import type { State } from './system.ts'

const MAX_STATES = 16

/** The states that a command may leave the shell in, by whether it succeeded, and what it prints. */
export interface Outcome {
  passed: State[]
  failed: State[]
  output: string
}

export const either = (states: State[], output = ''): Outcome => ({ passed: states, failed: states, output })

export function merge(outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0]!
  return {
    passed: distinct(outcomes.flatMap(({ passed }) => passed)),
    failed: distinct(outcomes.flatMap(({ failed }) => failed)),
    output: outcomes.map(({ output }) => output).join(''),
  }
}

/** The distinct states. Past a limit they become one, in which whatever they disagree on is unknown. */
export function distinct(...lists: State[][]): State[] {
  const states = [...new Set(lists.flat())]
  if (states.length <= MAX_STATES) return states

  const agreed = (values: string[][]) =>
    new Set(values.map((value) => value.join('\0'))).size === 1 ? values[0]! : [derivedFrom(...values.flat())]
  const names = new Set(states.flatMap(({ variables }) => [...variables.keys()]))
  const variables = new Map([...names].map((name) => [name, agreed(states.map((s) => s.variables.get(name) ?? []))]))
  return [...new Set(states.map(({ cwd }) => cwd))].map((cwd) => ({ cwd, variables }))
}

const MAX_DEPTH = 400

export function nestedTooDeeply(): LatchError {
  return new LatchError('The shell command is nested too deeply to read.')
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw nestedTooDeeply()
}
