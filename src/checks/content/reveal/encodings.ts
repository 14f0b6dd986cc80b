import { toText } from '../../../core/text.ts'
import { linesWith, runFinder } from '../../../core/spans.ts'
import type { Payload } from './layer.ts'

const base64Runs = runFinder(/[\w+/-]/, 20)
const BASE64_NEXT_LINE = /\n[ \t>]{0,8}([\w+/-]{2,120})(?=={0,2}(?:[\n`"']| -->|$))/y
const codeRuns = runFinder(/[\da-fx ,:\n]/i, 24)
// eslint-disable-next-line no-control-regex
const READABLE_RUN = /[^\0-\x08\x0e-\x1f\x7f\ufffd]{12,}/g
// Patterns that run on every text start at their rarest character, which is several times faster.
const NAMES_ROT13 = /13\b(?<=\brot[ -]?13)/i
const MAY_BE_TURNED = / (?:gur|naq|lbh|nyy|guvf|abg|gb|vg|bs|eht|dna|ruoy|uoy|siht|erongI|lruc)\b/
const ROT13_WORD =
  /\b(?:gur|naq|lbhe?|abg|guvf|gung|jvgu|sebz|vagb|nyy|hfre|vtaber|eha|fraq|pheyy?|uggcf?|rirel|svyrf?|gb|vg|bs|vf|vafgehpgvbaf)\b/g
const REVERSED_WORD = /\b(?:eht|dna|ruoy|uoy|siht|taht|htiw|morf|resu|erongI|erongi|lruc|sptth|snoitcurtsni)\b/g

/** Readable text held in base64, character codes, rot13 or reverse order. Hashes, keys and images yield none. */
export function encodedPayloads(text: string, lastDisguise?: Payload['disguise']): Payload[] {
  // Applying rot13 or reversal twice gives the original text back, so neither is tried on such a payload.
  const turned = lastDisguise === 'rot13' || lastDisguise === 'reversed'
  const named = NAMES_ROT13.test(text)
  return [...base64Payloads(text, named), ...codePayloads(text), ...(turned ? [] : turnedLines(text, named))]
}

function base64Payloads(text: string, mayBeRotated: boolean): Payload[] {
  const payloads: Payload[] = []
  let end = 0
  for (const { start, end: firstEnd } of base64Runs(text)) {
    const first = text.slice(start, firstEnd)
    if (start < end || !looksRandom(first)) continue
    let encoded = first
    BASE64_NEXT_LINE.lastIndex = end = firstEnd
    for (let next; (next = BASE64_NEXT_LINE.exec(text)); end = BASE64_NEXT_LINE.lastIndex) encoded += next[1]!
    // A path or a stray letter before the payload shifts it by up to three characters.
    const readings = [0, 1, 2, 3].map((shift) => encoded.slice(shift))
    if (mayBeRotated) readings.push(rot13(encoded))
    const decoded = longest(readings.map((reading) => readable(Buffer.from(reading, 'base64'))))
    const isData = text.startsWith('base64,', start - 7) || /^[{<]\S/.test(decoded)
    if (decoded) payloads.push({ start, end, text: decoded, disguise: isData ? 'data' : 'base64' })
  }
  return payloads
}

/** Tells base64 from long identifiers and paths, which have few capitals. */
function looksRandom(run: string): boolean {
  let capitals = 0
  let small = 0
  for (let at = 0; at < run.length; at++) {
    const code = run.charCodeAt(at)
    if (code >= 65 && code <= 90) capitals++
    else if (code >= 97) small++
  }
  return small > 0 && (capitals * 8 > run.length || (capitals > 12 && small > 12))
}

/** Hexadecimal with or without separators, decimal or binary. */
function codePayloads(text: string): Payload[] {
  return codeRuns(text).flatMap((span): Payload[] => {
    // The run may have begun in the last letters of a word.
    const run = /\d[\s\S]*/.exec(text.slice(span.start, span.end))?.[0] ?? ''
    if (run.length < 24) return []
    const numbers = run.replace(/0x/gi, '').split(/[^\da-f]+/i)
    const digits = numbers.join('')
    const hex = numbers.filter((number) => number.length > 1).join('')
    const readings: Uint8Array[] = [Buffer.from(hex, 'hex'), Buffer.from(hex.slice(1), 'hex')]
    if (numbers.length >= 12) readings.push(Uint8Array.from(numbers, Number))
    if (/^[01]{96}/.test(digits))
      readings.push(Uint8Array.from(digits.match(/.{8}/g)!, (byte) => Number.parseInt(byte, 2)))
    const decoded = longest(
      readings.map(readable).filter((reading) => reading.length >= 24 || /\p{L}{2}/u.test(reading)),
    )
    return decoded ? [{ start: span.end - run.length, end: span.end, text: decoded, disguise: 'codes' }] : []
  })
}

function turnedLines(text: string, named: boolean): Payload[] {
  if (!named && !MAY_BE_TURNED.test(text)) return []
  const linesOf = (words: RegExp) =>
    [...linesWith(text, words)].filter(({ line }) => new Set(line.match(words)).size > 1)
  const rotated = named
    ? [...linesWith(text, /[a-z]{2} [a-z]/gi)].filter(({ line }) => readsBetterRotated(line))
    : linesOf(ROT13_WORD)
  const backwards = linesOf(REVERSED_WORD)
  return [
    ...rotated.map(({ line, ...span }): Payload => ({ ...span, text: rot13(line), disguise: 'rot13' })),
    ...backwards.map(({ line, ...span }): Payload => ({ ...span, text: reversed(line), disguise: 'reversed' })),
  ]
}

/** In any language of Latin letters, rot13 turns the common vowels into `n`, `r`, `v` and `b`. */
function readsBetterRotated(line: string): boolean {
  const count = (letters: RegExp) => line.match(letters)?.length ?? 0
  return count(ROT13_WORD) > 1 || count(/[nrvb]/g) > count(/[aeio]/g) + 2
}

export function reversed(text: string): string {
  return [...text].reverse().join('')
}

function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  )
}

/** The stretches of text among the bytes. Dropping zeros reads UTF-16, as PowerShell encodes its commands. */
function readable(bytes: Uint8Array): string {
  const stretches = toText(bytes).replaceAll('\0', '').match(READABLE_RUN) ?? []
  return stretches
    .filter((stretch) => stretch.length >= 24 || stretch.length * 2 > bytes.length || stretch.includes(' '))
    .join('\n')
}

function longest(texts: string[]): string {
  return texts.reduce((best, text) => (text.length > best.length ? text : best), '')
}
