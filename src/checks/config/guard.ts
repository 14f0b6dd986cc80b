import type { Capability, Demand } from '../../agents/vocabulary.ts'
import type { Action } from '../../commands/action.ts'
import { isListedIn } from '../../commands/guard.ts'
import { actionsOfCommand } from '../../commands/written-command.ts'
import { NOWHERE } from '../../disk/locations.ts'
import type { Guard } from '../../policy/policy.ts'
import { includes } from '../../settings/coverage.ts'
import { UNKNOWN } from '../../shell/marks.ts'

const KEYS = { run: 'run', connect: 'network', write: 'write' } as const
const CHAINS = /[;&|`\n]|[$<]\(/

/** Those of a skill's capabilities that the policy's `guard` would not allow. */
export function beyondGuard(capabilities: Capability[], guard: Guard): Capability[] {
  return capabilities.flatMap((capability) => {
    const limit = capability.demand && brokenLimit(capability.demand, guard)
    const says = `${capability.says}, which the policy's \`guard.${limit}\` does not allow`
    return limit ? [{ ...capability, power: 'exceedsGuard', says }] : []
  })
}

function brokenLimit({ kind, text }: Demand, guard: Guard): keyof Guard | undefined {
  if (kind === 'write') return guard.write && !coversPattern(guard.write, text) ? 'write' : undefined
  if (kind === 'network') return firstBroken([{ kind: 'connect', host: text, through: 'command' }], guard)
  if (kind === 'script') return firstBroken(actionsOfCommand(text), guard)

  if (guard.run && CHAINS.test(text)) return 'run'
  // A wildcard can stand for any word, so only the hook can judge where such a command writes.
  const actions = actionsOfCommand(text.replaceAll('*', UNKNOWN))
  const broken = firstBroken(actions, { ...guard, write: undefined })
  if (broken || text !== '*') return broken
  return brokenLimit({ kind: 'network', text }, guard) ?? brokenLimit({ kind: 'write', text: '**' }, guard)
}

function firstBroken(actions: Action[], guard: Guard): keyof Guard | undefined {
  for (const action of actions) {
    const isJudged = action.kind === 'run' || action.kind === 'connect' || (action.kind === 'write' && !action.guessed)
    if (isJudged && !isListedIn(guard, action, NOWHERE)) return KEYS[action.kind]
  }
  return undefined
}

function coversPattern(globs: string[], pattern: string): boolean {
  return globs.some((glob) =>
    [glob, `${glob.replace(/\/$/, '')}/**`].some((text) => includes({ style: 'path', text }, pattern)),
  )
}
