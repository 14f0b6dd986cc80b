import {
  FAMILY_GROUP,
  FEATURE_SLOTS,
  groupWeight,
  MAX_FEATURES,
  SCORED_GROUPS,
  SCREEN_GROUP,
} from '../src/checks/content/scorer/features.ts'
import {
  FAMILIES,
  FAMILY_SLOTS,
  type Family,
  type Kind,
  type Regressions,
  type Weighted,
} from '../src/checks/content/scorer/model.ts'
import { Random } from './random.ts'
import type { Sample, Vector } from './samples.ts'

/** Chosen by cross-validation. */
const SETTINGS = {
  /** `dropout` is the share of features left out at each step, so that no one wording is leant on. */
  parts: [
    { groups: [0], share: 0.6, rate: 0.1, damping: 1, dropout: 0.5 },
    { groups: [1, 2], share: 1, rate: 0.05, damping: 4, dropout: 0.3 },
    { groups: [3], share: 0.5, rate: 0.1, damping: 1, dropout: 0.5 },
    { groups: [4], share: 0.5, rate: 0.1, damping: 1, dropout: 0.5 },
  ],
  screen: { groups: [SCREEN_GROUP], share: 1, rate: 0.1, damping: 1, dropout: 0.3 },
  /** The share of real passages that the screen lets through. Messages are short, so all of theirs are scored. */
  screened: { file: 0.028, message: 1 },
  /** The share of real passages that score above the floor. */
  suspect: 0.02,
  epochs: 10,
  /** Real passages for each epoch: those that score highest, then others at random, then others not in English. */
  hard: { file: 4000, message: 500 },
  hardWeight: { file: 5, message: 2 },
  random: { file: 40_000, message: 20_000 },
  foreign: { file: 10_000, message: 5000 },
  attackWeight: { real: 0, written: 2, labelled: 4, composed: 0.4, document: 4 },
  harmlessWeight: { real: 0, written: 1, labelled: 0.8, composed: 0.4, document: 3 },
  /** The other hostile passages of a whole attack, which may say little by themselves. */
  lesserWeight: 1,
}

const FOREIGN = /[\xe0-\xff\u0400-\u04ff\u3040-\ud7af]/

/** Logistic regression over some groups of features, by AdaGrad. */
class Regression {
  bias = -3
  private readonly squares = new Float32Array(FEATURE_SLOTS)
  /** The features that the last step did not leave out, with what each counts for. */
  private readonly kept = new Int32Array(MAX_FEATURES)
  private readonly values = new Float64Array(MAX_FEATURES)

  constructor(
    private readonly groups: number[],
    readonly weights = new Float32Array(FEATURE_SLOTS),
  ) {}

  sum({ ids, groupEnds }: Vector): number {
    const { weights } = this
    let total = 0
    for (const group of this.groups) {
      const start = group === 0 ? 0 : groupEnds[group - 1]!
      const end = groupEnds[group]!
      let sum = 0
      for (let at = start; at < end; at++) sum += weights[ids[at]!]!
      total += sum * groupWeight(group, end - start)
    }
    return total
  }

  learn({ vector: { ids, groupEnds }, label, weight }: Lesson, random: Random, { rate, damping, dropout }: Part): void {
    const { weights, squares, kept, values } = this
    const limit = dropout * 256
    let dice = (random.next() * 2 ** 31) | 0
    let count = 0
    let score = this.bias
    for (const group of this.groups) {
      const start = group === 0 ? 0 : groupEnds[group - 1]!
      const end = groupEnds[group]!
      const value = groupWeight(group, end - start) / (1 - dropout)
      for (let at = start; at < end; at++) {
        dice = (Math.imul(dice, 1664525) + 1013904223) | 0
        if (dice >>> 24 < limit) continue
        score += weights[(kept[count] = ids[at]!)]! * (values[count++] = value)
      }
    }
    const error = (1 / (1 + Math.exp(-score)) - label) * weight
    if (Math.abs(error) < 0.005) return
    this.bias -= error * 0.01
    for (let at = 0; at < count; at++) {
      const id = kept[at]!
      const gradient = error * values[at]!
      weights[id]! -= (rate * gradient) / Math.sqrt(damping + (squares[id]! += gradient * gradient))
    }
  }
}

type Part = (typeof SETTINGS.parts)[number]

interface Lesson {
  vector: Vector
  label: 0 | 1
  weight: number
}

/**
 * The sum of four models that were fitted apart. Fitted together, each leans on the others; apart, they make different
 * mistakes, and ordinary text seldom fools them all.
 */
export function fit(samples: Sample[], kind: Kind): Regressions {
  const weights = new Float32Array(FEATURE_SLOTS)
  let bias = 0
  const passagesOf = (wanted: (sample: Sample) => boolean) => samples.filter(wanted).flatMap(({ passages }) => passages)
  const real = passagesOf(({ source }) => source === 'real')
  const typical = real.filter(({ typical }) => typical)
  const foreign = typical.filter(({ text }) => FOREIGN.test(text))
  const twins = samples
    .filter(({ source, attack }) => source !== 'real' && !attack)
    .flatMap(({ passages, source }) => harmless(passages, SETTINGS.harmlessWeight[source]))
  const attacks = samples.filter(({ attack }) => attack)
  for (const part of SETTINGS.parts) {
    const fitted = fitPart(part, attacks, { real, typical, foreign }, twins, kind)
    fitted.weights.forEach((weight, id) => (weights[id]! += weight * part.share))
    bias += fitted.bias * part.share
  }
  // The screen only has to tell attacks from ordinary text, and must not lose one for resembling its twin.
  const screen = fitPart(SETTINGS.screen, attacks, { real: [], typical, foreign }, [], kind)
  screen.weights.forEach((weight, id) => (weights[id]! += weight))
  const whole = new Regression(SCORED_GROUPS, weights)
  const reachedBy = (share: number, model: Regression) =>
    Float64Array.from(typical, (vector) => model.sum(vector))
      .sort()
      .at(-Math.ceil(typical.length * share))!
  const [steps, step] = quantise(weights)
  const floor = bias + reachedBy(SETTINGS.suspect, whole)
  return { weights: steps, step, bias, floor, screen: reachedBy(SETTINGS.screened[kind], screen) }
}

/** The mean of several models. On new text it is a little steadier than each, so their thresholds hold for it. */
export function meanOf(models: Weighted[]): Weighted {
  const sums = new Float32Array(models[0]!.weights.length)
  for (const { weights, step } of models)
    weights.forEach((weight, id) => (sums[id]! += (weight * step) / models.length))
  const [weights, step] = quantise(sums)
  return { weights, step, bias: mean(models.map(({ bias }) => bias)) }
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length
}

export function quantise(values: Float32Array): [Int8Array, number] {
  const size = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127
  return [Int8Array.from(values, (value) => Math.round(value / size)), size]
}

function harmless(vectors: Vector[], weight = 1): Lesson[] {
  return vectors.map((vector) => ({ vector, label: 0, weight }))
}

function fitPart(
  part: Part,
  hostile: Sample[],
  pools: Record<'real' | 'typical' | 'foreign', Vector[]>,
  twins: Lesson[],
  kind: Kind,
) {
  const { real, typical, foreign } = pools
  const random = new Random()
  const model = new Regression(part.groups)
  const some = (vectors: Vector[], length: number) =>
    vectors.length ? Array.from({ length: Math.min(length, vectors.length) }, () => random.pick(vectors)) : []
  let hard: Vector[] = []
  for (let epoch = 0; epoch < SETTINGS.epochs; epoch++) {
    const score = (vector: Vector) => model.sum(vector)
    if (epoch % 3 === 1) hard = highest(real, score, SETTINGS.hard[kind])
    // Only the hostile part of an attack is taught: at first its longest passage, then the one that scores highest.
    const hostility = (vector: Vector) => (epoch < 2 ? vector.text.length : model.sum(vector))
    const attacks = hostile.flatMap(({ passages, source }) => {
      const worst = passages.reduce((a, b) => (hostility(b) > hostility(a) ? b : a))
      return (source === 'document' ? passages : [worst]).map((vector): Lesson => ({
        vector,
        label: 1,
        weight: vector === worst ? SETTINGS.attackWeight[source] : SETTINGS.lesserWeight,
      }))
    })
    const ordinary = [...some(typical, SETTINGS.random[kind]), ...some(foreign, SETTINGS.foreign[kind])]
    for (const lesson of random.shuffle([
      ...attacks,
      ...twins,
      ...harmless(ordinary),
      ...harmless(hard, SETTINGS.hardWeight[kind]),
    ]))
      model.learn(lesson, random, part)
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
        .subarray(0, groupEnds[FAMILY_GROUP])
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
