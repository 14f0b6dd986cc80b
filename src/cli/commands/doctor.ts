import { HOOK_AGENTS } from '../../agents/hooked.ts'
import { findPlaces, smallText, type Places } from '../../commands/places.ts'
import { messageOf } from '../../core/errors.ts'
import { visible } from '../../core/visible.ts'
import { checkDrift } from '../../hook/drift.ts'
import { existingBaselines } from '../../hook/stamp.ts'
import { loadPolicy } from '../../policy/load-limits.ts'
import { DEFAULT_POLICY_PATH } from '../../policy/policy.ts'
import { agentLayers } from '../doctor/agent-defences.ts'
import { optionalDefence, requiredDefence, type Defence } from '../doctor/defence.ts'
import { choice, parseCommand } from '../options.ts'
import { print } from '../print.ts'

export const help = `Usage: agent-latch doctor [AGENT...] [--format pretty|json]

Says whether each layer that guards an agent here is really active. AGENT is ${HOOK_AGENTS.join(', ')}.
Exit 1 if a layer is broken, if a named agent has no hook, or if none has.`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { format: { type: 'string' } })
  const format = choice('--format', values.format, ['pretty', 'json'])
  const named = positionals.map((name) => choice('AGENT', name, HOOK_AGENTS))

  const places = findPlaces('.', process.env)
  const machine = { ...places, env: process.env, read: smallText }
  const agents = HOOK_AGENTS.filter((agent) => named.length === 0 || named.includes(agent))
  const groups = await Promise.all([
    layersOf('repository', 'policy', () => policyLayer(places)),
    layersOf('repository', 'baseline', () => baselineLayer(places)),
    ...agents.map((agent) => layersOf(agent, 'settings', () => agentLayers(agent, machine))),
  ])
  const layers = groups.flat()
  const hooked = layers.filter(({ name, status }) => name === 'hook' && status === 'active').length
  const healthy = hooked >= (named.length > 0 ? agents.length : 1) && layers.every(({ status }) => status !== 'broken')

  const rows = layers.map(
    ({ status, subject, name, detail }) =>
      `${status.padEnd(7)}${subject.padEnd(12)}${name.padEnd(20)}${visible(detail)}\n`,
  )
  print(format === 'json' ? `${JSON.stringify({ healthy, layers }, undefined, 2)}\n` : rows.join(''))
  return healthy ? 0 : 1
}

/** A check that throws has found its layer broken. */
async function layersOf(subject: string, name: string, check: () => Defence[] | Promise<Defence>) {
  try {
    return [await check()].flat().map((layer) => ({ subject, ...layer }))
  } catch (error) {
    return [{ subject, ...requiredDefence(name, messageOf(error), '') }]
  }
}

async function policyLayer({ workspace }: Places): Promise<Defence> {
  const { guard = {} } = await loadPolicy(`${workspace}/${DEFAULT_POLICY_PATH}`, DEFAULT_POLICY_PATH, false)
  const keys = Object.keys(guard)
  return requiredDefence(
    'policy',
    false,
    keys.length > 0 ? `${DEFAULT_POLICY_PATH} limits ${keys.join(', ')}` : 'the default limits',
  )
}

async function baselineLayer(places: Places): Promise<Defence> {
  if (existingBaselines(places, process.env).length === 0) {
    return optionalDefence('baseline', false, 'none; run "agent-latch baseline write"')
  }
  const { denial: drift } = await checkDrift(places, places.workspace, process.env)
  return requiredDefence(
    'baseline',
    drift && `the hook refuses to ${drift.what}. Run "agent-latch baseline check"`,
    'no drift',
  )
}
