import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Action } from '../commands/action.ts'
import { hideSecrets } from '../secrets/mask.ts'
import { fillUnknown } from '../shell/marks.ts'
import { SECRET_NAME } from './secret-names.ts'

const MAX_LENGTH = 600
const MIN_SECRET_LENGTH = 6

/** Text that is safe to show and to keep: short, with secrets masked and unknown parts as `…`. */
export function masked(text: string, env: NodeJS.ProcessEnv): string {
  let shown = text
  for (const [name, value = ''] of Object.entries(env)) {
    if (SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH) shown = shown.replaceAll(value, '***')
  }
  shown = hideSecrets(shown.slice(0, 2 * MAX_LENGTH))
  return fillUnknown(shown.length > MAX_LENGTH ? `${shown.slice(0, MAX_LENGTH)}…` : shown, '…')
}

export interface LogEntry {
  agent: string
  tool?: string
  actions: Action[]
  /** Why the call was denied, if it was. */
  reason?: string
}

/** Arguments and file contents are left out: only names are kept. */
export function appendLog(file: string, { agent, tool, actions, reason }: LogEntry, env: NodeJS.ProcessEnv): void {
  const names = (pick: (action: Action) => string | undefined | false) =>
    [...new Set(actions.map(pick))].flatMap((name) => (name ? [masked(name, env)] : []))
  const entry = {
    time: new Date().toISOString(),
    agent,
    tool,
    decision: reason === undefined ? 'allow' : 'deny',
    reason,
    programs: names((action) => action.kind === 'run' && action.argv[0]),
    writes: names((action) => action.kind === 'write' && !action.guessed && action.real),
    hosts: names((action) => action.kind === 'connect' && action.host),
    newPackages: names((action) => action.kind === 'add package' && action.name),
  }
  mkdirSync(dirname(file), { recursive: true })
  appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 })
}
