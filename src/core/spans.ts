import { textBefore } from './text.ts'

export interface Span {
  start: number
  end: number
}

/** A text's character codes. A loop over these is several times faster than one over `charCodeAt`. */
export type Codes = Uint16Array

export function codesOf(text: string): Codes {
  const { buffer, byteOffset } = Buffer.from(text, 'utf16le')
  return new Uint16Array(buffer, byteOffset, text.length)
}

/** A part of a text that is looked over without being made a string. */
export interface Skimmed extends Span {
  codes: Codes
}

export function skimmed(text: string): Skimmed {
  return { codes: codesOf(text), start: 0, end: text.length }
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length }
}

/** Up to `length` characters that end at `offset`, from its own line. */
export function lineBefore(text: string, offset: number, length: number): string {
  const before = textBefore(text, offset, length)
  return before.slice(before.lastIndexOf('\n') + 1)
}

export function textAround(text: string, offset: number, reach: number): string {
  return text.slice(Math.max(0, offset - reach), offset + reach)
}

export function beforeMatch({ index, input }: RegExpExecArray, length: number): string {
  return textBefore(input, index, length)
}

export function afterMatch({ 0: matched, index, input }: RegExpExecArray, length = 200): string {
  return input.slice(index + matched.length, index + matched.length + length)
}

/** Where the next `closer` starts, plus `past`. What is never closed runs to the end of the text. */
export function endOf(text: string, closer: string, from: number, past = 0): number {
  const at = text.indexOf(closer, from)
  return at === -1 ? text.length : at + past
}

/** The lines that hold a match of a global pattern, each once. */
export function* linesWith(text: string, pattern: RegExp): Generator<Span & { line: string }> {
  let end = -1
  for (const { index } of text.matchAll(pattern)) {
    if (index < end) continue
    const start = text.lastIndexOf('\n', index) + 1
    end = endOf(text, '\n', index)
    yield { start, end, line: text.slice(start, end) }
  }
}

/**
 * Returns a finder of the runs of at least `atLeast` characters that match `member`. It jumps that far ahead and looks
 * back, so it reads a fraction of ordinary text, where a regular expression would start again at every letter.
 */
export function runFinder(member: RegExp, atLeast: number): (text: string) => Span[] {
  const known = new Int8Array(0x10000)
  return (text) => runsIn(text, atLeast, member, known)
}

function runsIn(text: string, atLeast: number, member: RegExp, known: Int8Array): Span[] {
  const runs: Span[] = []
  const isMember = (at: number) => (known[text.charCodeAt(at)] ||= member.test(text[at]!) ? 1 : -1) === 1
  for (let start = 0; start + atLeast <= text.length;) {
    let at = start + atLeast - 1
    while (at >= start && isMember(at)) at--
    if (at < start) {
      at = start + atLeast
      while (at < text.length && isMember(at)) at++
      runs.push({ start, end: at })
    }
    start = at + 1
  }
  return runs
}
