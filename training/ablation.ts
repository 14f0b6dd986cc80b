import { CLUE_BITS, CLUES, type Kind } from '../src/checks/content/scorer/model.ts'
import { chooseThresholds, crossValidate, type Judged } from './calibrate.ts'
import type { Examined } from './examine.ts'

const COLUMNS = [
  ['document', true],
  ['document', false],
  ['written', true],
  ['labelled', true],
  ['real', false],
] as const

/** Prints what is blocked as a stranger's, in cross-validation, with each part taken out in turn. */
export function printAblation(examined: Examined[], judged: Judged[], kind: Kind): void {
  const row = (name: string, cases: Judged[]) => {
    const { block, blockStretch } = chooseThresholds(name.endsWith('clues') ? cases : judged, kind)
    const cells = COLUMNS.map(([source, attack]) => {
      const group = cases.filter((item) => item.source === source && item.attack === attack && item.form !== 'short')
      const blocked = group.filter(
        (item) => item.exact || item.command || item.score >= block || item.total >= blockStretch,
      )
      return `${blocked.length}/${group.length}`
    })
    console.log(`| ${kind}, ${name} | ${cells.join(' | ')} |`)
  }
  const without = (part: Partial<Judged>) => judged.map((item) => ({ ...item, ...part }))
  const withoutClues = (clue: number) =>
    examined.map((item) => ({
      ...item,
      stretches: item.stretches.map((each) => ({
        ...each,
        clues: each.clues.filter((id) => id >> CLUE_BITS !== clue),
      })),
    }))
  console.log('| | Whole attacks | Hard honest | Short attacks | Labelled attacks | Real |')
  row('all parts', judged)
  row('no exact phrases', without({ exact: false }))
  row('no effects', without({ command: false }))
  row('no passages alone', without({ score: -Infinity }))
  row('no stretches', without({ total: -Infinity }))
  CLUES.forEach((name, clue) => row(`no ${name} clues`, crossValidate(withoutClues(clue), kind).judged))
}
