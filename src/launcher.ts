// Kept tiny: `hook` runs before every tool call and must load only its own bundle.
import { writeSync } from 'node:fs'
import { messageOf } from './core/errors.ts'

async function launch(args: string[]): Promise<void> {
  if (args[0] === 'hook') return (await import('./hook/main.ts')).main(args.slice(1))
  return (await import('./cli/main.ts')).main(args)
}

// Node's own exit code for a crash is 1, which to most agents means "go ahead".
launch(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = 2
  writeSync(2, `agent-latch could not start, and may need to be installed again: ${messageOf(error)}\n`)
})
