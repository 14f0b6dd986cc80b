import { classify } from '../agents/catalog.ts'
import type { Denial, Extract, Write } from '../commands/action.ts'
import { isInside, isScratch, shortPath, smallText, type Places } from '../commands/places.ts'
import { Disk } from '../commands/planned-disk.ts'
import { globMatcher } from '../core/glob.ts'
import { realPath } from '../disk/real-path.ts'
import type { Limit } from '../policy/load-limits.ts'
import { fillUnknown, isKnown } from '../shell/marks.ts'
import { NO_KEY, widen, type Rules } from './denial.ts'

const BEYOND_WRITE = 'No policy key allows this, not even `guard.write`. If it is needed, ask the person to do it.'

export async function judgeWrite(action: Write, rules: Rules): Promise<Denial | undefined> {
  const { places, protection, policy, intent } = rules
  const { named, real } = action
  const verb = `${action.content === null ? 'remove' : 'write'} ${shortPath(places, named)}`
  const what = named === real ? verb : `${verb} (which leads to ${shortPath(places, real)})`
  for (const path of new Set([real, named].flatMap(readings))) {
    const reason = protection.reason(path)
    if (reason) return { what: `${what}: it is ${reason}`, advice: BEYOND_WRITE }
  }
  if (await changesAgentSettings(action, places)) {
    return { what: `${what}: that may change the agent settings in it`, advice: NO_KEY }
  }

  const byDefault = isInside(places.workspace, real) || isScratch(places, real)
  if (action.guessed && byDefault) return undefined
  if (!policy.write && !byDefault) {
    return { what: `${what}: it is outside the workspace and the temp folder`, advice: widen(policy, 'write', 'it') }
  }
  const limit = [policy, intent].find((each) => each && !allows(each, action, places))
  return limit && { what: `${what}: it is not a listed path`, advice: widen(limit, 'write', 'it') }
}

/** An unknown part of a path may be empty, a folder, or the rest of an instruction file's name. */
function readings(path: string): string[] {
  if (isKnown(path)) return [path]
  const completed = ['md', '.md'].map(
    (ending) => fillUnknown(path.slice(0, -1), 'x') + fillUnknown(path.slice(-1), ending),
  )
  return [path, fillUnknown(path, '').replace(/\/$/, '/x'), ...completed]
}

function allows({ write }: Limit, { real, folder }: Write, places: Places): boolean {
  return (
    write?.some((entry) => {
      const glob = entry.replace(/^~(?=\/)/, places.home).replace(/^\.\/|\/$/g, '')
      const names = glob.split('/')
      const wild = names.findIndex((name) => /[*?[{]/.test(name))
      const fixed = names.slice(0, wild === -1 ? undefined : wild).join('/')
      // Only an absolute glob follows symlinks, such as macOS's /tmp. One in the repository could lead anywhere.
      const base = glob.startsWith('/')
        ? realPath(fixed || '/')
        : [places.workspace, fixed].filter((part) => part && part !== '.').join('/')
      if (!isInside(base, real)) return folder === true && isInside(real, base)
      return (
        wild === -1 ||
        folder === true ||
        globMatcher(names.slice(wild).join('/'))(real.slice(base.length).replace(/^\//, ''))
      )
    }) ?? true
  )
}

/** An editor's settings, `.env` and a workflow are agent files only for some of what they hold. */
async function changesAgentSettings({ real, content }: Write, places: Places): Promise<boolean> {
  const path = shortPath(places, real)
  if (!isInside(places.workspace, real) || !classify(path)?.shared) return false
  // An unknown value is harmless under a known key.
  const after = content?.replace(/=.*/g, (value) => fillUnknown(value, 'x'))
  const known = content === null || (after !== undefined && isKnown(after))
  return (await import('./slow.ts')).concernsAgents({ path, before: smallText(real), after }, known)
}

export async function judgeExtract(action: Extract, rules: Rules): Promise<Denial | undefined> {
  const { into, strip } = action
  const disk = new Disk()
  for (const member of (await import('./slow.ts')).listArchive(action)) {
    const names = member.split('/').filter(Boolean)
    const path = names.slice(strip === Infinity ? -1 : strip).join('/')
    const denial = await judgeWrite(
      { kind: 'write', ...disk.locate(path || '.', into), folder: member.endsWith('/') },
      rules,
    )
    if (denial) return denial
  }
  return undefined
}
