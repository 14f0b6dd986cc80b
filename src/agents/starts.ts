// Which agent a command starts, and which of its guards the arguments drop.
import { simpleCommands } from '../shell/commands.ts'
import { among, lookUp, programName } from '../shell/options.ts'
import { AGENTS, anyAgent } from './index.ts'
import type { Agent, DroppedGuard } from './record.ts'

export interface AgentStart {
  agent: Agent
  args: string[]
  /** What it runs inside: a container, or a sandbox that also limits its network. */
  isolation?: 'container' | 'firewall'
}

const HOUSEKEEPING =
  '--version -v -V --help -h help version login logout auth setup-token config mcp plugin plugins extensions skills ' +
  'features install update upgrade doctor completion'
const ISOLATORS: Record<string, AgentStart['isolation']> = { 'awf srt': 'firewall', 'docker podman bwrap': 'container' }
const MAX_LAUNCHERS = 3

/** The agent whose command or package this word is. */
export function agentNamed(word: string): Agent | undefined {
  const name = programName(word).split('@', 1)[0]!
  return AGENTS.find(({ program }) => program?.names.includes(name))
}

/** The agents that a command starts, by itself or through a launcher such as `docker` or `node`. */
export function agentStarts(argv: string[], isolation?: AgentStart['isolation'], depth = 0): AgentStart[] {
  const [word = '', ...args] = argv
  const agent = agentNamed(word)
  if (agent) return [{ agent, args, isolation }]
  if (depth === MAX_LAUNCHERS) return []
  const name = programName(word)
  if (name === 'python' && args[0] === '-m') return agentStarts(args.slice(1), isolation, depth + 1)
  const inside = lookUp(ISOLATORS, name)
  if (!inside && name !== 'node' && !/^\$[\w{}]+$/.test(word)) return []
  return launchedBy(args).flatMap((inner) => agentStarts(inner, isolation ?? inside, depth + 1))
}

/** A launcher's own options are unknown, so it starts the first word that names an agent, or else a `-c` script. */
function launchedBy(args: string[]): string[][] {
  const isValue = (at: number) => /^-(?:\w|-\w[\w-]*)$/.test(args[at - 1] ?? '')
  const start = args.findIndex((arg, at) => !isValue(at) && at + 1 < args.length && agentNamed(arg))
  if (start !== -1) return [args.slice(start)]
  return args.filter((_, at) => /^-[elx]*c$/.test(args[at - 1] ?? '')).flatMap(simpleCommands)
}

/** Whether the agent is set to work, and not just asked for its version or told to log in. */
export function isSession({ agent: { program }, args }: AgentStart): boolean {
  return !among(HOUSEKEEPING, args[0] ?? '') && (!program?.only || args.some((arg) => program.only!.includes(arg)))
}

/** The argument, or the flag and its value, that `matches` accepts. It is given a pair as `flag=value`. */
export function findArgument(args: string[], matches: (argument: string) => boolean): string[] | undefined {
  for (const [at, arg] of args.entries()) {
    const value = args[at + 1] ?? '-'
    if (matches(arg)) return [arg]
    if (arg.startsWith('-') && !value.startsWith('-') && matches(`${arg}=${value}`)) return [arg, value]
  }
  return undefined
}

/** The arguments that drop this guard. Agents copy each other's long flags, so only a short one must be its own. */
export function dropsGuard(guard: DroppedGuard, args: string[], agent?: Agent): string[] | undefined {
  return findArgument(args, (argument) =>
    anyAgent((each) => (each === agent || argument.length > 2 ? each.unguarded?.[guard] : undefined), argument),
  )
}
