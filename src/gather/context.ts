import { sameAccount } from '../core/account.ts'
import { isComment, ownerOf, type Post } from '../core/thread.ts'
import { isMaintainer, isStranger, type Facts } from '../decide/facts.ts'
import { threadsOf, type Subject, type Trigger } from '../subject/subject.ts'
import { isReport } from './posts.ts'
import type { Session } from './session.ts'

/** The text that an agent may be prompted with. */
export async function postsForAgent(
  session: Session,
  subject: Subject,
  { flagged }: Facts,
  trigger?: Trigger,
): Promise<Post[]> {
  const withheld = new Set(
    flagged
      .filter(({ owner, findings }) => !isMaintainer(owner) && findings.some(({ severity }) => severity === 'high'))
      .map(({ post }) => post),
  )
  const kept = threadsOf(subject).flatMap(({ author, posts }) =>
    posts
      .filter((post) => post.text.trim() && !withheld.has(post) && !isReport(post))
      .map(async (post) => {
        const owner = ownerOf(post)
        // Whoever started the agent has not read what the author added afterwards.
        const isLate = trigger !== undefined && trigger.at > 0 && post.createdAt > trigger.at
        const isAuthors = !isComment(post) || (sameAccount(owner, author) && !isLate)
        return isAuthors || !isStranger(await session.person(owner)) ? [post] : []
      }),
  )
  return (await Promise.all(kept)).flat()
}
