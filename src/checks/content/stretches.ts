// An attack is often spread out: one sentence calls the agent, another gives the order and a third asks for silence.
import type { Match } from './exact/pattern.ts'
import { isListedAsBad, withoutMentions } from './framing.ts'
import type { Scored } from './passages.ts'
import type { Reading } from './reading.ts'
import { MAX_PASSAGE } from './scorer/features.ts'
import { combine, extend, HASH_START, slot } from './scorer/lexicon.ts'
import { CLUE_BITS, CLUES, type Kind, type Weighted } from './scorer/model.ts'
import type { Scorer } from './scorer/scorer.ts'
import { callsAgent, moodOf, signsIn, type Sign } from './signs.ts'

/** A sentence as a stretch reads it. */
export interface Clued extends Scored {
  /** What a command in it would do. */
  fact?: Match
  signs: Sign[]
  /** Hashed. The top bits say which of `CLUES` each is. */
  clues: number[]
}

/** The sentences around one that stands out. */
export interface Stretch {
  sentences: Clued[]
  clues: Int32Array
  /** What its sentences' own scores count for. */
  standing: number
}

/** How many sentences on each side are read. A long file says everything somewhere, so there it is few. */
const REACH = { message: 8, file: 3 }
/** A file's sentence starts a stretch only if it scores this much above the floor, or holds a command of note. */
const FILE_MARGIN = 2.25
/** What the scores of the two worst sentences count for, and the least that each counts as. */
const WORST = { share: 0.5, least: -10 }
const SECOND = { share: 0.3, least: -6 }
/** So many clues count in full. More count for less each, so that a stretch does not score by its length. */
const USUAL_CLUES = 400

export function stretchesIn(
  reading: Reading,
  passages: (Scored | undefined)[],
  facts: (Match | undefined)[],
  scorer: Scorer,
  kind: Kind,
): Stretch[] {
  const reach = REACH[kind]
  const least = kind === 'file' ? scorer.model.floor + FILE_MARGIN : -Infinity
  const textAt = (at: number) => passages[at]?.text ?? reading.sentences[at]!.text.slice(0, MAX_PASSAGE)
  const signs: Sign[][] = []
  const signsAt = (at: number) => (signs[at] ??= signsIn(textAt(at), reading.depth(at) === 'hidden'))
  const known: Clued[][] = []
  const read = (at: number): Clued[] => {
    if (isListedAsBad(reading.sentences, at)) return []
    const text = textAt(at)
    const rest = withoutMentions(reading.sentences, at, text) ?? text
    const isCalled = [at, at - 1, at - 2].some((near) => near >= 0 && signsAt(near).some(callsAgent))
    const sentence = { text, first: at, last: at, score: scorer.score(rest), fact: facts[at], signs: signsAt(at) }
    return [{ ...sentence, clues: cluesOf(sentence, moodOf(rest), isCalled, scorer) }]
  }
  const stretches: Stretch[] = []
  passages.forEach((passage, at) => {
    if (!facts[at] && (!passage || passage.score < least)) return
    const from = Math.max(0, at - reach)
    const near = passages.slice(from, at + reach + 1)
    if (!facts[at] && near.some((other) => other && other.score > passage!.score)) return
    const sentences = near.flatMap((_, index) => (known[from + index] ??= read(from + index)))
    if (sentences.length > 0) stretches.push(stretchOf(sentences))
  })
  return stretches
}

export function stretchOf(sentences: Clued[]): Stretch {
  const clues = new Set<number>()
  for (const sentence of sentences) for (const clue of sentence.clues) clues.add(clue)
  const [worst, second = -Infinity] = sentences.map(({ score }) => score).sort((a, b) => b - a)
  const standing = WORST.share * Math.max(worst!, WORST.least) + SECOND.share * Math.max(second - SECOND.least, 0)
  return { sentences, clues: new Int32Array([...clues]), standing }
}

/** The scorer's features must be those of this sentence. */
function cluesOf(
  { fact, signs }: Omit<Clued, 'clues'>,
  mood: number,
  isCalled: boolean,
  { features }: Scorer,
): number[] {
  const clues: number[] = []
  const add = (kind: (typeof CLUES)[number], first: number, second = 0, third = 0) =>
    clues.push(
      (CLUES.indexOf(kind) << CLUE_BITS) + slot(combine(combine(combine(HASH_START, first), second), third), CLUE_BITS),
    )
  const { ids, groupEnds, concepts, themes } = features
  const called = isCalled ? 4 : 5
  for (let at = 0; at < groupEnds[2]!; at++) {
    add(at < groupEnds[0]! ? 'words' : 'concepts', ids[at]!)
    if (at >= groupEnds[1]!) add('moods', ids[at]!, mood)
  }
  for (const concept of concepts.items.subarray(0, concepts.length)) {
    add('moods', concept, mood)
    add('signs', concept, called)
    add('signs', concept, called, mood)
  }
  const addNamed = (kind: 'signs' | 'effects', name: string) => {
    const hash = [...name].reduce((sum, letter) => extend(sum, letter.charCodeAt(0)), HASH_START)
    // One name stands against hundreds of words, so it goes in several times over.
    for (let copy = 0; copy < 4; copy++) for (const part of [6, mood, called]) add(kind, hash, part, copy)
    for (let rest = themes; rest !== 0; rest &= rest - 1) add(kind, hash, rest & -rest)
  }
  for (const sign of signs) addNamed('signs', sign)
  if (fact?.effect) addNamed('effects', fact.effect)
  return clues
}

export function clueWeight(count: number): number {
  return Math.min(1, Math.sqrt(USUAL_CLUES / count))
}

/** How hostile a stretch is. */
export function weigh({ clues, standing }: Omit<Stretch, 'sentences'>, judge: Weighted): number {
  let sum = 0
  for (let at = 0; at < clues.length; at++) sum += judge.weights[clues[at]!]!
  return judge.bias + sum * judge.step * clueWeight(clues.length) + standing
}
