import { diffLines, type ChangeObject } from 'diff'

/** A run of added lines, and the head line on which it starts. */
export interface AddedBlock {
  line: number
  text: string
}

export type LineRun = Pick<ChangeObject<string>, 'added' | 'removed' | 'value' | 'count'>

// A count of edits, not a timeout, so that a slow machine reaches the same verdict.
const MAX_EDITS = 1000

/** Runs of kept, removed and added lines, in order. Each line ends in a line break. */
export function lineRuns(before: string, after: string): LineRun[] {
  const [old, current] = [terminated(before), terminated(after)]
  return diffLines(old, current, { maxEditLength: MAX_EDITS }) ?? runsByMembership(old, current)
}

export function addedBlocks(before: string, after: string): AddedBlock[] {
  const blocks: AddedBlock[] = []
  let line = 1
  for (const { added, removed, value, count } of lineRuns(before, after)) {
    if (added) blocks.push({ line, text: value })
    if (!removed) line += count
  }
  return blocks
}

function terminated(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`
}

/** Linear, for a rewrite too large to align: a line is new once the old text has no copy of it left. */
function runsByMembership(before: string, after: string): LineRun[] {
  const linesOf = (text: string) => text.split('\n').slice(0, -1)
  const unmatched = new Map<string, number>()
  for (const line of linesOf(before)) unmatched.set(line, (unmatched.get(line) ?? 0) + 1)
  const take = (line: string) => {
    const left = unmatched.get(line) ?? 0
    if (left > 0) unmatched.set(line, left - 1)
    return left > 0
  }
  const runs: LineRun[] = []
  const append = (line: string, added: boolean, removed: boolean) => {
    const last = runs.at(-1)
    if (last?.added !== added || last.removed !== removed) runs.push({ added, removed, value: `${line}\n`, count: 1 })
    else Object.assign(last, { value: `${last.value}${line}\n`, count: last.count + 1 })
  }
  for (const line of linesOf(after)) append(line, !take(line), false)
  for (const line of linesOf(before)) if (take(line)) append(line, false, true)
  return runs
}
