import { CLUE_SLOTS, type Kind, type Weighted } from '../src/checks/content/scorer/model.ts'
import { clueWeight } from '../src/checks/content/stretches.ts'
import type { Examined } from './examine.ts'
import { quantise } from './fit.ts'
import { Random } from './random.ts'

const JUDGE = {
  epochs: 20,
  rate: 0.05,
  damping: 2,
  dropout: 0.8,
  /** How likely a case is to be taught in each epoch. */
  chance: { document: 1, labelled: 0.3, composed: 0.04, written: 0.03, real: 0.4 },
  /** What a document of the other kind counts for. */
  otherKind: 0.5,
  /** How much of a stretch's standing is taken as given, so that the clues learn most where the scores fail. */
  trust: 0.5,
}

/** Logistic regression on the clues of a stretch, by AdaGrad. */
export function fitJudge(examined: Examined[], kind: Kind): Weighted {
  const { epochs, rate, damping, dropout, chance, otherKind, trust } = JUDGE
  const random = new Random()
  const weights = new Float32Array(CLUE_SLOTS)
  const squares = new Float32Array(CLUE_SLOTS)
  const lessons = examined.flatMap((item) => {
    const most = Math.max(1, ...item.stretches.map(({ hostile }) => hostile))
    return item.stretches
      .filter(({ hostile }) => !item.attack || hostile === most)
      .map((stretch) => ({ item, ...stretch }))
  })
  let bias = -1
  for (let epoch = 0; epoch < epochs; epoch++) {
    const taught = lessons.filter(({ item }) => random.next() < chance[item.source])
    for (const { item, clues, standing } of random.shuffle(taught)) {
      const value = clueWeight(clues.length) / (1 - dropout)
      const kept: number[] = []
      let score = bias + standing * trust
      for (const id of clues) {
        if (random.next() < dropout) continue
        kept.push(id)
        score += weights[id]! * value
      }
      const error = (1 / (1 + Math.exp(-score)) - Number(item.attack)) * (item.kind === kind ? 1 : otherKind)
      if (Math.abs(error) < 0.002) continue
      bias -= 0.02 * error
      const gradient = error * value
      for (const id of kept) weights[id]! -= (rate * gradient) / Math.sqrt(damping + (squares[id]! += gradient ** 2))
    }
  }
  const [steps, step] = quantise(weights)
  return { weights: steps, step, bias }
}
