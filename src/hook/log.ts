import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Action } from '../commands/action.ts'
import { shortened } from '../core/text.ts'
import { secretMasker } from '../secrets/mask.ts'
import { fillUnknown } from '../shell/marks.ts'

const MAX_LENGTH = 600

/** Text that is safe to show and to keep: short, with secrets masked and unknown parts as `…`. */
export function masked(text: string, env: NodeJS.ProcessEnv): string {
  const shown = secretMasker(env)(shortened(fillUnknown(text, '…'), 4 * MAX_LENGTH), 'quote')
  return shortened(shown, MAX_LENGTH)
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
