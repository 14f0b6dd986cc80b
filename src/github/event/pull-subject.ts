import { UNKNOWN_ACCOUNT } from '../../core/account.ts'
import type { PullRequest } from '../../core/thread.ts'
import type { Api } from '../api/client.ts'
import { branchTip, compare } from '../api/commits.ts'
import { openPullsIntoDefault, queueEntries } from '../api/find-pulls.ts'
import type { Push } from '../api/people.ts'
import { readPullRequest, stackBase } from '../api/pull-request.ts'
import { attributedTo, type EventSubject, type Part } from './subject.ts'

interface PullEvent {
  number: number
  /** The event's own commit. A comment names none, and gets the head as it stands. */
  sha?: string
  push?: Push
  stackBase?: string
}

export async function pullSubject(api: Api, event: PullEvent): Promise<EventSubject> {
  // The base is read afresh: a re-run's payload is stale, and the pull request may have been retargeted since.
  const request = await readPullRequest(api, event.number)
  const sha = event.sha ?? request.head.sha
  const tip = await tipToLandOn(api, request, event.stackBase)
  const comparison = await compare(api, tip, sha)
  const part = { head: sha, tip, base: comparison.mergeBase, comparison, ...attributedTo(request, sha, event.push) }
  return { headSha: sha, parts: [part] }
}

/**
 * A check belongs to a commit, not to a pull request. So a pass against a side branch would also turn green the same
 * commit's pull request into the default branch, unless that one is judged too.
 */
export async function withTwins(api: Api, subject: EventSubject): Promise<EventSubject> {
  if (subject.parts[0]!.pull!.request.base.isDefault) return subject
  const numbers = await openPullsIntoDefault(api, subject.headSha)
  const twins = await Promise.all(numbers.map((number) => pullSubject(api, { number, sha: subject.headSha })))
  const parts = twins.flatMap((twin) => twin.parts).map((part) => ({ ...part, checkOnly: true }))
  return { ...subject, parts: [...subject.parts, ...parts] }
}

/** A stacked pull request lands where its stack does. The branch below it is unreviewed, and may not set its rules. */
export async function tipToLandOn(api: Api, { number, base }: PullRequest, knownTrunk?: string): Promise<string> {
  const trunk = base.isDefault ? undefined : (knownTrunk ?? (await stackBase(api, number)))
  return trunk && trunk !== base.branch ? branchTip(api, trunk) : base.tip
}

/** Every entry from the branch's tip up to the group's head, since GitHub may merge them all on the last one's check. */
export async function queueSubject(api: Api, head: string, branch: string): Promise<EventSubject> {
  const [tip, entries] = await Promise.all([branchTip(api, branch), queueEntries(api, branch)])
  const comparison = await compare(api, tip, head)
  const unvisited = new Map(entries.map((entry) => [entry.headCommit?.oid, entry]))
  const ranges: { head: string; base: string; number?: number }[] = []
  for (let cursor = head; comparison.commits.has(cursor);) {
    const entry = unvisited.get(cursor)
    unvisited.delete(cursor)
    const base = entry?.baseCommit?.oid ?? comparison.mergeBase
    ranges.unshift({ head: cursor, base, number: entry?.baseCommit ? entry.pullRequest?.number : undefined })
    cursor = base
  }
  const parts = ranges.map(async ({ number, ...range }): Promise<Part> => {
    const [request, own] = await Promise.all([
      number === undefined ? undefined : readPullRequest(api, number),
      ranges.length === 1 && range.base === comparison.mergeBase ? comparison : compare(api, range.base, range.head),
    ])
    const part = { ...range, tip, comparison: own }
    return request ? { ...part, ...attributedTo(request) } : { ...part, authors: [UNKNOWN_ACCOUNT] }
  })
  return { headSha: head, parts: await Promise.all(parts) }
}
