import { HOOK_IDS, HOOKED_AGENTS } from '../../agents/index.ts'
import { messageOf } from '../../core/errors.ts'
import { DEFAULT_POLICY_PATH } from '../../core/own-names.ts'
import { visible } from '../../core/visible.ts'
import { GONE, readFile, statOf } from '../../disk/files.ts'
import { leftOutBytes } from '../../disk/left-out.ts'
import { machineAt, realPath, type Machine } from '../../disk/locations.ts'
import { driftGate, existingBaselines } from '../../drift/gate.ts'
import { UNGOVERNED } from '../../engine/governance.ts'
import { policyFrom } from '../../engine/policy.ts'
import { DEFAULT_POLICY } from '../../policy/policy.ts'
import { secretMasker } from '../../secrets/mask.ts'
import { agentLayers } from '../doctor/agent-defences.ts'
import { optionalDefence, requiredDefence, type Defence } from '../doctor/defence.ts'
import { choice, parseCommand } from '../options.ts'
import { print } from '../terminal.ts'

export const help = `Usage: agent-latch doctor [AGENT...] [--format pretty|json]

Says whether each layer that guards an agent started in this folder is really active. AGENT is ${HOOK_IDS.join(', ')}.
Exit 1 if a layer is broken, if a named agent has no hook, or if none has.`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { format: { type: 'string' } })
  const format = choice('--format', values.format, ['pretty', 'json'])
  const named = positionals.map((name) => choice('AGENT', name, HOOK_IDS))

  const machine = machineAt('.', process.env)
  const agents = HOOKED_AGENTS.filter(({ hook }) => named.length === 0 || named.includes(hook.id))
  const groups = await Promise.all([
    layersOf('repository', 'policy', () => policyLayer(machine)),
    layersOf('repository', 'baseline', () => baselineLayer(machine)),
    ...agents.map((agent) =>
      layersOf(agent.hook.id, 'settings', () => agentLayers(agent, machine, realPath(process.cwd()))),
    ),
  ])
  const mask = secretMasker(process.env)
  const layers = groups.flat().map((layer) => ({ ...layer, detail: mask(layer.detail, 'prose') }))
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

async function policyLayer({ workspace }: Machine): Promise<Defence> {
  const file = `${workspace}/${DEFAULT_POLICY_PATH}`
  const bytes = statOf(file, false) ? (readFile(file) ?? GONE) : leftOutBytes(workspace, DEFAULT_POLICY_PATH)
  const { guard = {} } = bytes ? await policyFrom(bytes, DEFAULT_POLICY_PATH, UNGOVERNED) : DEFAULT_POLICY
  const keys = Object.keys(guard)
  const detail = keys.length > 0 ? `${DEFAULT_POLICY_PATH} limits ${keys.join(', ')}` : 'the default limits'
  return requiredDefence('policy', false, detail)
}

async function baselineLayer(machine: Machine): Promise<Defence> {
  if (existingBaselines(machine).length === 0) {
    return optionalDefence('baseline', false, 'none; run "agent-latch baseline write"')
  }
  const { denial: drift } = await driftGate(machine, machine.workspace)
  const problem = drift && `the hook refuses to ${drift.what}. Run "agent-latch baseline check"`
  return requiredDefence('baseline', problem, 'no drift')
}
