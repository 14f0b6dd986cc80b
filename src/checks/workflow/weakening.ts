// How a change removes or blunts agent-latch's own job.
import { SEVERITIES } from '../../core/finding.ts'
import { get, toPlain, type Node } from '../../formats/node.ts'
import { replaceSplices } from '../../settings/workflows/expressions.ts'
import { failsOnRefusal, judges, type Latch } from '../../settings/workflows/latch.ts'
import { inputOf, isCheckout, lineOf, listOf, type Step, type Text } from '../../settings/workflows/model.ts'
import { admitsAll, type Exposed } from './exposure.ts'
import type { Hazard } from './hazard.ts'
import { workflowRules as rules } from './rules.ts'
import { watchesEgress } from './sandbox.ts'
import { CHECK_EVENTS, narrowedTriggers } from './triggers.ts'

interface Side extends Latch {
  workflow: Exposed
}

const THRESHOLDS: string[] = [...SEVERITIES, 'none']
const FIXED_INPUTS = { config: '.github/agent-latch.yml', thread: 'deny' }
const ALLOW_LISTS = ['allow-users', 'allow-bots', 'allow-bot-users']
/** Variables that change what the action runs, or whom it asks. */
const HIJACKING = /^(?:node_|ld_|input_|github_(?!token$)|path$|bash_env$)|_proxy$/
const GITHUB_HOSTED = /^\[?"(?:ubuntu|windows|macos)-[\w.-]+"\]?$/
const NEVER_SKIPS = /^(?:always\(\)|!cancelled\(\)|true)$/i

export function weakenings(before: Exposed, after: Exposed | undefined): Hazard[] {
  const pairs = pairUp(before.latches, after?.latches ?? [])
  const found = before.latches.flatMap((old): Hazard[] => {
    const latch = pairs.get(old)
    if (after && latch) return compare({ ...old, workflow: before }, { ...latch, workflow: after })
    const line = after?.jobs.find(({ id }) => id === old.job.id)?.node.line ?? 1
    const message = `Job "${old.job.name}" no longer runs agent-latch (mode ${old.mode}).`
    return [{ rule: rules.latchRemoved, job: old.job, line, message, parts: [old.mode] }]
  })
  return after?.latches.some(judges) ? [...found, ...unguarded(before, after)] : found
}

/** Matches each old use of agent-latch with a new one, the surest matches first. */
function pairUp(before: Latch[], after: Latch[]): Map<Latch, Latch> {
  const pairs = new Map<Latch, Latch>()
  const unclaimed = new Set(after)
  const keys: ((latch: Latch) => string)[] = [
    ({ job, mode }) => `${job.id} ${mode}`,
    ({ job, mode }) => `${job.name} ${mode}`,
    ({ job }) => job.id,
    ({ mode }) => mode,
  ]
  for (const key of keys) {
    for (const old of before) {
      const match = pairs.has(old) ? undefined : [...unclaimed].find((latch) => key(latch) === key(old))
      if (match && unclaimed.delete(match)) pairs.set(old, match)
    }
  }
  return pairs
}

function compare(old: Side, current: Side): Hazard[] {
  const { job, step, workflow } = current
  // A gate that only guards an agent takes the agent with it when it runs less often. A skipped check passes.
  const guardsAgent = current.mode === 'gate' && workflow.agents.some((agent) => workflow.obeysLatch(agent))
  const onlyGuards = guardsAgent && !CHECK_EVENTS.some((event) => old.workflow.triggers.has(event))
  const triggers = narrowedTriggers(old.workflow, workflow).filter(
    ({ event }) => !guardsAgent || CHECK_EVENTS.includes(event),
  )
  const weakened = (change: Text): Hazard => ({
    rule: rules.latchWeakened,
    job,
    line: change.line,
    message: `The agent-latch job "${job.name}" is weakened: ${change.text}.`,
    parts: [change.text],
  })
  const listed = ALLOW_LISTS.flatMap((input): Hazard[] => {
    const names = (of: Step) => listOf(of, input).map((name) => name.replace(/^@|\[bot\]$/g, ''))
    const known = new Set([...names(old.step), 'false'])
    const added = names(step).filter((name) => !known.has(name))
    if (added.length === 0 || admitsAll(old.step, input)) return []
    const all = admitsAll(step, input)
    const text = `${input} now admits ${all ? 'anyone' : added.slice(0, 10).join(', ')}`
    return [{ ...weakened({ text, line: lineOf(step, 'with', input) }), severity: all ? 'high' : 'medium' }]
  })
  const changes = [
    ...triggers,
    ...skips(old, current, onlyGuards),
    ...settings(old, current, onlyGuards),
    ...surroundings(old, current),
  ]
  return [...changes.map(weakened), ...listed]
}

function* skips(old: Side, current: Side, onlyGuards: boolean): Generator<Text> {
  for (const level of ['job', 'step'] as const) {
    const [was, is] = [old[level], current[level]]
    const [before, after] = [was, is].map(({ condition = '' }) =>
      replaceSplices(condition, (source) => source).replace(/\s/g, ''),
    )
    if (after && after !== before && !NEVER_SKIPS.test(after) && !(onlyGuards && before)) {
      yield { text: `${before ? 'a changed' : 'a new'} if can skip it`, line: lineAt(is.node, 'if') }
    }
    if (is.continuesOnError && !was.continuesOnError) {
      yield { text: 'continue-on-error hides its failure', line: lineAt(is.node, 'continue-on-error') }
    }
  }
  const needs = current.job.needs.filter((id) => !old.job.needs.includes(id))
  if (needs.length > 0 && !onlyGuards) {
    yield {
      text: `it is skipped when ${needs.join(' or ')} fails or is skipped`,
      line: lineAt(current.job.node, 'needs'),
    }
  }
}

function* settings(old: Side, current: Side, onlyGuards: boolean): Generator<Text> {
  const { step } = current
  const at = (input: string) => lineOf(step, 'with', input)
  if (old.step.action.toLowerCase() !== step.action.toLowerCase()) {
    yield { text: `it uses ${step.action} instead of ${old.step.action}`, line: lineOf(step, 'uses') }
  }
  if (old.mode !== current.mode) yield { text: `mode goes from ${old.mode} to ${current.mode}`, line: at('mode') }
  else if (failsOnRefusal(old) && !failsOnRefusal(current) && !onlyGuards) {
    yield { text: 'on-deny leaves it green when it refuses', line: at('on-deny') }
  }
  const [was, is] = [old.step, step].map((of) => inputOf(of, 'fail-on').toLowerCase() || 'high') as [string, string]
  if (was !== is && (!THRESHOLDS.includes(is) || THRESHOLDS.indexOf(is) > THRESHOLDS.indexOf(was))) {
    yield { text: `fail-on goes from ${was} to ${is}`, line: at('fail-on') }
  }
  for (const [input, standard] of Object.entries(FIXED_INPUTS)) {
    const value = inputOf(step, input) || standard
    const stricter = input === 'thread' && value === standard
    if (value !== (inputOf(old.step, input) || standard) && !stricter)
      yield { text: `${input} is now ${value}`, line: at(input) }
  }
}

/** What could stand in for the check, or tamper with the runner before it judges. */
function* surroundings(old: Side, current: Side): Generator<Text> {
  if (!judges(current)) return
  const { job, step, workflow } = current
  if (old.job.name !== job.name) {
    yield {
      text: `it was "${old.job.name}", a name that branch rules may require and any job can now take`,
      line: job.node.line,
    }
  }
  const twins = (side: Side) => side.workflow.jobs.filter((other) => other !== side.job && other.name === side.job.name)
  if (twins(current).length > twins(old).length)
    yield { text: 'another job takes its name', line: twins(current).at(-1)!.node.line }

  const container = get(job.node, 'container')
  if (container && plain(container) !== plain(get(old.job.node, 'container')))
    yield { text: 'it runs in another container', line: container.line }

  const runner = get(job.node, 'runs-on')
  if (runner && plain(runner) !== plain(get(old.job.node, 'runs-on')) && !GITHUB_HOSTED.test(plain(runner)!))
    yield { text: 'it moves to a runner that GitHub does not host', line: runner.line }

  const matrix = get(job.node, 'strategy', 'matrix')
  if (matrix && !get(old.job.node, 'strategy', 'matrix'))
    yield { text: 'a matrix changes the name of its check', line: matrix.line }

  const oldEnv = new Map([...old.workflow.env, ...old.job.env, ...old.step.env])
  for (const [name, { text, line }] of new Map([...workflow.env, ...job.env, ...step.env])) {
    if (HIJACKING.test(name) && oldEnv.get(name)?.text !== text)
      yield { text: `${name.toUpperCase()} is set for it`, line }
  }
  const identity = (of: Step) => {
    if (!isCheckout(of)) return of.run?.text.trim() ?? of.action
    // A checkout matters only where it supplies agent-latch's own code.
    return step.action.startsWith('.') ? `${inputOf(of, 'repository')}@${inputOf(of, 'ref')}` : ''
  }
  const earlier = (side: Side) => side.job.steps.slice(0, side.job.steps.indexOf(side.step))
  const known = new Set(['', ...earlier(old).map(identity)])
  const intruder = earlier(current).find(
    (other) => !known.has(identity(other)) && !watchesEgress(other) && other.action !== step.action,
  )
  if (intruder)
    yield { text: 'a new or changed step runs before it and could tamper with it', line: intruder.node.line }

  for (const [name, { text, line }] of job.outputs) {
    const wasOurs = old.job.outputs.get(name)?.text.includes('outputs.agent-allowed')
    if (wasOurs && !text.includes('outputs.agent-allowed'))
      yield { text: `its output ${name} no longer comes from agent-latch`, line }
  }
}

function unguarded(before: Exposed, after: Exposed): Hazard[] {
  const guarded = new Set(before.agents.filter((agent) => before.obeysLatch(agent)).map(({ job }) => job.id))
  return after.agents
    .filter((agent) => guarded.has(agent.job.id) && after.latchesBefore(agent).length === 0)
    .map(({ job, name }) => ({
      rule: rules.latchWeakened,
      job,
      line: job.node.line,
      message: `${name} in job "${job.name}" no longer waits for agent-latch.`,
      parts: [name],
    }))
}

function plain(node: Node | undefined): string | undefined {
  return node && JSON.stringify(toPlain(node))
}

function lineAt(node: Node, key: string): number {
  return (get(node, key) ?? node).line
}
