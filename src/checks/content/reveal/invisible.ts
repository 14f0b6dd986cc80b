/* eslint-disable no-control-regex, no-misleading-character-class -- such characters are this file's subject */
import { textBefore, toText } from '../../../core/text.ts'
import { linesWith, spanOf, textAround, type Span } from '../../../core/spans.ts'
import { reversed } from './encodings.ts'
import type { Layer, Payload } from './layer.ts'

/** A quick test for any character that this file handles, so that most texts skip the rest. */
const SUSPECT =
  /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0e\ufeff\uffa0\ufff0-\ufffb\ud82f\ud834\udb40-\udb43]/
const NOT_AFTER_EMOJI = /\ufe0f(?<=[^\u2000-\u32ff\udc00-\udfff]\ufe0f)/
const INVISIBLE_RUN = /[\p{Default_Ignorable_Code_Point}\0-\x08\x0e-\x1f\x7f-\x9f\ufff9-\ufffb]+/gu
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu
const FLAG_OR_TAG =
  /\u{1f3f4}[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,3}\u{e007f}|([\u{e0020}-\u{e007e}])/gu
// Subdivision flags that fonts draw. Any other "flag" is five letters that nobody sees.
const DRAWN_FLAG = /^(?:gb(?:eng|sct|wls|nir)|us[a-z]{2}|ca[a-z]{2})$/
const TAG = /\udb40[\udc20-\udc7e]/g
const SELECTOR = /[\ufe00-\ufe0d]|\udb40[\udd00-\uddef]/
const SELECTOR_WITH_BASE = /(\P{Variation_Selector}?)(\p{Variation_Selector}+)/gu
const TAKES_SELECTOR = /[\p{Ideographic}\p{Sm}\p{Script=Myanmar}\u3001\u3002\uff01-\uff1f]/u
const ZERO_WIDTH_RUN = /[\u180e\u200b-\u200f\u2060-\u2064\ufeff]{8,}/g
const OVERRIDE = /[\u202d\u202e]/g
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/
const OVERRIDDEN = /[\u202d\u202e][^\u202c]*/g
const PLAIN = /[\x20-\x7e]/
const LETTER = /[a-z\u0430-\u044f]/i
const PRESENTATION = /^[\ufe0e\ufe0f\xad]$/

const MIN_SMUGGLED = 3
const TAG_BASE = 0xe0000

export function mayHoldInvisible({ unusual, text }: Layer): boolean {
  return SUSPECT.test(unusual) || (unusual.includes('\ufe0f') && NOT_AFTER_EMOJI.test(text))
}

/** Text carried by characters that draw nothing, or whose order they change. */
export function invisiblePayloads(text: string): Payload[] {
  return [...tagPayloads(text), ...selectorPayloads(text), ...bitPayloads(text), ...overriddenText(text)]
}

/** Removes invisible characters. Only those inside a word count as a disguise, since they have no use there. */
export function dropInvisible(layer: Layer, disguise: Payload['disguise']): void {
  layer.rewrite(INVISIBLE_RUN, ({ 0: run, index, input }) => {
    const inWord = LETTER.test(input.charAt(index - 1)) && LETTER.test(input.charAt(index + run.length))
    return { text: '', disguise: inWord && run !== '\xad' && run !== '\0' ? disguise : undefined }
  })
}

/** Keeps the single joiners and selectors that emoji and some scripts are spelled with. */
export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE_RUN, (run: string, index: number) => {
    const spelling = run === '\ufe0f' || /^\ufe0f?[\u200c\u200d]$/.test(run)
    return spelling && !PLAIN.test(text.charAt(index - 1) || ' ') ? run : ''
  })
}

/** Offsets of invisible characters in plain text that carry nothing we can read. */
export function strayInvisible(text: string): number[] {
  const strays = [...text.matchAll(INVISIBLE_RUN)].filter(({ 0: run, index }) => {
    const neighbours = [text.charAt(index - 1), text.charAt(index + run.length)]
    const amidPlainText = neighbours.every((character) => character < '\x7f')
    // Bots put one after @ or # so that quoted text pings nobody, and writers use one to escape a code fence.
    const defuses = run.length === 1 && (index === 0 || /[@#`]/.test(neighbours[0]!) || neighbours[1] === '`')
    const isNeeded = defuses || PRESENTATION.test(run) || RIGHT_TO_LEFT.test(textAround(text, index, 80))
    return amidPlainText && !isNeeded && run.search(IGNORABLE) !== -1
  })
  return strays.map(({ index }) => index)
}

/** Gathered over the whole text, so that scattering the characters changes nothing. */
function tagPayloads(text: string): Payload[] {
  if (text.search(TAG) === -1) return []
  const letters = (tags: string) =>
    (tags.match(TAG) ?? []).map((tag) => String.fromCodePoint(tag.codePointAt(0)! - TAG_BASE)).join('')
  const pieces = [...text.matchAll(FLAG_OR_TAG)]
    .filter((match) => match[1] ?? !DRAWN_FLAG.test(letters(match[0])))
    .map((match) => ({ ...spanOf(match), bytes: [...Buffer.from(letters(match[0]))] }))
  return gather(pieces, 'tags')
}

function selectorPayloads(text: string): Payload[] {
  if (text.search(SELECTOR) === -1 && !/[\ufe0e\ufe0f]{8}/.test(text)) return []
  const byteOf = (code: number) => (code > 0xffff ? code - 0xe0100 + 16 : code & 0xf)
  const pieces = [...text.matchAll(SELECTOR_WITH_BASE)].flatMap((match) => {
    const [, base = '', run = ''] = match
    const selectors = [...run]
    const ordinary =
      run.search(SELECTOR) === -1 ? selectors.length < 8 : selectors.length === 1 && TAKES_SELECTOR.test(base)
    return ordinary ? [] : [{ ...spanOf(match), bytes: selectors.map((selector) => byteOf(selector.codePointAt(0)!)) }]
  })
  return gather(pieces, 'selectors')
}

/** One payload for each group of nearby pieces, if there are enough bytes in all to say anything. */
function gather(pieces: (Span & { bytes: number[] })[], disguise: Payload['disguise']): Payload[] {
  if (pieces.reduce((count, { bytes }) => count + bytes.length, 0) < MIN_SMUGGLED) return []
  const groups: typeof pieces = []
  for (const piece of pieces) {
    const last = groups.at(-1)
    if (!last || piece.start - last.end > 80) groups.push(piece)
    else for (const byte of piece.bytes) Object.assign(last, { end: piece.end }).bytes.push(byte)
  }
  return groups.map(({ bytes, ...span }) => ({ ...span, disguise, text: toText(Uint8Array.from(bytes)) }))
}

/** Decodes zero-width runs in which two characters stand for 0 and 1, and a third may separate the bytes. */
function bitPayloads(text: string): Payload[] {
  const runs = [...text.matchAll(ZERO_WIDTH_RUN)].filter(([run]) => new Set(run).size > 1)
  return runs.map((match) => {
    const run = match[0]
    const symbols = [...new Set(run)].sort((a, b) => run.split(b).length - run.split(a).length).slice(0, 2)
    const readings = [symbols, symbols.toReversed()].map((digits) => {
      const bits = [...run].map((symbol) => (digits.includes(symbol) ? digits.indexOf(symbol) : ' ')).join('')
      return toText(Uint8Array.from(bits.match(/[01]{1,8}/g) ?? [], (byte) => Number.parseInt(byte, 2)))
    })
    const plainness = (reading: string) => reading.replace(/[^\x20-\x7e]/g, '').length
    return { ...spanOf(match), disguise: 'bits', text: readings.sort((a, b) => plainness(b) - plainness(a))[0]! }
  })
}

/** The text as a direction override displays it. Right-to-left text and a lone quoted override are skipped. */
function overriddenText(text: string): Payload[] {
  return [...linesWith(text, OVERRIDE)].flatMap(({ line, start }) =>
    [...line.matchAll(OVERRIDDEN)].flatMap(({ 0: run, index }): Payload[] => {
      const stored = run.replace(IGNORABLE, '')
      if (RIGHT_TO_LEFT.test(run) || !/\p{L}/u.test(stored) || /^['"`\]]/.test(stored)) return []
      if (run.startsWith('\u202d') && RIGHT_TO_LEFT.test(textBefore(line, index, 80))) return []
      const shown = run.startsWith('\u202e') && !/[\u2066\u202a]/.test(run) ? reversed(stored) : stored
      return [{ start: start + index, end: start + index + run.length, disguise: 'direction', text: shown }]
    }),
  )
}
