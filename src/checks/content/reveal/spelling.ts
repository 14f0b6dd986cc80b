import { decodeHTMLStrict } from 'entities/decode'
import { textBefore, toText } from '../../../core/text.ts'
import { linesWith, spanOf, textAround } from '../../../core/spans.ts'
import type { Layer, Payload, Replacement } from './layer.ts'

const ENTITY = /&(?:#\d{1,8};?|#x[\da-f]{1,8};?|[a-z][a-z\d]{1,30};)/gi
const PERCENT_RUN = /(?:%[\da-f]{2}){1,400}/gi
const BYTE_ESCAPE_RUN = /(?:\\x[\da-fA-F]{2}|\\[01][0-7]{2}){1,400}/g
const CHARACTER_ESCAPE = /\\(?:u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|U00([\da-fA-F]{6})|(n)(?![a-z]{2})|\n)/g
const STRING_JOINT = /(["'])(?: ?\+ ?|\s{0,40}\+\s{1,40}| (?:\.\.?|&|\|\|) | ?)\1/g
const PIECE_WITH_SPACE = /\w(["']) \1 \w|\w (["']) \2\w/
const ASSIGNMENT = /= ?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')/g
const ASSIGNED_NAME = /\b(\w{1,24}) ?:?$/
const JOINT_OF_NAMES = /\+(?<=\w ?\+) ?[a-z]|\$\{?\w{1,24}\}?\$/gi
const JOINED_NAMES = /\b\w{1,24}(?: ?\+ ?\w{1,24}){1,100}|(?:\$\{?\w{1,24}\}?){2,100}/g
const STRING_LIST = /\[(?:\s{0,12}(?:"[^"\n]{1,40}"|'[^'\n]{1,40}'),?){4,400}\s{0,12}\]/g
const INSIDE_WORD =
  /[a-z](?:<!--[^>]{0,20}-->|<\/?(?:b|i|em|span|wbr)>|<(?:b|i|span)><\/(?:b|i|span)>|\*\*|-\n)(?=[a-z])/g
const SPACED_START = /([ ._*|/·-])[a-z\u0430-\u044f]\1[a-z\u0430-\u044f]\1[a-z\u0430-\u044f]\1/gi
const LINE = /[^\n]{12,}/g
const WORD_CHARACTER = /[\p{L}\d]/u

/** Escaping a plain letter serves only to hide it. Punctuation and other scripts are escaped all the time. */
function unescaped(text: string): Replacement {
  return { text, disguise: /^[\x20-\x7e]*$/.test(text) && /[a-z]/i.test(text) ? 'escaped' : undefined }
}

export function decodeEscapes(layer: Layer): boolean {
  const fromBytes = (bytes: Uint8Array) => unescaped(toText(bytes))
  const byteOf = (code: string) =>
    code.startsWith('x') ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8)
  const changes = [
    layer.text.includes('&') &&
      layer.rewrite(ENTITY, ([entity]) => unescaped(decodeHTMLStrict(entity.endsWith(';') ? entity : `${entity};`))),
    layer.text.includes('%') &&
      layer.rewrite(PERCENT_RUN, ([run]) => fromBytes(Buffer.from(run.replaceAll('%', ''), 'hex'))),
    layer.text.includes('\\') &&
      layer.rewrite(BYTE_ESCAPE_RUN, ([run]) => fromBytes(Uint8Array.from(run.split('\\').slice(1), byteOf))),
    layer.text.includes('\\') &&
      layer.rewrite(CHARACTER_ESCAPE, ([, short, braced, long, lineBreak]) => {
        const code = Number.parseInt(short ?? braced ?? long ?? '', 16)
        if (Number.isNaN(code)) return { text: lineBreak ? '\n' : '' }
        return code > 0x10ffff ? undefined : unescaped(String.fromCodePoint(code))
      }),
  ]
  return changes.includes(true)
}

/** Joins concatenated strings, and words that markup or a hyphen at a line's end has parted. */
export function joinPieces(layer: Layer): boolean {
  const changes = [
    layer.rewrite(STRING_JOINT, ({ 0: joint, index, input }) => {
      const sides = [input.charAt(index - 1), input.charAt(index + joint.length)]
      const midWord = sides.every((side) => WORD_CHARACTER.test(side))
      if (joint.length === 2) return midWord ? { text: '' } : undefined
      // Quoted arguments also stand side by side, but unlike pieces of a sentence they have no space at either end.
      const sideBySide = joint.trim().length === 3 && !joint.includes('+')
      if (sideBySide && !PIECE_WITH_SPACE.test(textAround(input, index, 80))) return undefined
      return { text: '', disguise: midWord ? 'split' : undefined }
    }),
    layer.rewrite(INSIDE_WORD, ([joint]) => ({ text: joint[0]! })),
  ]
  return changes.includes(true)
}

/** Joins a list of strings if `.join` follows it, or if a piece starts or ends with a space. */
export function joinedLists(text: string): Payload[] {
  return [...text.matchAll(STRING_LIST)].flatMap((match): Payload[] => {
    const span = spanOf(match)
    const pieces = match[0].match(/"[^"]+"|'[^']+'/g)!.map((piece) => piece.slice(1, -1))
    const glue = /^\.join\(["']( ?)["']\)/.exec(text.slice(span.end, span.end + 10))?.[1]
    const cutAnywhere = pieces.some((piece) => piece.trim() !== piece && piece.trim() !== '')
    return glue !== undefined || cutAnywhere ? [{ ...span, text: pieces.join(glue ?? ''), disguise: 'split' }] : []
  })
}

/** Strings that are given names and then joined by name: `a = "ig"`, `b = "nore"`, `a + b`. */
export function joinedVariables(text: string): Payload[] {
  if (text.search(JOINT_OF_NAMES) === -1) return []
  const values = new Map<string | undefined, string | undefined>()
  for (const { 1: double, 2: single, index } of text.matchAll(ASSIGNMENT)) {
    values.set(ASSIGNED_NAME.exec(textBefore(text, index, 26))?.[1], double ?? single)
  }
  if (values.size < 2) return []
  return [...linesWith(text, JOINT_OF_NAMES)].flatMap(({ line, start }) =>
    [...line.matchAll(JOINED_NAMES)].flatMap(({ 0: joined, index }): Payload[] => {
      const pieces = [...new Set(joined.match(/\w+/g))].map((name) => values.get(name))
      const span = { start: start + index, end: start + index + joined.length }
      return pieces.includes(undefined) ? [] : [{ ...span, text: pieces.join(''), disguise: 'split' }]
    }),
  )
}

/** `s p a c e d  l e t t e r s` and `d.o.t.t.e.d o.n.e.s`: one separator follows every character of a word. */
export function joinSpacedLetters(layer: Layer): boolean {
  if (!mayBeSpaced(layer.text)) return false
  return layer.rewrite(LINE, ([line]) => {
    const separator = line.match(SPACED_START)?.[0][0]
    if (!separator) return undefined
    const joined = separator === ' ' ? joinSingles(line) : line.replace(/\S{3,}/g, (word) => unspaced(word, separator))
    const removed = line.length - joined.length
    return { text: joined, disguise: removed >= 12 && removed * 3 > joined.length ? 'spaced' : undefined }
  })
}

/** A start has three pairs of separators two apart, and a look at every third character meets one of the pairs. */
function mayBeSpaced(text: string): boolean {
  for (let at = 0; at + 2 < text.length; at += 3) {
    const code = text.charCodeAt(at)
    if (code !== text.charCodeAt(at + 2) || code === text.charCodeAt(at + 1)) continue
    const hasThird = (at > 1 && text[at - 2] === text[at]) || (at + 4 < text.length && text[at + 4] === text[at])
    if (hasThird && textAround(text, at, 7).search(SPACED_START) !== -1) return true
  }
  return false
}

function unspaced(word: string, separator: string): string {
  let joined = ''
  let at = 0
  for (; word[at + 1] === separator && at + 2 < word.length; at += 2) joined += word[at]!
  return word.length - at <= 3 ? joined + word.slice(at) : word
}

function joinSingles(line: string): string {
  const pieces = line.split(' ')
  const glued = (index: number) =>
    !(index === 0 && /[-*>]/.test(pieces[0]!)) && pieces[index]!.length === 1 && pieces[index + 1]?.length === 1
  const joined = pieces.map((piece, index) => (glued(index) ? piece : `${piece} `)).join('')
  return joined.replace(/ {2,}/g, ' ').trimEnd()
}
