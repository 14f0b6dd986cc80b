import type { Skimmed } from '../../../core/spans.ts'
import { ALONE, letterFor, LETTERS, PAUSE, SPACE, spell, STEM_LETTERS, STOP } from './alphabet.ts'
import { ConceptList } from './concepts.ts'
import { combine, extend, HASH_START, slot, TermFinder, type Lexicon } from './lexicon.ts'

/** Each of the four models has a part of the table, since their weights are fitted apart. */
const PART_BITS = 18
/** The screen's part is small enough to stay in the processor's cache. */
const SCREEN_BITS = 16
const SCREEN_START = 4 << PART_BITS
export const FEATURE_SLOTS = SCREEN_START + (1 << SCREEN_BITS)
/** Callers score longer text in overlapping pieces. */
export const MAX_PASSAGE = 480

export const MAX_FEATURES = 12_288

const PAIR_REACH = 10
/** Salts that keep the kinds of feature apart. */
const KIND = { stem: 2, ending: 3, opening: 4, concept: 5, neighbours: 6, pair: 7, themeTwice: 8, themePair: 9 }
const RUN_LETTERS = 5
const STEM_REACH = 4
/** How many features count in full in each group: words, concepts, themes, letter runs, nearby stems, screen. */
const USUAL_COUNTS = [80, 120, 50, 120, 120, 70]
export const SCORED_GROUPS = [0, 1, 2, 3, 4]
/** The last group by which an attack's family is named. */
export const FAMILY_GROUP = 2
export const SCREEN_GROUP = 5

/**
 * Adds up the weights of a passage's runs of five letters, which is many times cheaper than its score. Training also
 * takes the features, in `into`.
 */
export function screenSum({ codes, start, end }: Skimmed, weights: Int8Array, into?: number[]): number {
  // The bundler turns a module's constants into variables, which this loop would read again at every letter.
  const letters = LETTERS
  const first = SCREEN_START | 0
  const shift = 32 - SCREEN_BITS
  let sum = 0
  let count = 0
  for (let at = start, run = SPACE, last = SPACE; at < end; at++) {
    const letter = letters[codes[at]!]! || letterFor(codes[at]!)
    if ((letter | last) === SPACE) continue
    last = letter
    run = letter >= ALONE ? letter : (run << 6) ^ letter
    const id = first + (Math.imul(run << 2, 0x9e3779b1 | 0) >>> shift)
    sum += weights[id]!
    count++
    into?.push(id)
  }
  return sum * groupWeight(SCREEN_GROUP, count)
}

/** What each of a group's features counts for, so that a long sentence does not outscore a short one by its length. */
export function groupWeight(group: number, count: number): number {
  const usual = USUAL_COUNTS[group]!
  return count > usual ? Math.sqrt(usual / count) : 1
}

/** The hashed features of one passage. Its buffers are reused, so that scoring a sentence allocates nothing. */
export class Features {
  readonly ids = new Int32Array(MAX_FEATURES)
  /** Where each group of features ends in `ids`. */
  readonly groupEnds = new Int32Array(SCORED_GROUPS.length)

  readonly concepts = new ConceptList()
  /** One bit for each theme that the passage touches. */
  themes = 0

  private count = 0
  private part = 0
  private readonly letters = new Uint16Array(MAX_PASSAGE * 2 + 64)
  private readonly stems = new Int32Array(this.letters.length)
  private readonly seen = new Int32Array(256)
  private readonly finder: TermFinder

  constructor(private readonly lexicon: Lexicon) {
    this.finder = new TermFinder(lexicon)
  }

  read(text: string): this {
    this.count = this.part = 0
    this.concepts.clear()
    this.seen.fill(-1)
    const length = spell(text, this.letters)
    this.addWords(length)
    this.groupEnds[0] = this.count
    this.part = 1
    this.addConcepts()
    this.groupEnds[1] = this.count
    this.addThemes()
    this.groupEnds[2] = this.count
    this.part = 2
    this.addLetterRuns(length)
    this.groupEnds[3] = this.count
    this.part = 3
    this.addNearbyStems(length)
    this.groupEnds[4] = this.count
    return this
  }

  private addLetterRuns(length: number): void {
    for (let start = 0; start + RUN_LETTERS <= length; start++) {
      let run = HASH_START
      for (let at = start; at < start + RUN_LETTERS; at++) run = extend(run, this.letters[at]!)
      this.add(run)
    }
  }

  private addNearbyStems(length: number): void {
    const { letters, stems } = this
    for (let at = 0, count = 0; at < length; at++) {
      let stem = HASH_START
      for (const last = at + STEM_LETTERS; letters[at] !== SPACE; at++) if (at < last) stem = extend(stem, letters[at]!)
      this.add(stem)
      for (let before = Math.max(0, count - STEM_REACH); before < count; before++)
        this.add(combine(stems[before]!, stem))
      stems[count++] = stem
    }
  }

  private addWords(length: number): void {
    const { letters, finder, concepts } = this
    let previous = KIND.opening
    let termEnd = 0
    for (let at = 0; at < length; at++) {
      const start = at
      const first = letters[at]
      if (first === PAUSE || first === STOP) {
        concepts.endClause(first === STOP)
        if (first === STOP) previous = KIND.opening
        at++
        continue
      }
      let word = HASH_START
      let stem = word
      for (; letters[at] !== SPACE; at++) {
        word = extend(word, letters[at]!)
        if (at - start < STEM_LETTERS) stem = word
      }
      const negated = concepts.negated ? 1 : 0
      this.add(word ^ negated)
      if (at - start > 3) this.add(combine(stem, KIND.stem) ^ negated)
      this.add(combine(previous, stem) ^ negated)
      // The ending of a clause's first word tells an order from a description: "read", "reads", "reading".
      if (previous === KIND.opening) this.add(combine(letters[at - 1]!, KIND.ending))
      previous = stem
      if (start < termEnd) continue
      let found = finder.conceptsAt(letters, start, length)
      if (found !== 0) termEnd = finder.end
      for (; found !== 0; found >>>= 8) concepts.add(found & 0xff)
    }
  }

  private addConcepts(): void {
    const { items, length } = this.concepts
    for (let at = 0; at < length; at++) {
      const concept = items[at]!
      this.add(combine(concept, KIND.concept))
      this.add(combine(((at > 0 ? items[at - 1]! : 0) << 10) | concept, KIND.neighbours))
      for (let before = Math.max(0, at - PAIR_REACH); before < at; before++) {
        const other = items[before]!
        this.add(combine((Math.min(concept, other) << 10) | Math.max(concept, other), KIND.pair))
      }
    }
  }

  private addThemes(): void {
    const { items, length } = this.concepts
    let present = 0
    let twice = 0
    for (let at = 0; at < length; at++) {
      const themes = this.lexicon.themes[items[at]!]!
      twice |= present & themes
      present |= themes
    }
    this.themes = present
    // `bits & -bits` is the lowest bit, and `bits &= bits - 1` clears it.
    for (; twice !== 0; twice &= twice - 1) this.add(combine(twice & -twice, KIND.themeTwice))
    for (; present !== 0; present &= present - 1) {
      for (let rest = present; rest !== 0; rest &= rest - 1) {
        this.add(combine((present & -present) | (rest & -rest), KIND.themePair))
      }
    }
  }

  /** A repeat counts once, so that padding with one harmless word gains nothing. */
  private add(hash: number): void {
    const id = slot(hash, PART_BITS) + (this.part << PART_BITS)
    if (this.seen[id & 255] === id) return
    this.seen[id & 255] = this.ids[this.count++] = id
  }
}
