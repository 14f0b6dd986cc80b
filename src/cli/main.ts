import { LatchError, messageOf } from '../core/errors.ts'
import { visible } from '../core/visible.ts'

interface Command {
  /** Returns the exit code. */
  run: (args: string[]) => number | Promise<number>
}

const COMMANDS = new Map<string, () => Promise<Command>>([
  ['scan', () => import('./commands/scan.ts')],
  ['diff', () => import('./commands/diff.ts')],
  ['explain', () => import('./commands/explain.ts')],
  ['baseline', () => import('./commands/baseline.ts')],
  ['exec', () => import('./commands/exec.ts')],
  ['init', () => import('./commands/init.ts')],
  ['doctor', () => import('./commands/doctor.ts')],
  ['merge', () => import('./commands/merge.ts')],
])

export async function main([name = '', ...args]: string[]): Promise<void> {
  try {
    const load = COMMANDS.get(name)
    if (!load) throw new LatchError(`Unknown command "${name}".`)
    process.exitCode = await (await load()).run(args)
  } catch (error) {
    process.stderr.write(`agent-latch: ${visible(messageOf(error))}\n`)
    process.exitCode = 2
  }
}
