import { LatchError } from '../core/errors.ts'

/** A policy or intent file that cannot be used. */
export class PolicyError extends LatchError {
  readonly line: number

  constructor(path: string, line: number, problem: string) {
    super(`${path}, line ${line}: ${problem}.`)
    this.line = line
  }
}
