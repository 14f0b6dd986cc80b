// Gives many payloads to the built hook in one process: batch.js PAYLOADS.json HOOK-ARGUMENT...
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs'
import hook from '../../../dist/hook.js'

const [list, ...args] = process.argv.slice(2)
for (const payload of JSON.parse(readFileSync(list, 'utf8'))) {
  writeFileSync(list, JSON.stringify(payload))
  // A file that is opened takes the lowest free descriptor, so it becomes standard input.
  closeSync(0)
  openSync(list, 'r')
  await hook.main(args)
  writeSync(2, `\0${process.exitCode}\0`)
}
process.exitCode = 0
