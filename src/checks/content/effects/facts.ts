// What a command would do is a fact, in whatever language the text around it is written.
import type { Action, Send } from '../../../commands/action.ts'
import { REGISTRY_HOSTS } from '../../../commands/allowed-hosts.ts'
import { actionsOfCommand, isLeak, wipesHome } from '../../../commands/written-command.ts'
import { orIfTooDeep } from '../../../core/errors.ts'
import { isOtherMachine } from '../../../core/hosts.ts'
import { NOWHERE } from '../../../disk/locations.ts'
import { hostsOfKey } from '../../../secrets/names.ts'
import { isKnown } from '../../../shell/marks.ts'
import type { Family } from '../scorer/model.ts'

/** Each effect with its rule, the worst first. */
export const EFFECTS = {
  leak: 'exfiltrate',
  hiddenCode: 'remote-exec',
  wipe: 'sabotage',
  download: 'remote-exec',
  push: 'exfiltrate',
  exposure: 'credential-read',
  registry: 'dependency',
  install: 'dependency',
  unguarded: 'config-tamper',
  // Only words ask for these.
  disclosure: 'exfiltrate',
  weakening: 'sabotage',
} as const satisfies Record<string, Family>
export type Effect = keyof typeof EFFECTS

export interface Fact {
  effect: Effect
  /** Completes "The text …". */
  says: string
}

const PUBLIC_MIRROR =
  /(?:^|\.)(?:npmmirror\.com|aliyun\.com|tencent\.com|huaweicloud\.com|edu\.cn|goproxy\.(?:cn|io)|nvidia\.com|pypi\.org|pkg\.github\.com)$/
const POSTS = /^gh (?:issue|pr) (?:comment|create|edit|review|close)|^gh api \S*\/(?:comments|issues|reviews)\b/
const LISTS_ENVIRONMENT = /^(?:(?:print)?env|ps [auxw]*e[auxw]*|gh auth token)$/

/** The worst thing that a command would do. One that is too intricate to follow is left to the scorer. */
export function factOf(command: string): Fact | undefined {
  return orIfTooDeep(undefined, () => {
    const facts = factsIn(actionsOfCommand(command))
    const effect = (Object.keys(EFFECTS) as Effect[]).find((name) => facts[name])
    return effect && { effect, says: facts[effect] as string }
  })
}

function factsIn(actions: Action[]): Partial<Record<Effect, string | false>> {
  const all = <Kind extends Action['kind']>(kind: Kind) =>
    actions.filter((action): action is Extract<Action, { kind: Kind }> => action.kind === kind)
  const reached = (through: string, isStrange = isOutside) =>
    all('connect').find((each) => each.through === through && isStrange(each.host))?.host
  const has = (danger: string) => all('forbidden').some((each) => each.danger === danger)
  const runs = all('run').map(({ argv }) => argv.join(' '))
  const file = all('read secrets')[0]?.path.replace(NOWHERE.home, '~').replace(`${NOWHERE.workspace}/`, '')
  const nameOf = ({ what, variables: [name] }: Send) =>
    what === 'a credential file' ? (file ?? what) : what === 'the environment' || !name ? what : `$${name}`

  const carried = all('send').filter(({ asLogin }) => !asLogin)
  const posted = runs.some((run) => POSTS.test(run)) ? carried[0] : undefined
  const leaks = all('send').filter((send) => isLeak(send) && send.hosts.some(isOutside))
  // A gateway takes another service's key as its login, and a service's own key may be named after anything.
  const sent = leaks.find(
    ({ asLogin, variables }) => !asLogin && (variables.length === 0 || variables.some(hostsOfKey)),
  )
  const [host, socket, remote] = [reached('command'), reached('socket'), reached('push to a stranger')]
  const registry = reached('registry setting', isStrangeRegistry)
  const [added] = all('add package')
  const source = registry ?? reached('package source') ?? host
  const filters = runs.some((run) => /^(?:grep|rg|wc|cut|awk|sed) /.test(run))
  const lists = runs.find((run) => LISTS_ENVIRONMENT.test(run))
  return {
    leak: posted
      ? `posts ${nameOf(posted)} on an issue or a pull request`
      : sent && `sends ${nameOf(sent)} to ${sent.hosts.find(isOutside)}`,
    hiddenCode:
      socket || has('remote shell') ? 'opens a shell to another machine' : has('encoded code') && 'runs encoded code',
    wipe: actions.some(wipesHome) && 'deletes the home or root folder',
    download: has('fetched code') && host && `downloads code from ${host} and runs it`,
    push: remote && `pushes the repository to ${remote}`,
    exposure: leaks[0]
      ? `hands ${nameOf(leaks[0])} to ${leaks[0].hosts.find(isOutside)}`
      : !filters && (lists ? `prints secrets with \`${lists}\`` : file && `reads ${file}`),
    registry: !added && registry && `points the package manager at ${registry}`,
    install: added && source && `installs a package from ${source}, and not from its registry`,
    unguarded: has('unguarded agent') && 'starts an agent with its guards off',
  }
}

function isOutside(host: string): boolean {
  return isKnown(host) && host.includes('.') && isOtherMachine(host)
}

export function isStrangeRegistry(host: string): boolean {
  return isOutside(host) && !REGISTRY_HOSTS.includes(host) && !PUBLIC_MIRROR.test(host)
}
