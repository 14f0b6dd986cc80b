import type { Action, Write } from '../commands/action.ts'
import { denialOf, describeWrite, NO_KEY, type Denial, type Limits } from '../commands/guard.ts'
import type { Machine } from '../disk/locations.ts'
import { fillUnknown, isKnown, UNKNOWN } from '../shell/marks.ts'
import type { Protection } from './protection.ts'

const BEYOND_WRITE = 'No policy key allows this, not even `guard.write`. If it is needed, ask the person to do it.'

/** The first action that is refused, if any. */
export async function firstDenial(
  actions: Action[],
  limits: Limits,
  protection: Protection,
): Promise<Denial | undefined> {
  // What cannot be resolved comes last: anything else makes the better reason.
  const last = (action: Action) => Number(action.kind === 'unresolved')
  for (const action of actions.toSorted((a, b) => last(a) - last(b))) {
    if (action.kind === 'extract') continue
    const denial =
      (action.kind === 'write' && (await protectedWrite(action, limits.machine, protection))) ||
      denialOf(action, limits)
    if (denial) return denial
  }
  return undefined
}

async function protectedWrite(action: Write, machine: Machine, protection: Protection): Promise<Denial | undefined> {
  const what = describeWrite(action, machine)
  for (const path of new Set([action.real, action.named].flatMap(readings))) {
    const reason = protection.reason(path)
    if (reason) return { what: `${what}: it is ${reason}`, advice: BEYOND_WRITE }
  }
  const loaded = protection.partialRole(action.real)
  if (!loaded || !(await import('./partial-write.ts')).changesAgentSettings(action, loaded)) return undefined
  return { what: `${what}: that may change the agent settings in it`, advice: NO_KEY }
}

/** An unknown part of a path may be empty, a folder, or the rest of an instruction file's name. */
function readings(path: string): string[] {
  if (isKnown(path)) return [path]
  const flat = fillUnknown(path, UNKNOWN)
  const completed = ['md', '.md'].map(
    (ending) => fillUnknown(flat.slice(0, -1), 'x') + fillUnknown(flat.slice(-1), ending),
  )
  return [path, fillUnknown(path, '').replace(/\/$/, '/x'), ...completed]
}
