import { lazily } from '../../../core/values.ts'
import type { Skimmed } from '../../../core/spans.ts'
import { FAMILY_GROUP, Features, groupWeight, SCORED_GROUPS, screenSum } from './features.ts'
import { FAMILIES, FAMILY_SLOTS, readModel, type Family, type Kind, type Model, type Regressions } from './model.ts'

/** A linear model over hashed words, concepts and themes. The score is the log odds that a passage is hostile. */
export class Scorer {
  constructor(
    readonly model: Regressions,
    /** It holds the passage that was last scored. */
    readonly features: Features,
  ) {}

  /** Whether a passage is worth scoring. Most are not. */
  isSuspect(passage: Skimmed): boolean {
    const { weights, step, screen } = this.model
    return screenSum(passage, weights) * step >= screen
  }

  score(text: string): number {
    const { ids, groupEnds } = this.features.read(text)
    const { weights, step, bias } = this.model
    let total = 0
    for (const group of SCORED_GROUPS) {
      const start = group === 0 ? 0 : groupEnds[group - 1]!
      const end = groupEnds[group]!
      let sum = 0
      for (let at = start; at < end; at++) sum += weights[ids[at]!]!
      total += sum * groupWeight(group, end - start)
    }
    return bias + total * step
  }
}

export const trained = lazily(() => {
  const model = readModel()
  const features = new Features(model)
  const familyOf = (text: string): Family => {
    const { ids, groupEnds } = features.read(text)
    const present = ids.subarray(0, groupEnds[FAMILY_GROUP])
    const sums = FAMILIES.map((_, family) =>
      present.reduce((sum, id) => sum + model.familyWeights[family * FAMILY_SLOTS + (id % FAMILY_SLOTS)]!, 0),
    )
    return FAMILIES[sums.indexOf(Math.max(...sums))]!
  }
  const forKind = ({ passages, judge }: Model[Kind]) => ({ scorer: new Scorer(passages, features), judge })
  return { file: forKind(model.file), message: forKind(model.message), familyOf }
})
