#!/usr/bin/env node
// Kept tiny: `hook` runs before every tool call and must load only its own bundle.
import { readFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../core/errors.ts'
import { memoize } from '../core/memoize.ts'
import { compile } from './code-cache.ts'

type Bundle = (module: object, exports: object, require: (id: string) => unknown, folder: string) => void
type Entry = { main: (args: string[]) => Promise<void> }

/** As `require` would, but through the code cache. */
const loadBundle = memoize((name): unknown => {
  const file = join(import.meta.dirname, name)
  const script = compile(`(function (module, exports, require, __dirname) {${readFileSync(file, 'utf8')}\n})`, file)
  const module = { exports: {} }
  const run = script.runInThisContext() as Bundle
  run(module, module.exports, (id) => (id.startsWith('./') ? loadBundle(id) : nodeRequire(id)), import.meta.dirname)
  return module.exports
})
const nodeRequire: (id: string) => unknown = require

async function launch(args: string[]): Promise<void> {
  const isHook = args[0] === 'hook'
  const { main } = loadBundle(isHook ? './hook.js' : './commands.js') as Entry
  await main(isHook ? args.slice(1) : args)
}

// Node's own exit code for a crash is 1, which to most agents means "go ahead".
launch(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = 2
  writeSync(2, `agent-latch could not start, and may need to be installed again: ${messageOf(error)}\n`)
})
