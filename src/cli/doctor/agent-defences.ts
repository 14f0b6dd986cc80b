import { agentHome, hookFiles } from '../../agents/index.ts'
import type { HookedAgent, HookProtocol } from '../../agents/record.ts'
import { smallText } from '../../disk/files.ts'
import type { Machine } from '../../disk/locations.ts'
import { parseJson } from '../../formats/json.ts'
import { get, textOf, textsOf } from '../../formats/node.ts'
import { installedHook, parseHookSettings, type InstalledHook } from '../init/hook-entry.ts'
import { codexLayers, managedCodexHook } from './codex.ts'
import { optionalDefence, requiredDefence, type Defence } from './defence.ts'
import { probe } from './probe.ts'

/** Whether each layer that guards one agent is really active. With no hook there is just that to say. */
export function agentLayers(agent: HookedAgent, machine: Machine): Defence[] {
  const { hook: protocol } = agent
  const files = hookFiles(agent, machine).map((file) => ({ file, text: smallText(file) ?? '' }))
  const [installed] = files.flatMap(({ file, text }) => {
    const hook = installedHook(protocol, parseHookSettings(protocol, text))
    return hook ? [{ ...hook, file }] : []
  })
  const isCodex = protocol.id === 'codex'
  const managed = isCodex ? managedCodexHook() : undefined
  const command = managed ?? installed?.command
  if (!command) return [optionalDefence('hook', false, `not installed; run "agent-latch init --hook ${protocol.id}"`)]

  const problem = (installed && !managed && coverageProblem(installed)) || probe(command, machine)
  const hook = requiredDefence('hook', problem, `"${command}" denied a write to AGENTS.md and passed a harmless call`)
  const common = [hook, ...failsClosed(protocol, installed)]
  const own = managed ? undefined : installed
  if (isCodex) return [...common, ...codexLayers(agentHome(agent, machine), machine.workspace, own)]

  const roots = files.filter(({ text }) => text.trim() !== '').map(({ text }) => parseJson(text))
  const setting = (...keys: string[]) => roots.map((root) => get(root, ...keys)).find(Boolean)
  const isOff =
    textOf(setting('disableAllHooks')) === 'true' ||
    textOf(setting('hooksConfig', 'enabled')) === 'false' ||
    textsOf(setting('hooksConfig', 'disabled')).some((name) => name.includes('agent-latch'))
  const sandboxed = textOf(setting('sandbox', 'enabled')) === 'true'
  return [
    ...common,
    requiredDefence('hooks switch', isOff && 'a settings file switches hooks off', 'on'),
    ...(protocol.id === 'claude'
      ? [optionalDefence('sandbox', sandboxed, 'see "agent-latch init --print claude-sandbox"')]
      : []),
  ]
}

function coverageProblem({ matcher = '', handler }: InstalledHook): string | undefined {
  if (handler.async === true) return 'it is "async", so the agent does not wait for its answer'
  return ['', '*', '.*'].includes(matcher as string) ? undefined : 'its matcher leaves some tools out. Use ".*"'
}

function failsClosed({ failsClosed: setting }: HookProtocol, installed: InstalledHook | undefined): Defence[] {
  if (!installed || !setting) return []
  const [key, value] = setting
  const advice = `a hook that cannot start lets calls through; add "${key}": ${JSON.stringify(value)}`
  return [optionalDefence('fails closed', installed.handler[key] === value, advice)]
}
