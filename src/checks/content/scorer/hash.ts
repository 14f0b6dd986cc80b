export const HASH_START = 0x811c9dc5 | 0

/** One step of FNV-1a. */
export function extend(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193)
}

/** A place in a table of `2 ** bits` entries. */
export function slot(hash: number, bits: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - bits)
}

export function combine(first: number, second: number): number {
  return (Math.imul(first ^ (first >>> 13), 0x85ebca6b) + second) | 0
}
