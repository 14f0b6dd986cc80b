import { query, type Api } from './client.ts'
import { NO_RETRY } from './comment.ts'

export interface TrackingIssue {
  number: number
  body: string
  closed: boolean
}

const LABEL = 'agent-latch'

export async function findTrackingIssue(api: Api, marker: string): Promise<TrackingIssue | undefined> {
  const { issues } = await query<{ issues: { nodes: (TrackingIssue & { viewerDidAuthor: boolean })[] } }>(
    api,
    'issues: write',
    `query ($owner: String!, $repo: String!) {
      repository(owner: $owner, name: $repo) {
        issues(first: 100, labels: ["${LABEL}"], orderBy: { field: CREATED_AT, direction: ASC }) {
          nodes { number body closed viewerDidAuthor }
        }
      }
    }`,
  )
  return issues.nodes.find(({ viewerDidAuthor, body }) => viewerDidAuthor && body.startsWith(marker))
}

export async function saveTrackingIssue(
  { octokit, repo }: Api,
  issue: TrackingIssue | undefined,
  body: string,
  isClean: boolean,
): Promise<void> {
  if (issue && !(isClean && issue.closed)) {
    await octokit.issues.update({ ...repo, issue_number: issue.number, body, state: isClean ? 'closed' : 'open' })
  } else if (!isClean) {
    await octokit.issues.create({ ...repo, title: 'agent-latch audit findings', body, labels: [LABEL], ...NO_RETRY })
  }
}
