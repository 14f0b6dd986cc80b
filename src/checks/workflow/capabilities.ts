// What a change lets an agent's job do that it could not do before.
import { AGENTS } from '../../agents/index.ts'
import { shortened, someOf } from '../../core/text.ts'
import { commandsInStep, type AgentStep } from '../../settings/workflows/agent-steps.ts'
import { inputOf, isCheckout, lineOf, lineWithin, type Job, type Step } from '../../settings/workflows/model.ts'
import type { AgentWorkflow } from '../../settings/workflows/read.ts'
import { programName } from '../../shell/options.ts'
import type { Exposed } from './exposure.ts'
import { pairUp, type Hazard } from './hazard.ts'
import { workflowRules as rules } from './rules.ts'
import { watchesEgress } from './sandbox.ts'

/** Inputs and flags whose items each grant something. Every action's inputs count, since a wrapper may pass them on. */
const GRANTING_INPUTS = AGENTS.flatMap((agent) => agent.actions ?? []).flatMap((action) => action.grantingInputs ?? [])
const GRANTING_FLAG =
  /^--(?:allowed-?tools|allow-(?:tool|url|domains)|mcp-config|additional-mcp-config|add-dir|plugin-dir|settings|search)$/i
const DENYING_FLAG = /^--(?:disallowed-?tools|deny-(?:tool|url))$/i
const HARMLESS = /^(?:read|grep|glob|ls|todowrite|false|[\d.]+)$/i
const ITEM = /(?:[^\s,(){}[\]"']|\([^()]{0,200}\))+/g
const ROUTING = /_(?:base_url|api_base|proxy)$|^node_options$/

type Gain = Omit<Hazard, 'rule' | 'job'>

export function newCapabilities(before: AgentWorkflow | undefined, after: Exposed): Hazard[] {
  const earlier = pairUp(after.agents, before?.agents ?? [], [
    ({ name, job }) => JSON.stringify([name, job.id]),
    ({ name }) => name,
  ])
  const compared = new Set<Job>()
  function* gainsOf(agent: AgentStep): Generator<Gain> {
    const { job, step, line, name } = agent
    const old = earlier.get(agent)
    if (!before || !old) {
      const gated = after.obeysLatch(agent)
      const message = `Job "${job.name}" now runs ${name}${gated ? ', behind agent-latch' : ''}.`
      yield { line, severity: gated ? 'low' : 'high', message, parts: [name] }
      return
    }
    if (old.step.action.toLowerCase() !== step.action.toLowerCase()) {
      yield { line, message: `${name} now comes from ${step.action || 'a script'}.`, parts: [step.action] }
    }
    yield* newGrants(grantsOf(before, old), grantsOf(after, agent), name)
    yield* liftedDenials(old, agent)
    if (!compared.has(job)) yield* newSteps(after, old.job, job)
    compared.add(job)
  }
  return after.agents.flatMap((agent) =>
    [...gainsOf(agent)].map((gain) => ({ ...gain, rule: rules.newCapability, job: agent.job })),
  )
}

/** Each grant in words, with its line. */
function grantsOf(workflow: AgentWorkflow, agent: AgentStep): Map<string, number> {
  const { step, job, record } = agent
  const grants = new Map<string, number>()
  for (const input of GRANTING_INPUTS) {
    for (const item of itemsIn(inputOf(step, input))) grants.set(item, lineOf(step, 'with', input))
  }
  for (const [item, flag] of flagged(agent, GRANTING_FLAG)) grants.set(item, lineWithin(agent.argsText!, flag))
  if (agent.args.some((arg) => arg.endsWith('network_access=true'))) grants.set('network access', agent.argsText!.line)
  const [sandbox, readOnly] = record?.actions?.[0]?.readOnlyInput ?? []
  if (sandbox && inputOf(step, sandbox) !== readOnly) grants.set('a writable workspace', lineOf(step, 'with', sandbox))
  for (const { env } of [workflow, job, step]) {
    for (const [name, { text, line }] of env) if (ROUTING.test(name)) grants.set(`${name.toUpperCase()}=${text}`, line)
  }
  return grants
}

function itemsIn(text: string): string[] {
  return (text.match(ITEM) ?? []).filter((item) => /\w/.test(item) && !HARMLESS.test(item))
}

/** Maps each item that follows a matching flag to that flag. `--search` takes none, and is an item itself. */
function flagged({ args }: AgentStep, flags: RegExp): Map<string, string> {
  const items = new Map<string, string>()
  let flag: string | undefined
  for (const word of args.flatMap((arg) => (arg.startsWith('--') ? arg.split(/=(.*)/s, 2) : [arg]))) {
    if (word.startsWith('-')) flag = flags.test(word) ? word : undefined
    if (flag === '--search') items.set('web search', flag)
    else if (flag && flag !== word) for (const item of itemsIn(word)) items.set(item, flag)
  }
  return items
}

function newGrants(old: Map<string, number>, current: Map<string, number>, name: string): Gain[] {
  // `Bash(npm test)` is narrower than `Bash` or `Bash(npm:*)`.
  const broad = [...old.keys()].map((grant) =>
    grant.includes('(') ? /^(.*[^:]):?\*\)$/.exec(grant)?.[1] : `${grant}(`,
  )
  const prefixes = broad.filter((prefix) => prefix !== undefined).slice(0, 200)
  const isOld = (grant: string) => old.has(grant) || prefixes.some((prefix) => grant.startsWith(prefix))
  const parts = [...current.keys()].filter((grant) => !isOld(grant))
  if (parts.length === 0) return []
  return [{ line: current.get(parts[0]!)!, message: `${name} is newly given ${listed(parts)}.`, parts }]
}

function liftedDenials(old: AgentStep, agent: AgentStep): Gain[] {
  const denied = (of: AgentStep) =>
    new Set([...flagged(of, DENYING_FLAG).keys(), ...itemsIn(inputOf(of.step, 'disallowed_tools'))])
  const kept = denied(agent)
  const parts = [...denied(old)].filter((item) => !kept.has(item))
  if (parts.length === 0) return []
  const line = agent.argsText?.line ?? agent.step.node.line
  return [{ line, message: `${agent.name} is no longer denied ${listed(parts)}.`, parts }]
}

/** These are only medium, because set-up steps change often and judging them is a workflow linter's job. */
function newSteps(workflow: AgentWorkflow, old: Job, job: Job): Gain[] {
  const runBy = (step: Step) =>
    step.run ? commandsInStep(step.run.text).map(([word]) => programName(word!)) : [step.action.toLowerCase()]
  const known = new Set([...old.steps.flatMap(runBy), 'echo', 'printf', 'set', 'exit', 'cd', 'test', '['])
  const judged = new Set([...workflow.agents, ...workflow.latches].map(({ step }) => step))
  return job.steps.flatMap((step) => {
    if (judged.has(step) || isCheckout(step) || watchesEgress(step)) return []
    const parts = [...new Set(runBy(step))].filter((name) => !known.has(name))
    if (parts.length === 0) return []
    const message = `The agent's job "${job.name}" now also runs ${listed(parts)}.`
    return { line: step.node.line, severity: 'medium', message, parts }
  })
}

function listed(items: string[]): string {
  const short = items.map((item) => shortened(item, 80))
  return someOf(short, 6)
}
