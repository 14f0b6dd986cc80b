import { createHash } from 'node:crypto'
import { closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync, readSync, statSync } from 'node:fs'
import { messageOf } from '../core/errors.ts'
import { sha256 } from '../core/hash.ts'
import { MAX_FILE_BYTES, type Unreadable } from '../core/tree.ts'
import type { Pin } from '../formats/baseline.ts'

export interface DiskFile extends Pin {
  /** For a symlink, its target. Absent for a file too large to judge, which is still hashed. */
  bytes?: Buffer
}

const MAX_HASHED_BYTES = 1024 ** 3

/** Undefined when nothing is there. Never opens a pipe or a device, which could block for ever. */
export function readDiskFile(file: string, { follow = false } = {}): DiskFile | Unreadable | undefined {
  try {
    const stats = follow ? statSync(file) : lstatSync(file)
    const link = stats.isSymbolicLink()
    if (!link && !stats.isFile()) return { unreadable: 'it is not a regular file' }
    if (stats.size > MAX_HASHED_BYTES) return { unreadable: 'it is larger than 1 GiB' }
    if (stats.size > MAX_FILE_BYTES) return { digest: hashInPieces(file) }
    const bytes = link ? readlinkSync(file, 'buffer') : readFileSync(file)
    return { digest: sha256(bytes), of: link ? 'symlink' : undefined, bytes }
  } catch (error) {
    return isMissing(error) ? undefined : { unreadable: messageOf(error) }
  }
}

export function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException
  return code === 'ENOENT' || code === 'ENOTDIR'
}

function hashInPieces(file: string): string {
  const hash = createHash('sha256')
  const piece = Buffer.allocUnsafe(MAX_FILE_BYTES)
  const descriptor = openSync(file, constants.O_RDONLY)
  try {
    for (let size; (size = readSync(descriptor, piece)) > 0;) hash.update(piece.subarray(0, size))
  } finally {
    closeSync(descriptor)
  }
  return hash.digest('hex')
}
