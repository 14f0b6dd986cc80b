import { MAX_FILE_BYTES, TOO_LARGE, type Unreadable } from '../core/tree.ts'

const MAX_TOTAL_BYTES = 128 * 1024 * 1024
const OVER_TOTAL: Unreadable = { unreadable: 'one run reads at most 128 MiB in all' }

/** Returns a function that counts a file's size against the limits, and says why if the file may not be read. */
export function byteAllowance(): (size: number) => Unreadable | undefined {
  let left = MAX_TOTAL_BYTES
  return (size) => {
    if (size > MAX_FILE_BYTES) return TOO_LARGE
    if (size > left) return OVER_TOTAL
    left -= size
    return undefined
  }
}
