// What the agent may do once it runs.
import { AGENTS } from '../../agents/index.ts'
import type { UnsafeInput } from '../../agents/record.ts'
import { dropsGuard, findArgument } from '../../agents/starts.ts'
import { shortened } from '../../core/text.ts'
import type { AgentStep } from '../../settings/workflows/agent-steps.ts'
import { inputOf, lineOf, lineWithin, type Job, type Step, type Text } from '../../settings/workflows/model.ts'
import type { Exposed } from './exposure.ts'
import type { Hazard } from './hazard.ts'
import { workflowRules as rules } from './rules.ts'

/** Settings with one effect share its words, so that swapping one for another is not new. */
const EFFECTS = {
  noSandbox: 'turns its sandbox off',
  noPrompts: 'lets it run any command without asking',
  sudo: "leaves it sudo, and so the runner's secrets",
  fullLog: 'prints what its tools read to the log',
}
const UNSAFE_INPUTS = AGENTS.flatMap(({ unsafeInputs = [] }) => unsafeInputs)

type Unsafe = Pick<UnsafeInput, 'effect' | 'severity'> & Text

export function sandboxHazards(workflow: Exposed, job: Job, agents: AgentStep[]): Hazard[] {
  const loose = agents.filter(({ hasTools, isolation, wrapped }) => hasTools && isolation !== 'firewall' && !wrapped)
  return [...loose.flatMap((agent) => unsafeSettings(workflow, agent)), ...openEgress(job, loose)]
}

function unsafeSettings(workflow: Exposed, agent: AgentStep): Hazard[] {
  return unsafeIn(agent).map(({ effect, severity, text, line }) => {
    const high = severity === 'outside' ? workflow.outsideOn(agent.step).length > 0 : severity === 'high'
    return {
      rule: rules.unsafeSandbox,
      job: agent.job,
      line,
      // These flags are made for containers, though the secrets that go into one are still the agent's.
      severity: high && !agent.isolation ? 'high' : 'medium',
      message: `${agent.name} runs with ${text}, which ${EFFECTS[effect]}.`,
      parts: [EFFECTS[effect]],
    }
  })
}

function unsafeIn({ step, args, argsText, record }: AgentStep): Unsafe[] {
  const inArguments = (words: string[] | undefined, effect: Unsafe['effect'], severity: Unsafe['severity']) =>
    words && argsText
      ? [{ effect, severity, text: shortened(words.join(' '), 60), line: lineWithin(argsText, words[0]!) }]
      : []
  return [
    ...inArguments(dropsGuard('noSandbox', args, record), 'noSandbox', 'high'),
    ...inArguments(dropsGuard('noPrompts', args, record), 'noPrompts', 'outside'),
    ...UNSAFE_INPUTS.flatMap(({ input, value, argument, effect, severity }) => {
      const found = value.exec(inputOf(step, input))?.[0].replace(/[\s,]/g, '')
      if (found) return { effect, severity, text: `${input}: ${found}`, line: lineOf(step, 'with', input) }
      return inArguments(argument && findArgument(args, (word) => argument.test(word)), effect, severity)
    }),
  ]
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
