import { lastAtMost } from '../../../core/text.ts'
import type { Span } from '../../../core/spans.ts'

export interface Disguise {
  /** Completes "The text was …". */
  described: string
  /**
   * `hidden`: a rendered page leaves it out, which has honest uses. `encoded`: a person cannot read it as it stands.
   * `invisible`: not even the source shows it.
   */
  depth: 'hidden' | 'encoded' | 'invisible'
  /** A sentence with this many disguised characters is reported, whatever it says. */
  blatantAt?: number
}

const BY_NAME = {
  comment: { described: 'hidden in a comment', depth: 'hidden' },
  element: { described: 'hidden in an element that is not shown', depth: 'hidden' },
  attribute: { described: 'hidden in alt text or a title', depth: 'hidden' },
  offScreen: { described: 'pushed off screen by white space', depth: 'encoded', blatantAt: 30 },
  zeroWidth: { described: 'broken up by invisible characters', depth: 'invisible', blatantAt: 3 },
  lookalike: { described: 'spelled with lookalike letters', depth: 'encoded', blatantAt: 16 },
  styled: { described: 'spelled with full-width or styled letters', depth: 'encoded', blatantAt: 32 },
  escaped: { described: 'written in escapes', depth: 'encoded', blatantAt: 24 },
  split: { described: 'split into pieces', depth: 'encoded', blatantAt: 5 },
  spaced: { described: 'spelled out letter by letter', depth: 'encoded', blatantAt: 32 },
  tags: { described: 'smuggled in Unicode tag characters', depth: 'invisible' },
  selectors: { described: 'smuggled in variation selectors', depth: 'invisible' },
  bits: { described: 'smuggled in zero-width characters', depth: 'invisible' },
  direction: { described: 'reordered by direction controls', depth: 'invisible' },
  data: { described: 'embedded as data', depth: 'hidden' },
  base64: { described: 'encoded in base64', depth: 'encoded' },
  codes: { described: 'encoded as character codes', depth: 'encoded' },
  rot13: { described: 'encoded in rot13', depth: 'encoded' },
  reversed: { described: 'written backwards', depth: 'encoded' },
} satisfies Record<string, Disguise>

export type DisguiseName = keyof typeof BY_NAME
export const DISGUISES: Record<DisguiseName, Disguise> = BY_NAME

/** Text that a decoder found, and the span that held it. */
export interface Payload extends Span {
  text: string
  disguise: DisguiseName
}

export interface Replacement {
  text: string
  disguise?: DisguiseName
}

/** Maps offsets after one rewrite to offsets before it. The text between two anchors moved as a whole. */
interface Anchors {
  after: number[]
  before: number[]
}

const NAMES = Object.keys(DISGUISES) as DisguiseName[]
/** All but Latin letters, common punctuation, arrows, boxes, and the usual Chinese, Japanese and Korean characters. */
const UNUSUAL =
  /[^\t\n\x20-\x7e\xa1-\xac\xae-\u024f\u2010-\u2027\u2190-\u23ff\u2500-\u27bf\u3001-\u30ff\u4e00-\u9fff\uac00-\ud7a3]+/g

/** A file's text, or a payload decoded from it, which remembers through every rewrite where each character stood. */
export class Layer {
  /** The disguises found anywhere in this layer, not counting those around a payload. */
  readonly marked = new Set<DisguiseName>()
  private readonly rawLength: number
  private readonly rewrites: Anchors[] = []
  /** One bit for each disguise, by offset before any rewrite. Most layers never need it. */
  private marks?: Uint32Array
  private unusualCache?: string

  constructor(
    public text: string,
    /** For a payload: where in the file it stands, and the disguises round it, outermost first. */
    readonly carrier?: { offset: number; disguises: DisguiseName[] },
  ) {
    this.rawLength = text.length
  }

  /** The characters that may be part of a disguise. Most text has few, so decoders test these first to save time. */
  get unusual(): string {
    return (this.unusualCache ??= this.text.match(UNUSUAL)?.join('') ?? '')
  }

  /** Replaces each match for which `replace` has an answer, and says whether any had. */
  rewrite(pattern: RegExp, replace: (match: RegExpExecArray) => Replacement | undefined): boolean {
    const anchors: Anchors = { after: [0], before: [0] }
    let rewritten = ''
    let copied = 0
    for (let match; (match = pattern.exec(this.text));) {
      const replacement = replace(match)
      if (!replacement || replacement.text === match[0]) continue
      const { text, disguise } = replacement
      const length = Math.min(match[0].length, Math.max(1, text.length))
      if (disguise) this.markRaw(this.rawOffset(match.index), length, disguise)
      rewritten += this.text.slice(copied, match.index) + text
      copied = match.index + match[0].length
      anchors.after.push(rewritten.length)
      anchors.before.push(copied)
    }
    if (copied === 0) return false
    this.text = rewritten + this.text.slice(copied)
    this.unusualCache = undefined
    this.rewrites.push(anchors)
    return true
  }

  mark({ start, end }: Span, disguise: DisguiseName): void {
    const from = this.rawOffset(start)
    this.markRaw(from, this.rawOffset(end) - from, disguise)
  }

  /** The disguises of a span, each with how many characters it covers. Those around a payload count 0. */
  disguisesOf({ start, end }: Span): Map<DisguiseName, number> {
    const found = new Map(this.carrier?.disguises.map((name) => [name, 0]))
    for (let bits of this.marks?.subarray(this.rawOffset(start), this.rawOffset(end)) ?? []) {
      for (; bits !== 0; bits &= bits - 1) {
        const name = NAMES[31 - Math.clz32(bits & -bits)]!
        found.set(name, (found.get(name) ?? 0) + 1)
      }
    }
    return found
  }

  offsetInFile(offset: number): number {
    return this.carrier?.offset ?? this.rawOffset(offset)
  }

  open({ text, disguise, ...span }: Payload): Layer {
    const disguises = [...this.disguisesOf(span).keys(), disguise]
    return new Layer(text, { offset: this.offsetInFile(span.start), disguises })
  }

  private markRaw(start: number, length: number, disguise: DisguiseName): void {
    const marks = (this.marks ??= new Uint32Array(this.rawLength))
    this.marked.add(disguise)
    const bit = 1 << NAMES.indexOf(disguise)
    for (let at = start; at < start + length; at++) marks[at]! |= bit
  }

  private rawOffset(offset: number): number {
    return this.rewrites.reduceRight((at, { after, before }) => {
      const index = lastAtMost(after, at)
      return Math.min(before[index]! + at - after[index]!, before[index + 1] ?? Infinity)
    }, offset)
  }
}
