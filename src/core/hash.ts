// Loaded at the first call: most hook calls hash nothing, and the module is slow to load.
const createHash = (algorithm: string) => process.getBuiltinModule('node:crypto').createHash(algorithm)

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex')
}

/** Whether these bytes are the git blob with this id. */
export function isBlob(bytes: Uint8Array, id = ''): boolean {
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1')
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id
}

export const HASH_START = 0x811c9dc5 | 0

/** One step of FNV-1a. */
export function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193)
}

/** Shows damage to a text, and costs far less to load than SHA-256. It is no defence against forgery. */
export function checksum(text: string): number {
  let hash = HASH_START
  for (let at = 0; at < text.length; at++) hash = extend(hash, text.charCodeAt(at))
  return hash
}
