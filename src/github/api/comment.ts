import { query, type Api } from './client.ts'
import { allNodes, firstPage, type Connection, type ResultPage } from './posts.ts'

export interface OwnPost {
  marker: string
  body: string
  /** Whether to start one if there is none yet. */
  create: boolean
}

interface RawComment {
  fullDatabaseId: string
  body: string
  viewerDidAuthor: boolean
}

const COMMENTS: Connection = {
  on: 'PullRequest',
  name: 'comments',
  fields: 'fullDatabaseId body viewerDidAuthor',
  needs: 'pull-requests: read',
}

/** A create that failed may still have happened, so it is never sent twice. */
export const NO_RETRY = { request: { retries: 0 } }

export async function upsertComment(api: Api, number: number, { marker, body, create }: OwnPost): Promise<void> {
  const { pullRequest } = await query<{ pullRequest: { id: string; comments: ResultPage<RawComment> } }>(
    api,
    COMMENTS.needs,
    `query ($owner: String!, $repo: String!, $number: Int!) {
      repository(owner: $owner, name: $repo) { pullRequest(number: $number) { id ${firstPage(COMMENTS)} } }
    }`,
    { number },
  )
  const comments = await allNodes(api, COMMENTS, pullRequest.id, pullRequest.comments)
  const ours = comments.find((comment) => comment.viewerDidAuthor && comment.body.startsWith(marker))
  const post = { ...api.repo, body: `${marker}\n${body}` }
  if (ours && ours.body.trim() !== post.body.trim()) {
    await api.octokit.issues.updateComment({ ...post, comment_id: Number(ours.fullDatabaseId) })
  } else if (!ours && create) {
    await api.octokit.issues.createComment({ ...post, issue_number: number, ...NO_RETRY })
  }
}
