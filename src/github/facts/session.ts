import { LatchError } from '../../core/errors.ts'
import { UNKNOWN_ACCOUNT, type Account } from '../../core/thread.ts'
import type { PolicySource } from '../../engine/analysis.ts'
import { isOnAllowList, type AllowList } from '../../trust/allow-list.ts'
import type { Person } from '../../trust/facts.ts'
import { connect, type Api } from '../api/client.ts'
import { canWrite, isTeamMember } from '../api/people.ts'
import { treeReader, type TreeReader } from '../api/trees.ts'

/** One run's view of a repository. Nothing is asked of GitHub twice. */
export interface Session {
  api: Api
  policySource: PolicySource
  tree: TreeReader
  person: (account: Account) => Promise<Person>
  /** Text with no finding is kept in the facts too, for a second opinion. */
  keepsEveryPost?: boolean
}

type SessionInputs = PolicySource & { token: string; teamsToken?: string; allowList: AllowList }

export const ownRepository = () => process.env.GITHUB_REPOSITORY ?? ''

export function openSession(
  { token, teamsToken, allowList, policyPath, governance }: SessionInputs,
  repository = ownRepository(),
): Session {
  if (!token) throw new LatchError('Input github-token is empty. Leave it out to use the workflow’s own token.')
  const api = connect(token, repository)
  const teamsApi = teamsToken ? connect(teamsToken, repository, 'teams-token') : api
  const people = new Map<string, Promise<Person>>()
  const person = (account: Account) => {
    const key = `${account.type} ${account.login.toLowerCase()}`
    if (!people.has(key)) people.set(key, lookUp(api, teamsApi, allowList, account))
    return people.get(key)!
  }
  return { api, policySource: { policyPath, governance }, tree: treeReader(api), person }
}

async function lookUp(api: Api, teamsApi: Api, allowList: AllowList, account: Account): Promise<Person> {
  const isPerson = account.type === 'User' && account !== UNKNOWN_ACCOUNT
  const writes = isPerson && (await canWrite(api, account.login))
  if (writes) return { account, standing: 'maintainer' }
  const known = { account, unverified: writes === undefined }
  if (isOnAllowList(allowList, account)) return { ...known, standing: 'listed' }
  const teams = isPerson ? allowList.teams : []
  const memberships = await Promise.all(teams.map((team) => isTeamMember(teamsApi, team, account.login)))
  if (memberships.includes(true)) return { ...known, standing: 'listed' }
  return { ...known, standing: 'stranger', unreadTeams: teams.filter((_, index) => memberships[index] === undefined) }
}
