import { entriesOf, get, textOf } from '../../formats/node.ts'
import { among, lookUp, programName } from '../../shell/options.ts'
import { inputOf, type Job, type Step, type Text, type Workflow } from './model.ts'
import { argumentsOf, commandsInStep } from './step-commands.ts'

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
  /** What it runs inside: a container, or a sandbox that also limits its network. */
  isolation?: 'container' | 'firewall'
  /** An action or workflow that we do not know runs it, and may have a gate or a sandbox of its own. */
  wrapped?: boolean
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
const ISOLATORS: Record<string, AgentStep['isolation']> = { 'awf srt': 'firewall', 'docker podman bwrap': 'container' }
const WRAPPED_NAME = /claude|codex|gemini|opencode|aider/i
const MODEL_KEY = /(?:api[_-]?key|oauth[_-]?token)$/i
const AGENT_LOGIN = /^(?:claude_code_oauth_token|anthropic[_-]api[_-]key)$/i

/** Matches every text that names an agent, and many that do not. */
export const AGENT_NAMES = new RegExp(
  `ai-inference|claude_code|anthropic[_-]api|\\b(?:${PROGRAMS.flatMap(({ programs }) => programs.split(' ')).join('|')})\\b`,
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
  if (!action) return inWrapper(step)
  const { name, actorGate, argsInput = '', toolsInput } = action
  const argsText = step.inputs.get(argsInput)
  const hasTools = !toolsInput || !['', 'false'].includes(inputOf(step, toolsInput))
  return { name, actorGate, argsText, args: argumentsOf(argsText?.text ?? ''), hasTools }
}

function inWrapper(step: Step): Agent | undefined {
  const secrets = get(step.node, 'secrets')
  const given = [...step.inputs.keys(), ...entriesOf(secrets).map(([name]) => name)]
  const named = WRAPPED_NAME.test(step.action)
  const inherits = textOf(secrets) === 'inherit'
  if (!given.some((name) => (named ? MODEL_KEY : AGENT_LOGIN).test(name)) && !(named && inherits)) return undefined
  return { name: step.action, args: [], hasTools: true, wrapped: true }
}

function inScript(script: Text): Agent | undefined {
  if (!AGENT_NAMES.test(script.text.replace(/["'\\]/g, ''))) return undefined
  const calls = commandsInStep(script.text).flatMap((argv) => callsIn(argv, undefined, 0))
  if (calls.length === 0) return undefined
  const { name, isolation } = calls.find((call) => !call.isolation) ?? calls[0]!
  const args = calls.flatMap((call) => call.args).map((arg) => arg.replace(/["']/g, ''))
  return { name, args, argsText: script, hasTools: true, isolation }
}

function callsIn(argv: string[], isolation: Agent['isolation'], depth: number): Omit<Agent, 'hasTools'>[] {
  const [word = '', ...args] = argv
  const program = programFor(word)
  if (program) {
    const runs = !among(HOUSEKEEPING, args[0] ?? '') && (!program.only || args.some((arg) => among(program.only, arg)))
    return runs ? [{ name: program.name, args, isolation }] : []
  }
  if (among('python python3', programName(word)) && args[0] === '-m' && depth <= 2)
    return callsIn(args.slice(1), isolation, depth + 1)
  const inside = lookUp(ISOLATORS, programName(word))
  const launches = inside !== undefined || programName(word) === 'node' || /^\$[\w{}]+$/.test(word)
  if (!launches || depth > 2) return []
  return launchedBy(args).flatMap((inner) => callsIn(inner, isolation ?? inside, depth + 1))
}

/** A launcher's own options are unknown, so it starts the first word that names an agent, or else a `-c` script. */
function launchedBy(args: string[]): string[][] {
  const isValue = (at: number) => /^-(?:\w|-\w[\w-]*)$/.test(args[at - 1] ?? '')
  const start = args.findIndex((arg, at) => !isValue(at) && at + 1 < args.length && programFor(arg))
  if (start !== -1) return [args.slice(start)]
  return args.filter((_, at) => /^-[elx]*c$/.test(args[at - 1] ?? '')).flatMap(commandsInStep)
}

function programFor(word: string) {
  const name = programName(word).split('@', 1)[0]!
  return PROGRAMS.find(({ programs }) => among(programs, name))
}
