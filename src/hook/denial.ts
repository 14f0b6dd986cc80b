import type { Action, Connect, Denial, Run } from '../commands/action.ts'
import { isAllowedByDefault, isListed, REGISTRY_HOSTS } from '../commands/allowed-hosts.ts'
import { shortPath, type Places } from '../commands/places.ts'
import type { Limit } from '../policy/load-limits.ts'
import type { Guard } from '../policy/policy.ts'
import { isSecret } from '../secrets/files.ts'
import { fillUnknown, isKnown } from '../shell/marks.ts'
import { judgeExtract, judgeWrite } from './judge-write.ts'
import type { Protection } from './protection.ts'

export interface Rules {
  places: Places
  protection: Protection
  policy: Limit
  /** An intent seals the task, and can only narrow the policy. */
  intent?: Limit
}

/** The first action that the rules refuse, if any. */
export async function firstDenial(actions: Action[], rules: Rules): Promise<Denial | undefined> {
  // What cannot be resolved comes last: anything else makes the better reason.
  const last = (action: Action) => Number(action.kind === 'unresolved')
  for (const action of actions.toSorted((a, b) => last(a) - last(b))) {
    const denial = await judgeOne(action, rules)
    if (denial) return denial
  }
  return undefined
}

function judgeOne(action: Action, rules: Rules): Denial | undefined | Promise<Denial | undefined> {
  const { places, intent } = rules
  switch (action.kind) {
    case 'write':
      return judgeWrite(action, rules)
    case 'extract':
      return judgeExtract(action, rules)
    case 'run':
      return judgeRun(action, rules)
    case 'connect':
      return judgeConnect(action, rules)
    case 'read': {
      const secret = [action.named, action.real].find((path) =>
        isSecret(places, fillUnknown(path, ''), action.tree && isKnown(path)),
      )
      return secret === undefined
        ? undefined
        : { what: `read ${shortPath(places, secret)}, which holds secrets`, advice: NO_KEY }
    }
    case 'forbidden':
      return { what: action.what, advice: action.advice ?? NO_KEY }
    case 'tool':
      if (!intent || intent.run?.includes(action.name)) return undefined
      return {
        what: `use the tool ${action.name}, which the intent does not list`,
        advice: widen(intent, 'run', 'its name'),
      }
    case 'add package':
      return (
        intent && {
          what: `add ${action.name}, a package that no manifest lists`,
          advice: `${sealedBy(intent)} Ask the person to add it.`,
        }
      )
    case 'unresolved':
      return (
        intent && {
          what: action.what,
          advice: `${sealedBy(intent)} Only what can be checked in full passes: spell the command out.`,
        }
      )
  }
}

const sealedBy = ({ file }: Limit) => `The intent ${file} seals this task.`

function judgeRun({ argv, via, assignments }: Run, { policy, intent }: Rules): Denial | undefined {
  const startsWith = (words: string[], prefix: string[]) => prefix.every((word, at) => word === words[at])
  /** A prefix may begin at any wrapper, as `sudo apt-get` does, if it reaches the command itself. */
  const lists = ({ run = [] }: Limit, before: string[]) =>
    run.some((entry) => {
      const prefix = entry.split(/\s+/)
      const leads = [...via.keys(), via.length].map((start) => [...before, ...via.slice(start)])
      return leads.some((lead) => prefix.length > lead.length && startsWith([...lead, ...argv], prefix))
    })
  const command = `\`${[...assignments, ...argv].join(' ')}\``
  if (intent && assignments.length > 0 && !lists(intent, assignments)) {
    return { what: `run ${command} with an environment prefix`, advice: widen(intent, 'run', 'it, prefix and all,') }
  }
  const limit = [policy, intent].find((each) => each?.run && !lists(each, []) && !lists(each, assignments))
  return (
    limit && { what: `run ${command}, which is not a listed command`, advice: widen(limit, 'run', 'its first words') }
  )
}

function judgeConnect(action: Connect, { places, policy, intent }: Rules): Denial | undefined {
  const { host, through } = action
  // Whoever lists `npm ci` as a command knows that it needs the registry.
  const allows = ({ network, run }: Limit) =>
    !network || isListed(network, host) || (through === 'implied' && run !== undefined && REGISTRY_HOSTS.includes(host))
  const byPolicy = policy.network ? allows(policy) : isAllowedByDefault(places, action)
  const limit = byPolicy ? intent && !allows(intent) && intent : policy
  if (!limit) return undefined
  if (!isKnown(host))
    return { what: 'connect to a host that cannot be told from the command', advice: 'Spell the address out.' }
  const verb = {
    'registry setting': 'point a package manager at',
    'push to a stranger': 'push to another repository on',
  }
  const what = `${through in verb ? verb[through as keyof typeof verb] : 'connect to'} ${host}, which is not an allowed host`
  return { what, advice: widen(limit, 'network', host) }
}

export const NO_KEY = 'No policy key allows this. If it is needed, ask the person to do it.'

export function widen(limit: Limit, key: keyof Guard, entry: string): string {
  const replaces = limit[key] || limit.keyPrefix === '' ? '' : ' (a list there replaces the default)'
  return `To allow it, the person adds ${entry} to \`${limit.keyPrefix}${key}\` in ${limit.file}${replaces}.`
}
