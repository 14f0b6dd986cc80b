import type { Thread } from '../../core/thread.ts'
import { query, type Api } from './client.ts'
import { toAccount } from './people.ts'
import {
  allNodes,
  COMMENT,
  firstPage,
  POST,
  postsOf,
  RENAMES,
  toPost,
  type Connection,
  type RawComment,
  type RawThread,
  type ResultPage,
} from './posts.ts'

const REPLIES: Connection = { on: 'DiscussionComment', name: 'replies', fields: COMMENT, needs: 'discussions: read' }
const COMMENTS = {
  issue: { on: 'Issue', name: 'comments', fields: COMMENT, needs: 'issues: read' },
  discussion: { on: 'Discussion', name: 'comments', fields: `${COMMENT} ${firstPage(REPLIES)}`, needs: REPLIES.needs },
} satisfies Record<string, Connection>

type RawReplied = RawComment & { replies?: ResultPage<RawComment> }

export async function readThread(api: Api, kind: 'issue' | 'discussion', number: number): Promise<Thread> {
  const list = COMMENTS[kind]
  const { thread } = await query<{ thread: RawThread & { comments: ResultPage<RawReplied> } }>(
    api,
    list.needs,
    `query ($owner: String!, $repo: String!, $number: Int!) {
      repository(owner: $owner, name: $repo) {
        thread: ${kind}(number: $number) { id title ${POST} ${firstPage(list)} ${kind === 'issue' ? RENAMES : ''} }
      }
    }`,
    { number },
  )
  const comments = await allNodes(api, list, thread.id, thread.comments)
  const replies = await Promise.all(
    comments.map(async ({ id, replies }) => (replies ? allNodes(api, REPLIES, id, replies) : [])),
  )
  const posts = [...comments, ...replies.flat()].map((comment) => toPost('comment', comment))
  return { number, author: toAccount(thread.author), posts: postsOf(thread, posts) }
}
