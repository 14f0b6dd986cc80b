// Whether drift stops a tool call. The files are hashed again only once one of them has been touched.
import type { Denial } from '../commands/guard.ts'
import { BASELINE_PATHS } from '../core/own-names.ts'
import { statOf } from '../disk/files.ts'
import { globalBaselineFile, localBaselineFile, type Machine } from '../disk/locations.ts'
import { isTouched, readNote, statesOf, writeNote } from '../disk/notes.ts'

export interface DriftCheck {
  denial?: Denial
  /** The absolute paths that the baselines list. */
  pinned: string[]
}

export function existingBaselines({ workspace, env }: Machine): string[] {
  const committed = BASELINE_PATHS.map((path) => `${workspace}/${path}`)
  return [...committed, localBaselineFile(workspace) ?? [], globalBaselineFile(env)]
    .flat()
    .filter((file) => statOf(file))
}

export async function driftGate(machine: Machine, cwd: string): Promise<DriftCheck> {
  const baselines = existingBaselines(machine)
  if (baselines.length === 0) return { pinned: [] }
  const question = [cwd, baselines]
  const note = readNote<string[]>(machine, 'verified', question)
  if (note && !note.states.some(isTouched)) return { pinned: note.answer }

  const begun = Date.now()
  const { watched, ...check } = await (await import('./compare-now.ts')).compareNow(machine, cwd)
  if (watched)
    writeNote(machine, 'verified', question, {
      answer: check.pinned,
      states: statesOf([...baselines, ...watched], begun),
    })
  return check
}
