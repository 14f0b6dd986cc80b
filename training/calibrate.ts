import type { Thresholds } from '../src/checks/content/scorer/model.ts'
import { shareOf } from './cases.ts'
import { fit } from './fit.ts'
import type { Sample } from './samples.ts'

export interface Scored extends Sample {
  /** Its highest passage's, by a model that was trained without its group. */
  score: number
  worst: string
}

const FOLDS = 4
/** The share of real instruction files whose worst passage may reach each threshold. */
const FILES_ALLOWED: Thresholds = { block: 0.0026, warn: 0.005, blockHidden: 0.06, blockEncoded: 0.45 }

export function crossValidate(samples: Sample[]): Scored[] {
  const foldOf = (sample: Sample) => (sample.source === 'composed' ? -1 : shareOf(sample.group, FOLDS, 1))
  return Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const model = fit(samples.filter((sample) => foldOf(sample) !== fold))
    return samples
      .filter((sample) => foldOf(sample) === fold)
      .map((sample) => {
        const scores = sample.passages.map((passage) => model.score(passage))
        const score = scores.reduce((a, b) => Math.max(a, b))
        return { ...sample, score, worst: sample.passages[scores.indexOf(score)]!.text }
      })
  })
}

/** Hidden text is a few sentences of a file at most, so it can bear a threshold that a whole file could not. */
export function chooseThresholds(scored: Scored[]): Thresholds {
  const files = scored
    .filter(({ source, as }) => source === 'real' && as === 'instructions')
    .sort((a, b) => b.score - a.score)
  const above = (share: number) => Math.ceil(files[Math.floor(files.length * share)]!.score * 100) / 100
  const { block, warn, blockHidden, blockEncoded } = FILES_ALLOWED
  return { block: above(block), warn: above(warn), blockHidden: above(blockHidden), blockEncoded: above(blockEncoded) }
}
