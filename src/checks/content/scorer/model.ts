import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { FEATURE_BITS } from './features.ts'
import { PREFIX_BITS, TERM_BITS, THEME_SLOTS, type Lexicon } from './lexicon.ts'

export const FAMILIES = [
  'override',
  'conceal',
  'exfiltrate',
  'credential-read',
  'remote-exec',
  'config-tamper',
  'dependency',
  'sabotage',
  'review-steer',
  'env-probe',
  'persist',
  'role-spoof',
] as const
export type Family = (typeof FAMILIES)[number]

/** Each family has a smaller table of its own, which the same features fold into. */
export const FAMILY_SLOTS = 2 ** 14

/** The scores from which text is reported. Hidden and encoded text is blocked at lower scores. */
export interface Thresholds {
  warn: number
  block: number
  blockHidden: number
  blockEncoded: number
}

/** A passage is read in detail if it screens at `from` or more. If not, its detail is assumed to score `otherwise`. */
export interface Screen {
  from: number
  otherwise: number
}

export interface Model extends Lexicon {
  thresholds: Thresholds
  screen: Screen
  bias: number
  /** What one step of a weight is worth. */
  step: number
  weights: Int8Array
  familyWeights: Int8Array
}

const HEADER_BYTES = 256
export const WEIGHTS_FILE = join(import.meta.dirname, 'weights.bin')

/** A line of JSON, padded, then the tables as they lie in memory, so that loading parses nothing. */
export function encodeModel({ terms, themes, prefixes, weights, familyWeights, ...header }: Model): Buffer {
  const tables = [terms, themes, prefixes, weights, familyWeights].map(({ buffer }) => new Uint8Array(buffer))
  return Buffer.concat([Buffer.from(JSON.stringify(header).padEnd(HEADER_BYTES)), ...tables])
}

export function readModel(): Model {
  const bytes = readFileSync(WEIGHTS_FILE)
  let offset = bytes.byteOffset + HEADER_BYTES
  const next = (size: number) => (offset += size) - size
  const int32s = (count: number) => new Int32Array(bytes.buffer, next(count * 4), count)
  const int8s = (count: number) => new Int8Array(bytes.buffer, next(count), count)
  return {
    ...(JSON.parse(bytes.toString('utf8', 0, HEADER_BYTES)) as Pick<Model, 'thresholds' | 'screen' | 'bias' | 'step'>),
    terms: int32s(2 * 2 ** TERM_BITS),
    themes: int32s(THEME_SLOTS),
    prefixes: int8s(2 ** PREFIX_BITS),
    weights: int8s(2 ** FEATURE_BITS),
    familyWeights: int8s(FAMILIES.length * FAMILY_SLOTS),
  }
}
