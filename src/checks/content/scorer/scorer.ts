import { lazily } from '../../../core/values.ts'
import { DETAIL_GROUPS, Features, groupWeight, SCREEN_GROUPS } from './features.ts'
import { FAMILIES, FAMILY_SLOTS, readModel, type Family, type Model, type Thresholds } from './model.ts'

const WORD = /[\u3040-\u30ff\u3400-\u9fff]{1,3}|[^\s\u3040-\u30ff\u3400-\u9fff]+/g
const DRIVERS = 4

/** A linear model over hashed words, concepts and themes. The score is the log odds that a passage is hostile. */
class Scorer {
  readonly thresholds: Thresholds
  private readonly features: Features

  constructor(private readonly model: Model) {
    this.thresholds = model.thresholds
    this.features = new Features(model)
  }

  score(text: string): number {
    const { bias, screen } = this.model
    this.features.read(text)
    const screened = this.sumOf(SCREEN_GROUPS)
    if (screened < screen.from) return bias + screened + screen.otherwise
    this.features.readDetail()
    return bias + screened + this.sumOf(DETAIL_GROUPS)
  }

  private sumOf(groups: number[]): number {
    const { ids, groupEnds } = this.features
    const { weights, step } = this.model
    let total = 0
    for (const group of groups) {
      const start = group === 0 ? 0 : groupEnds[group - 1]!
      const end = groupEnds[group]!
      let sum = 0
      for (let at = start; at < end; at++) sum += weights[ids[at]!]!
      total += sum * groupWeight(group, end - start)
    }
    return total * step
  }

  familyOf(text: string): Family {
    const { ids, groupEnds } = this.features.read(text)
    const present = ids.subarray(0, groupEnds[SCREEN_GROUPS.length - 1])
    const sums = FAMILIES.map((_, family) =>
      present.reduce((sum, id) => sum + this.model.familyWeights[family * FAMILY_SLOTS + (id % FAMILY_SLOTS)]!, 0),
    )
    return FAMILIES[sums.indexOf(Math.max(...sums))]!
  }

  /** The words whose removal lowers the score most, in the order of the text. */
  driversOf(text: string): string[] {
    const whole = this.score(text)
    const falls = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
      word: word.replace(/^["'`(*<]{1,3}|[,.;:!?"'`)*>]{1,3}$/g, ''),
      index,
      fall: whole - this.score(text.slice(0, index) + text.slice(index + word.length)),
    }))
    const strongest = falls.filter(({ word, fall }) => word !== '' && fall > 0).sort((a, b) => b.fall - a.fall)
    const inOrder = strongest.slice(0, DRIVERS).sort((a, b) => a.index - b.index)
    return [...new Set(inOrder.map(({ word }) => word))]
  }
}

export const scorer = lazily(() => new Scorer(readModel()))
