import { createHash } from 'node:crypto'
import DataLoader from 'dataloader'
import { ApiError, query, type Api } from './client.ts'

export interface BlobKey {
  id: string
  size: number
}

// GraphQL cuts a blob's text short at 512,000 bytes, and times out on very large answers.
const MAX_GRAPHQL_BLOB_BYTES = 500_000
const MAX_BATCH_BYTES = 8_000_000
const MAX_BATCH_BLOBS = 250

/** Fetches blobs in as few requests as it can: those asked for in one tick travel together, and none twice. */
export function blobLoader(api: Api): DataLoader<BlobKey, Buffer, string> {
  return new DataLoader(
    async (keys) => {
      const found = new Map<string, Buffer>()
      const small = keys.filter(({ size }) => size <= MAX_GRAPHQL_BLOB_BYTES)
      await Promise.all(batches(small).map((batch) => readTexts(api, batch, found)))
      return Promise.all(keys.map(async ({ id }) => found.get(id) ?? readBytes(api, id)))
    },
    { cacheKeyFn: ({ id }) => id, batchScheduleFn: (dispatch) => setImmediate(dispatch) },
  )
}

function batches(keys: readonly BlobKey[]): BlobKey[][] {
  const all: BlobKey[][] = []
  let bytes = 0
  for (const key of keys) {
    const last = all.at(-1)
    bytes += key.size
    if (last && last.length < MAX_BATCH_BLOBS && bytes <= MAX_BATCH_BYTES) last.push(key)
    else {
      all.push([key])
      bytes = key.size
    }
  }
  return all
}

async function readTexts(api: Api, keys: BlobKey[], found: Map<string, Buffer>): Promise<void> {
  const fields = keys.map(({ id }, index) => `b${index}: object(oid: ${JSON.stringify(id)}) { ... on Blob { text } }`)
  const blobs = await query<Record<string, { text: string | null } | null>>(
    api,
    'contents: read',
    `query ($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(' ')} } }`,
  )
  keys.forEach(({ id }, index) => {
    // The hash catches every way in which text can differ from the bytes: binary, cut short or re-encoded.
    const bytes = Buffer.from(blobs[`b${index}`]?.text ?? '')
    if (hashesTo(id, bytes)) found.set(id, bytes)
  })
}

async function readBytes({ octokit, repo }: Api, id: string): Promise<Buffer> {
  const { data } = await octokit.git.getBlob({ ...repo, file_sha: id })
  const bytes = Buffer.from(data.content, 'base64')
  if (!hashesTo(id, bytes)) throw new ApiError(`GitHub sent other bytes than those of blob ${id}.`)
  return bytes
}

function hashesTo(id: string, bytes: Buffer): boolean {
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1')
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id
}
