import type { Api } from './client.ts'
import { allNodes, firstPage, query, type Connection, type ResultPage } from './graphql.ts'

function listOpen({ octokit, repo }: Api, filter = {}) {
  return octokit.paginate(octokit.pulls.list, { ...repo, state: 'open', per_page: 100, ...filter })
}

type Listed = Awaited<ReturnType<typeof listOpen>>[number]

const isIntoDefault = ({ base }: Listed) => base.ref === base.repo.default_branch

/**
 * The open pull requests that a workflow run may belong to, those into the default branch first. The run's own
 * `pull_requests` cannot be used: it is empty for forks, and otherwise may list strangers' pull requests.
 */
export async function openPullsAt(api: Api, head: { sha: string; label: string }): Promise<number[]> {
  const atCommit = (pulls: Listed[]) => pulls.filter((pull) => pull.head.sha === head.sha)
  const onBranch = await listOpen(api, { head: head.label })
  let pulls = atCommit(onBranch)
  // A run started by a review can name the base repository as its head's.
  if (pulls.length === 0) pulls = atCommit(await listOpen(api))
  // The branch has moved on since the run.
  if (pulls.length === 0) pulls = onBranch
  return pulls.toSorted((a, b) => Number(isIntoDefault(b)) - Number(isIntoDefault(a))).map(({ number }) => number)
}

export async function openPullsIntoDefault(api: Api, sha: string): Promise<number[]> {
  const pulls = await listOpen(api)
  return pulls.filter((pull) => pull.head.sha === sha && isIntoDefault(pull)).map(({ number }) => number)
}

/** The pull request that brought a commit onto a branch. */
export async function mergedPullOf({ octokit, repo }: Api, sha: string, branch: string) {
  const { data } = await octokit.repos.listPullRequestsAssociatedWithCommit({ ...repo, commit_sha: sha, per_page: 100 })
  const merged = data.filter(({ merged_at, base }) => merged_at && base.ref === branch)
  const pull = merged.find(({ merge_commit_sha }) => merge_commit_sha === sha) ?? merged[0]
  return pull && { number: pull.number, mergeSha: pull.merge_commit_sha }
}

interface QueueEntry {
  baseCommit: { oid: string } | null
  headCommit: { oid: string } | null
  pullRequest: { number: number } | null
}

const ENTRIES: Connection = {
  on: 'MergeQueue',
  name: 'entries',
  fields: 'baseCommit { oid } headCommit { oid } pullRequest { number }',
  needs: 'pull-requests: read',
}

export async function queueEntries(api: Api, branch: string): Promise<QueueEntry[]> {
  type Answer = { mergeQueue: { id: string; entries: ResultPage<QueueEntry> | null } | null }
  const fields = `mergeQueue(branch: $branch) { id ${firstPage(ENTRIES)} }`
  const { mergeQueue } = await query<Answer>(api, ENTRIES.needs, fields, { branch })
  return mergeQueue?.entries ? allNodes(api, ENTRIES, mergeQueue.id, mergeQueue.entries) : []
}
