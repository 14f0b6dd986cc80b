import type { HookAgent } from '../../agents/hooked.ts'
import { parseJson } from '../../formats/json.ts'
import { get, textOf, textsOf } from '../../formats/node.ts'
import { hookSettingsPath, installedHook, parseHookSettings, type InstalledHook } from '../init/hook-entry.ts'
import { codexHome, codexLayers, managedCodexHook } from './codex.ts'
import { optionalDefence, requiredDefence, type Defence, type Machine } from './defence.ts'
import { probe } from './probe.ts'

/** An agent's settings files besides the one that `init` writes: those that override it, and those that it overrides. */
function settingsFiles(agent: HookAgent, machine: Machine): string[] {
  const { workspace, home, env } = machine
  const own = `${workspace}/${hookSettingsPath(agent)}`
  return {
    codex: [own, `${codexHome(machine)}/hooks.json`],
    claude: [
      `${workspace}/.claude/settings.local.json`,
      own,
      `${env.CLAUDE_CONFIG_DIR || `${home}/.claude`}/settings.json`,
    ],
    gemini: [own, `${home}/.gemini/settings.json`],
    cursor: [own, `${home}/.cursor/hooks.json`],
    copilot: [
      `${workspace}/.github/copilot/settings.local.json`,
      `${workspace}/.github/copilot/settings.json`,
      own,
      `${env.COPILOT_HOME || `${home}/.copilot`}/hooks/agent-latch.json`,
    ],
  }[agent]
}

/** Whether each layer that guards one agent is really active. With no hook there is just that to say. */
export function agentLayers(agent: HookAgent, machine: Machine): Defence[] {
  const files = settingsFiles(agent, machine).map((file) => ({ file, text: machine.read(file) ?? '' }))
  const [installed] = files.flatMap(({ file, text }) => {
    const hook = installedHook(agent, parseHookSettings(agent, text))
    return hook ? [{ ...hook, file }] : []
  })
  const managed = agent === 'codex' ? managedCodexHook(machine) : undefined
  const command = managed ?? installed?.command
  if (!command) return [optionalDefence('hook', false, `not installed; run "agent-latch init --hook ${agent}"`)]

  const problem = (installed && !managed && coverageProblem(installed)) || probe(command, machine)
  const hook = requiredDefence('hook', problem, `"${command}" denied a write to AGENTS.md and passed a harmless call`)
  if (agent === 'codex')
    return [hook, ...failsClosed(agent, installed), ...codexLayers(machine, managed ? undefined : installed)]

  const roots = files.filter(({ text }) => text.trim() !== '').map(({ text }) => parseJson(text))
  const setting = (...keys: string[]) => roots.map((root) => get(root, ...keys)).find(Boolean)
  const isOff =
    textOf(setting('disableAllHooks')) === 'true' ||
    textOf(setting('hooksConfig', 'enabled')) === 'false' ||
    textsOf(setting('hooksConfig', 'disabled')).some((name) => name.includes('agent-latch'))
  const sandboxed = textOf(setting('sandbox', 'enabled')) === 'true'
  return [
    hook,
    ...failsClosed(agent, installed),
    requiredDefence('hooks switch', isOff && 'a settings file switches hooks off', 'on'),
    ...(agent === 'claude'
      ? [optionalDefence('sandbox', sandboxed, 'see "agent-latch init --print claude-sandbox"')]
      : []),
  ]
}

function coverageProblem({ matcher = '', handler }: InstalledHook): string | undefined {
  if (handler.async === true) return 'it is "async", so the agent does not wait for its answer'
  return ['', '*', '.*'].includes(matcher as string) ? undefined : 'its matcher leaves some tools out. Use ".*"'
}

function failsClosed(agent: HookAgent, installed: InstalledHook | undefined): Defence[] {
  if (!installed || agent === 'gemini' || agent === 'copilot') return []
  const { onFailure, failClosed } = installed.handler
  const [active, key] =
    agent === 'cursor' ? [failClosed === true, '"failClosed": true'] : [onFailure === 'block', '"onFailure": "block"']
  return [optionalDefence('fails closed', active, `a hook that cannot start lets calls through; add ${key}`)]
}
