import { byteAllowance, kindOfGitMode, type Entry, type Tree, type Unreadable } from '../../core/tree.ts'
import { memoize } from '../../core/values.ts'
import { blobReader } from './blobs.ts'
import { ApiError, type Api } from './client.ts'

/** Git's id for a folder with nothing in it. */
export const EMPTY_TREE_SHA = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'

/** Opens commits as trees. They share their requests, so a folder or file that two of them hold is fetched once. */
export function treeReader(api: Api): (commitSha: string) => Promise<Tree> {
  const readBlob = blobReader(api)
  const fetchTree = async (sha: string, recursive?: 'true') =>
    (await api.octokit.git.getTree({ ...api.repo, tree_sha: sha, ...(recursive && { recursive }) })).data

  const list: (sha: string) => Promise<Entry[]> = memoize(async (sha) => {
    if (sha === EMPTY_TREE_SHA) return []
    const whole = await fetchTree(sha, 'true')
    const { tree, truncated } = whole.truncated ? await fetchTree(sha) : whole
    if (truncated) throw new ApiError(`The folder with tree id ${sha} holds more entries than GitHub will list.`)
    const entries = tree
      .filter(({ type }) => type !== 'tree')
      .map(({ path, mode, sha: id, size }): Entry => ({ path, id, size, ...kindOfGitMode(mode) }))
    if (!whole.truncated) return entries
    const folders = tree.filter(({ type }) => type === 'tree')
    const nested = await Promise.all(
      folders.map(async ({ path, sha: id }) =>
        (await list(id)).map((entry) => ({ ...entry, path: `${path}/${entry.path}` })),
      ),
    )
    return entries.concat(nested.flat())
  })

  const allow = byteAllowance()
  const refusals = new Map<string, Unreadable | undefined>()
  const read: Tree['read'] = async ({ kind, id, size = 0 }, { optional = false } = {}) => {
    if (kind === 'submodule') return { unreadable: 'it is a submodule' }
    if (!refusals.has(id!)) refusals.set(id!, allow(size))
    return refusals.get(id!) ?? readBlob({ id: id!, size }, optional)
  }

  return memoize(async (sha) => ({ entries: new Map((await list(sha)).map((entry) => [entry.path, entry])), read }))
}
