// What the agent may do once it runs.
import type { AgentStep } from '../../settings/workflows/agent-steps.ts'
import { inputOf, lineOf, lineWithin, type Job, type Step } from '../../settings/workflows/model.ts'
import type { Exposed } from './exposure.ts'
import type { Hazard } from './hazard.ts'
import { workflowRules as rules } from './rules.ts'

interface Setting {
  /** Settings with one effect share it, so that swapping one for another is not new. */
  effect: string
  /** `outside`: high where the agent reads what strangers wrote, and medium elsewhere. */
  severity: 'high' | 'medium' | 'outside'
  /** An input and its value. */
  input?: [string, RegExp]
  /** Matches an argument, or `flag=value` for one that follows a flag. */
  argument?: RegExp
}

const NO_SANDBOX = 'turns its sandbox off'
const NO_PROMPTS = 'lets it run any command without asking'
const SUDO = "leaves it sudo, and so the runner's secrets"
const SETTINGS: Setting[] = [
  { effect: SUDO, severity: 'high', input: ['safety-strategy', /^unsafe$/i] },
  { effect: SUDO, severity: 'medium', input: ['safety-strategy', /^read-only$/i] },
  { effect: NO_SANDBOX, severity: 'high', input: ['sandbox', /danger-full-access/i] },
  { effect: NO_SANDBOX, severity: 'high', input: ['permission-profile', /danger-full-access/i] },
  {
    effect: NO_SANDBOX,
    severity: 'high',
    argument:
      /^(?:--dangerously-bypass-approvals-and-sandbox|(?:-s|--sandbox|(?:-c=|--config=)?sandbox_mode)=danger-full-access)$/,
  },
  {
    effect: NO_PROMPTS,
    severity: 'outside',
    input: ['settings', /bypassPermissions/],
    argument:
      /^(?:--dangerously-(?:skip-permissions|allow-all)|--yolo|--yes-always|--allow-all(?:-tools)?|--skip-permissions-unsafe|--(?:permission|approval)-mode=(?:bypassPermissions|yolo))$/,
  },
  {
    effect: NO_PROMPTS,
    severity: 'medium',
    input: ['allowed_tools', /(?:^|[\s,])Bash(?:\(:?\*\))?(?:$|[\s,])/],
    argument: /^--allowed-?tools=(?:.*[\s,])?Bash(?:\(:?\*\))?(?:$|[\s,])/is,
  },
  { effect: 'prints what its tools read to the log', severity: 'medium', input: ['show_full_output', /^true$/i] },
]

export function sandboxHazards(workflow: Exposed, job: Job, agents: AgentStep[]): Hazard[] {
  const loose = agents.filter(({ hasTools, isolation, wrapped }) => hasTools && isolation !== 'firewall' && !wrapped)
  return [...loose.flatMap((agent) => unsafeSettings(workflow, agent)), ...openEgress(job, loose)]
}

function unsafeSettings(workflow: Exposed, agent: AgentStep): Hazard[] {
  return SETTINGS.flatMap((setting) => {
    const found = find(setting, agent)
    if (!found) return []
    const high =
      setting.severity === 'outside' ? workflow.outsideOn(agent.step).length > 0 : setting.severity === 'high'
    return {
      rule: rules.unsafeSandbox,
      job: agent.job,
      line: found.line,
      // These flags are made for containers, though the secrets that go into one are still the agent's.
      severity: high && !agent.isolation ? 'high' : 'medium',
      message: `${agent.name} runs with ${found.text}, which ${setting.effect}.`,
      parts: [setting.effect],
    }
  })
}

function find({ input, argument }: Setting, { step, args, argsText }: AgentStep) {
  const value = input?.[1].exec(inputOf(step, input[0]))?.[0]
  if (input && value)
    return { text: `${input[0]}: ${value.replace(/[\s,]/g, '')}`, line: lineOf(step, 'with', input[0]) }

  const at = args.findIndex((arg, index) => argument?.test(arg) || argument?.test(`${arg}=${args[index + 1]}`))
  if (at === -1 || !argsText) return undefined
  const text = argument!.test(args[at]!) ? args[at]! : `${args[at]} ${args[at + 1]}`
  return { text: text.length > 60 ? `${text.slice(0, 60)}…` : text, line: lineWithin(argsText, args[at]!) }
}

/** Whether it is an action that can limit the runner's network, whatever its policy. */
export function watchesEgress({ action }: Step): boolean {
  return /\/(?:harden-runner|bullfrog)$/i.test(action)
}

function openEgress(job: Job, agents: AgentStep[]): Hazard[] {
  const [first] = agents
  if (!first) return []
  const earlier = job.steps.slice(0, job.steps.indexOf(first.step))
  const blocks = (step: Step) =>
    (watchesEgress(step) && inputOf(step, 'egress-policy') !== 'audit') ||
    /\biptables -\w OUTPUT .{0,200}(?:DROP|REJECT)/.test(step.run?.text ?? '')
  if (earlier.some(blocks)) return []
  const message = `Nothing limits which hosts job "${job.name}" can reach.`
  return [{ rule: rules.openEgress, job, line: job.node.line, message, parts: ['egress'], safeguard: true }]
}
