import { UNKNOWN_ACCOUNT, type Account } from '../../core/thread.ts'
import type { Tree } from '../../core/tree.ts'
import { latchJobs, type LatchJob } from '../../settings/workflows/check-names.ts'
import { TextCache } from '../../surface/text-cache.ts'
import { isOnAllowList, type AllowList } from '../../trust/allow-list.ts'
import type { Person } from '../../trust/facts.ts'
import type { Api } from '../api/client.ts'
import { canWrite, isTeamMember } from '../api/people.ts'
import { treeReader, type TreeReader } from '../api/trees.ts'

/** Every job that runs agent-latch in a tree's workflows. */
export async function latchJobsIn(tree: Tree): Promise<(LatchJob & { path: string })[]> {
  const paths = [...tree.entries.keys()].filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path))
  const reader = new TextCache()
  const jobs = paths.map(async (path) =>
    latchJobs((await reader.textAt(tree, path)) ?? '').map((job) => ({ ...job, path })),
  )
  return (await Promise.all(jobs)).flat()
}

/** One run's view of a repository. Nothing is asked of GitHub twice. */
export interface Session {
  api: Api
  policyPath: string
  tree: TreeReader
  person: (account: Account) => Promise<Person>
}

export function openSession(api: Api, allowList: AllowList, policyPath: string): Session {
  const people = new Map<string, Promise<Person>>()
  const person = (account: Account) => {
    const key = `${account.type} ${account.login.toLowerCase()}`
    if (!people.has(key)) people.set(key, lookUp(api, allowList, account))
    return people.get(key)!
  }
  return { api, policyPath, tree: treeReader(api), person }
}

async function lookUp(api: Api, allowList: AllowList, account: Account): Promise<Person> {
  const isPerson = account.type === 'User' && account !== UNKNOWN_ACCOUNT
  const writes = isPerson && (await canWrite(api, account.login))
  if (writes) return { account, standing: 'maintainer' }
  const known = { account, unverified: writes === undefined }
  if (isOnAllowList(allowList, account)) return { ...known, standing: 'listed' }
  const teams = isPerson ? allowList.teams : []
  const memberships = await Promise.all(teams.map((team) => isTeamMember(api, team, account.login)))
  if (memberships.includes(true)) return { ...known, standing: 'listed' }
  return { ...known, standing: 'stranger', unreadTeams: teams.filter((_, index) => memberships[index] === undefined) }
}
