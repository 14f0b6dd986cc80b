import { UNKNOWN_ACCOUNT } from '../../core/thread.ts'
import type { Api } from '../api/client.ts'
import { branchTip, compare } from '../api/compare.ts'
import { queueEntries } from '../api/find-pulls.ts'
import { readPullRequest } from '../api/pull-request.ts'
import { authorsOf, type EventSubject, type Part } from './subject.ts'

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
    if (!request) return { ...part, authors: [UNKNOWN_ACCOUNT] }
    return { ...part, authors: authorsOf(request), pull: { request, sha: request.head.sha } }
  })
  return { headSha: head, parts: await Promise.all(parts) }
}
