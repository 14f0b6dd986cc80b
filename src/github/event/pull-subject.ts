import type { PullRequest } from '../../core/thread.ts'
import type { Api } from '../api/client.ts'
import { branchTip, compare } from '../api/compare.ts'
import { openPullsIntoDefault } from '../api/find-pulls.ts'
import type { Push } from '../api/people.ts'
import { readPullRequest, stackBase } from '../api/pull-request.ts'
import { authorsOf, type EventSubject } from './subject.ts'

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
  const pull = { request, sha, push: event.push }
  return {
    headSha: sha,
    parts: [{ head: sha, tip, base: comparison.mergeBase, comparison, authors: authorsOf(request), pull }],
  }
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
