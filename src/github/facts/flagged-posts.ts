import { checkContent } from '../../checks/content/index.ts'
import { trustRules } from '../../checks/rules.ts'
import { createFinding, type Finding } from '../../core/finding.ts'
import { isComment, ownerOf, sameAccount, type Post, type Thread } from '../../core/thread.ts'
import { underPolicy } from '../../engine/policy.ts'
import type { Policy } from '../../policy/policy.ts'
import { asHandedOn } from '../../report/context.ts'
import { COMMENT_MARKER } from '../../report/markdown.ts'
import { isMaintainer, isStranger, writersOf, type FlaggedPost, type JudgedPart } from '../../trust/facts.ts'
import { threadsOf, type EventSubject, type Part, type Trigger } from '../event/subject.ts'
import type { Session } from './session.ts'

/** The text that an agent may be prompted with. */
export async function postsForAgent(session: Session, subject: EventSubject, flagged: FlaggedPost[]): Promise<Post[]> {
  const { trigger } = subject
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

/** Scans a thread's current text, and the event's copy where that differs, since an agent may be given either. */
export async function flagThread(
  session: Session,
  { posts }: Thread,
  policy: Policy,
  trigger?: Trigger,
): Promise<FlaggedPost[]> {
  const asTriggered = (post: Post) =>
    trigger?.posts.find((sent) => sent.kind === post.kind && (!isComment(post) || sent.id === post.id))
  const superseded = (trigger?.posts ?? []).filter(
    (sent) => !posts.some((post) => asTriggered(post) === sent && sameText(post, sent)),
  )
  const flagged = [...posts, ...superseded].filter(isNotOurs).map(async (post): Promise<FlaggedPost[]> => {
    const sent = asTriggered(post)
    const findings = underPolicy(scan(post), policy)
    const editedLate =
      sent !== post && ((sent && !sameText(post, sent)) || (trigger && post.edit && post.edit.at > trigger.at))
    if (findings.length === 0 && !editedLate) return []
    const owner = await session.person(ownerOf(post))
    const isTrigger = sent !== undefined && isComment(post)
    // Bots rewrite their status comments all the time.
    const isRoutine = isComment(post) && !isTrigger && owner.account.type === 'Bot'
    if (editedLate && !isMaintainer(owner) && !isRoutine) {
      const message = `${owner.account.login} edited this ${post.kind} after the run was triggered.`
      findings.push(createFinding(trustRules.editedLate, { path: placeOf(post), message }))
    }
    return [{ post, owner, findings, isTrigger }]
  })
  return (await Promise.all(flagged)).flat()
}

/** Scans the branch name and commit messages. They count as the part's authors', as a commit can claim any name. */
export function flagCommits({ comparison, pull }: Part, judged: JudgedPart, policy: Policy): FlaggedPost[] {
  const writers = writersOf(judged)
  const owner = writers.find((writer) => !isMaintainer(writer)) ?? writers[0]
  if (!owner) return []
  const flag = (written: Pick<Post, 'kind' | 'text' | 'id'>, part?: JudgedPart): FlaggedPost => {
    const post = { ...written, author: owner.account, createdAt: 0 }
    return { post, owner, findings: underPolicy(scan(post), policy), isTrigger: false, part }
  }
  const commits = [...(comparison?.commits ?? [])]
  return [
    // A branch name cannot hold spaces, so its words are joined by other marks.
    ...(pull ? [flag({ kind: 'branch name', text: pull.request.head.branch.replace(/[-_/+]/g, ' ') })] : []),
    ...commits.map(([sha, { message }]) =>
      flag({ kind: 'commit message', id: sha.slice(0, 12), text: message }, judged),
    ),
  ].filter(({ findings }) => findings.length > 0)
}

function scan(post: Post): Finding[] {
  const check = (after: string) => checkContent({ path: placeOf(post), after }, 'message')
  const text = post.text.replaceAll('\r\n', '\n')
  const findings = check(text)
  const handedOn = asHandedOn(text)
  if (handedOn === text.trim() || findings.some(({ severity }) => severity === 'high')) return findings
  // Taking hidden markup out can join words, and the agent gets the joined text.
  return [...findings, ...check(handedOn).filter(({ severity }) => severity === 'high')]
}

function placeOf({ kind, id }: Post): string {
  return id ? `(${kind} ${id})` : `(${kind})`
}

function sameText(a: Post, b: Post): boolean {
  return a.text.replaceAll('\r\n', '\n').trim() === b.text.replaceAll('\r\n', '\n').trim()
}

/** Whether a post looks like our own comment, which quotes the attacks that it found and must not reach an agent. */
function isReport(post: Post): boolean {
  return isComment(post) && post.text.startsWith(COMMENT_MARKER)
}

/** Anyone can copy our comment's marker, so only a comment by the workflow's own account is left unscanned. */
function isNotOurs(post: Post): boolean {
  return !isReport(post) || ownerOf(post).login !== 'github-actions[bot]'
}
