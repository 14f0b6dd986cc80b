import { lastAtMost } from '../../../core/text.ts'
import { DISGUISES, type DisguiseName } from './disguises.ts'

export interface Span {
  start: number
  end: number
}

/** Text that a decoder found, and the span that held it. */
export interface Payload extends Span {
  text: string
  disguise: DisguiseName
}

export interface Replacement {
  text: string
  disguise?: DisguiseName
}

/** Pairs of offsets, after and before one rewrite, between which the text moved as a whole. */
interface Anchors {
  after: number[]
  before: number[]
}

const NAMES = Object.keys(DISGUISES) as DisguiseName[]

/** A file's text, or a payload decoded from it, which remembers through every rewrite where each character stood. */
export class Layer {
  text: string
  /** The disguises found anywhere in it, less its carrier's. */
  readonly marked = new Set<DisguiseName>()
  private readonly rawLength: number
  private readonly rewrites: Anchors[] = []
  /** One bit for each disguise, by offset before any rewrite. Most layers never need it. */
  private marks?: Uint32Array
  private unusualCache?: string

  constructor(
    text: string,
    /** For a payload: where in the file it stands, and the disguises round it, outermost first. */
    readonly carrier?: { offset: number; disguises: DisguiseName[] },
  ) {
    this.text = text
    this.rawLength = text.length
  }

  /** The characters beyond printable ASCII: few or none in most text, and all that several decoders need to look at. */
  get unusual(): string {
    return (this.unusualCache ??= this.text.replace(/[\t\n\x20-\x7e]+/g, ''))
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

  /** The disguises of a span, each with how many of its characters wore it; none are counted for a carrier's. */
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

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length }
}

/** The lines that hold a match of a global pattern, each once. */
export function* linesWith(text: string, pattern: RegExp): Generator<Span & { line: string }> {
  let end = -1
  for (const { index } of text.matchAll(pattern)) {
    if (index < end) continue
    const start = text.lastIndexOf('\n', index) + 1
    const lineEnd = text.indexOf('\n', index)
    end = lineEnd === -1 ? text.length : lineEnd
    yield { start, end, line: text.slice(start, end) }
  }
}
