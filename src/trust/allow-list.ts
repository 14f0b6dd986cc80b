import { LatchError } from '../core/errors.ts'
import { botName, type Account } from '../core/thread.ts'

/** Who may start an agent without write access. Names are in lower case. */
export interface AllowList {
  everyone: boolean
  users: string[]
  teams: string[]
  /** Without the `[bot]` suffix. */
  bots: string[]
}

// The words that openai/codex-action takes for a boolean.
const TRUE_WORDS = ['true', '1', 'yes', 'y']
const FALSE_WORDS = ['false', '0', 'no', 'n']
const LOGIN = /^[\w.-]+(?:\[bot\])?$/
const TEAM = /^[\w.-]+\/[\w.-]+$/

/** `input` gives the value of one of the action's inputs. */
export function parseAllowList(input: (name: string) => string): AllowList {
  const users = split(input('allow-users'))
  const everyone = users.length === 1 && users[0] === '*'
  const wrong = users.find((name) => !everyone && !LOGIN.test(name) && !TEAM.test(name))
  if (wrong) {
    throw new LatchError(`Input allow-users has "${wrong}". It takes logins and org/team names, or "*" by itself.`)
  }
  const bots = [
    ...users.filter((name) => name.endsWith('[bot]')),
    ...botsOrBoolean(split(input('allow-bots'))),
    ...namedBots('allow-bot-users', split(input('allow-bot-users'))),
  ]
  return {
    everyone,
    users: users.filter((name) => LOGIN.test(name)),
    teams: users.filter((name) => TEAM.test(name)),
    bots: bots.map(botName),
  }
}

/** Teams are not looked at here: only the API knows their members. */
export function isOnAllowList({ everyone, users, bots }: AllowList, { login, type }: Account): boolean {
  return everyone || (type === 'Bot' ? bots.includes(botName(login)) : users.includes(login.toLowerCase()))
}

function split(value: string): string[] {
  return (value.toLowerCase().match(/[^\s,]+/g) ?? []).map((name) => name.replace(/^@/, ''))
}

function botsOrBoolean(names: string[]): string[] {
  const word = names.find((name) => TRUE_WORDS.includes(name) || FALSE_WORDS.includes(name))
  if (!word) return namedBots('allow-bots', names)
  if (names.length > 1) {
    throw new LatchError(`Input allow-bots mixes "${word}" with names. It takes true, false or a list of bots.`)
  }
  return TRUE_WORDS.includes(word) ? ['github-actions'] : []
}

function namedBots(input: string, names: string[]): string[] {
  const wrong = names.find((name) => !LOGIN.test(name))
  if (wrong === undefined) return names
  const why = wrong === '*' ? ' Anyone can make a bot, so there is no wildcard.' : ''
  throw new LatchError(`Input ${input} has "${wrong}". It takes a list of bots, such as dependabot[bot].${why}`)
}
