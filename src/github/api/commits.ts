import { parsePatch } from 'diff'
import { messageOf } from '../../core/errors.ts'
import { hasBinaryName } from '../../core/file-kinds.ts'
import type { AddedBlock } from '../../core/line-diff.ts'
import { ApiError, gaveUp, type Api } from './client.ts'
import { query } from './graphql.ts'
import { EMPTY_TREE_SHA } from './trees.ts'

export interface CommitRange {
  /** If there are several merge bases, this is the base itself. */
  mergeBase: string
  /** Every commit that the head has and the base lacks, by SHA. */
  commits: Map<string, { message: string; parents: string[] }>
  /** Added lines, where GitHub sent a file's whole patch. It sends at most 300, so a changed file may be missing. */
  additions: Map<string, AddedBlock[]>
  /** The id of the merge base's tree, and the paths that GitHub says have changed since. They may be only some. */
  fork?: { treeId: string; paths: string[] }
  /** GitHub could not compare the two. No commits are listed then, and the merge base is the base itself. */
  unlisted?: boolean
}

const PAGE_SIZE = 100

export async function compare(api: Api, base: string, head: string): Promise<CommitRange> {
  try {
    return await listRange(api, base, head)
  } catch (error) {
    if (!gaveUp(error)) throw error
    return { mergeBase: base, commits: new Map(), additions: new Map(), unlisted: true }
  }
}

async function listRange({ octokit, repo }: Api, base: string, head: string): Promise<CommitRange> {
  const fetchPage = async (paging = {}, from = base) =>
    (await octokit.repos.compareCommitsWithBasehead({ ...repo, basehead: `${from}...${head}`, ...paging })).data
  const first = await fetchPage()
  let listed = first.commits
  if (listed.length < first.total_commits) {
    listed = []
    for (let page = 1; (page - 1) * PAGE_SIZE < first.total_commits; page++) {
      listed.push(...(await fetchPage({ page, per_page: PAGE_SIZE })).commits)
    }
  }
  const commits = new Map(
    listed.map(({ sha, commit, parents }) => [
      sha,
      { message: commit.message, parents: parents.map(({ sha }) => sha) },
    ]),
  )
  if (commits.size < first.total_commits) {
    throw new ApiError(`GitHub listed ${commits.size} of the change's ${first.total_commits} commits.`)
  }
  const additions = new Map<string, AddedBlock[]>()
  const mergeBase = first.merge_base_commit.sha
  const joinsElsewhere = [...commits.values()].some(({ parents }) =>
    parents.some((parent) => parent !== mergeBase && !commits.has(parent)),
  )
  // GitHub names only one merge base. If there is a second, the branch could undo changes of the base and show no
  // difference from the first, so it is compared with the base itself.
  if (joinsElsewhere && mergeBase !== base) {
    const sinceMergeBase = await fetchPage({ per_page: 1 }, mergeBase)
    if (sinceMergeBase.total_commits !== commits.size) return { mergeBase: base, commits, additions }
  }
  for (const { filename, patch, additions: count } of first.files ?? []) {
    const blocks = patch ? blocksOfPatch(patch, count) : count === 0 && hasBinaryName(filename) && []
    if (blocks) additions.set(filename, blocks)
  }
  const paths = (first.files ?? []).flatMap(({ filename, previous_filename }) =>
    [filename, previous_filename ?? []].flat(),
  )
  return { mergeBase, commits, additions, fork: { treeId: first.merge_base_commit.commit.tree.sha, paths } }
}

/** An orphan branch, such as one of built pages, shares no commit with the others, and all of it is new. */
export async function compareUnrelated(api: Api, base: string, head: string): Promise<CommitRange> {
  try {
    return await compare(api, base, head)
  } catch (error) {
    if (!/no common ancestor/i.test(messageOf(error))) throw error
    return { mergeBase: EMPTY_TREE_SHA, commits: new Map(), additions: new Map() }
  }
}

/** Undefined for a patch that is not whole, so that the file itself is read instead. */
function blocksOfPatch(patch: string, expectedLines: number): AddedBlock[] | undefined {
  const blocks: AddedBlock[] = []
  let count = 0
  let nextLine = 0
  try {
    for (const { newStart, lines } of parsePatch(patch).flatMap(({ hunks }) => hunks)) {
      let line = newStart
      for (const text of lines) {
        if (text.startsWith('+')) {
          if (line !== nextLine) blocks.push({ line, text: '' })
          blocks.at(-1)!.text += `${text.slice(1).replace(line === 1 ? /^\uFEFF|\r$/g : /\r$/, '')}\n`
          nextLine = line + 1
          count++
        }
        if (text.startsWith('+') || text.startsWith(' ')) line++
      }
    }
  } catch {
    return undefined
  }
  return count === expectedLines ? blocks : undefined
}

export async function parentsOf({ octokit, repo }: Api, sha: string): Promise<string[]> {
  return (await octokit.git.getCommit({ ...repo, commit_sha: sha })).data.parents.map((parent) => parent.sha)
}

export async function defaultBranch(api: Api): Promise<{ name: string; tip: string }> {
  type Answer = { defaultBranchRef: { name: string; target: { oid: string } } | null }
  const { defaultBranchRef } = await query<Answer>(api, 'contents: read', 'defaultBranchRef { name target { oid } }')
  if (!defaultBranchRef) throw new ApiError('The repository is empty: it has no default branch to read.')
  return { name: defaultBranchRef.name, tip: defaultBranchRef.target.oid }
}

export async function branchTip({ octokit, repo }: Api, name: string): Promise<string> {
  return (await octokit.git.getRef({ ...repo, ref: `heads/${name}` })).data.object.sha
}
