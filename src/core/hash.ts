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
