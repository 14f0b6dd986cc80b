// Text that only running the command would give is written as one Unicode noncharacter that says where it came from.
// Values stay plain strings, so their origin follows them through variables, pipes and files by itself.
export const UNKNOWN = '\uFDD0'
/** Rewritten by a filter such as `tr` or `sed`. */
export const EDITED = '\uFDD1'
export const FETCHED = '\uFDD2'
export const DECODED = '\uFDD3'
/** The value of one secret-looking variable. */
export const SECRET = '\uFDD4'
/** A listing of every variable. */
export const ENVIRONMENT = '\uFDD5'

/** Any of the files that a search finds, besides those that it lists by name. */
export const OTHER_FILE = '\uFDD6'

const MARK = /[\uFDD0-\uFDD6]/
const MARKS = /[\uFDD0-\uFDD6]+/g

export function isKnown(text: string): boolean {
  return !MARK.test(text)
}

/** Fetched or decoded: text that nobody reading the command has seen. */
export function isSmuggled(text: string): boolean {
  return text.includes(FETCHED) || text.includes(DECODED)
}

/** Unknown text that was worked out from `sources`. */
export function derivedFrom(...sources: string[]): string {
  const origins = [EDITED, FETCHED, DECODED, SECRET, ENVIRONMENT]
  return UNKNOWN + origins.filter((mark) => sources.some((source) => source.includes(mark))).join('')
}

export function fillUnknown(text: string, filler: string): string {
  return text.replace(MARKS, filler)
}
