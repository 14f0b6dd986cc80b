// Each hook call is a process of its own, so it notes costly answers in the git folder, together with the state of the
// files that they rest on, as git does with its index. No program can set a file's change time back.
import { dirname } from 'node:path'
import { checksum } from '../core/hash.ts'
import { ANY_SIZE, attempt, smallText, statOf } from './files.ts'
import type { Machine } from './locations.ts'
import { writeAtomically } from './write.ts'

/** File systems keep time in ticks, so a file that changed this recently could change again unnoticed. */
const FINE_TICK_MS = 20
const COARSE_TICK_MS = 2000

/** The state of each watched path. It is empty where a change could go unnoticed. */
export type PathStates = [path: string, state: string][]

export interface Note<Answer> {
  answer: Answer
  states: PathStates
}

/** Undefined unless the note is whole and was written for this very question. */
export function readNote<Answer>(machine: Machine, name: string, question: unknown): Note<Answer> | undefined {
  const [seal, text = ''] = smallText(noteFile(machine, name), { limit: ANY_SIZE })?.split('\n') ?? []
  return seal === sealOf(machine, question, text) ? (JSON.parse(text) as Note<Answer>) : undefined
}

/** With no git folder, or a read-only one, nothing is noted and every call works the answer out again. */
export function writeNote<Answer>(machine: Machine, name: string, question: unknown, note: Note<Answer>): void {
  const text = JSON.stringify(note)
  const [file, sealed] = [noteFile(machine, name), `${sealOf(machine, question, text)}\n${text}`]
  if (statOf(dirname(file))?.isDirectory()) attempt(() => writeAtomically(file, sealed, { flush: false }))
}

/** The paths as they stand now, for an answer whose work began at `begun`. */
export function statesOf(paths: string[], begun: number): PathStates {
  return paths.map((path) => [path, stateOf(path, begun)])
}

export function isTouched([path, state]: PathStates[number]): boolean {
  return state !== stateOf(path, Infinity)
}

export function noteFile({ gitFolders }: Machine, name: string): string {
  return `${gitFolders[0]}/agent-latch.${name}`
}

/** Another copy or version of agent-latch may know other agent files, so it starts afresh. */
function sealOf({ workspace }: Machine, question: unknown, text: string): string {
  return String(checksum(JSON.stringify([workspace, question, stateOf(import.meta.dirname, Infinity)]) + text))
}

function stateOf(path: string, begun: number): string {
  const own = statOf(path, false)
  const all = own?.isSymbolicLink() ? [own, statOf(path)] : [own]
  const isRecent = (changed = 0) => changed > begun - (changed % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
  if (all.some((stats) => isRecent(stats?.ctimeMs))) return ''
  return all.map((stats) => (stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'absent')).join()
}
