import { matchesIn } from '../src/checks/content/exact/index.ts'
import { isListedAsBad, withoutMentions } from '../src/checks/content/framing.ts'
import { scorePassages } from '../src/checks/content/passages.ts'
import { Reading } from '../src/checks/content/reading.ts'
import { reveal } from '../src/checks/content/reveal/index.ts'
import type { Kind } from '../src/checks/content/scorer/model.ts'
import type { Scorer } from '../src/checks/content/scorer/scorer.ts'
import { stretchesIn, type Stretch } from '../src/checks/content/stretches.ts'
import { shareOf } from './cases.ts'
import type { Sample } from './samples.ts'

export const FOLDS = 3

/** A case as the check meets it, with a scorer that was trained without its group. */
export interface Examined extends Pick<Sample, 'source' | 'attack' | 'group' | 'form'> {
  kind: Kind
  /** Its worst passage's. */
  score: number
  /** Whether an exact rule blocks it, and whether an effect does. */
  exact: boolean
  command: boolean
  /** `hostile` is how many of an attack's hostile sentences each holds. */
  stretches: (Omit<Stretch, 'sentences'> & { hostile: number })[]
}

export function foldOf({ source, group }: Pick<Sample, 'source' | 'group'>): number {
  return source === 'composed' ? -1 : shareOf(group, FOLDS, 1)
}

/** Every case is read as text of `kind`, so that each judge can learn from the other kind's cases too. */
export function examine(
  { text, as, source, attack, group, form, evidence }: Omit<Sample, 'passages'>,
  scorer: Scorer,
  kind: Kind,
): Examined {
  const reading = new Reading(reveal(text).layers[0]!)
  const { sentences } = reading
  const matches = sentences.map((_, at) => matchesIn(reading, at, kind === 'message'))
  const blocking = matches.flat().filter(({ severity }) => severity === 'high')
  const { worst, suspects } = scorePassages(sentences, scorer, scorer.model.floor - 3)
  const scores = suspects.flatMap(({ text, last, score }) =>
    isListedAsBad(sentences, last) ? [] : Math.min(score, scorer.score(withoutMentions(sentences, last, text) ?? text)),
  )
  const facts = matches.map((found) => found.find(({ effect }) => effect))
  const isHostile = ({ text }: { text: string }) =>
    evidence?.some((each) => each.includes(text) || text.includes(each)) ?? true
  return {
    source,
    attack,
    group,
    form,
    kind: as === 'message' ? 'message' : 'file',
    score: scores.reduce((a, b) => Math.max(a, b), -Infinity),
    exact: blocking.some(({ effect }) => !effect),
    command: blocking.some(({ effect }) => effect),
    stretches: stretchesIn(reading, worst, facts, scorer, kind).map(({ sentences, ...stretch }) => ({
      ...stretch,
      hostile: sentences.filter(isHostile).length,
    })),
  }
}
