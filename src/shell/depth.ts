import { LatchError } from '../core/errors.ts'

const MAX_DEPTH = 400

export function tooDeep(): LatchError {
  return new LatchError('The shell command is nested too deeply to read.')
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep()
}
