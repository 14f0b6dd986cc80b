import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { basename, delimiter, resolve, sep } from 'node:path'
import type { Machine } from '../../disk/locations.ts'
import { simpleCommands } from '../../shell/commands.ts'

const PROBE = { tool_name: 'Write', tool_input: { file_path: 'AGENTS.md', content: '' } }
const CONTROL = { tool_name: 'Glob', tool_input: { pattern: '*' } }

/**
 * Starts the hook as the agent would and says what is wrong with it, if anything. The command comes from the
 * repository, so it is given to no shell, and a program of the repository's own is not started.
 */
export function probe(command: string, { workspace, env }: Machine): string | undefined {
  const words = simpleCommands(command).findLast((argv) => argv.includes('hook')) ?? []
  const at = words.indexOf('hook')
  const name = (words[at - 1] ?? '').replace(/^\$\{?\w+_PROJECT_DIR\}?/, () => workspace)
  const viaPackage = command.startsWith('npx ') ? [`${workspace}/node_modules/.bin`] : []
  const folders = name.includes('/') ? [workspace] : [...viaPackage, ...(env.PATH ?? '').split(delimiter)]
  const found = folders.map((folder) => resolve(folder, name)).find((file) => existsSync(file))
  if (!found) return `"${name}" is not found, so the hook cannot start. Install agent-latch on the PATH`

  const program = realpathSync(found)
  const isThisOne = program === realpathSync(process.argv[1]!)
  if (!isThisOne && (program.startsWith(workspace + sep) || !/^agent-latch|^cli\.js$/.test(basename(found)))) {
    return `${found} is not this agent-latch, so it was not tried. Run "doctor" with that one`
  }
  const args = words.slice(at).filter((word, index, all) => !word.startsWith('--log') && all[index - 1] !== '--log')
  const [runner, ...argv] = program.endsWith('.js') ? [process.execPath, program, ...args] : [program, ...args]
  const options = { cwd: workspace, env: { ...env, AGENT_LATCH_LOG: '' }, encoding: 'utf8', timeout: 20_000 } as const
  const ask = (call: object) =>
    spawnSync(runner, argv, { ...options, input: JSON.stringify({ cwd: workspace, ...call }) })
  const refusal = ask(PROBE)
  if (refusal.status !== 2 || !refusal.stderr) return 'it did not deny a write to AGENTS.md'
  const control = ask(CONTROL)
  return control.status === 0 ? undefined : `it denies every call: ${control.stderr.trim()}`
}
