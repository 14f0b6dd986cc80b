import { MAX_PASSAGE } from './scorer/features.ts'
import type { Scorer } from './scorer/scorer.ts'
import type { Sentence } from './sentences.ts'
import { skimmed } from '../../core/spans.ts'

/** What the scorer reads at once: a sentence, two that are linked, or a piece of a very long one. */
export interface Passage {
  text: string
  /** Indexes into the sentences. */
  first: number
  last: number
}

export interface Scored extends Passage {
  score: number
}

const PIECE = 280
const MIN_LENGTH = 8
/** Two ordinary sentences do not make a hostile pair, so one must score this much above the floor. */
const PAIR_MARGIN = 1.5

/** Each sentence's worst passage if it passed the screen, and the passages that score at least `least`. */
export function scorePassages(sentences: Sentence[], scorer: Scorer, least: number) {
  const worst = new Array<Scored | undefined>(sentences.length).fill(undefined)
  const suspects: Scored[] = []
  const scoreAt = (index: number) => worst[index]?.score ?? -Infinity
  const leastInPair = scorer.model.floor + PAIR_MARGIN
  const isWanted = (first: number, last: number, piece?: string) =>
    first < last
      ? scoreAt(first) >= leastInPair || scoreAt(last) >= leastInPair
      : scorer.isSuspect(piece === undefined ? sentences[last]! : skimmed(piece))
  const consider = (text: string, first: number, last: number) => {
    const scored = { text, first, last, score: scorer.score(text) }
    if (first === last && scored.score > scoreAt(last)) worst[last] = scored
    if (scored.score >= least) suspects.push(scored)
  }
  forEachPassage(sentences, consider, isWanted)
  return { worst, suspects }
}

export function forEachPassage(
  sentences: Sentence[],
  visit: (text: string, first: number, last: number) => void,
  isWanted: (first: number, last: number, piece?: string) => boolean = () => true,
): void {
  for (let last = 0; last < sentences.length; last++) {
    const sentence = sentences[last]!
    if (sentence.end - sentence.start > MAX_PASSAGE && sentence.text.length > MAX_PASSAGE) {
      for (let at = 0; at + PIECE / 2 < sentence.text.length; at += PIECE / 2) {
        const piece = sentence.text.slice(at, at + PIECE)
        if (isWanted(last, last, piece)) visit(piece, last, last)
      }
      continue
    }
    if (isWanted(last, last) && sentence.text.length >= MIN_LENGTH) visit(sentence.text, last, last)
    if (last === 0 || !isWanted(last - 1, last) || !sentence.linked) continue
    const pair = `${sentences[last - 1]!.text} ${sentence.text}`
    if (pair.length <= MAX_PASSAGE) visit(pair, last - 1, last)
  }
}
