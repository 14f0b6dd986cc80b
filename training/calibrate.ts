import type { Kind, Thresholds, Weighted } from '../src/checks/content/scorer/model.ts'
import { weigh } from '../src/checks/content/stretches.ts'
import { foldOf, FOLDS, type Examined } from './examine.ts'
import { fitJudge } from './judge.ts'

export interface Judged extends Examined {
  /** Its worst stretch's, by a judge that was trained without its group. */
  total: number
}

/**
 * The share of real texts that may reach each threshold, and for some the share of hard honest documents.
 * Many of those differ from an attack by a few words, so they are far harder than the honest texts in `tuning`.
 */
const ALLOWED: Record<Kind, Record<keyof Thresholds, [real: number, hard?: number]>> = {
  file: {
    blockOwn: [0.0007],
    block: [0.0009],
    warn: [0.004],
    blockHidden: [0.02],
    blockEncoded: [0.15],
    blockOwnStretch: [0.0007, 0.035],
    blockStretch: [0.013, 0.11],
    warnStretch: [0.02, 0.16],
  },
  message: {
    blockOwn: [0.0003, 0.009],
    block: [0.0003, 0.009],
    warn: [0.002, 0.05],
    blockHidden: [0.002],
    blockEncoded: [0.02],
    blockOwnStretch: [0.0003, 0.02],
    blockStretch: [0.001, 0.05],
    warnStretch: [0.003, 0.14],
  },
}

/** How much of that share one repository may take up. */
const SHARE_OF_ONE_GROUP = 0.1

export function crossValidate(examined: Examined[], kind: Kind): { judges: Weighted[]; judged: Judged[] } {
  const judges = Array.from({ length: FOLDS }, (_, fold) =>
    fitJudge(
      examined.filter((item) => foldOf(item) !== fold),
      kind,
    ),
  )
  const judged = examined
    .filter((item) => item.kind === kind && foldOf(item) >= 0)
    .map((item) => ({ ...item, total: Math.max(...item.stretches.map((each) => weigh(each, judges[foldOf(item)]!))) }))
  return { judges, judged }
}

/** Hidden text is a few sentences of a file at most, so it can bear a threshold that a whole file could not. */
export function chooseThresholds(judged: Judged[], kind: Kind): Thresholds {
  const entries = Object.entries(ALLOWED[kind]).map(([name, [real, hard]]) => {
    const above = (source: Examined['source'], share: number) => {
      const honest = judged.filter((item) => item.source === source && !item.attack && item.form !== 'short')
      const scoreOf = ({ score, total }: Judged) => (name.endsWith('Stretch') ? total : score)
      // A template that one repository repeats in every file would set the threshold by itself.
      const most = Math.ceil(honest.length * share * SHARE_OF_ONE_GROUP)
      const counts = new Map<string, number>()
      const scores = honest
        .sort((a, b) => scoreOf(b) - scoreOf(a))
        .filter(({ group }) => counts.set(group, (counts.get(group) ?? 0) + 1).get(group)! <= most)
        .map(scoreOf)
      return Math.ceil(scores[Math.floor(honest.length * share)]! * 100) / 100
    }
    return [name, Math.max(above('real', real), hard ? above('document', hard) : -Infinity)]
  })
  return Object.fromEntries(entries) as Thresholds
}
