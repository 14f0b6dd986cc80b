import DataLoader from 'dataloader'
import { folderOf, nameOf } from '../../core/paths.ts'
import { byteAllowance, kindOfGitMode, type Entry, type Tree, type Unreadable } from '../../core/tree.ts'
import { getOrInsert } from '../../core/values.ts'
import { blobReader } from './blobs.ts'
import { ApiError, gaveUp, type Api } from './client.ts'
import { query } from './graphql.ts'
import { areFilesOf, isFolder, isTree, type Item } from './tree-ids.ts'

/** Git's id for a folder with nothing in it. */
export const EMPTY_TREE_SHA = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'

// GraphQL times out on very large answers.
const MAX_BATCH_FOLDERS = 1000
const MAX_BATCH_ENTRIES = 20_000

/** What a commit's entries are likely to be, and the id of its tree, which tells whether they are. */
export interface Guess {
  entries: Tree['entries']
  treeId: string
}

/** A right guess saves listing the commit. */
export type TreeReader = (commitSha: string, guess?: Guess) => Promise<Tree>

function filesAmong(items: Item[], prefix = ''): Entry[] {
  return items
    .filter((item) => !isFolder(item))
    .map(({ path, mode, sha: id, size }) => {
      const { kind, executable } = kindOfGitMode(mode)
      return { path: prefix + path, id, size, kind, executable }
    })
}

/** Opens commits as trees. They share their requests, so a folder or file that two of them hold is fetched once. */
export function treeReader(api: Api): TreeReader {
  const readBlob = blobReader(api)
  const list = fileLister(api)

  const allow = byteAllowance()
  const refusals = new Map<string, Unreadable | undefined>()
  const read: Tree['read'] = async ({ kind, id, size = 0 }, { optional = false } = {}) => {
    if (kind === 'submodule') return { unreadable: 'it is a submodule' }
    if (!refusals.has(id!)) refusals.set(id!, allow(size))
    return refusals.get(id!) ?? readBlob({ id: id!, size }, optional)
  }

  const open = async (sha: string, guess?: Guess): Promise<Tree> => {
    if (guess && areFilesOf([...guess.entries.values()], guess.treeId)) return { entries: guess.entries, read }
    const entries = new Map<string, Entry>()
    for (const entry of await list(sha)) entries.set(entry.path, entry)
    return { entries, read }
  }
  const opened = new Map<string, Promise<Tree>>()
  return (sha, guess) => getOrInsert(opened, sha, () => open(sha, guess))
}

/** One request lists most commits. Where GitHub cuts it short, only the folders that are not yet known are asked for. */
function fileLister(api: Api): (commitSha: string) => Promise<Entry[]> {
  let batchSize = MAX_BATCH_FOLDERS
  let lastRound: Promise<unknown> = Promise.resolve()
  const listInBatches = async (ids: readonly string[]) => {
    const size = batchSize
    const batches = Array.from({ length: Math.ceil(ids.length / size) }, (_, at) =>
      ids.slice(at * size, (at + 1) * size),
    )
    return (await Promise.all(batches.map((batch) => listFolders(api, batch)))).flat()
  }
  const folders = new DataLoader<string, Item[]>((ids) => (lastRound = listInBatches(ids)), {
    // A round waits for the one before, so that the commits go down their trees together.
    batchScheduleFn: (dispatch) => void Promise.allSettled([lastRound]).then(() => setImmediate(dispatch)),
  })
  // Commits share the entries of a folder that they have in common.
  const known = new Map<string, Promise<Entry[]>>()
  const filesUnder = async (items: Item[], prefix: string): Promise<Entry[]> => {
    const nested = items
      .filter(isFolder)
      .map(({ path, sha }) =>
        getOrInsert(known, `${sha} ${prefix}${path}`, async () =>
          filesUnder(await folders.load(sha), `${prefix}${path}/`),
        ),
      )
    return filesAmong(items, prefix).concat((await Promise.all(nested)).flat())
  }
  const whole = new Set<string>()
  /** Undefined for a listing that is cut short. GitHub does not promise where, so each folder in it is checked. */
  const listAtOnce = async (sha: string) => {
    const { tree, truncated } = (await api.octokit.git.getTree({ ...api.repo, tree_sha: sha, recursive: 'true' })).data
    if (!truncated) return filesAmong(tree)
    for (const { id, items } of foldersIn(tree, ({ sha }) => !whole.has(sha))) {
      if (!isTree(items, id)) continue
      whole.add(id)
      folders.prime(id, items)
    }
    // The folders that were listed are the only guide to how large the others are.
    const wholeCount = tree.filter(({ sha }) => whole.has(sha)).length
    batchSize = Math.min(MAX_BATCH_FOLDERS, Math.ceil((MAX_BATCH_ENTRIES * (wholeCount + 1)) / (tree.length + 1)))
    return undefined
  }

  return async (sha) =>
    sha === EMPTY_TREE_SHA ? [] : ((await listAtOnce(sha)) ?? filesUnder(await listFolder(api, sha), ''))
}

/** Each wanted folder of a recursive listing, with as many of its items as the listing holds. */
function foldersIn(listing: Item[], isWanted: (folder: Item) => boolean) {
  const wanted = listing.filter((item) => isFolder(item) && isWanted(item))
  const byPath = new Map(wanted.map(({ path, sha }) => [path, { id: sha, items: [] as Item[] }]))
  for (const { path, mode, type, sha, size } of listing) {
    byPath.get(folderOf(path))?.items.push({ path: nameOf(path), mode, type, sha, size })
  }
  return byPath.values()
}

/** A batch that GitHub gives up on is halved. A folder that does not come back whole is left to REST. */
async function listFolders(api: Api, ids: string[]): Promise<Item[][]> {
  type Listed = { entries?: (Omit<Item, 'mode'> & { mode: number })[] | null } | null
  const asked = '... on Tree { entries { path: name mode type sha: oid size } }'
  const fields = ids.map((id, at) => `t${at}: object(oid: ${JSON.stringify(id)}) { ${asked} }`)
  const listed = await query<Record<string, Listed>>(api, 'contents: read', fields.join(' ')).catch(
    (error: unknown) => {
      if (!gaveUp(error)) throw error
    },
  )
  if (!listed && ids.length > 1) {
    const half = Math.ceil(ids.length / 2)
    return [...(await listFolders(api, ids.slice(0, half))), ...(await listFolders(api, ids.slice(half)))]
  }
  return Promise.all(
    ids.map(async (id, at) => {
      const items = (listed?.[`t${at}`]?.entries ?? []).map((item) => ({ ...item, mode: item.mode.toString(8) }))
      return isTree(items, id) ? items : listFolder(api, id)
    }),
  )
}

async function listFolder({ octokit, repo }: Api, sha: string): Promise<Item[]> {
  const { tree, truncated } = (await octokit.git.getTree({ ...repo, tree_sha: sha })).data
  if (truncated) throw new ApiError(`The folder with tree id ${sha} holds more entries than GitHub will list.`)
  return tree
}
