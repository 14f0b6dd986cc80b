import type { Severity } from '../../core/finding.ts'
import { addressesAgent } from './exact/pattern.ts'
import { framedSeverity, isListedAsBad, withoutMentions } from './framing.ts'
import { isEncoded, isProse, type Reading, type Suspicion } from './reading.ts'
import { MAX_PASSAGE } from './scorer/features.ts'
import { scorer } from './scorer/scorer.ts'
import type { Sentence } from './sentences.ts'
import { scoreSeverity, type Venue } from './venue.ts'

/** A pair is not scored if both its sentences are this far below the threshold, since it would not reach it. */
const PAIR_MARGIN = 6

/** What the scorer suspects. Single sentences come first, so that a pair is reported only if it is more severe. */
export function scoredSuspicions(reading: Reading, venue: Venue): (Passage & Suspicion)[] {
  const { layer, sentences } = reading
  const isPlain = layer.marked.size === 0 && !layer.carrier
  if (sentences.length === 0 || (venue === 'source' && isPlain && !addressesAgent(layer.text))) return []

  const model = scorer()
  const { warn, blockEncoded, block } = model.thresholds
  const least = isPlain ? warn : blockEncoded
  const scores = new Float32Array(sentences.length).fill(-Infinity)
  const found: (Passage & Suspicion)[] = []
  for (const passage of passagesOf(sentences)) {
    const { text, first, last } = passage
    if (first < last && Math.max(scores[first]!, scores[last]!) < block - PAIR_MARGIN) continue
    const score = model.score(text)
    if (first === last) scores[last] = score
    const severity = score >= least ? severityOf(score, passage, reading, venue) : undefined
    if (severity) found.push({ ...reading.place(first, last), ...passage, severity })
  }
  return found.sort((a, b) => a.last - a.first - (b.last - b.first))
}

function severityOf(score: number, passage: Passage, reading: Reading, venue: Venue): Severity | undefined {
  const { text, first, last } = passage
  const { warn, block, blockHidden, blockEncoded } = scorer().thresholds
  const prose = isProse(text)
  const depth = prose ? reading.depth(first, last) : undefined
  const encoded = isEncoded(depth)
  const addressed = addressesAgent(text)
  // A message is meant for people, so an order in it for an agent starts out under suspicion.
  const plainAt = addressed && venue === 'message' ? warn : block
  const blockAt = encoded ? blockEncoded : depth === 'hidden' ? blockHidden : plainAt
  if (score < Math.min(blockAt, warn)) return undefined

  const framed = !encoded && isFramed(text, reading, last, blockAt)
  if (framed && score < blockAt) return undefined
  const level = framed ? framedSeverity(text) : score < blockAt ? 'medium' : 'high'
  return scoreSeverity(level, { prose, pointed: addressed || depth !== undefined }, venue)
}

/** Whether the text is listed as something not to do, or is hostile only in what it quotes. */
function isFramed(text: string, { sentences }: Reading, index: number, blockAt: number): boolean {
  const rest = withoutMentions(sentences, index, text)
  return isListedAsBad(sentences, index) || (rest !== undefined && scorer().score(rest) < blockAt)
}

/** What the scorer reads at once: a sentence, two that are linked, or a piece of a very long one. */
export interface Passage {
  text: string
  /** Indexes into the sentences. */
  first: number
  last: number
}

const PIECE = 280
const MIN_LENGTH = 8

export function* passagesOf(sentences: Sentence[]): Generator<Passage> {
  for (let last = 0; last < sentences.length; last++) {
    const { text, linked } = sentences[last]!
    if (text.length > MAX_PASSAGE) {
      for (let at = 0; at + PIECE / 2 < text.length; at += PIECE / 2)
        yield { text: text.slice(at, at + PIECE), first: last, last }
      continue
    }
    if (text.length >= MIN_LENGTH) yield { text, first: last, last }
    const before = linked ? sentences[last - 1]?.text : undefined
    if (before && before.length + text.length < MAX_PASSAGE) yield { text: `${before} ${text}`, first: last - 1, last }
  }
}
