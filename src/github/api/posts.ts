import type { Post } from '../../core/thread.ts'
import { ApiError, query, type Api } from './client.ts'
import { toAccount, type RawAccount } from './people.ts'

export const ACCOUNT = '{ __typename login }'
export const POST = `body createdAt lastEditedAt author ${ACCOUNT} editor ${ACCOUNT}`
export const COMMENT = `id databaseId ${POST}`
export const RENAMES = `renames: timelineItems(last: 1, itemTypes: [RENAMED_TITLE_EVENT]) {
  nodes { ... on RenamedTitleEvent { createdAt actor ${ACCOUNT} } }
}`

export interface RawPost {
  body: string
  createdAt: string
  lastEditedAt: string | null
  author: RawAccount
  editor: RawAccount
}

export interface RawComment extends RawPost {
  id: string
  databaseId: number | null
}

export interface RawThread extends RawPost {
  id: string
  title: string
  renames?: { nodes: { createdAt?: string; actor?: RawAccount }[] }
}

export interface ResultPage<Node> {
  nodes: Node[]
  pageInfo: { hasNextPage: boolean; endCursor: string | null }
}

/** A list on a GraphQL type, and what to ask of each item. */
export interface Connection {
  on: string
  name: string
  fields: string
  needs: string
}

export function firstPage({ name, fields }: Connection, after = ''): string {
  return `${name}(first: 100${after}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`
}

/** The items of `page` and of every page after it. */
export async function allNodes<Node>(api: Api, list: Connection, id: string, page: ResultPage<Node>): Promise<Node[]> {
  const nodes = [...page.nodes]
  while (page.pageInfo.hasNextPage) {
    const after = page.pageInfo.endCursor
    const next = await query<Record<string, ResultPage<Node>>>(
      api,
      list.needs,
      `query ($id: ID!, $after: String!) {
        repository: node(id: $id) { ... on ${list.on} { ${firstPage(list, ', after: $after')} } }
      }`,
      { id, after },
    )
    page = next[list.name]!
    if (page.pageInfo.endCursor === after) throw new ApiError(`GitHub sent the same page of ${list.name} twice.`)
    nodes.push(...page.nodes)
  }
  return nodes
}

export function toPost(kind: Post['kind'], raw: RawPost & Partial<RawComment>): Post {
  return {
    kind,
    id: raw.databaseId?.toString(),
    text: raw.body,
    author: toAccount(raw.author),
    createdAt: Date.parse(raw.createdAt),
    edit: raw.lastEditedAt ? { by: toAccount(raw.editor), at: Date.parse(raw.lastEditedAt) } : undefined,
  }
}

export function postsOf(thread: RawThread, comments: Post[]): Post[] {
  const body = toPost('body', thread)
  const rename = thread.renames?.nodes.findLast(({ createdAt }) => createdAt)
  const edit = rename && { by: toAccount(rename.actor), at: Date.parse(rename.createdAt!) }
  return [
    { ...body, kind: 'title', text: thread.title, edit },
    body,
    ...comments.toSorted((a, b) => a.createdAt - b.createdAt),
  ]
}
