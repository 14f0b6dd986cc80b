import { readPolicy } from '../../engine/policy.ts'
import { DEFAULT_POLICY } from '../../policy/policy.ts'
import type { Settings } from '../../trust/decide.ts'
import { isStranger, type Actor, type Facts } from '../../trust/facts.ts'
import type { RunEvent } from '../event/payload.ts'
import { eventRefusal, readSubject } from '../event/read-subject.ts'
import { threadsOf, type EventSubject } from '../event/subject.ts'
import { actedAt, actorsOf, actsAsAuthor, mayBeVouchedFor } from '../event/trigger.ts'
import { asLanded } from './blame.ts'
import { flagCommits, flagThread } from './flagged-posts.ts'
import { judgePart } from './judge-part.ts'
import { onReviewedBase, withBaseApproved } from './reviewed-base.ts'
import type { Session } from './session.ts'
import { withTwins } from './twins.ts'

/** These events are read in full even when a stranger sent them, so that their findings are reported. */
const CHANGE_EVENTS = ['push', 'merge_group']

/** `subject` is absent when the gate refused without reading it. */
type Gathered = { facts: Facts; subject?: EventSubject }

/** Reads all that the decision needs. */
export async function gatherFacts(session: Session, event: RunEvent, mode: Settings['mode']): Promise<Gathered> {
  const eventActors = actorsOf(event)
  const lookUpActors = (subject?: EventSubject) =>
    Promise.all(
      eventActors.map(async (actor): Promise<Actor> => ({
        ...(await session.person(actor.account)),
        role: actor.role,
        asAuthor: subject !== undefined && actsAsAuthor(event, actor, subject),
        actedAt: actedAt(event),
      })),
    )

  // Anyone can comment as often as they like, so refusing them must not spend the token's hourly limit.
  if (mode === 'gate' && !mayBeVouchedFor(event) && !CHANGE_EVENTS.includes(event.name)) {
    const refusal = eventRefusal(event)
    const actors = refusal ? [] : await lookUpActors()
    if (refusal || actors.some(isStranger))
      return { facts: { refusal, actors, policy: DEFAULT_POLICY, parts: [], flagged: [] } }
  }

  const [named] = await Promise.all([readSubject(session.api, event), lookUpActors()])
  const asSent = mode === 'check' && event.payload.pull_request ? await withTwins(session, named) : named
  const attributed = await Promise.all(asSent.parts.map((part) => asLanded(session, part)))
  const subject = await onReviewedBase(session, { ...asSent, parts: attributed })
  const toJudge = subject.parts.filter(({ checkOnly }) => mode === 'check' || !checkOnly)
  const parts = withBaseApproved(toJudge, await Promise.all(toJudge.map((part) => judgePart(session, part))))
  const tip = subject.parts[0]?.tip
  const policy =
    parts[0]?.analysis.policy ??
    (tip ? await readPolicy(await session.tree(tip), session.policySource) : DEFAULT_POLICY)
  const inThreads = await Promise.all(
    threadsOf(subject).map((thread) => flagThread(session, thread, policy, subject.trigger)),
  )
  const flagged = [
    ...inThreads.flat(),
    ...parts.flatMap((judged, index) => (judged.gates ? flagCommits(session, toJudge[index]!, judged, policy) : [])),
  ]
  const { refusal, isUnjudged } = subject
  return { facts: { refusal, isUnjudged, policy, actors: await lookUpActors(subject), parts, flagged }, subject }
}
