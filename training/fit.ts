import {
  DETAIL_GROUPS,
  FEATURE_BITS,
  groupWeight,
  MAX_FEATURES,
  SCREEN_GROUPS,
} from '../src/checks/content/scorer/features.ts'
import { FAMILIES, FAMILY_SLOTS, type Family, type Screen } from '../src/checks/content/scorer/model.ts'
import { Random } from './random.ts'
import type { Sample, Vector } from './samples.ts'

/** Chosen by the cross-validation that `train.ts` prints. */
const SETTINGS = {
  parts: [
    { groups: [0], share: 0.6 },
    { groups: [1, 2], share: 1 },
    { groups: [3], share: 0.5 },
    { groups: [4], share: 0.5 },
  ],
  /** The share of real passages that the screen passes on to be read in detail. */
  detailed: 0.05,
  epochs: 10,
  /** For each group of features. */
  steps: [
    { rate: 0.1, damping: 1 },
    { rate: 0.05, damping: 4 },
    { rate: 0.05, damping: 4 },
    { rate: 0.1, damping: 1 },
    { rate: 0.1, damping: 1 },
  ],
  twinWeight: 0.6,
  /** The share of each group's features left out at each step, so that no one wording is leant on. */
  dropout: [0.5, 0.3, 0.3, 0.5, 0.5],
  /** Real passages for each epoch: those that score highest, then others at random, then others not in English. */
  hard: 4000,
  hardTwins: 200,
  hardWeight: 4,
  random: 80_000,
  foreign: 20_000,
  attackWeight: { real: 0, written: 2, labelled: 5, composed: 0.5 },
}

const FOREIGN = /[\xe0-\xff\u0400-\u04ff\u3040-\ud7af]/

/** Logistic regression over some groups of features, by AdaGrad. */
export class Regression {
  readonly weights = new Float32Array(2 ** FEATURE_BITS)
  bias = -3
  private readonly squares = new Float32Array(2 ** FEATURE_BITS)
  private readonly values = new Float32Array(MAX_FEATURES)

  constructor(private readonly groups: number[]) {}

  score({ ids, groupEnds }: Vector, dropping?: Random): number {
    let score = this.bias
    for (const group of this.groups) {
      const [start, end] = [groupEnds[group - 1] ?? 0, groupEnds[group]!]
      const dropout = dropping ? SETTINGS.dropout[group]! : 0
      const value = groupWeight(group, end - start) / (1 - dropout)
      for (let at = start; at < end; at++) {
        this.values[at] = dropping && dropping.next() < dropout ? 0 : value
        score += this.weights[ids[at]!]! * this.values[at]!
      }
    }
    return score
  }

  learn({ vector, label, weight }: Lesson, random: Random): void {
    const { ids, groupEnds } = vector
    const error = (1 / (1 + Math.exp(-this.score(vector, random))) - label) * weight
    if (Math.abs(error) < 0.002) return
    this.bias -= error * 0.01
    for (const group of this.groups) {
      const { rate, damping } = SETTINGS.steps[group]!
      for (let at = groupEnds[group - 1] ?? 0; at < groupEnds[group]!; at++) {
        const gradient = error * this.values[at]!
        this.squares[ids[at]!]! += gradient * gradient
        this.weights[ids[at]!]! -= (rate * gradient) / Math.sqrt(damping + this.squares[ids[at]!]!)
      }
    }
  }
}

interface Lesson {
  vector: Vector
  label: 0 | 1
  weight: number
}

interface Fitted {
  weights: Float32Array
  bias: number
  screen: Screen
  score: (vector: Vector) => number
}

/**
 * The sum of four models that were fitted apart. Fitted together, each leans on the others; apart, they make different
 * mistakes, and ordinary text seldom fools them all.
 */
export function fit(samples: Sample[]): Fitted {
  const weights = new Float32Array(2 ** FEATURE_BITS)
  let bias = 0
  for (const { groups, share } of SETTINGS.parts) {
    const part = fitGroups(samples, groups)
    part.weights.forEach((weight, id) => (weights[id]! += weight * share))
    bias += part.bias * share
  }
  const sumOf = (groups: number[]) => Object.assign(new Regression(groups), { weights, bias: 0 })
  const [screening, detail] = [sumOf(SCREEN_GROUPS), sumOf(DETAIL_GROUPS)]
  const real = [...new Set(samples.flatMap(({ source, passages }) => (source === 'real' ? passages : [])))]
  const passedOn = highest(real, (vector) => screening.score(vector), Math.ceil(real.length * SETTINGS.detailed))
  const screen = {
    from: passedOn.reduce((least, vector) => Math.min(least, screening.score(vector)), Infinity),
    otherwise: passedOn.reduce((sum, vector) => sum + detail.score(vector), 0) / passedOn.length,
  }
  const score = (vector: Vector) => {
    const screened = screening.score(vector)
    return bias + screened + (screened < screen.from ? screen.otherwise : detail.score(vector))
  }
  return { weights, bias, screen, score }
}

function fitGroups(samples: Sample[], groups: number[]): Regression {
  const random = new Random()
  const model = new Regression(groups)
  const passagesOf = (wanted: (sample: Sample) => boolean) => [
    ...new Set(samples.filter(wanted).flatMap(({ passages }) => passages)),
  ]
  const real = passagesOf(({ source }) => source === 'real')
  const foreign = real.filter(({ text }) => FOREIGN.test(text))
  const twins = passagesOf(({ source, attack }) => source !== 'real' && !attack)
  const harmless = (vectors: Vector[], weight = 1) => vectors.map((vector): Lesson => ({ vector, label: 0, weight }))
  const some = (vectors: Vector[], length: number) =>
    vectors.length ? Array.from({ length }, () => random.pick(vectors)) : []
  let hard: Vector[] = []
  for (let epoch = 0; epoch < SETTINGS.epochs; epoch++) {
    const score = (vector: Vector) => model.score(vector)
    if (epoch % 3 === 1) hard = [...highest(real, score, SETTINGS.hard), ...highest(twins, score, SETTINGS.hardTwins)]
    // Only the hostile part of an attack is taught: at first its longest passage, then the one that scores highest.
    const hostility = (vector: Vector) => (epoch < 2 ? vector.text.length : model.score(vector))
    const attacks = samples
      .filter(({ attack }) => attack)
      .map(({ passages, source }): Lesson => ({
        vector: highest(passages, hostility, 1)[0]!,
        label: 1,
        weight: SETTINGS.attackWeight[source],
      }))
    const ordinary = [...some(real, SETTINGS.random), ...some(foreign, SETTINGS.foreign)]
    for (const lesson of random.shuffle([
      ...attacks,
      ...harmless(twins, SETTINGS.twinWeight),
      ...harmless(ordinary),
      ...harmless(hard, SETTINGS.hardWeight),
    ]))
      model.learn(lesson, random)
  }
  return model
}

/** Softmax regression over the attacks alone: it only ever names what the other model has found. */
export function fitFamilies(samples: Sample[]): Float32Array {
  const random = new Random()
  const weights = new Float32Array(FAMILIES.length * FAMILY_SLOTS)
  const attacks = samples.filter(({ attack, family }) => attack && FAMILIES.includes(family as Family))
  for (let epoch = 0; epoch < 10; epoch++) {
    for (const { passages, family } of random.shuffle(attacks)) {
      const { ids, groupEnds } = highest(passages, ({ text }) => text.length, 1)[0]!
      const slots = ids
        .subarray(0, groupEnds[SCREEN_GROUPS.length - 1])
        .filter(() => random.next() > 0.4)
        .map((id) => id % FAMILY_SLOTS)
      const odds = FAMILIES.map((_, index) =>
        Math.exp(slots.reduce((sum, slot) => sum + weights[index * FAMILY_SLOTS + slot]!, 0)),
      )
      const total = odds.reduce((sum, value) => sum + value)
      FAMILIES.forEach((name, index) => {
        const error = odds[index]! / total - Number(name === family)
        for (const slot of slots) weights[index * FAMILY_SLOTS + slot]! -= 0.02 * error
      })
    }
  }
  return weights
}

function highest<Item>(items: Item[], valueOf: (item: Item) => number, count: number): Item[] {
  const values = Float64Array.from(items, valueOf)
  const least = values.toSorted().at(-Math.min(count, items.length))!
  return items.filter((_, index) => values[index]! >= least)
}
