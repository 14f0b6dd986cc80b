import { readFileSync, writeSync } from 'node:fs'
import { resolve } from 'node:path'
import { HOOK_IDS, HOOKED_AGENTS, hookFiles } from '../agents/index.ts'
import type { HookedAgent } from '../agents/record.ts'
import { LatchError, messageOf } from '../core/errors.ts'
import { toText } from '../core/text.ts'
import { smallText } from '../disk/files.ts'
import type { Machine } from '../disk/locations.ts'
import { among, Options } from '../shell/options.ts'
import { checkCall, machineOf, type HookFiles } from './check-call.ts'
import { appendLog, masked, type LogEntry } from './log.ts'
import { readPayload } from './payload.ts'

const FLAGS = '--intent --config --log'
const USAGE = `Usage: agent-latch hook ${HOOK_IDS.join('|')} [--intent FILE] [--config FILE] [--log FILE]`
const HELP = `${USAGE}

Reads one tool call as JSON on standard input. Exit 0: it may run. Exit 2: it may not, and standard error says why.

  --intent FILE  seal the task to the writes, commands and hosts that FILE lists
  --config FILE  the policy file, if not .github/agent-latch.yml
  --log FILE     add one JSON line for each decision
`

/** Whatever goes wrong ends in exit 2 with a reason: to most agents any other failure means "go ahead". */
export async function main(args: string[]): Promise<void> {
  const options = new Options(args, FLAGS)
  if (options.has('-h --help')) return void writeSync(1, HELP)

  process.exitCode = 2
  const reason = await answer(options, process.env).catch((error: unknown) => unchecked(error, process.env))
  if (reason === undefined) process.exitCode = 0
  else writeSync(2, `${(await import('../core/visible.ts')).visible(reason)}\n`)
}

/** Why the call may not run, if it may not. */
async function answer(options: Options, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const [agent = '', ...rest] = options.operands
  const isValid = options.flags.every(({ name, value }) => among(FLAGS, name) && value)
  const record = HOOKED_AGENTS.find(({ hook }) => hook.id === agent)
  if (!record || rest.length > 0 || !isValid) throw new LatchError(USAGE)
  const files: HookFiles = {
    config: options.values('--config').at(-1),
    intent: options.values('--intent').at(-1) ?? (env.AGENT_LATCH_INTENT || undefined),
    log: options.values('--log').at(-1) ?? (env.AGENT_LATCH_LOG || undefined),
  }

  const entry: LogEntry = { agent, actions: [] }
  let machine: Machine | undefined
  try {
    const call = readPayload(toText(readFileSync(0)))
    entry.tool = call.tool
    machine = machineOf(call, env)
    const { actions, denial } = await checkCall(call, machine, files)
    entry.actions = actions
    entry.reason = denial && `agent-latch refused to ${masked(denial.what, env)}. ${masked(denial.advice, env)}`
  } catch (error) {
    entry.reason = unchecked(error, env)
  }
  if (files.log) appendLog(resolve(machine?.workspace ?? '.', files.log), entry, env)
  if (machine && !entry.reason && needsPassAnswer(record, machine)) writeSync(1, `${record.hook.passAnswer}\n`)
  return entry.reason
}

function unchecked(error: unknown, env: NodeJS.ProcessEnv): string {
  return `agent-latch could not check this call, so it is refused. ${masked(messageOf(error), env)}`
}

function needsPassAnswer(agent: HookedAgent, machine: Machine): boolean {
  const { passAnswer, failsClosed: [key, value] = [] } = agent.hook
  const setting = `"${key}":${JSON.stringify(value)}`
  return (
    passAnswer !== undefined &&
    hookFiles(agent, machine).some((file) => smallText(file)?.replace(/\s/g, '').includes(setting))
  )
}
