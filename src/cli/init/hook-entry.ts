import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import type { HookAgent } from '../../agents/hooked.ts'
import { LatchError } from '../../core/errors.ts'
import { isRecord } from '../../core/values.ts'

export { HOOK_AGENTS, type HookAgent } from '../../agents/hooked.ts'

interface HookFile {
  path: string
  event: string
  /** The flat format, which starts with `"version": 1`. */
  versioned?: true
  entry: (command: string) => object
}

const TIMEOUT_SECONDS = 30

const blockingEntry = (command: string) => ({
  matcher: '.*',
  hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS, onFailure: 'block' }],
})

const HOOK_FILES: Record<HookAgent, HookFile> = {
  codex: { path: '.codex/hooks.json', event: 'PreToolUse', entry: blockingEntry },
  claude: { path: '.claude/settings.json', event: 'PreToolUse', entry: blockingEntry },
  gemini: {
    path: '.gemini/settings.json',
    event: 'BeforeTool',
    entry: (command) => ({
      matcher: '.*',
      hooks: [{ name: 'agent-latch', type: 'command', command, timeout: TIMEOUT_SECONDS * 1000 }],
    }),
  },
  cursor: {
    path: '.cursor/hooks.json',
    event: 'preToolUse',
    versioned: true,
    entry: (command) => ({ command, timeout: TIMEOUT_SECONDS, failClosed: true }),
  },
  copilot: {
    path: '.github/hooks/agent-latch.json',
    event: 'preToolUse',
    versioned: true,
    entry: (command) => ({ type: 'command', bash: command, powershell: command, timeoutSec: TIMEOUT_SECONDS }),
  },
}

/** The settings file that holds the agent's hooks, relative to the repository. */
export function hookSettingsPath(agent: HookAgent): string {
  return HOOK_FILES[agent].path
}

/** The settings text with our hook added. Comments and every other entry stay; text that has it is returned as is. */
export function withHook(agent: HookAgent, existing = ''): string {
  const { event, entry, versioned } = HOOK_FILES[agent]
  const mark = existing.startsWith('\uFEFF') ? '\uFEFF' : ''
  let text = existing.trim() === '' ? '{}\n' : existing.slice(mark.length)
  const settings = parseHookSettings(agent, text)
  if (installedHook(agent, settings)) return existing

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length }
  const set = (path: (string | number)[], value: unknown) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }))
  }
  if (versioned && settings.version === undefined) set(['version'], 1)
  set(['hooks', event, -1], entry(`agent-latch hook ${agent}`))
  // An edit goes to the first of two equal keys, and an agent reads the last.
  if (!installedHook(agent, parseHookSettings(agent, text))) throw broken(agent, 'it repeats a key under "hooks"')
  return mark + text
}

export function parseHookSettings(agent: HookAgent, text: string): Record<string, unknown> {
  const errors: ParseError[] = []
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  const [error] = errors
  if (error) {
    throw broken(agent, `${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`)
  }
  if (!isRecord(settings)) throw broken(agent, 'it does not hold a JSON object')
  return settings
}

export interface InstalledHook {
  command: string
  matcher?: unknown
  handler: Record<string, unknown>
  /** The indexes of its group and of the handler in that group, by which Codex records trust. */
  position: [number, number]
}

export function installedHook(agent: HookAgent, settings: Record<string, unknown>): InstalledHook | undefined {
  const { event } = HOOK_FILES[agent]
  const { hooks = {} } = settings
  const groups = isRecord(hooks) ? (hooks[event] === undefined ? [] : hooks[event]) : undefined
  if (!Array.isArray(groups)) throw broken(agent, `"hooks" must be an object, and its "${event}" a list`)

  const ours = new RegExp(String.raw`(?:agent-latch|cli\.js)["']? +hook +${agent}\b`)
  for (const [groupIndex, group] of groups.entries()) {
    if (!isRecord(group)) continue
    const handlers: unknown[] = Array.isArray(group.hooks) ? group.hooks : [group]
    for (const [index, handler] of handlers.entries()) {
      if (!isRecord(handler)) continue
      const command = handler.bash ?? handler.command
      if (typeof command !== 'string' || !ours.test(command)) continue
      return { command, matcher: group.matcher, handler, position: [groupIndex, index] }
    }
  }
  return undefined
}

function broken(agent: HookAgent, why: string): LatchError {
  return new LatchError(`Cannot use ${hookSettingsPath(agent)}: ${why}. Put that right and try again.`)
}
