// Each hook call is a process of its own, so it notes costly answers in the git folder, together with the state of the
// files that they rest on, as git does with its index. No program can set a file's change time back.
import type { Stats } from 'node:fs'
import { dirname } from 'node:path'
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

/** The noted answer if nothing that it rests on was touched, or else a new one. With no `watched`, it is not noted. */
export async function noted<Answer>(
  machine: Machine,
  name: string,
  question: unknown,
  work: () => Promise<{ answer: Answer; watched?: string[] }>,
): Promise<Answer> {
  const note = readNote<Answer>(machine, name, question)
  if (note && !note.states.some(isTouched)) return note.answer
  const begun = Date.now()
  const { answer, watched } = await work()
  if (watched) writeNote(machine, name, question, { answer, states: statesOf(watched, begun) })
  return answer
}

/** Undefined unless the note is whole and was written for this very question. */
export function readNote<Answer>(machine: Machine, name: string, question: unknown): Note<Answer> | undefined {
  const [heading, text = '', copy] = smallText(noteFile(machine, name), { limit: ANY_SIZE })?.split('\n') ?? []
  return heading === headingOf(machine, question) && text === copy ? (JSON.parse(text) as Note<Answer>) : undefined
}

/** With no git folder, or a read-only one, nothing is noted and every call works the answer out again. */
export function writeNote<Answer>(machine: Machine, name: string, question: unknown, note: Note<Answer>): void {
  const [file, text] = [noteFile(machine, name), JSON.stringify(note)]
  // A second copy shows damage as a hash would, and needs no module to be loaded.
  const lines = [headingOf(machine, question), text, text].join('\n')
  if (statOf(dirname(file))?.isDirectory()) attempt(() => writeAtomically(file, lines, { flush: false }))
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
function headingOf({ workspace }: Machine, question: unknown): string {
  return JSON.stringify([workspace, question, stateOf(import.meta.dirname, Infinity)])
}

/** Each write asks this of every folder in the repository, so the usual case builds no list. */
function stateOf(path: string, begun: number): string {
  const own = statOf(path, false)
  if (!own?.isSymbolicLink()) return stampOf(own, begun)
  const stamps = [stampOf(own, begun), stampOf(statOf(path), begun)]
  return stamps.includes('') ? '' : stamps.join()
}

function stampOf(stats: Stats | undefined, begun: number): string {
  if (!stats) return 'absent'
  const { ino, size, ctimeMs } = stats
  const isRecent = ctimeMs > begun - (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
  return isRecent ? '' : `${ino} ${size} ${ctimeMs}`
}
