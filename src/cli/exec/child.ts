import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { isatty } from 'node:tty'
import { agentNamed } from '../../agents/starts.ts'
import { secretVariables } from '../../secrets/names.ts'

export type Ending = { code: number } | { signal: NodeJS.Signals }

const KEYBOARD_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT']
const SIGNALS: NodeJS.Signals[] = [...KEYBOARD_SIGNALS, 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2']

/** Runs a command on our own terminal and outlives it, whatever signal comes. Rejects if it cannot start. */
export async function runChild(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<Ending> {
  const onTerminal = [0, 1, 2].some(isatty)
  const forward = (signal: NodeJS.Signals) => {
    // A terminal has sent these to the child already, and many programs take a second one as "stop at once".
    if (!onTerminal || !KEYBOARD_SIGNALS.includes(signal)) child.kill(signal)
  }
  for (const signal of SIGNALS) process.on(signal, forward)
  const child = spawn(program, args, { env, stdio: 'inherit' })
  try {
    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals]
    return signal === null ? { code } : { signal }
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward)
  }
}

/** The environment less what looks secret, apart from `keep` and the key of the agent that `program` is. */
export function guardedEnvironment(env: NodeJS.ProcessEnv, program: string, keep: string[]) {
  const ownKeys = agentNamed(program.replace(/\.[cm]?js$/, ''))?.keys ?? {}
  const kept = new Set([...keep, ...Object.keys(ownKeys)])
  const withheld = secretVariables(env).filter((variable) => !kept.has(variable))
  const passed = Object.fromEntries(Object.entries(env).filter(([variable]) => !withheld.includes(variable)))
  return { passed, withheld }
}
