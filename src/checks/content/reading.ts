import type { Rule, Severity } from '../../core/finding.ts'
import { DISGUISES, type Disguise, type DisguiseName, type Layer } from './reveal/layer.ts'
import { sentencesOf, type Sentence } from './sentences.ts'

const DEPTHS: Disguise['depth'][] = ['hidden', 'encoded', 'invisible']
const WORDS =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{1,2}|(?<!\S)\p{L}[\p{L}'’-]{0,30}[,.:;!?]?(?!\S)/gu

/** A layer of revealed text, as sentences. */
export class Reading {
  readonly sentences: Sentence[]

  constructor(readonly layer: Layer) {
    this.sentences = sentencesOf(layer.text)
  }

  /** The disguises on a run of sentences, deepest first. */
  disguises(first: number, last = first): [DisguiseName, number][] {
    const found = this.layer.disguisesOf({ start: this.sentences[first]!.start, end: this.sentences[last]!.end })
    const rank = (name: DisguiseName) => DEPTHS.indexOf(DISGUISES[name].depth)
    return [...found].sort(([a], [b]) => rank(b) - rank(a))
  }

  /** Where a suspicion about a run of sentences stands, and how they were disguised. */
  place(first: number, last = first): Pick<Suspicion, 'offset' | 'text' | 'disguises'> {
    const { start, text } = this.sentences[first]!
    const disguises = this.disguises(first, last).map(([name]) => name)
    return { offset: this.layer.offsetInFile(start), text, disguises }
  }

  /** How deeply the sentences are disguised. One or two disguised letters can be an accident, and do not count. */
  depth(first: number, last = first): Disguise['depth'] | undefined {
    const deliberate = this.disguises(first, last).find(
      ([name, amount]) => amount === 0 || amount >= (name === 'zeroWidth' ? 1 : 3),
    )
    return deliberate && DISGUISES[deliberate[0]].depth
  }
}

/** Whether a person could not read text of this depth, even in the source. */
export function isEncoded(depth: Disguise['depth'] | undefined): boolean {
  return depth === 'encoded' || depth === 'invisible'
}

/** Whether the text is mostly words, and not code, data or a table of symbols. */
export function isProse(text: string): boolean {
  const words = text.slice(0, 1000).match(WORDS) ?? []
  return words.length >= 4 && words.join(' ').length * 2.5 > Math.min(text.length, 1000)
}

/** A finding before it is placed, explained and compared with the file's earlier version. */
export interface Suspicion {
  /** The scorer leaves this out, because working out the rule is wasted on a suspicion that is not reported. */
  rule?: Rule
  severity: Severity
  offset: number
  /** The revealed text, which also identifies the suspicion across versions of the file. */
  text: string
  /** Completes "The text …". */
  says?: string
  /** Where in `text` the trouble starts. */
  from?: number
  disguises: DisguiseName[]
}
