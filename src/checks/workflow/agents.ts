import { among, programName } from '../../shell/options.ts'
import { SHELLS, unwrap } from '../../shell/wrappers.ts'
import { argumentsOf, commandsOf } from './commands.ts'
import { inputOf, type Job, type Step, type Text, type Workflow } from './model.ts'

/** A step that runs an agent. */
export interface AgentStep {
  job: Job
  step: Step
  name: string
  /** Its command-line arguments, and the text that they come from. */
  args: string[]
  argsText?: Text
  /** For an action that refuses actors without write access: the inputs that let others in. */
  actorGate?: { users?: string; bots?: string }
  /** False for a model that only returns text. */
  hasTools: boolean
  /** It runs inside a sandbox that limits its network. */
  firewalled: boolean
}

interface AgentAction extends Pick<AgentStep, 'name' | 'actorGate'> {
  uses: RegExp
  argsInput?: string
  /** The input without which it has no tools. */
  toolsInput?: string
}

// Any owner matches, so that a fork or an Enterprise Server's copy counts. The first match wins.
const ACTIONS: AgentAction[] = [
  { name: 'Codex', uses: /\/codex-action$/i, argsInput: 'codex-args', actorGate: { users: 'allow-users' } },
  { name: 'Claude Code', uses: /\/claude-code-(?:base-action|action\/base-action)$/i, argsInput: 'claude_args' },
  {
    name: 'Claude Code',
    uses: /\/claude-code-action$/i,
    argsInput: 'claude_args',
    actorGate: { users: 'allowed_non_write_users', bots: 'allowed_bots' },
  },
  { name: 'Gemini CLI', uses: /\/(?:run-gemini-cli|gemini-cli-action)$/i },
  { name: 'OpenCode', uses: /\/opencode\/github$/i, actorGate: {} },
  { name: 'AI inference', uses: /\/ai-inference$/i, toolsInput: 'enable-github-mcp' },
]

/** Programs and their packages. Where another tool has the same name, `only` lists words that mark the agent. */
const PROGRAMS: { name: string; programs: string; only?: string }[] = [
  { name: 'Codex', programs: 'codex' },
  { name: 'Claude Code', programs: 'claude claude-code' },
  { name: 'Gemini CLI', programs: 'gemini gemini-cli' },
  { name: 'OpenCode', programs: 'opencode opencode-ai', only: 'run' },
  { name: 'Copilot CLI', programs: 'copilot', only: '-p --prompt --prompt-file --allow-all-tools --allow-tool --yolo' },
  { name: 'Cursor', programs: 'cursor-agent' },
  { name: 'aider', programs: 'aider aider-chat' },
  { name: 'Qwen Code', programs: 'qwen qwen-code' },
  { name: 'Goose', programs: 'goose', only: 'run' },
  { name: 'Amp', programs: 'amp', only: '-x --execute' },
  { name: 'Factory Droid', programs: 'droid', only: 'exec' },
]
const HOUSEKEEPING =
  '--version -v -V --help -h help version login logout auth setup-token config mcp plugin plugins extensions skills ' +
  'features install update upgrade doctor completion'
const FIREWALLS = 'awf srt'
const LAUNCHERS = `${FIREWALLS} docker podman bwrap node`

/** Matches every text that names an agent, and many that do not. */
export const AGENT_NAMES = new RegExp(
  `ai-inference|\\b(?:${PROGRAMS.flatMap(({ programs }) => programs.split(' ')).join('|')})\\b`,
  'i',
)

export function agentsOf(workflow: Workflow): AgentStep[] {
  return workflow.jobs.flatMap((job) =>
    job.steps.flatMap((step) => {
      const agent = step.run ? inScript(step.run) : inAction(step)
      return agent ? { job, step, ...agent } : []
    }),
  )
}

type Agent = Omit<AgentStep, 'job' | 'step'>

function inAction(step: Step): Agent | undefined {
  const action = ACTIONS.find(({ uses }) => uses.test(step.action.replace(/\/$/, '')))
  if (!action) return undefined
  const { name, actorGate, argsInput = '', toolsInput } = action
  const argsText = step.inputs.get(argsInput)
  const hasTools = !toolsInput || !['', 'false'].includes(inputOf(step, toolsInput))
  return { name, actorGate, argsText, args: argumentsOf(argsText?.text ?? ''), hasTools, firewalled: false }
}

function inScript(script: Text): Agent | undefined {
  if (!AGENT_NAMES.test(script.text.replace(/["'\\]/g, ''))) return undefined
  const calls = commandsOf(script.text).flatMap((argv) => callsIn(argv, false, 0))
  if (calls.length === 0) return undefined
  const firewalled = calls.every((call) => call.firewalled)
  return { name: calls[0]!.name, args: calls.flatMap(({ args }) => args), argsText: script, hasTools: true, firewalled }
}

function callsIn(argv: string[], firewalled: boolean, depth: number): Pick<Agent, 'name' | 'args' | 'firewalled'>[] {
  const [word = '', ...args] = argv
  const program = programFor(word)
  if (program) {
    const runs = !among(HOUSEKEEPING, args[0] ?? '') && (!program.only || args.some((arg) => among(program.only, arg)))
    return runs ? [{ name: program.name, args, firewalled }] : []
  }
  if (depth > 2 || !(among(LAUNCHERS, programName(word)) || /^\$[\w{}]+$/.test(word))) return []

  // A launcher's own options are unknown, so what it starts is the first word that names an agent or a shell.
  const start = args.findIndex((arg, at) => {
    const isValue = /^-(?:\w|-\w[\w-]*)$/.test(args[at - 1] ?? '')
    return !isValue && at + 1 < args.length && (programFor(arg) !== undefined || among(SHELLS, programName(arg)))
  })
  if (start === -1) return []
  const launched = args.slice(start)
  const commands = unwrap(launched)?.scripts.flatMap(commandsOf) ?? [launched]
  return commands.flatMap((inner) => callsIn(inner, firewalled || among(FIREWALLS, programName(word)), depth + 1))
}

function programFor(word: string) {
  const name = programName(word).split('@', 1)[0]!
  return PROGRAMS.find(({ programs }) => among(programs, name))
}
