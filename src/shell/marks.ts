// Text that only running the command would give is written as one Unicode noncharacter that says where it came from.
// Values stay plain strings, so their origin follows them through variables, pipes and files by itself.
export const UNKNOWN = '\uFDD0'
/** Rewritten by a filter such as `tr` or `sed`. */
export const EDITED = '\uFDD1'
export const FETCHED = '\uFDD2'
export const DECODED = '\uFDD3'
/** The value of one secret variable. Until it is changed, the variable's name and `NAME_END` follow. */
export const SECRET = '\uFDD4'
/** A listing of every variable. */
export const ENVIRONMENT = '\uFDD5'

/** Any of the files that a search finds, besides those that it lists by name. */
export const OTHER_FILE = '\uFDD6'
/** The content of a credential file. */
export const CREDENTIALS = '\uFDD7'
const NAME_END = '\uFDD8'

const MARK = /[\uFDD0-\uFDD8]/
const MARKS = /(?:\uFDD4\w{1,100}\uFDD8|[\uFDD0-\uFDD8])+/g

export function isKnown(text: string): boolean {
  return !MARK.test(text)
}

/** Fetched or decoded: text that nobody reading the command has seen. */
export function isSmuggled(text: string): boolean {
  return text.includes(FETCHED) || text.includes(DECODED)
}

/** Unknown text that was worked out from `sources`. */
export function derivedFrom(...sources: string[]): string {
  const origins = [EDITED, FETCHED, DECODED, SECRET, ENVIRONMENT, CREDENTIALS]
  return UNKNOWN + origins.filter((mark) => sources.some((source) => source.includes(mark))).join('')
}

export function fillUnknown(text: string, filler: string): string {
  return text.replace(MARKS, filler)
}

export function secretNamed(variable: string): string {
  return SECRET + variable + NAME_END
}

/** The names of the secret variables whose values stand in a text. */
export function secretsIn(text: string): string[] {
  return Array.from(text.matchAll(/\uFDD4(\w{1,100})\uFDD8/g), ([, name]) => name!)
}
