import { readFileSync, writeSync } from 'node:fs'
import { resolve } from 'node:path'
import { HOOK_AGENTS, isHookAgent } from '../agents/hooked.ts'
import { smallText, type Places } from '../commands/places.ts'
import { LatchError, messageOf } from '../core/errors.ts'
import { toText } from '../core/text.ts'
import { among, Options } from '../shell/options.ts'
import { checkCall, placesOf, type HookFiles } from './check-call.ts'
import { appendLog, masked, type LogEntry } from './log.ts'
import { readPayload } from './payload.ts'

const FLAGS = '--intent --config --log'
const USAGE = `Usage: agent-latch hook ${HOOK_AGENTS.join('|')} [--intent FILE] [--config FILE] [--log FILE]`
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
  if (!isHookAgent(agent) || rest.length > 0 || !isValid) throw new LatchError(USAGE)
  const files: HookFiles = {
    config: options.values('--config').at(-1),
    intent: options.values('--intent').at(-1) ?? (env.AGENT_LATCH_INTENT || undefined),
    log: options.values('--log').at(-1) ?? (env.AGENT_LATCH_LOG || undefined),
  }

  const entry: LogEntry = { agent, actions: [] }
  let places: Places | undefined
  try {
    const call = readPayload(toText(readFileSync(0)))
    entry.tool = call.tool
    places = placesOf(call, env)
    const { actions, denial } = await checkCall(call, places, files, env)
    entry.actions = actions
    entry.reason = denial && `agent-latch refused to ${masked(denial.what, env)}. ${masked(denial.advice, env)}`
  } catch (error) {
    entry.reason = unchecked(error, env)
  }
  if (files.log) appendLog(resolve(places?.workspace ?? '.', files.log), entry, env)
  if (places && !entry.reason && agent === 'cursor' && failsClosed(places)) writeSync(1, '{"permission":"allow"}\n')
  return entry.reason
}

function unchecked(error: unknown, env: NodeJS.ProcessEnv): string {
  return `agent-latch could not check this call, so it is refused. ${masked(messageOf(error), env)}`
}

/** Under `failClosed`, Cursor takes silence for a failure. */
function failsClosed({ workspace, home }: Places): boolean {
  return [workspace, home].some((folder) =>
    /"failClosed"\s*:\s*true/.test(smallText(`${folder}/.cursor/hooks.json`) ?? ''),
  )
}
