import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import type { HookProtocol } from '../../agents/record.ts'
import { LatchError } from '../../core/errors.ts'
import { locator } from '../../core/text.ts'
import { isRecord } from '../../core/values.ts'

const TIMEOUT_SECONDS = 30

/** The settings text with our hook added. Comments and every other entry stay; text that has it is returned as is. */
export function withHook(protocol: HookProtocol, existing = ''): string {
  const { event, entry, versioned, inMilliseconds } = protocol
  const mark = existing.startsWith('\uFEFF') ? '\uFEFF' : ''
  let text = existing.trim() === '' ? '{}\n' : existing.slice(mark.length)
  const settings = parseHookSettings(protocol, text)
  if (installedHook(protocol, settings)) return existing

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length }
  const set = (path: (string | number)[], value: unknown) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }))
  }
  if (versioned && settings.version === undefined) set(['version'], 1)
  set(['hooks', event, -1], entry(`agent-latch hook ${protocol.id}`, TIMEOUT_SECONDS * (inMilliseconds ? 1000 : 1)))
  // An edit goes to the first of two equal keys, and an agent reads the last.
  if (!installedHook(protocol, parseHookSettings(protocol, text)))
    throw broken(protocol, 'it repeats a key under "hooks"')
  return mark + text
}

export function parseHookSettings(protocol: HookProtocol, text: string): Record<string, unknown> {
  const errors: ParseError[] = []
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  const [error] = errors
  if (error) {
    throw broken(protocol, `${printParseErrorCode(error.error)} on line ${locator(text)(error.offset).line}`)
  }
  if (!isRecord(settings)) throw broken(protocol, 'it does not hold a JSON object')
  return settings
}

export interface InstalledHook {
  command: string
  matcher?: unknown
  handler: Record<string, unknown>
  /** The indexes of its group and of the handler in that group, by which Codex records trust. */
  position: [number, number]
}

export function installedHook(protocol: HookProtocol, settings: Record<string, unknown>): InstalledHook | undefined {
  const { event } = protocol
  const { hooks = {} } = settings
  const groups = isRecord(hooks) ? (hooks[event] === undefined ? [] : hooks[event]) : undefined
  if (!Array.isArray(groups)) throw broken(protocol, `"hooks" must be an object, and its "${event}" a list`)

  const ours = new RegExp(String.raw`(?:agent-latch|cli\.js)["']? +hook +${protocol.id}\b`)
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

function broken(protocol: HookProtocol, why: string): LatchError {
  return new LatchError(`Cannot use ${protocol.file}: ${why}. Put that right and try again.`)
}
